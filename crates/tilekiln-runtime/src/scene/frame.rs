//! What is in view, in order, and how that differs from the last frame.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::{Depth, Scene, ThingId};
use crate::depth::Volume;
use crate::{Chunk, Drawn, Manifest, ScreenRect};

/// A thing, as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shown {
    /// Which. Those of a map and of tall terrains have ids too.
    pub thing: ThingId,
    /// What to draw.
    pub drawn: Drawn,
    /// Its place in the order.
    pub depth: Depth,
    /// The room that it takes.
    pub volume: Volume,
}

/// A sprite of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundSprite {
    /// What to draw.
    pub drawn: Drawn,
    /// The map's layer and the terrain's pass. All chunks' sprites of one are drawn before any of the next.
    pub stratum: [u32; 2],
    /// Its place in its chunk, which keeps their order within a stratum.
    turn: u32,
}

/// Tells the scenes of one run apart. A copy and a restored scene each have their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SceneId(usize);

impl Default for SceneId {
    /// An id that no scene has yet.
    fn default() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A copy has shown nothing yet, so its first frame tells of all that is in view.
impl Clone for View {
    fn clone(&self) -> Self {
        Self { is_outdated: true, number: self.number, ..Self::default() }
    }
}

/// What the last frame showed.
#[derive(Debug, Default)]
pub struct View {
    scene: SceneId,
    /// Whether the art or the map is another than it was then.
    pub is_outdated: bool,
    number: u64,
    pub things: Vec<Shown>,
    changed_things: Vec<Shown>,
    gone_things: Vec<ThingId>,
    /// From the back.
    chunks: Vec<ShownChunk>,
    gone_chunks: Vec<Chunk>,
    /// In draw order: a place among the chunks, and its sprites of one stratum.
    runs: Vec<([u32; 2], usize, Range<usize>)>,
    /// Memory that the next frame uses again.
    wanted: Vec<Chunk>,
    spare: Vec<Vec<GroundSprite>>,
}

#[derive(Clone, Debug)]
struct ShownChunk {
    chunk: Chunk,
    revision: u64,
    /// The times at which its moving tiles have these frames.
    times: Range<Duration>,
    has_changed: bool,
    sprites: Vec<GroundSprite>,
}

/// What to draw for one view of a scene.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a>(&'a View);

impl<'a> Frame<'a> {
    /// Everything, back to front: the ground, and then the things.
    pub fn sprites(self) -> impl Iterator<Item = Drawn> + 'a {
        self.ground().chain(self.things().iter().map(|shown| shown.drawn))
    }

    /// The ground, back to front.
    pub fn ground(self) -> impl Iterator<Item = Drawn> + 'a {
        let runs =
            self.0.runs.iter().map(|(_, chunk, run)| &self.0.chunks[*chunk].sprites[run.clone()]);
        runs.flatten().map(|sprite| sprite.drawn)
    }

    /// The things, back to front.
    pub fn things(self) -> &'a [Shown] {
        &self.0.things
    }

    /// The things that the last frame did not show, or showed otherwise.
    pub fn changed_things(self) -> &'a [Shown] {
        &self.0.changed_things
    }

    /// The things that the last frame showed, and this one does not.
    pub fn gone_things(self) -> &'a [ThingId] {
        &self.0.gone_things
    }

    /// The chunks of the ground, back to front.
    pub fn chunks(self) -> impl Iterator<Item = Chunk> + 'a {
        self.0.chunks.iter().map(|shown| shown.chunk)
    }

    /// As [`Frame::changed_things`], for a game that keeps meshes of the ground. Each chunk's sprites
    /// are in order. Within a stratum, chunks are drawn by `x + y`, and then by `x`.
    pub fn changed_chunks(self) -> impl Iterator<Item = (Chunk, &'a [GroundSprite])> {
        self.0
            .chunks
            .iter()
            .filter(|shown| shown.has_changed)
            .map(|shown| (shown.chunk, &*shown.sprites))
    }

    /// The chunks that the last frame showed, and this one does not.
    pub fn gone_chunks(self) -> &'a [Chunk] {
        &self.0.gone_chunks
    }
}

fn turn_of(chunk: Chunk) -> (i32, i32) {
    (chunk.x + chunk.y, chunk.x)
}

impl Scene {
    /// A frame tells what has changed since this scene's last. So an engine that keeps sprites
    /// starts anew when this is another.
    pub fn id(&self) -> SceneId {
        self.view.scene
    }

    /// Works the edits in, and gives what to draw within a rectangle at this time.
    pub fn frame(&mut self, manifest: &Manifest, view: ScreenRect, time: Duration) -> Frame<'_> {
        self.frame_of_views(manifest, &[view], time)
    }

    /// As [`Scene::frame`], for several cameras. What lies between their views costs nothing.
    pub fn frame_of_views(
        &mut self,
        manifest: &Manifest,
        views: &[ScreenRect],
        time: Duration,
    ) -> Frame<'_> {
        self.update(manifest);
        self.view.number += 1;
        self.show_things(manifest, views, time);
        self.choose_chunks(views);
        self.show_ground(manifest, time);
        self.view.is_outdated = false;
        Frame(&self.view)
    }

    fn show_things(&mut self, manifest: &Manifest, rects: &[ScreenRect], time: Duration) {
        let Self { things, view, animations, .. } = self;
        view.gone_things.clear();
        view.gone_things.extend(view.things.drain(..).map(|shown| shown.thing));
        for thing in rects.iter().flat_map(|&rect| things.visible_in(rect)) {
            let Some(mut shown) = things.shown(thing.id) else { continue };
            if let Some(animation) = thing.look.animation(manifest, animations) {
                shown.drawn.sprite = manifest.showing(animation, time);
            }
            view.things.push(shown);
        }
        view.things.sort_unstable_by_key(|shown| (shown.depth, shown.thing));
        view.things.dedup_by_key(|shown| shown.thing);
        view.changed_things.clear();
        for &shown in &view.things {
            let before = things
                .get_mut(shown.thing)
                .and_then(|thing| thing.last_shown.replace((view.number, shown)));
            if view.is_outdated || before != Some((view.number - 1, shown)) {
                view.changed_things.push(shown);
            }
        }
        view.gone_things.retain(|&id| {
            things
                .get(id)
                .and_then(|thing| thing.last_shown)
                .is_none_or(|(number, _)| number != view.number)
        });
    }

    fn choose_chunks(&mut self, rects: &[ScreenRect]) {
        let View { chunks, gone_chunks, wanted, spare, .. } = &mut self.view;
        wanted.clear();
        wanted.extend(rects.iter().flat_map(|&rect| self.ground.in_view(rect)));
        wanted.sort_unstable();
        wanted.dedup();
        gone_chunks.clear();
        for gone in chunks.extract_if(.., |shown| wanted.binary_search(&shown.chunk).is_err()) {
            gone_chunks.push(gone.chunk);
            spare.push(gone.sprites);
        }
        wanted.retain(|&chunk| {
            chunks.binary_search_by_key(&turn_of(chunk), |shown| turn_of(shown.chunk)).is_err()
        });
        let never = Duration::ZERO..Duration::ZERO;
        chunks.extend(wanted.iter().map(|&chunk| ShownChunk {
            chunk,
            revision: 0,
            times: never.clone(),
            has_changed: true,
            sprites: spare.pop().unwrap_or_default(),
        }));
        chunks.sort_unstable_by_key(|shown| turn_of(shown.chunk));
    }

    fn show_ground(&mut self, manifest: &Manifest, time: Duration) {
        let Self { ground, view, animations, grid, .. } = self;
        for shown in &mut view.chunks {
            let revision = ground.chunks[&shown.chunk].revision;
            shown.has_changed =
                view.is_outdated || shown.revision != revision || !shown.times.contains(&time);
            if !shown.has_changed {
                continue;
            }
            (shown.revision, shown.times) = (revision, Duration::ZERO..Duration::MAX);
            shown.sprites.clear();
            ground.each_sprite(shown.chunk, |(stratum, look, position)| {
                let mut drawn = look.drawn_at(position, manifest, *grid);
                if let Some(animation) = look.animation(manifest, animations) {
                    drawn.sprite = manifest.showing(animation, time);
                    shown.times = time..shown.times.end.min(animation.next_change(time));
                }
                shown.sprites.push(GroundSprite {
                    drawn,
                    stratum,
                    turn: shown.sprites.len() as u32,
                });
            });
            shown.sprites.sort_unstable_by_key(|sprite| (sprite.stratum, sprite.turn));
        }
        if view.gone_chunks.is_empty() && view.chunks.iter().all(|shown| !shown.has_changed) {
            return;
        }
        view.runs.clear();
        for (place, shown) in view.chunks.iter().enumerate() {
            let mut start = 0;
            for run in shown.sprites.chunk_by(|a, b| a.stratum == b.stratum) {
                view.runs.push((run[0].stratum, place, start..start + run.len()));
                start += run.len();
            }
        }
        view.runs.sort_unstable_by_key(|&(stratum, chunk, _)| (stratum, chunk));
    }
}

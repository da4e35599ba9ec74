//! What a scene showed in its last frame. Each new frame is compared with this, to tell what
//! changed.
//!
//! The flat ground is drawn in square chunks of cells, and the things, which are all other sprites,
//! in order of depth. A stratum is a step in the ground's draw order: a layer of the map, and a
//! pass within that layer. Passes order the terrains that lie over one another, such as grass over
//! sand.

use std::ops::Range;
use std::time::Duration;

use super::ground::Ground;
use super::ground_sprites::FlatSprite;
use super::things::Things;
use super::{Cutaway, Depth, GroundSprite, SceneId, Shown, ThingId};
use crate::manifest::Animation;
use crate::{Chunk, Grid, Manifest, ScreenRect};

#[derive(Debug, Default)]
pub struct View {
    pub scene: SceneId,
    /// Whether the scene was given rebuilt sprites or another map since the last frame, so that
    /// everything has changed.
    pub is_outdated: bool,
    /// How many frames the scene has computed.
    pub frame_number: u64,
    /// The things in view, from back to front.
    pub things: Vec<Shown>,
    pub changed_things: Vec<Shown>,
    pub gone_things: Vec<ThingId>,
    /// The chunks in view, from back to front.
    pub chunks: Vec<ShownChunk>,
    pub gone_chunks: Vec<Chunk>,
    /// The sprites of all the chunks in view, in draw order.
    pub ground_runs: Vec<GroundRun>,
    /// A buffer for [`View::choose_chunks`], which is kept so that a frame need not allocate it.
    wanted_chunks: Vec<Chunk>,
    /// The sprite buffers of chunks that have left the view, for the next chunks that enter it.
    spare_buffers: Vec<Vec<GroundSprite>>,
    /// A buffer in which the visible things are sorted.
    order: Vec<(Depth, ThingId)>,
}

/// A copy of a scene has shown nothing yet, so its first frame reports all that is in view as
/// changed. It also gets a new `SceneId`, from `default`.
impl Clone for View {
    fn clone(&self) -> Self {
        Self { is_outdated: true, frame_number: self.frame_number, ..Self::default() }
    }
}

/// A chunk of the ground that is in view, with its sprites.
#[derive(Clone, Debug)]
pub struct ShownChunk {
    pub chunk: Chunk,
    /// Whether the last frame rebuilt the chunk's sprites.
    pub has_changed: bool,
    /// The chunk's sprites, in draw order.
    pub sprites: Vec<GroundSprite>,
    /// The chunk's revision, a number that grows with each edit of its cells, at the time when
    /// `sprites` was built.
    revision: u64,
    /// The span of time in which the chunk's animated tiles show the animation frames that are in
    /// `sprites`.
    valid_during: Range<Duration>,
}

/// The sprites that one chunk has in one stratum. The ground is drawn stratum by stratum.
#[derive(Clone, Debug)]
pub struct GroundRun {
    stratum: [u32; 2],
    /// An index in [`View::chunks`].
    pub chunk: usize,
    /// A range of that chunk's `sprites`.
    pub sprites: Range<usize>,
}

/// A key that sorts chunks from back to front.
fn draw_order(chunk: Chunk) -> (i32, i32) {
    (chunk.x + chunk.y, chunk.x)
}

/// What is needed to turn a thing or a tile into the sprite that it shows in one frame.
#[derive(Clone, Copy)]
pub struct FrameContext<'a> {
    pub manifest: &'a Manifest,
    pub grid: Grid,
    /// The animations of the map's tiles.
    pub animations: &'a [Animation],
    pub time: Duration,
    pub cutaway: Option<Cutaway>,
}

impl View {
    /// Finds the things that are visible in any of the screen rectangles, and those that have
    /// changed or left the view since the last frame.
    pub fn show_things(
        &mut self,
        things: &mut Things,
        rects: &[ScreenRect],
        context: FrameContext,
    ) {
        let FrameContext { manifest, animations, time, cutaway, .. } = context;
        // Every thing of the last frame counts as gone, until this frame turns out to show it.
        self.gone_things.clear();
        self.gone_things.extend(self.things.drain(..).map(|shown| shown.thing));

        // The keys are sorted on their own, as they are a fraction of the size of what is shown.
        let drawn = rects.iter().flat_map(|&rect| things.drawn_in(rect));
        let visible = drawn.filter(|thing| thing.is_visible(cutaway));
        self.order.clear();
        visible.for_each(|thing| self.order.push((things.depth(thing), thing.id)));
        self.order.sort_unstable();
        // A thing may be in several of the rectangles.
        self.order.dedup();

        self.changed_things.clear();
        for &(_, id) in &self.order {
            let (Some(mut shown), Some(thing)) = (things.shown(id), things.get_mut(id)) else {
                continue;
            };
            if let Some(animation) = thing.look.animation(manifest, animations) {
                shown.drawn.sprite = manifest.animation_frame(animation, time);
            }
            self.things.push(shown);
            let is_unchanged = thing.last_shown == Some((self.frame_number - 1, shown));
            if self.is_outdated || !is_unchanged {
                self.changed_things.push(shown);
            }
            thing.last_shown = Some((self.frame_number, shown));
        }
        self.gone_things.retain(|&id| {
            let last_shown = things.get(id).and_then(|thing| thing.last_shown);
            last_shown.is_none_or(|(frame_number, _)| frame_number != self.frame_number)
        });
    }

    /// Drops the chunks that are in none of the screen rectangles, and adds those that have come
    /// into view.
    pub fn choose_chunks(&mut self, ground: &Ground, rects: &[ScreenRect]) {
        let Self { chunks, gone_chunks, wanted_chunks: wanted, spare_buffers, .. } = self;
        wanted.clear();
        wanted.extend(rects.iter().flat_map(|&rect| ground.chunks_in(rect)));
        wanted.sort_unstable();
        wanted.dedup();

        gone_chunks.clear();
        for gone in chunks.extract_if(.., |shown| wanted.binary_search(&shown.chunk).is_err()) {
            gone_chunks.push(gone.chunk);
            spare_buffers.push(gone.sprites);
        }

        // Of the wanted chunks, only those that are not shown yet are left to add.
        wanted.retain(|&chunk| {
            chunks
                .binary_search_by_key(&draw_order(chunk), |shown| draw_order(shown.chunk))
                .is_err()
        });
        for &chunk in wanted.iter() {
            chunks.push(ShownChunk {
                chunk,
                has_changed: true,
                sprites: spare_buffers.pop().unwrap_or_default(),
                revision: 0,
                // No time is in an empty span, so `show_ground` will build the sprites.
                valid_during: Duration::ZERO..Duration::ZERO,
            });
        }
        chunks.sort_unstable_by_key(|shown| draw_order(shown.chunk));
    }

    /// Rebuilds the sprites of each chunk in view that was edited, or whose animations have moved
    /// on to another animation frame.
    pub fn show_ground(&mut self, ground: &Ground, context: FrameContext) {
        for shown in &mut self.chunks {
            let revision = ground.chunks[&shown.chunk].revision;
            shown.has_changed = self.is_outdated
                || shown.revision != revision
                || !shown.valid_during.contains(&context.time);
            if shown.has_changed {
                shown.revision = revision;
                shown.rebuild(ground, context);
            }
        }
        if !self.gone_chunks.is_empty() || self.chunks.iter().any(|shown| shown.has_changed) {
            self.order_ground();
        }
    }

    /// Fills `ground_runs`, by stratum and then by chunk.
    fn order_ground(&mut self) {
        self.ground_runs.clear();
        for (chunk, shown) in self.chunks.iter().enumerate() {
            let mut start = 0;
            for run in shown.sprites.chunk_by(|a, b| a.stratum == b.stratum) {
                let sprites = start..start + run.len();
                self.ground_runs.push(GroundRun { stratum: run[0].stratum, chunk, sprites });
                start += run.len();
            }
        }
        self.ground_runs.sort_unstable_by_key(|run| (run.stratum, run.chunk));
    }
}

impl ShownChunk {
    /// Collects the chunk's sprites as they are at the context's time, in draw order, and notes
    /// until when their animations stay on these frames.
    fn rebuild(&mut self, ground: &Ground, context: FrameContext) {
        let FrameContext { manifest, grid, animations, time, .. } = context;
        self.valid_during = Duration::ZERO..Duration::MAX;
        self.sprites.clear();
        ground.for_each_sprite(
            self.chunk,
            manifest,
            |FlatSprite { stratum, look, position, index }| {
                let mut drawn = look.drawn_at(position, manifest, grid);
                if let Some(animation) = look.animation(manifest, animations) {
                    drawn.sprite = manifest.animation_frame(animation, time);
                    self.valid_during =
                        time..self.valid_during.end.min(animation.next_change(time));
                }
                let sequence = self.sprites.len() as u32;
                self.sprites.push(GroundSprite { drawn, stratum, sequence, index: index as u8 });
            },
        );
        // A stable sort would allocate, so `sequence` keeps the order within each stratum instead.
        self.sprites.sort_unstable_by_key(|sprite| (sprite.stratum, sprite.sequence));
    }
}

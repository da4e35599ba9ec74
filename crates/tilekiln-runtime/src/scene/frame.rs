//! A frame of a scene: what is in view, in draw order, and how that differs from the last frame.
//!
//! The ground is drawn first, in square chunks of cells. The things, which are all other
//! sprites, follow in order of depth.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use super::view::FrameContext;
use super::{Depth, Scene, ThingId};
use crate::depth::Volume;
use crate::{Chunk, Drawn, Manifest, ScreenRect};

/// A thing, as it is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shown {
    /// The id of the thing. Not only the things that the game adds have ids: so do those from a
    /// map, the tiles of a terrain (a kind of ground, such as rock) that has a height, and the parts
    /// of hills that can hide something.
    pub thing: ThingId,
    /// What to draw.
    pub drawn: Drawn,
    /// The thing's depth. A thing with a greater depth is drawn later.
    pub depth: Depth,
    /// The 3D box that the thing takes up on the map.
    pub volume: Volume,
}

/// A sprite of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundSprite {
    /// What to draw.
    pub drawn: Drawn,
    /// The index of the map's layer, and then the terrain's pass: a number that orders terrains
    /// that lie over one another, such as grass over sand. The pair is called a stratum. The
    /// sprites of one stratum, in all chunks, are drawn before any sprite of the next.
    pub stratum: [u32; 2],
    /// How many of its chunk's sprites were collected before it, cell by cell from the back. This
    /// orders the sprites of one stratum.
    pub(super) sequence: u32,
    /// The index of its cell in its chunk.
    pub(super) index: u8,
}

/// An id that no other scene in this process has. A clone of a scene, and a scene that is restored
/// from a save, each have their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SceneId(usize);

impl Default for SceneId {
    /// An id that no scene has yet.
    fn default() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What to draw for one view of a scene.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a>(&'a Scene);

impl<'a> Frame<'a> {
    /// The scene, to ask more about the frame's things, such as their [teams](Scene::team).
    pub fn scene(self) -> &'a Scene {
        self.0
    }

    /// Everything, back to front: the ground, and then the things.
    pub fn sprites(self) -> impl Iterator<Item = Drawn> + 'a {
        self.ground().chain(self.things().iter().map(|shown| shown.drawn))
    }

    /// The ground, back to front.
    pub fn ground(self) -> impl Iterator<Item = Drawn> + 'a {
        let runs = self.0.view.ground_runs.iter();
        runs.flat_map(|run| &self.0.view.chunks[run.chunk].sprites[run.sprites.clone()])
            .map(|sprite| sprite.drawn)
    }

    /// The things, back to front.
    pub fn things(self) -> &'a [Shown] {
        &self.0.view.things
    }

    /// The things that the last frame did not show, or showed differently. After the scene has
    /// loaded a map or switched to rebuilt art, that is every thing in view.
    pub fn changed_things(self) -> &'a [Shown] {
        &self.0.view.changed_things
    }

    /// The things that the last frame showed, and this one does not.
    pub fn gone_things(self) -> &'a [ThingId] {
        &self.0.view.gone_things
    }

    /// The chunks of the ground, back to front. A [turned view](Scene::set_view) numbers them as they
    /// lie on the screen.
    pub fn chunks(self) -> impl Iterator<Item = Chunk> + 'a {
        self.0.view.chunks.iter().map(|shown| shown.chunk)
    }

    /// The chunks that are new in view or have changed, for a game that keeps meshes of the ground.
    /// Each chunk's sprites are in draw order. Among the sprites that have the same `stratum` (map
    /// layer and pass), chunks are drawn by their `x + y`, and then by `x`.
    pub fn changed_chunks(self) -> impl Iterator<Item = (Chunk, &'a [GroundSprite])> {
        self.0
            .view
            .chunks
            .iter()
            .filter(|shown| shown.has_changed)
            .map(|shown| (shown.chunk, &*shown.sprites))
    }

    /// The chunks that the last frame showed, and this one does not.
    pub fn gone_chunks(self) -> &'a [Chunk] {
        &self.0.view.gone_chunks
    }
}

impl Scene {
    /// The scene's id. A frame reports what has changed since the last frame of the same scene, so
    /// a game engine that keeps sprites from frame to frame must drop them all when this id
    /// changes.
    pub fn id(&self) -> SceneId {
        self.view.scene
    }

    /// Applies the edits made to the scene since the last call, and returns what to draw within a
    /// rectangle of the screen at this time. The ground comes in whole chunks, so some of it lies
    /// outside the rectangle. `time` chooses the frames of animated tiles.
    pub fn frame(&mut self, manifest: &Manifest, view: ScreenRect, time: Duration) -> Frame<'_> {
        self.frame_of_views(manifest, &[view], time)
    }

    /// Like [`Scene::frame`], but for several cameras. What lies between their views costs nothing.
    pub fn frame_of_views(
        &mut self,
        manifest: &Manifest,
        views: &[ScreenRect],
        time: Duration,
    ) -> Frame<'_> {
        self.update(manifest);
        let context = FrameContext {
            manifest,
            grid: self.grid,
            animations: &self.animations,
            time,
            cutaway: self.cutaway,
        };
        self.view.frame_number += 1;
        self.view.show_things(&mut self.things, views, context);
        let ground = self.turned.as_ref().map_or(&self.ground, |turned| &turned.ground);
        self.view.choose_chunks(ground, views);
        self.view.show_ground(ground, context);
        self.view.is_outdated = false;
        Frame(self)
    }
}

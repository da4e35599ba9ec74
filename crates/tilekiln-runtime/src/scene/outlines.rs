//! Outlines on the ground, for a physics engine to collide with.

use super::{Scene, ThingId, Walker, boxes};
use crate::manifest::Sprite;
use crate::{Cell, Grid, Offset, Position, ScreenPoint};

/// A box that is no higher than this is stepped over, as a rug or a patch of road is.
const STEP: i32 = Position::UNIT / 4;

impl Sprite {
    /// The corners of the ground that the sprite stands on, clockwise, in pixels from its anchor.
    /// This is the base of the box that a scene gives it. It is `None` for a sprite that is a quarter of
    /// a block high or less, which is in nobody's way.
    pub fn outline(&self, grid: Grid) -> Option<[Offset; 4]> {
        let volume = boxes::fit_to_art(self, Position::default(), grid);
        let anchor = ScreenPoint::new(0, 0) + grid.footprint_centre(self.footprint);
        (volume.max().z > STEP).then(|| volume.base().map(|corner| grid.to_screen(corner) - anchor))
    }
}

impl Scene {
    /// The corners of the ground that a thing stands on, clockwise, as of the last update. It is
    /// `None` for a thing that is in nobody's way: a low one, an overlay or a part of the ground.
    /// [`Scene::to_screen`] turns the corners into pixels.
    pub fn outline(&self, thing: ThingId) -> Option<[Position; 4]> {
        let (volume, position) = (self.shown(thing)?.volume, self.position(thing)?);
        let is_in_the_way =
            volume.max().z > position.z + STEP && !self.is_overlay(thing) && !self.is_ground(thing);
        is_in_the_way.then(|| volume.base())
    }

    /// The edges of a cell at which the ground stops a walker, because it ends or has a cliff. Each
    /// is the two corners that it runs between, on the cell's surface.
    pub fn barriers(&self, cell: Cell, walker: Walker) -> impl Iterator<Item = [Position; 2]> {
        let centre = Position::from(cell);
        let corners = Vec::from_iter(self.grid.outline().map(|corner| {
            let at = centre + self.grid.to_ground(corner);
            Position { z: self.surface_z(cell, at), ..at }
        }));
        // Both go clockwise, and the first side starts at the first corner.
        self.grid.neighbours(cell).enumerate().filter_map(move |(index, (_, beyond))| {
            let is_barrier = self.ground.solid_ground(cell).is_some()
                && !self.is_open(cell, beyond, walker, |_| false);
            is_barrier.then(|| [corners[index], corners[(index + 1) % corners.len()]])
        })
    }
}

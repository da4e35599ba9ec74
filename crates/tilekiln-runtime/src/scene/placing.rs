//! Tells what stands on a cell, and whether a building would fit somewhere.

use std::fmt;

use super::tall_ground::MAX_STOREYS;
use super::{Scene, ThingId};
use crate::depth::Volume;
use crate::{Cell, Footprint, MapSize, Position};

/// Why a footprint does not [fit](Scene::fit) somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// This cell has neither a terrain nor a tile.
    NoGround(Cell),
    /// This cell slopes, or is not as high as the first.
    Uneven(Cell),
    /// This thing is in the way.
    Thing(ThingId),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoGround(Cell { x, y }) => write!(f, "cell ({x}, {y}) has no ground"),
            Self::Uneven(Cell { x, y }) => write!(f, "the ground is not level at cell ({x}, {y})"),
            Self::Thing(_) => write!(f, "something is in the way"),
        }
    }
}

impl std::error::Error for Obstacle {}

impl Scene {
    /// The things whose boxes are on or above a part of a cell, as of the last update, in no set
    /// order. A large building is on each of its cells. [The ground](Scene::is_ground) is left out.
    pub fn things_on(&self, cell: Cell) -> impl Iterator<Item = ThingId> {
        let top = (i32::from(self.ground.ceiling()) + MAX_STOREYS) * Position::UNIT;
        // The column starts under the floor, so that a flat thing which lies there is inside it.
        let column = Volume::standing(Position::on(cell, -1), Position::UNIT, Position::UNIT + top);
        self.intersecting(column).map(|(thing, _)| thing).filter(|&thing| !self.is_ground(thing))
    }

    /// Where to add a building so that it stands on the ground, with this cell as the north-west one
    /// of its footprint. Things are taken as of the last update.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let tree = manifest.sprites.id("props/tree").unwrap();
    /// let (mut scene, cell) = (Scene::new(manifest), Cell::new(3, 2));
    /// let footprint = manifest.sprites[tree].footprint;
    /// assert_eq!(scene.fit(footprint, cell, |_| true), Err(Obstacle::NoGround(cell)));
    ///
    /// scene.paint(cell, manifest.terrains.id("terrains/grass"));
    /// let first = scene.add(tree, scene.fit(footprint, cell, |_| true)?);
    /// scene.update(manifest);
    /// assert_eq!(scene.fit(footprint, cell, |_| true), Err(Obstacle::Thing(first)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a cell of the footprint has no ground, is not level with the others, or has a thing
    /// [on it](Scene::things_on) that rises above the ground and that `is_obstacle` accepts.
    pub fn fit(
        &self,
        footprint: Footprint,
        first: Cell,
        is_obstacle: impl Fn(ThingId) -> bool,
    ) -> Result<Position, Obstacle> {
        let level = self.ground.surface(first);
        for step in MapSize::new(footprint.x, footprint.y).rows() {
            let cell = first.step(step.x, step.y);
            if self.ground.solid_ground(cell).is_none() {
                return Err(Obstacle::NoGround(cell));
            }
            if !level.is_level() || self.ground.surface(cell) != level {
                return Err(Obstacle::Uneven(cell));
            }
            let floor = Position::on(cell, level.lowest().into());
            // A slab or a block whose top is the surface is the floor, and no obstacle.
            let rises =
                |thing| self.shown(thing).is_some_and(|shown| shown.volume.max().z > floor.z);
            if let Some(thing) = self.things_on(cell).find(|&one| rises(one) && is_obstacle(one)) {
                return Err(Obstacle::Thing(thing));
            }
        }
        Ok(Position::on(first, level.lowest().into()))
    }
}

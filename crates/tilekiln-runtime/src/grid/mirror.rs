//! What happens on the map when a sprite is flipped from left to right on the screen.
//!
//! On an isometric grid the flip swaps the map's two axes. On any other it swaps east and west.

use super::{Grid, Shape};
use crate::{Direction, Footprint, GroundBox, Turn};

impl Grid {
    /// The direction that a sprite faces once it is flipped from left to right.
    ///
    /// ```
    /// # use tilekiln_runtime::{Direction, Grid, Size};
    /// let tile = Size::new(32, 16);
    /// assert_eq!(Grid::isometric(tile).mirror_direction(Direction::East), Direction::South);
    /// assert_eq!(Grid::square(tile).mirror_direction(Direction::East), Direction::West);
    /// ```
    pub const fn mirror_direction(self, direction: Direction) -> Direction {
        // Directions are numbered clockwise, and the mirror's axis is the direction on the map that
        // points straight down the screen.
        let count = Direction::ALL.len();
        Direction::ALL[(2 * self.toward_viewer() as usize + count - direction as usize) % count]
    }

    /// Whether a flip from left to right can stand in for a turn of the map. On an isometric grid
    /// both a flip and a quarter turn swap the axes. On a square grid both a flip and a half turn
    /// swap east and west.
    pub(crate) const fn mirror_stands_for(self, turn: Turn) -> bool {
        match self.shape {
            Shape::Isometric => matches!(turn, Turn::Quarter | Turn::ThreeQuarters),
            Shape::Square | Shape::Hexagonal => matches!(turn, Turn::Half),
        }
    }

    /// The footprint of a sprite (how many cells it stands on along each axis) once it is flipped
    /// from left to right.
    pub const fn mirror_footprint(self, footprint: Footprint) -> Footprint {
        match self.shape {
            Shape::Isometric => Footprint::new(footprint.y, footprint.x),
            Shape::Square | Shape::Hexagonal => footprint,
        }
    }

    /// The base of a sprite's 3D bounding box, measured from the north-west corner of its
    /// footprint, once the sprite is flipped from left to right. `footprint` is the sprite's
    /// footprint before the flip.
    pub fn mirror_ground(self, ground: GroundBox, footprint: Footprint) -> GroundBox {
        let GroundBox { west, north, east, south } = ground;
        match self.shape {
            Shape::Isometric => GroundBox { west: north, north: west, east: south, south: east },
            Shape::Square | Shape::Hexagonal => {
                let width = GroundBox::from(footprint).east;
                GroundBox { west: width - east, east: width - west, ..ground }
            }
        }
    }
}

//! How the map editor Tiled measures and places objects on each shape of grid.
//!
//! An object is a shape or a picture that is placed freely, not on a cell. A tile object is one
//! that shows a picture from a tileset.

use super::{Grid, Shape};
use crate::Size;

impl Grid {
    /// The size of a cell in the coordinates of Tiled's objects, which run along the map's axes. On
    /// an isometric map, Tiled gives both sides of a cell the length that the cell's diamond is
    /// high on the screen.
    pub const fn tiled_cell_size(self) -> Size {
        match self.shape {
            Shape::Isometric => Size::new(self.tile.height, self.tile.height),
            Shape::Square => self.tile,
        }
    }

    /// The point of a tile object's picture that Tiled puts on the object's position, unless its
    /// tileset chooses another. `[0, 0]` is the picture's top left, and `[1, 1]` its bottom right.
    pub const fn tiled_object_alignment(self) -> [f32; 2] {
        match self.shape {
            Shape::Isometric => [0.5, 1.0],
            Shape::Square => [0.0, 1.0],
        }
    }

    /// Converts a point in the coordinates of Tiled's objects to the screen. Tiled measures from
    /// the corner of cell (0, 0) with the least x and y, and screen coordinates are measured from
    /// that cell's centre.
    pub(crate) fn tiled_point_to_screen(self, point: [f32; 2]) -> [f64; 2] {
        let (width, height) = (f64::from(self.tile.width), f64::from(self.tile.height));
        let [x, y] = point.map(f64::from);
        match self.shape {
            Shape::Isometric => [(x - y) * width / (2.0 * height), (x + y - height) / 2.0],
            Shape::Square => [x - width / 2.0, y - height / 2.0],
        }
    }
}

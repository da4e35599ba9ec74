//! How the map editor Tiled measures and places objects on each shape of grid.
//!
//! An object is a shape or a picture that is placed freely, not on a cell. A tile object is one
//! that shows a picture from a tileset.

use super::{Grid, Shape};
use crate::{Position, Size};

impl Grid {
    /// The size of a cell in the coordinates of Tiled's objects, which run along the map's axes. On
    /// an isometric map, Tiled gives both sides of a cell the length that the cell's diamond is
    /// high on the screen. On a hexagonal map, objects are measured on the screen.
    pub const fn tiled_cell_size(self) -> Size {
        match self.shape {
            Shape::Isometric => Size::new(self.tile.height, self.tile.height),
            Shape::Square | Shape::Hexagonal => self.tile,
        }
    }

    /// The point of a tile object's picture that Tiled puts on the object's position, unless its
    /// tileset chooses another. `[0, 0]` is the picture's top left, and `[1, 1]` its bottom right.
    pub const fn tiled_object_alignment(self) -> [f32; 2] {
        match self.shape {
            Shape::Isometric => [0.5, 1.0],
            Shape::Square | Shape::Hexagonal => [0.0, 1.0],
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
            Shape::Square | Shape::Hexagonal => {
                [x - (width / 2.0).floor(), y - (height / 2.0).floor()]
            }
        }
    }

    /// Converts a point in the coordinates of Tiled's objects to a position.
    pub fn tiled_point_to_position(self, [x, y]: [f64; 2]) -> Position {
        let Size { width, height } = self.tiled_cell_size();
        let cells = if self.is_hexagonal() {
            self.to_cells([x - f64::from(width / 2), y - f64::from(height / 2)])
        } else {
            [x / f64::from(width) - 0.5, y / f64::from(height) - 0.5]
        };
        let [x, y] = cells.map(|cells| (cells * f64::from(Position::UNIT)).round() as i32);
        Position::new(x, y, 0)
    }

    /// How far a movement of whole cells goes in the coordinates of Tiled's objects.
    pub(crate) const fn tiled_distance_to(self, cell: crate::Cell) -> [i32; 2] {
        let (size, on_screen) = (self.tiled_cell_size(), self.cell_to_screen(cell));
        if self.is_hexagonal() {
            [on_screen.x, on_screen.y]
        } else {
            [cell.x * size.width, cell.y * size.height]
        }
    }
}

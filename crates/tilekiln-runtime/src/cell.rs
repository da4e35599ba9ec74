//! Map space: cells, the corners between them, and extents in cells. North is y − 1.

use serde::{Deserialize, Serialize};

use crate::Position;
use crate::pair::pair;

pair! {
    /// A cell of the map.
    Cell {
        /// Eastward; on an isometric grid, down and to the right.
        x,
        /// Southward; on an isometric grid, down and to the left.
        y,
    }
}

impl Cell {
    /// The cell `east` and `south` of this one.
    pub const fn step(self, east: i32, south: i32) -> Self {
        Self::new(self.x + east, self.y + south)
    }

    /// Its corners: top left, top right, bottom right, bottom left.
    pub const fn corners(self) -> [Corner; 4] {
        let Self { x, y } = self;
        [Corner::new(x, y), Corner::new(x + 1, y), Corner::new(x + 1, y + 1), Corner::new(x, y + 1)]
    }
}

pair! {
    /// Where four cells meet, and a display tile of the dual grid is centred. Corner (x, y) is the
    /// top left of cell (x, y).
    Corner {
        /// Eastward.
        x,
        /// Southward.
        y,
    }
}

impl Corner {
    /// The cells that meet here: top left, top right, bottom right, bottom left.
    pub const fn cells(self) -> [Cell; 4] {
        let Self { x, y } = self;
        [Cell::new(x - 1, y - 1), Cell::new(x, y - 1), Cell::new(x, y), Cell::new(x - 1, y)]
    }
}

pair! {
    /// How many cells a sprite stands on.
    Footprint {
        /// Along x.
        x,
        /// Along y.
        y,
    }
}

impl Footprint {
    /// A single cell.
    pub const ONE: Self = Self::new(1, 1);
}

/// The ground that a sprite takes, from the north-west corner of its footprint, in the units of a
/// [`Position`]. It is stored as `[west, north, east, south]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
#[allow(missing_docs)]
pub struct GroundBox {
    pub west: i32,
    pub north: i32,
    pub east: i32,
    pub south: i32,
}

impl From<Footprint> for GroundBox {
    /// All of it.
    fn from(footprint: Footprint) -> Self {
        [0, 0, footprint.x * Position::UNIT, footprint.y * Position::UNIT].into()
    }
}

impl From<[i32; 4]> for GroundBox {
    fn from([west, north, east, south]: [i32; 4]) -> Self {
        Self { west, north, east, south }
    }
}

impl From<GroundBox> for [i32; 4] {
    fn from(ground: GroundBox) -> Self {
        [ground.west, ground.north, ground.east, ground.south]
    }
}

pair! {
    /// The extent of a map whose first cell is (0, 0).
    MapSize {
        /// Cells along x.
        width,
        /// Cells along y.
        height,
    }
}

impl MapSize {
    /// Whether the cell is on the map.
    pub const fn contains(self, cell: Cell) -> bool {
        0 <= cell.x && cell.x < self.width && 0 <= cell.y && cell.y < self.height
    }

    /// Every cell, row by row.
    pub fn rows(self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Cell::new(x, y)))
    }

    /// Every cell by `x + y`, then by `x`: the draw order of a board.
    pub fn diagonals(self) -> impl Iterator<Item = Cell> {
        (0..self.width + self.height - 1).flat_map(move |sum| {
            let columns = (sum - self.height + 1).max(0)..(sum + 1).min(self.width);
            columns.map(move |x| Cell::new(x, sum - x))
        })
    }

    /// Every corner of every cell, in draw order.
    pub fn corners(self) -> impl Iterator<Item = Corner> {
        Self::new(self.width + 1, self.height + 1).diagonals().map(|at| Corner::new(at.x, at.y))
    }
}

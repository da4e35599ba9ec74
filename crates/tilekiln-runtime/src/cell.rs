//! Map space: cells, the corners between them, and extents in cells. North is y − 1. "Top" and
//! "left" mean north and west, as they appear on a square grid.

use serde::{Deserialize, Serialize};

use crate::Position;
use crate::pair::pair;

pair! {
    /// A cell of the map.
    ///
    /// ```
    /// use tilekiln_runtime::{Cell, Direction, Position};
    ///
    /// let (east, south) = Direction::NorthEast.step();
    /// let cell = Cell::new(3, 2).step(east, south);
    /// assert_eq!(cell, Cell::new(4, 1));
    /// assert_eq!(Position::from(cell).cell(), cell);
    /// ```
    Cell {
        /// The column, which grows eastward. On an isometric grid that is down and to the right.
        x,
        /// The row, which grows southward. On an isometric grid that is down and to the left.
        y,
    }
}

impl Cell {
    /// The cell that lies this many cells east and south of this one.
    pub const fn step(self, east: i32, south: i32) -> Self {
        Self::new(self.x + east, self.y + south)
    }

    /// The cell's corners: top left, top right, bottom right, bottom left.
    pub const fn corners(self) -> [Corner; 4] {
        let Self { x, y } = self;
        [Corner::new(x, y), Corner::new(x + 1, y), Corner::new(x + 1, y + 1), Corner::new(x, y + 1)]
    }

    /// The square of nine cells that has this one in its middle, row by row.
    pub(crate) fn with_neighbours(self) -> impl Iterator<Item = Self> {
        (-1..=1).flat_map(move |south| (-1..=1).map(move |east| self.step(east, south)))
    }
}

pair! {
    /// A point where four cells meet. A dual-grid tile, which is autotiled from those four cells,
    /// is centred on one. Corner (x, y) is the north-west corner of cell (x, y): its top left, or
    /// on an isometric grid its top tip.
    ///
    /// ```
    /// use tilekiln_runtime::{Cell, Corner};
    ///
    /// let [top_left, ..] = Cell::new(3, 2).corners();
    /// assert_eq!(top_left, Corner::new(3, 2));
    /// assert!(top_left.cells().contains(&Cell::new(2, 1)));
    /// ```
    Corner {
        /// The coordinate that grows eastward.
        x,
        /// The coordinate that grows southward.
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
        /// The number of cells along x.
        x,
        /// The number of cells along y.
        y,
    }
}

impl Footprint {
    /// A single cell.
    pub const ONE: Self = Self::new(1, 1);
}

/// The rectangle of ground that a sprite takes up, which is the base of its 3D bounding box. Its
/// edges are measured from the north-west corner of the sprite's footprint, in the units of a
/// [`Position`], which are 256ths of a cell. It is stored as `[west, north, east, south]`.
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
    /// The rectangle that covers the whole footprint.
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
    ///
    /// ```
    /// use tilekiln_runtime::{Cell, MapSize};
    ///
    /// let size = MapSize::new(2, 2);
    /// assert!(!size.contains(Cell::new(2, 0)));
    /// assert!(size.diagonals().eq([[0, 0], [0, 1], [1, 0], [1, 1]].map(Cell::from)));
    /// ```
    MapSize {
        /// The number of cells along x.
        width,
        /// The number of cells along y.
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

    /// Every cell, ordered by `x + y` and then by `x`. This is the draw order of an isometric grid,
    /// from back to front.
    pub fn diagonals(self) -> impl Iterator<Item = Cell> {
        (0..self.width + self.height - 1).flat_map(move |sum| {
            let columns = (sum - self.height + 1).max(0)..(sum + 1).min(self.width);
            columns.map(move |x| Cell::new(x, sum - x))
        })
    }

    /// Every corner of every cell, once, ordered by `x + y` and then by `x`.
    pub fn corners(self) -> impl Iterator<Item = Corner> {
        Self::new(self.width + 1, self.height + 1).diagonals().map(|at| Corner::new(at.x, at.y))
    }
}

//! The eight triangles of a tile. Each octant holds half of one edge, so terrain pieces (separate
//! tile images) are compared octant by octant, and a missing piece is composed from the octants of
//! others.
//!
//! ```text
//! ┌───┬───┐
//! │╲ 0│1 ╱│
//! │7╲ │ ╱2│
//! ├───┼───┤     north is up
//! │6╱ │ ╲3│
//! │╱ 5│4 ╲│
//! └───┴───┘
//! ```

use std::ops::Range;

use tilekiln_runtime::{Cell, Direction, Tiling};

use super::face::{Face, MapPoint};
use super::{Quarter, TileMask};

/// One of a tile's eight triangles, numbered clockwise as in the diagram above.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Octant(usize);

/// What half of a tile's edge shows. All tiles with the same `Edge` must look alike there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    /// Whether the terrain crosses this half edge.
    pub is_crossed: bool,
    /// Whether the terrain continues past the end of this half edge: past the corner of a blob tile
    /// (which lies on a cell), or past the middle of the edge of a dual-grid tile (which lies where
    /// four cells meet).
    pub goes_on: bool,
}

impl Octant {
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Returns the octant that contains a point.
    pub fn at(MapPoint { east, south }: MapPoint) -> Self {
        let is_east_or_west = east.abs() > south.abs();
        let index = if is_east_or_west && east > 0 {
            2 + usize::from(south > 0)
        } else if is_east_or_west {
            6 + usize::from(south < 0)
        } else if south < 0 {
            usize::from(east > 0)
        } else {
            4 + usize::from(east < 0)
        };
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0
    }

    /// Returns the next octant clockwise.
    pub fn next(self) -> Self {
        Self((self.0 + 1) % 8)
    }

    /// Returns the octant of the neighbouring tile that shares this octant's half edge.
    pub fn across(self) -> Self {
        Self(((self.0 + 4) % 8) ^ 1)
    }

    /// Returns the other octant in the same quarter of the tile.
    pub fn twin(self) -> Self {
        Self((((self.0 + 1) ^ 1) + 7) % 8)
    }

    /// Returns the side of the tile that this octant touches.
    pub fn side(self) -> Direction {
        Direction::ALL[self.0 & !1]
    }

    /// Whether this octant touches one of the two lower edges of an isometric diamond.
    pub fn is_in_front(self) -> bool {
        matches!(self.side(), Direction::East | Direction::South)
    }

    /// Returns what this octant's half edge shows in `tile`.
    pub fn edge(self, tile: TileMask) -> Edge {
        let corner = |octant: usize| Quarter::ALL[octant.div_ceil(2) % 4];
        let cells = match tile.tiling() {
            Tiling::Blob => {
                [self.side().step(), corner(self.0).outward()].map(|(x, y)| Cell::new(x, y))
            }
            Tiling::Dual => [self.0, self.0 ^ 1].map(|half| corner(half).cell_at_hub()),
        };
        let [is_crossed, goes_on] = cells.map(|cell| tile.holds(cell));
        Edge { is_crossed, goes_on }
    }

    /// Returns the pixel columns that this octant's half edge spans on an isometric tile's top
    /// face.
    pub fn columns(self, face: &Face) -> Range<i32> {
        let quarters = [0, 1, 1, 0, -1, -2, -2, -1][self.0];
        let x = |quarters: i32| face.centre.x + quarters * face.grid.tile.width / 4;
        x(quarters)..x(quarters + 1)
    }
}

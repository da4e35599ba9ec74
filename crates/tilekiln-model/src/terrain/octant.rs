//! The eight triangles of a tile. Each holds half of one edge, so it is the unit in which pieces
//! are compared, and from which a missing one is composed.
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

use tilekiln_runtime::{Cell, Direction};

use super::face::{Face, MapPoint};
use super::{Quarter, TileMask};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Octant(usize);

/// What half of an edge shows. All tiles that agree on this must look alike there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    /// Whether the terrain crosses it.
    pub is_crossed: bool,
    /// Whether the terrain goes on past its end: a blob tile's corner, or a display tile's middle.
    pub goes_on: bool,
}

impl Octant {
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    pub fn at(MapPoint { east, south }: MapPoint) -> Self {
        Self(match east.abs() > south.abs() {
            false if south < 0 => usize::from(east > 0),
            true if east > 0 => 2 + usize::from(south > 0),
            false => 4 + usize::from(east < 0),
            true => 6 + usize::from(south < 0),
        })
    }

    pub fn index(self) -> usize {
        self.0
    }

    /// The next, clockwise.
    pub fn next(self) -> Self {
        Self((self.0 + 1) % 8)
    }

    /// The octant of the neighbouring tile that it touches.
    pub fn across(self) -> Self {
        Self(((self.0 + 4) % 8) ^ 1)
    }

    /// The other half of its quarter.
    pub fn twin(self) -> Self {
        Self((((self.0 + 1) ^ 1) + 7) % 8)
    }

    pub fn side(self) -> Direction {
        Direction::ALL[self.0 & !1]
    }

    /// Whether its edge is one of the two lower ones of a diamond.
    pub fn is_in_front(self) -> bool {
        matches!(self.side(), Direction::East | Direction::South)
    }

    pub fn edge(self, tile: TileMask) -> Edge {
        let corner = |octant: usize| Quarter::ALL[octant.div_ceil(2) % 4];
        let [is_crossed, goes_on] = match tile {
            TileMask::Blob(_) => {
                [self.side().step(), corner(self.0).outward()].map(|(x, y)| Cell::new(x, y))
            }
            TileMask::Dual(_) => [self.0, self.0 ^ 1].map(|half| corner(half).cell_at_hub()),
        }
        .map(|cell| tile.holds(cell));
        Edge { is_crossed, goes_on }
    }

    /// The columns of its edge on an isometric face.
    pub fn columns(self, face: &Face) -> Range<i32> {
        let quarters = [0, 1, 1, 0, -1, -2, -2, -1][self.0];
        let x = |quarters: i32| face.centre.x + quarters * face.grid.tile.width / 4;
        x(quarters)..x(quarters + 1)
    }
}

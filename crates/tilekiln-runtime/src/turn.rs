//! Quarter turns of the map, about the centre of cell (0, 0).

use serde::{Deserialize, Serialize};

use crate::depth::Volume;
use crate::{Cell, Corner, Direction, Heights, Position, Shift};

/// How far the map is turned clockwise on the screen. After a quarter turn, north is shown where
/// east was.
///
/// ```
/// use tilekiln_runtime::{Cell, Direction, Turn};
///
/// assert_eq!(Turn::Quarter.direction(Direction::North), Direction::East);
/// assert_eq!(Turn::Quarter.cell(Cell::new(0, -3)), Cell::new(3, 0));
/// assert_eq!(Turn::Half.then(Turn::Quarter), Turn::Quarter.inverse());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Turn {
    #[default]
    None,
    Quarter,
    Half,
    ThreeQuarters,
}

impl Turn {
    /// Every turn, from the least to the greatest.
    pub const ALL: [Self; 4] = [Self::None, Self::Quarter, Self::Half, Self::ThreeQuarters];

    /// This turn, followed by another.
    #[must_use]
    pub const fn then(self, other: Self) -> Self {
        Self::ALL[(self as usize + other as usize) % 4]
    }

    /// The turn that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        Self::ALL[(4 - self as usize) % 4]
    }

    /// Where the turn takes a movement.
    pub const fn shift(self, Shift { x, y, z }: Shift) -> Shift {
        match self {
            Self::None => Shift::new(x, y, z),
            Self::Quarter => Shift::new(-y, x, z),
            Self::Half => Shift::new(-x, -y, z),
            Self::ThreeQuarters => Shift::new(y, -x, z),
        }
    }

    /// Where the turn takes a position.
    pub const fn position(self, at: Position) -> Position {
        let Shift { x, y, z } = self.shift(Shift::new(at.x, at.y, at.z));
        Position::new(x, y, z)
    }

    /// Where the turn takes a cell.
    pub const fn cell(self, cell: Cell) -> Cell {
        let Shift { x, y, .. } = self.shift(Shift::new(cell.x, cell.y, 0));
        Cell::new(x, y)
    }

    /// Where the turn takes a corner.
    pub const fn corner(self, corner: Corner) -> Corner {
        // It is the north-west corner of its cell, and each quarter makes it the next one clockwise.
        self.cell(Cell::new(corner.x, corner.y)).corners()[self as usize]
    }

    /// Where the turn takes a direction.
    pub const fn direction(self, direction: Direction) -> Direction {
        Direction::ALL[(direction as usize + 2 * self as usize) % Direction::ALL.len()]
    }

    /// The heights that a cell has once it is turned.
    pub fn heights(self, heights: Heights) -> Heights {
        heights.rotated_clockwise(self as usize)
    }

    /// Where the turn takes a box.
    pub fn volume(self, volume: Volume) -> Volume {
        Volume::new(self.position(volume.min()), self.position(volume.max()))
    }
}

//! Map space between the cells, with height.

use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

use crate::{Cell, Corner};

/// A point of the map, in 1/256 of a cell along `x` and `y`, and in 1/256 of a block along `z`.
/// The origin is the centre of the floor of cell (0, 0).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Position {
    /// Eastward.
    pub x: i32,
    /// Southward.
    pub y: i32,
    /// Upward.
    pub z: i32,
}

impl Position {
    /// The side of a cell, and the height of a block.
    pub const UNIT: i32 = 256;
    pub(crate) const HALF: i32 = Self::UNIT / 2;

    /// Makes one from its parts.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The centre of a cell, this many blocks up.
    pub const fn on(cell: Cell, level: i32) -> Self {
        Self::new(cell.x * Self::UNIT, cell.y * Self::UNIT, level * Self::UNIT)
    }

    /// The cell that it is above.
    pub const fn cell(self) -> Cell {
        let (x, y) = (self.x + Self::HALF, self.y + Self::HALF);
        Cell::new(x.div_euclid(Self::UNIT), y.div_euclid(Self::UNIT))
    }
}

impl From<Cell> for Position {
    fn from(cell: Cell) -> Self {
        Self::on(cell, 0)
    }
}

impl From<Corner> for Position {
    fn from(Corner { x, y }: Corner) -> Self {
        Self::new(x * Self::UNIT - Self::HALF, y * Self::UNIT - Self::HALF, 0)
    }
}

/// A movement, in the units of a [`Position`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shift {
    /// Eastward.
    pub x: i32,
    /// Southward.
    pub y: i32,
    /// Upward.
    pub z: i32,
}

impl Shift {
    /// Makes one from its parts.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }
}

impl Add<Shift> for Position {
    type Output = Self;
    fn add(self, shift: Shift) -> Self {
        Self::new(self.x + shift.x, self.y + shift.y, self.z + shift.z)
    }
}

impl AddAssign<Shift> for Position {
    fn add_assign(&mut self, shift: Shift) {
        *self = *self + shift;
    }
}

impl Sub for Position {
    type Output = Shift;
    fn sub(self, start: Self) -> Shift {
        Shift::new(self.x - start.x, self.y - start.y, self.z - start.z)
    }
}

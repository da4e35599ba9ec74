//! Points and movements on the map, which may lie between the cells and above them.
//!
//! Heights are measured in blocks, and the grid's `block_px` says how many pixels tall one is. A
//! cell's floor is its surface at height 0.

use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

use crate::{Cell, Corner};

/// A point of the map, in 1/256 of a cell along `x` and `y`, and in 1/256 of a block along `z`.
/// The origin is the centre of the floor of cell (0, 0).
///
/// # Examples
///
/// ```
/// use tilekiln_runtime::{Cell, Position, Shift};
///
/// let start = Position::from(Cell::new(3, 2));
/// let end = start + Shift::new(3 * Position::UNIT / 4, 0, 0);
/// assert_eq!(end.cell(), Cell::new(4, 2));
/// assert_eq!(end - start, Shift::new(192, 0, 0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Position {
    /// The distance eastward.
    pub x: i32,
    /// The distance southward.
    pub y: i32,
    /// The distance upward.
    pub z: i32,
}

impl Position {
    /// The side of a cell, and the height of a block, in the units of `x`, `y` and `z`.
    pub const UNIT: i32 = 256;
    pub(crate) const HALF: i32 = Self::UNIT / 2;

    /// Creates a value from its three coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The centre of a cell, `level` blocks above the ground.
    pub const fn on(cell: Cell, level: i32) -> Self {
        Self::new(cell.x * Self::UNIT, cell.y * Self::UNIT, level * Self::UNIT)
    }

    /// The cell that the position lies on or above.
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
    /// The distance eastward.
    pub x: i32,
    /// The distance southward.
    pub y: i32,
    /// The distance upward.
    pub z: i32,
}

impl Shift {
    /// Creates a value from its three coordinates.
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

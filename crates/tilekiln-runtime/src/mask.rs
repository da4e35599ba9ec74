//! Which neighbours hold the same terrain (kind of ground, such as grass), as a mask: the bits that
//! choose a tile.
//!
//! A terrain has two tilesets. A blob tile lies on a cell. A dual-grid tile, also called a display
//! tile, lies on the corner where four cells meet.

use serde::{Deserialize, Serialize};

use crate::{Cell, Corner, Direction, Grid};

/// One of a terrain's two tilesets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Tiling {
    /// 47 tiles, which lie on cells.
    #[default]
    Blob,
    /// 16 display tiles, which lie on corners.
    Dual,
}

/// The neighbours of a cell that decide its blob tile.
///
/// ```text
/// NW 128   N  1   NE 2
///  W  64           E 4
/// SW  32   S 16   SE 8
/// ```
///
/// A diagonal neighbour counts only when both neighbours next to it hold the terrain too, as N and
/// E for NE, which leaves 47 masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlobMask(u8);

/// The step east and south to each neighbour, in the order of a [`BlobMask`]'s bits.
pub(crate) const NEIGHBOURS: [(i32, i32); 8] =
    [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

impl BlobMask {
    /// Every mask, ascending. A mask's index here is also the index of its tile.
    pub const ALL: [Self; 47] = {
        let mut all = [Self(0); 47];
        let mut raw = 0;
        while raw < 256 {
            all[Self::TABLE[raw] as usize] = Self::from_raw(raw as u8);
            raw += 1;
        }
        all
    };

    /// The tile index for each raw mask, which has a bit for each of the eight neighbours, even a
    /// diagonal one that does not count.
    pub const TABLE: [u8; 256] = {
        let mut table = [0; 256];
        let (mut raw, mut next) = (0, 0);
        while raw < 256 {
            let reduced = Self::from_raw(raw as u8).0 as usize;
            if reduced == raw {
                table[raw] = next;
                next += 1;
            } else {
                // `from_raw` only clears bits, so this entry is already filled in.
                table[raw] = table[reduced];
            }
            raw += 1;
        }
        table
    };

    /// Creates a mask from a bit for each of the eight neighbours. It clears the bit of each
    /// diagonal neighbour unless the bits of both neighbours next to it are set.
    ///
    /// ```
    /// # use tilekiln_runtime::BlobMask;
    /// assert_eq!(BlobMask::from_raw(1 + 2).bits(), 1);
    /// assert_eq!(BlobMask::from_raw(1 + 2 + 4).bits(), 7);
    /// ```
    pub const fn from_raw(neighbours: u8) -> Self {
        let sides = neighbours & 0b0101_0101;
        Self(sides | (neighbours & sides.rotate_left(1) & sides.rotate_right(1)))
    }

    /// Creates a cell's mask by asking `present` which of its eight neighbours hold the terrain.
    ///
    /// ```
    /// # use tilekiln_runtime::{BlobMask, Cell};
    /// let road = |cell: Cell| cell.y == 0;
    /// assert_eq!(BlobMask::around(Cell::new(5, 0), road).bits(), 4 + 64);
    /// ```
    pub fn around(cell: Cell, present: impl FnMut(Cell) -> bool) -> Self {
        Neighbours::around(cell, None, present).blob_mask()
    }

    /// Whether the cell this many cells east and south of the mask's own is known to hold the
    /// terrain. The mask's own cell always is.
    pub fn has(self, east: i32, south: i32) -> bool {
        match NEIGHBOURS.iter().position(|&step| step == (east, south)) {
            Some(bit) => self.0 >> bit & 1 == 1,
            None => (east, south) == (0, 0),
        }
    }

    /// The mask as a number.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// The index of the mask's tile, below 47.
    pub const fn index(self) -> usize {
        Self::TABLE[self.0 as usize] as usize
    }
}

/// The neighbours of a cell that a terrain continues into. It has the bits of a [`BlobMask`], but a
/// diagonal neighbour counts by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neighbours(pub u8);

impl Neighbours {
    /// Asks `present` about each neighbour that a cell has on this grid.
    pub fn around(cell: Cell, grid: Option<Grid>, mut present: impl FnMut(Cell) -> bool) -> Self {
        match grid {
            Some(grid) if grid.is_hexagonal() => Self(bits(Direction::ALL.map(|direction| {
                grid.step_toward(direction).is_some_and(|(x, y)| present(cell.step(x, y)))
            }))),
            _ => Self(bits(NEIGHBOURS.map(|(east, south)| present(cell.step(east, south))))),
        }
    }

    pub const fn blob_mask(self) -> BlobMask {
        BlobMask::from_raw(self.0)
    }
}

/// The cells around a corner that decide its dual-grid tile. Top (T) is north, and left (L) is
/// west.
///
/// ```text
/// TL 1   TR 2
/// BL 8   BR 4
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DualMask(u8);

impl DualMask {
    /// Every mask, ascending.
    pub const ALL: [Self; 16] = {
        let mut all = [Self(0); 16];
        let mut bits = 0;
        while bits < 16 {
            all[bits] = Self(bits as u8);
            bits += 1;
        }
        all
    };

    /// Creates a corner's mask by asking `present` which of its four cells hold the terrain.
    ///
    /// ```
    /// # use tilekiln_runtime::{Cell, Corner, DualMask};
    /// let pond = |cell| cell == Cell::new(2, 2);
    /// // A corner is the top left of the cell with its coordinates.
    /// assert_eq!(DualMask::around(Corner::new(2, 2), pond).bits(), 4);
    /// ```
    pub fn around(corner: Corner, present: impl FnMut(Cell) -> bool) -> Self {
        Self(bits(corner.cells().map(present)))
    }

    /// The mask as a number.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// The index of the mask's tile, below 16.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Packs flags into the bits of a byte.
fn bits<const N: usize>(lowest_first: [bool; N]) -> u8 {
    lowest_first.iter().rev().fold(0, |bits, &set| bits << 1 | u8::from(set))
}

//! The ways in which a terrain's loose pieces (separate tile images) join. Each way has a list of
//! slots: the tile masks that a piece can be drawn for. A mask says which cells around a tile have
//! the terrain. Blob tiles lie on cells, and dual-grid ("display") tiles on the corners where four
//! cells meet.

use serde::Deserialize;
use tilekiln_runtime::{BlobMask, Direction, DualMask, Grid, Tiling};

use super::TileMask;
use super::hexagon::{self, Triangle};

/// The bits of a blob mask that stand for the four side neighbours.
const SIDES: u8 = 0b0101_0101;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Joins {
    /// 16 pieces on cells, by their four sides, or 64 hexagons.
    Sides,
    /// 16 display tiles, by their four corners, or 14 triangles between hexagons.
    Corners,
    /// 47 pieces on cells, by their sides and corners.
    Blob,
    /// Plain ground: one piece, whatever is around it.
    None,
    /// A piece for each direction or run of directions. A cell shows those in which it continues.
    Overlay,
}

impl Joins {
    pub fn name(self) -> &'static str {
        ["sides", "corners", "blob", "none", "overlay"][self as usize]
    }

    /// Returns the tileset, blob or dual-grid, that the pieces are drawn for. The other is cut from
    /// that one.
    pub fn tiling(self) -> Tiling {
        if self == Self::Corners { Tiling::Dual } else { Tiling::Blob }
    }

    /// Yields every slot, in the order of [`TileMask::all`].
    pub fn slots(self) -> impl Iterator<Item = TileMask> {
        TileMask::all().filter(move |&tile| self.slot_of(tile) == Some(tile))
    }

    /// Like [`Joins::slots`], on a grid whose cells may be hexagons.
    pub fn slots_on(self, grid: Grid) -> Vec<TileMask> {
        if self == Self::Corners && grid.is_hexagonal() {
            return Triangle::slots(grid).map(|(slot, _)| slot).collect();
        }
        TileMask::on(grid).filter(|&tile| self.slot_of(tile) == Some(tile)).collect()
    }

    /// Like [`Joins::slot`], on a grid whose cells may be hexagons.
    pub fn slot_on(self, bits: u8, grid: Grid) -> Option<TileMask> {
        self.slots_on(grid).into_iter().find(|slot| self == Self::None || slot.bits() == bits)
    }

    /// Returns the slot whose piece `tile` shows, or `None` if `tile` belongs to the other tileset.
    /// `Sides` ignores the tile's corners, and `None` has one slot for every blob tile.
    pub fn slot_of(self, tile: TileMask) -> Option<TileMask> {
        (tile.tiling() == self.tiling()).then(|| match (self, tile) {
            (Self::None, TileMask::Hexagon(top, _)) => hexagon::fill(top),
            (Self::None, _) => TileMask::blob(u8::MAX),
            (Self::Sides, TileMask::Blob(mask)) => TileMask::blob(mask.bits() & SIDES),
            _ => tile,
        })
    }

    /// Returns the slot that has terrain all around it.
    pub fn fullest(self) -> TileMask {
        self.slots().last().expect("every way has a slot")
    }

    /// Returns the directions in which a piece's terrain can continue, each with its mask bit.
    pub fn directions(self) -> Vec<(Direction, u8)> {
        use Direction::{NorthEast, NorthWest, SouthEast, SouthWest};
        let all = Direction::ALL.into_iter().zip((0..8).map(|bit| 1 << bit));
        match self {
            Self::Sides => all.filter(|(direction, _)| !direction.is_diagonal()).collect(),
            Self::Corners => vec![(NorthWest, 1), (NorthEast, 2), (SouthEast, 4), (SouthWest, 8)],
            Self::Blob | Self::Overlay => all.collect(),
            Self::None => Vec::new(),
        }
    }

    /// Like [`Joins::directions`], on a grid whose cells may be hexagons.
    pub fn directions_on(self, grid: Grid) -> Vec<(Direction, u8)> {
        if self == Self::None || !grid.is_hexagonal() {
            return self.directions();
        }
        let used = self.slots_on(grid).iter().fold(0, |all, slot| all | slot.bits());
        let mut directions = Self::Overlay.directions();
        directions.retain(|(_, bit)| used & bit != 0);
        directions
    }

    /// Whether pieces are drawn as they are. Otherwise both tilesets are cut from them.
    pub fn keeps_pieces_whole(self, grid: Grid) -> bool {
        self == Self::Overlay || !grid.can_cut_tiles()
    }

    /// Returns the slot with these mask bits, or `None` if they make a blob mask that has a corner
    /// without the two sides next to it.
    pub fn slot(self, bits: u8) -> Option<TileMask> {
        match self {
            Self::Corners => Some(TileMask::Dual(DualMask::ALL[usize::from(bits)])),
            _ if BlobMask::from_raw(bits).bits() != bits => None,
            _ => self.slot_of(TileMask::blob(bits)),
        }
    }

    /// Formats a slot as it is written in the settings, such as `n e`.
    pub fn words(self, slot: TileMask) -> String {
        match slot {
            TileMask::Hexagon(..) | TileMask::Triangle(_) if self != Self::None => {
                Self::Overlay.words_of_bits(slot.bits())
            }
            _ => self.words_of_bits(slot.bits()),
        }
    }

    /// Formats the directions of a mask as they are written in the settings.
    pub fn words_of_bits(self, bits: u8) -> String {
        let held = self.directions().into_iter().filter(|(_, bit)| bits & bit != 0);
        Vec::from_iter(held.map(|(direction, _)| direction.name())).join(" ")
    }
}

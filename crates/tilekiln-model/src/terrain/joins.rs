//! The ways in which loose pieces join, and the slots that each way has.

use serde::Deserialize;
use tilekiln_runtime::{BlobMask, Direction, DualMask, Tiling};

use super::TileMask;

/// The bits of a blob mask that are its sides.
const SIDES: u8 = 0b0101_0101;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Joins {
    /// 16 pieces on cells, by their four sides.
    Sides,
    /// 16 display tiles, by their four corners.
    Corners,
    /// 47 pieces on cells, by their sides and corners.
    Blob,
    /// Plain ground: one piece, whatever is around it.
    None,
}

impl Joins {
    pub fn name(self) -> &'static str {
        ["sides", "corners", "blob", "none"][self as usize]
    }

    /// The set that its pieces are drawn for. The other is cut from that.
    pub fn tiling(self) -> Tiling {
        if self == Self::Corners { Tiling::Dual } else { Tiling::Blob }
    }

    pub fn slots(self) -> impl Iterator<Item = TileMask> {
        TileMask::all().filter(move |&tile| self.slot_of(tile) == Some(tile))
    }

    /// The slot whose piece a tile shows. `None` for a tile of the other set.
    pub fn slot_of(self, tile: TileMask) -> Option<TileMask> {
        (tile.tiling() == self.tiling()).then(|| match self {
            Self::Sides => TileMask::blob(tile.bits() & SIDES),
            Self::None => TileMask::blob(u8::MAX),
            Self::Corners | Self::Blob => tile,
        })
    }

    /// The slot that has terrain all around it.
    pub fn fullest(self) -> TileMask {
        self.slots().last().expect("every way has a slot")
    }

    /// The words for where a piece's terrain continues, by their bits.
    pub fn directions(self) -> Vec<(Direction, u8)> {
        use Direction::{NorthEast, NorthWest, SouthEast, SouthWest};
        let all = Direction::ALL.into_iter().zip((0..8).map(|bit| 1 << bit));
        match self {
            Self::Sides => all.filter(|(direction, _)| !direction.is_diagonal()).collect(),
            Self::Corners => vec![(NorthWest, 1), (NorthEast, 2), (SouthEast, 4), (SouthWest, 8)],
            Self::Blob => all.collect(),
            Self::None => Vec::new(),
        }
    }

    /// The slot with these bits. `None` if it has a corner without both sides of that.
    pub fn slot(self, bits: u8) -> Option<TileMask> {
        match self {
            Self::Corners => Some(TileMask::Dual(DualMask::ALL[usize::from(bits)])),
            _ if BlobMask::from_raw(bits).bits() != bits => None,
            _ => self.slot_of(TileMask::blob(bits)),
        }
    }

    /// A slot as the settings write it, such as `n e`.
    pub fn words(self, slot: TileMask) -> String {
        let held = self.directions().into_iter().filter(|(_, bit)| slot.bits() & bit != 0);
        Vec::from_iter(held.map(|(direction, _)| direction.name())).join(" ")
    }
}

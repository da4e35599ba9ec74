//! The layouts of terrain sheets, as tables of which tile mask is drawn in each cell of the sheet.
//! A mask has a bit for each cell around the tile that has the terrain.

use serde::Deserialize;
use tilekiln_runtime::{Cell, Grid, MapSize};

use super::mask::TileMask;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum SheetLayout {
    #[serde(rename = "minitiles")]
    Minitiles,
    #[serde(rename = "rpgmaker-a2")]
    RpgMakerA2,
    #[serde(rename = "block-5x3")]
    Block5x3,
    #[serde(rename = "dual-4x4")]
    Dual4x4,
    #[serde(rename = "dual-prototypes")]
    DualPrototypes,
    #[serde(rename = "blob-12x4")]
    Blob12x4,
    #[serde(rename = "blob-7x7")]
    Blob7x7,
    #[serde(rename = "single")]
    Single,
}

/// Marks a cell of a blob layout that is not read. 2 is not a valid blob mask, because it has a
/// diagonal neighbour without the two sides next to it.
const UNUSED: u8 = 2;

const MINITILES: &[&[u8]] = &[&[0, 17, 68, 85, 255]];

const RPG_MAKER_A2: &[&[u8]] = &[&[UNUSED, 85], &[28, 112], &[7, 193]];

const BLOCK_5X3: &[&[u8]] =
    &[&[28, 124, 112, 247, 223], &[31, 255, 241, 253, 127], &[7, 199, 193, UNUSED, UNUSED]];

const DUAL_4X4: &[&[u8]] = &[&[8, 6, 13, 12], &[5, 14, 15, 11], &[2, 3, 7, 9], &[0, 4, 10, 1]];

const DUAL_PROTOTYPES: &[&[u8]] = &[&[1, 3, 5, 7, 15]];

const BLOB_12X4: &[&[u8]] = &[
    &[16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112],
    &[17, 21, 85, 81, 29, 127, 253, 113, 31, 119, UNUSED, 245],
    &[1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241],
    &[0, 4, 68, 64, 117, 71, 197, 93, 7, 199, 215, 193],
];

const BLOB_7X7: &[&[u8]] = &[
    &[0, 4, 92, 124, 116, 80, UNUSED],
    &[16, 20, 87, 223, 241, 21, 64],
    &[29, 117, 85, 71, 221, 125, 112],
    &[31, 253, 113, 28, 127, 247, 209],
    &[23, 199, 213, 95, 255, 245, 81],
    &[5, 84, 93, 119, 215, 193, 17],
    &[UNUSED, 1, 7, 197, 69, 68, 65],
];

impl SheetLayout {
    /// Whether a terrain's tiles can be cut from such a sheet on this grid.
    pub fn fits(self, grid: Grid) -> bool {
        grid.can_cut_tiles() && (self == Self::Single || !grid.is_hexagonal())
    }

    pub const ALL: [Self; 8] = [
        Self::Minitiles,
        Self::RpgMakerA2,
        Self::Block5x3,
        Self::Dual4x4,
        Self::DualPrototypes,
        Self::Blob12x4,
        Self::Blob7x7,
        Self::Single,
    ];

    /// Returns the layout's name, and the mask of the tile in each cell, row by row.
    fn table(self) -> (&'static str, &'static [&'static [u8]]) {
        match self {
            Self::Minitiles => ("minitiles", MINITILES),
            Self::RpgMakerA2 => ("rpgmaker-a2", RPG_MAKER_A2),
            Self::Block5x3 => ("block-5x3", BLOCK_5X3),
            Self::Dual4x4 => ("dual-4x4", DUAL_4X4),
            Self::DualPrototypes => ("dual-prototypes", DUAL_PROTOTYPES),
            Self::Blob12x4 => ("blob-12x4", BLOB_12X4),
            Self::Blob7x7 => ("blob-7x7", BLOB_7X7),
            Self::Single => ("single", &[&[255]]),
        }
    }

    pub fn name(self) -> &'static str {
        self.table().0
    }

    /// Returns the sheet's size in columns and rows.
    pub fn cells(self) -> MapSize {
        let rows = self.table().1;
        MapSize::new(rows[0].len() as i32, rows.len() as i32)
    }

    /// Whether the sheet holds dual-grid tiles, which lie on the corners where four cells meet, and
    /// not blob tiles, which lie on cells.
    pub fn is_dual(self) -> bool {
        matches!(self, Self::Dual4x4 | Self::DualPrototypes)
    }

    /// Whether the sheet supplies a whole tileset, whose tiles are then kept as drawn. The other
    /// layouts supply only the quarters that tiles are composed from.
    pub fn is_whole_set(self) -> bool {
        self.is_dual() || matches!(self, Self::Blob12x4 | Self::Blob7x7)
    }

    /// Yields each cell that is read, with the tile that is drawn in it.
    pub fn tiles(self) -> impl Iterator<Item = (Cell, TileMask)> {
        self.cells().rows().filter_map(move |cell| {
            match self.table().1[cell.y as usize][cell.x as usize] {
                bits if self.is_dual() => Some((cell, TileMask::dual(bits))),
                UNUSED => None,
                bits => Some((cell, TileMask::blob(bits))),
            }
        })
    }
}

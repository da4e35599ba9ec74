//! The source layouts, as tables of what is drawn where.

use serde::Deserialize;
use tilekiln_runtime::{Cell, MapSize};

use super::tile::Tile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum Layout {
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

/// What a sheet's cells hold.
pub enum Content {
    /// For each state and each quarter, the cell that shows that quarter in that state.
    Pieces(&'static [[[i32; 2]; 4]; 5]),
    /// Whole tiles, by row.
    Tiles(&'static [&'static [u8]], fn(u8) -> Tile),
}

/// Marks a cell that is not read. It is no blob mask: a diagonal needs both its sides.
const UNUSED: u8 = 2;

const MINITILES: [[[i32; 2]; 4]; 5] =
    [[[0, 0]; 4], [[1, 0]; 4], [[2, 0]; 4], [[3, 0]; 4], [[4, 0]; 4]];

const RPG_MAKER_A2: [[[i32; 2]; 4]; 5] = [
    [[0, 1], [1, 1], [1, 2], [0, 2]],
    [[0, 2], [1, 2], [1, 1], [0, 1]],
    [[1, 1], [0, 1], [0, 2], [1, 2]],
    [[1, 0]; 4],
    [[1, 2], [0, 2], [0, 1], [1, 1]],
];

const BLOCK_5X3: [[[i32; 2]; 4]; 5] = [
    [[0, 0], [2, 0], [2, 2], [0, 2]],
    [[0, 1], [2, 1], [2, 1], [0, 1]],
    [[1, 0], [1, 0], [1, 2], [1, 2]],
    [[4, 1], [3, 1], [3, 0], [4, 0]],
    [[1, 1]; 4],
];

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

impl Layout {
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

    fn table(self) -> (&'static str, [i32; 2], Content) {
        use Content::{Pieces, Tiles};
        match self {
            Self::Minitiles => ("minitiles", [5, 1], Pieces(&MINITILES)),
            Self::RpgMakerA2 => ("rpgmaker-a2", [2, 3], Pieces(&RPG_MAKER_A2)),
            Self::Block5x3 => ("block-5x3", [5, 3], Pieces(&BLOCK_5X3)),
            Self::Dual4x4 => ("dual-4x4", [4, 4], Tiles(DUAL_4X4, Tile::dual)),
            Self::DualPrototypes => ("dual-prototypes", [5, 1], Tiles(DUAL_PROTOTYPES, Tile::dual)),
            Self::Blob12x4 => ("blob-12x4", [12, 4], Tiles(BLOB_12X4, Tile::blob)),
            Self::Blob7x7 => ("blob-7x7", [7, 7], Tiles(BLOB_7X7, Tile::blob)),
            Self::Single => ("single", [1, 1], Tiles(&[&[255]], Tile::blob)),
        }
    }

    pub fn name(self) -> &'static str {
        self.table().0
    }

    /// The sheet's columns and rows.
    pub fn cells(self) -> MapSize {
        self.table().1.into()
    }

    pub fn content(self) -> Content {
        self.table().2
    }

    /// The whole tile that is drawn in a cell of the sheet, if the layout has one there.
    pub fn tile_at(self, cell: Cell) -> Option<Tile> {
        let Content::Tiles(rows, tile) = self.content() else { return None };
        let bits = rows[cell.y as usize][cell.x as usize];
        (bits != UNUSED || matches!(tile(bits), Tile::Dual(_))).then(|| tile(bits))
    }
}

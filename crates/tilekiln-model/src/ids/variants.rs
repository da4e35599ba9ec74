//! Lists a terrain's variants, and maps them to blocks of rows on its exported sheet. A painted
//! cell stores the block, so each variant keeps its block when others are added or deleted.

use tilekiln_core::names::split_variant;
use tilekiln_runtime::{BlobMask, DualMask, Tiling};

use super::record::Id;
use crate::catalog::Terrain;
use crate::lock::ArtKind;
use crate::terrain::{TileMask, hexagon};

/// The highest variant number, such as the 3 in `grass~3`, that chooses its own block. A higher one
/// takes any free block, or the exported sheet would be huge.
const MAX_PLACED_NUMBER: u32 = 32;

/// The variants of a tile: all of a terrain's sheets, or the pieces (separate sprites) that are
/// drawn for one slot (one pattern of neighbours) of the tileset.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariantList<'a> {
    /// The list's name in the lock file. It stays the same when the terrain is renamed.
    pub name: String,
    pub kind: ArtKind,
    /// The names of the sheets or sprites, in the manifest's order. It is empty for a slot that is
    /// composed from other pieces.
    pub members: Vec<&'a str>,
}

impl<'a> VariantList<'a> {
    /// Returns the variants of a tile, or `None` if the tile can't have any. `files` is the name of
    /// the terrain's exported files.
    pub fn of(terrain: &'a Terrain, files: &str, tile: TileMask) -> Option<Self> {
        let Some(pieces) = terrain.pieces() else {
            // An animated terrain's sheets are frames of one variant, so only the first is listed.
            let sheets = terrain.sheets().iter().take(terrain.sources().len());
            let members = sheets.map(|sheet| &*sheet.artwork.name).collect();
            return Some(Self { name: files.into(), kind: ArtKind::Variant, members });
        };
        let slot = pieces.set.slot_of_variants(tile)?;
        let variants = pieces.set.variants(slot).iter();
        let members = variants.map(|(piece, _)| &*pieces.pieces[piece.0].frames[0].artwork.name);
        Some(Self {
            name: format!("{files}#{slot}"),
            kind: ArtKind::Sprite,
            members: members.collect(),
        })
    }

    /// Returns the id of a block in this list.
    pub fn id(&self, block: u32) -> Id {
        Id::Block { list: self.name.clone(), block }
    }

    /// Returns the block that a sheet's name asks for, if any: `grass~3` asks for the third, block
    /// 2. Two branches that add different numbers then never take the same block. A piece asks for
    /// none, and nor does a number above `MAX_PLACED_NUMBER`.
    pub fn block_by_name(&self, member: &str) -> Option<u32> {
        let (_, number) = split_variant(member)?;
        let is_placed = self.kind == ArtKind::Variant && number <= MAX_PLACED_NUMBER;
        is_placed.then(|| number.saturating_sub(1))
    }

    /// Returns the member that each block shows in maps that were painted before the lock file
    /// recorded any blocks. In those maps, a gap in the sheets' numbers shows a later variant.
    pub fn members_by_rank(&self) -> Vec<&'a str> {
        let mut shown = Vec::new();
        for &member in &self.members {
            let wanted = self.block_by_name(member).unwrap_or(0) as usize;
            while shown.len() < wanted {
                shown.push(self.members[shown.len().min(self.members.len() - 1)]);
            }
            shown.push(member);
        }
        shown
    }
}

/// The cells of a block of a terrain's exported sheet.
pub struct Block {
    pub columns: i32,
    pub rows: i32,
    /// The tile in each cell, row by row. The last cell of a blob block is unused.
    pub tiles: Vec<TileMask>,
}

impl Block {
    pub fn of(terrain: &Terrain, tiling: Tiling) -> Self {
        let ((columns, rows), tiles) = match (terrain.grid().and_then(|grid| grid.top), tiling) {
            // Tiled takes two sides of a hexagon for corners, which it shares with two more cells. So each
            // of the 64 tiles is here four times, for every state of those cells' corners.
            (Some(top), Tiling::Blob) => {
                ((16, 16), (0..=u8::MAX).map(|bits| hexagon::tile(top, bits)).collect())
            }
            // No editor lays out the dual grid of hexagons.
            (Some(_), Tiling::Dual) => ((4, 4), Vec::new()),
            (None, Tiling::Blob) => ((8, 6), BlobMask::ALL.map(TileMask::Blob).to_vec()),
            (None, Tiling::Dual) => ((4, 4), DualMask::ALL.map(TileMask::Dual).to_vec()),
        };
        Self { columns, rows, tiles }
    }

    /// Splits a tile id of the sheet into its tile and its block. Returns `None` for an unused cell.
    pub fn tile_and_block(&self, id: u32) -> Option<(TileMask, u32)> {
        let per_block = (self.columns * self.rows) as u32;
        Some((*self.tiles.get((id % per_block) as usize)?, id / per_block))
    }
}

//! Lists a terrain's variants, and maps them to blocks of rows on its exported sheet. A painted
//! cell stores the block, so each variant keeps its block when others are added or deleted.

use tilekiln_core::names::split_variant;
use tilekiln_runtime::{BlobMask, DualMask, Tiling};

use super::record::Id;
use crate::catalog::Terrain;
use crate::lock::ArtKind;
use crate::terrain::TileMask;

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

/// Returns how many columns and rows of tiles one block has.
pub fn block_size(tiling: Tiling) -> (i32, i32) {
    match tiling {
        Tiling::Blob => (8, 6),
        Tiling::Dual => (4, 4),
    }
}

/// Splits a tile id of an exported sheet into its tile and its block. Returns `None` for the unused
/// last cell of a blob block.
pub fn tile_and_block(tiling: Tiling, id: u32) -> Option<(TileMask, u32)> {
    let (columns, rows) = block_size(tiling);
    let per_block = (columns * rows) as u32;
    let place = (id % per_block) as usize;
    let tile = match tiling {
        Tiling::Blob => TileMask::Blob(*BlobMask::ALL.get(place)?),
        Tiling::Dual => TileMask::Dual(DualMask::ALL[place]),
    };
    Some((tile, id / per_block))
}

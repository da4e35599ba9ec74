//! A terrain's exported sheet has a block of rows for each variant, and a painted cell stores the
//! block. So each variant keeps its block, whichever others come and go.

use tilekiln_core::names::split_variant;
use tilekiln_runtime::{BlobMask, DualMask, Tiling};

use super::record::Id;
use crate::catalog::Terrain;
use crate::lock::ArtKind;
use crate::terrain::TileMask;

/// A sheet with a higher number than this takes any free block, or the exported sheet would be huge.
const MAX_PLACED_NUMBER: u32 = 32;

/// The variants that a tile has: all of a terrain's sheets, or the pieces of one slot.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariantList<'a> {
    /// What the lock calls the list. It outlasts a rename of the terrain.
    pub name: String,
    pub kind: ArtKind,
    /// The names of the sheets or sprites, in the manifest's order. None for a slot that is composed.
    pub members: Vec<&'a str>,
}

impl<'a> VariantList<'a> {
    /// `files` is the name of the terrain's exported files. `None` for a tile that can have no variants.
    pub fn of(terrain: &'a Terrain, files: &str, tile: TileMask) -> Option<Self> {
        let Some(pieces) = terrain.pieces() else {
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

    pub fn id(&self, block: u32) -> Id {
        Id::Block { list: self.name.clone(), block }
    }

    /// The block that a member's name asks for: `grass~3` is the third. Two branches that add
    /// different numbers then never take the same block.
    pub fn block_by_name(&self, member: &str) -> Option<u32> {
        let (_, number) = split_variant(member)?;
        let is_placed = self.kind == ArtKind::Variant && number <= MAX_PLACED_NUMBER;
        is_placed.then(|| number.saturating_sub(1))
    }

    /// For each block, the member that it shows in maps that were painted before the lock held any
    /// blocks. A gap in the sheets' numbers showed a later variant.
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

/// The columns and the rows of one block.
pub fn block_size(tiling: Tiling) -> (i32, i32) {
    match tiling {
        Tiling::Blob => (8, 6),
        Tiling::Dual => (4, 4),
    }
}

/// The tile and the block that a tile id of an exported sheet stands for.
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

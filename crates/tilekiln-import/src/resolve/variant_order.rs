//! Keeps the oldest piece first in each slot of a terrain. A slot is the tile for one arrangement
//! of neighbours, and may have several pieces (sprites or animations) as variants.
//!
//! Tiles that are composed from parts of other tiles, or cut for the terrain's other tileset (blob
//! or dual-grid), come from the first piece of each slot. Adding a piece must not change such tiles
//! on a painted map.

use std::collections::HashMap;

use tilekiln_core::error::Result;
use tilekiln_core::store::Store;
use tilekiln_model::catalog::{Catalog, Terrain, TerrainArt};
use tilekiln_model::ids::Ids;
use tilekiln_model::terrain::{PieceId, TileMask};

use super::pieces::fit;

/// Sorts the pieces of each slot by their blocks: the rows that the lock file reserves for them on
/// an exported sheet. Older pieces have lower blocks.
pub fn put_oldest_first(catalog: &mut Catalog, store: &Store) -> Result<()> {
    for id in Vec::from_iter(catalog.terrains.with_ids().map(|(id, _)| id)) {
        let first_blocks = first_blocks(&catalog.terrains[id], &catalog.ids);
        let TerrainArt::Pieces(pieces) = &mut catalog.terrains[id].art else { continue };
        // Whether any slot has another first piece.
        let has_changed =
            pieces.set.sort_variants(|slot, piece| first_blocks.get(&(slot, piece)).copied());
        if has_changed && !pieces.is_borrowed {
            // Drops the composed and fallback tiles, and makes them again from the new first
            // pieces. Borrowed pieces belong to the terrain above, and are only sorted.
            let fallback = pieces.set.take_apart();
            let fit = fit(&pieces.set, &pieces.pieces, store)?;
            pieces.set.complete(fit, fallback);
        }
    }
    Ok(())
}

/// Returns the first block of each piece in each slot of a terrain. A piece with no block gets
/// `u32::MAX`, so that it sorts last.
fn first_blocks(terrain: &Terrain, ids: &Ids) -> HashMap<(TileMask, PieceId), u32> {
    let mut first_blocks = HashMap::new();
    let Some(pieces) = terrain.pieces() else { return first_blocks };
    for &slot in pieces.set.slots.keys() {
        for (&(piece, _), blocks) in
            pieces.set.variants(slot).iter().zip(ids.blocks_of(terrain, slot))
        {
            first_blocks.insert((slot, piece), blocks.first().copied().unwrap_or(u32::MAX));
        }
    }
    first_blocks
}

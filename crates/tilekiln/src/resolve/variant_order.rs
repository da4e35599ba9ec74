//! Tiles that are composed, or cut for the other set, come from the first piece of each slot. A
//! new piece must not change those on a painted map, so the piece that is oldest stays the first.

use std::collections::HashMap;

use super::pieces::fit;
use crate::error::Result;
use crate::model::{Catalog, TerrainArt};
use crate::store::Store;
use crate::terrain::{PieceId, TileMask};

/// By a terrain's name: the rank of each piece in each of its slots.
pub type VariantOrder = HashMap<String, HashMap<(TileMask, PieceId), u32>>;

/// Whether any slot has several pieces.
pub fn has_piece_variants(catalog: &Catalog) -> bool {
    let mut sets = catalog.terrains.iter().filter_map(|terrain| Some(&terrain.pieces()?.set));
    sets.any(|set| set.slots.keys().any(|&slot| set.variants(slot).len() > 1))
}

pub fn order_variants(catalog: &mut Catalog, order: &VariantOrder, store: &Store) -> Result<()> {
    for id in Vec::from_iter(catalog.terrains.with_ids().map(|(id, _)| id)) {
        let terrain = &mut catalog.terrains[id];
        let (Some(ranks), TerrainArt::Pieces(pieces)) =
            (order.get(&terrain.name), &mut terrain.art)
        else {
            continue;
        };
        let has_changed =
            pieces.set.sort_variants(|slot, piece| ranks.get(&(slot, piece)).copied());
        if has_changed && !pieces.is_borrowed {
            let fallback = pieces.set.take_apart();
            let fit = fit(&pieces.set, &pieces.pieces, store)?;
            pieces.set.complete(fit, fallback);
        }
    }
    Ok(())
}

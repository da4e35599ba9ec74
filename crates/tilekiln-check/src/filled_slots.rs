//! Describes the terrain slots that have no piece of their own, and are composed or use a fallback.
//! A slot is one arrangement of neighbours that a terrain needs a tile for.
//!
//! A piece is a sprite that is used as a tile. A composed slot is put together from parts of other
//! pieces, and the fallback is the piece for slots that can't be composed.

use tilekiln_core::finding::Rule;
use tilekiln_model::catalog::{Pieces, Terrain};
use tilekiln_model::terrain::{Filling, TileMask};

use crate::flawed_tiles::slot_name;

/// Returns a sentence for each terrain's composed slots, and another for its fallback slots.
/// Terrains that waive `piece-missing` are skipped.
pub fn describe(terrains: &[Terrain]) -> Vec<String> {
    let mut sentences = Vec::new();
    for terrain in
        terrains.iter().filter(|terrain| !terrain.settings.allow.contains(&Rule::PieceMissing))
    {
        let Some(Pieces { set, pieces, is_borrowed }) = terrain.pieces() else { continue };
        // With a terrain beneath, the dual-grid tile with terrain in no corner is never drawn.
        let shown = set
            .slots
            .iter()
            .filter(|(slot, _)| **slot != TileMask::dual(0) || terrain.over.is_none());
        let (mut composed, mut fallen_back, mut fallback) = (Vec::new(), Vec::new(), None);
        for (&slot, filling) in shown {
            match filling {
                Filling::Drawn(_) => {}
                Filling::Composed(_) | Filling::Sectors(_) => {
                    composed.push(slot_name(set.joins, slot));
                }
                Filling::Fallback(piece) => {
                    fallen_back.push(slot_name(set.joins, slot));
                    fallback = Some(&pieces[piece.0].name);
                }
            }
        }
        let name = &terrain.name;
        if !composed.is_empty() {
            let source =
                if *is_borrowed { "the pieces that lie over it" } else { "its other pieces" };
            sentences
                .push(format!("`{name}` is composed from {source} for {}", composed.join(", ")));
        }
        if let Some(fallback) = fallback {
            sentences.push(format!(
                "`{name}` falls back on `{fallback}` for {}",
                fallen_back.join(", ")
            ));
        }
    }
    sentences
}

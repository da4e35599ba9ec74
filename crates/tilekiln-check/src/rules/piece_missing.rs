//! `piece-missing`: a terrain has no piece (a sprite used as a tile) for a slot (an arrangement of
//! neighbours), and none can be composed from its other pieces.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::catalog::{Terrain, TerrainArt};
use tilekiln_model::terrain::{Joins, TileMask};

use crate::CheckContext;
use crate::flawed_tiles::slot_name;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for terrain in context.catalog.terrains.iter() {
        let slots = missing_slots(terrain);
        if !slots.is_empty() {
            let message = format!(
                "`{}` has no piece, and none can be composed, for {}",
                terrain.name,
                slots.join(", ")
            );
            let diagnostic = Diagnostic::new(
                Rule::PieceMissing,
                message,
                "add pieces for those, or name a `fallback` to draw there",
            );
            diagnostics.push(diagnostic.at(terrain.origin.clone(), &terrain.settings.allow));
        }
    }
    diagnostics
}

/// The slots that nothing draws, as the settings write them.
fn missing_slots(terrain: &Terrain) -> Vec<String> {
    match &terrain.art {
        TerrainArt::Pieces(pieces) => {
            // With a terrain beneath, the dual-grid tile with terrain in no corner is never drawn.
            let is_shown = |&slot: &TileMask| slot != TileMask::dual(0) || terrain.over.is_none();
            pieces
                .set
                .missing()
                .filter(is_shown)
                .map(|slot| slot_name(pieces.set.joins, slot))
                .collect()
        }
        TerrainArt::Whole(whole) if whole.pieces.iter().all(|piece| piece.at.is_some()) => {
            let name = |&mask: &u8| match Joins::Overlay.words_of_bits(mask) {
                words if words.is_empty() => "a lone cell".into(),
                words => format!("`{words}`"),
            };
            whole.choice.missing.iter().map(name).collect()
        }
        TerrainArt::Whole(_) | TerrainArt::Sheets(_) => Vec::new(),
    }
}

//! `piece-missing`: a terrain has no piece (a sprite used as a tile) for a slot (an arrangement of
//! neighbours), and none can be composed from its other pieces.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::terrain::TileMask;

use crate::CheckContext;
use crate::flawed_tiles::slot_name;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for terrain in context.catalog.terrains.iter() {
        let Some(set) = terrain.pieces().map(|pieces| &pieces.set) else { continue };
        // With a terrain beneath, the dual-grid tile with terrain in no corner is never drawn.
        let shown =
            set.missing().filter(|&slot| slot != TileMask::dual(0) || terrain.over.is_none());
        let slots = Vec::from_iter(shown.map(|slot| slot_name(set.joins, slot)));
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

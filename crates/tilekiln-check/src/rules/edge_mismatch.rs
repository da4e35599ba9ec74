//! `edge-mismatch`: an edge of a terrain's tile looks unlike every edge that it must meet.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

use crate::CheckContext;
use crate::edges::FlawKind;

/// Reports the mismatches that the `edges` module found. `beside` is a sound tile, chosen as an
/// example of a neighbour.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_tiles(|flawed| {
        let (FlawKind::Mismatch, Some(beside)) = (flawed.kind, &flawed.beside) else { return None };
        let (tile, terrain, side, other) =
            (&flawed.tile.name, &flawed.terrain.name, beside.side, &beside.tile.name);
        let message = format!("in `{terrain}`, the `{side}` edge of {tile} does not meet {other}");
        Some(Diagnostic::new(
            Rule::EdgeMismatch,
            message,
            "redraw that edge like the others, or check that the tile belongs to this terrain",
        ))
    })
}

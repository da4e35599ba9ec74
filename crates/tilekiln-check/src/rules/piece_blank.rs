//! `piece-blank`: a tile that a terrain needs has no pixels.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

use crate::CheckContext;
use crate::edges::FlawKind;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_tiles(|flawed| {
        let FlawKind::Blank = flawed.kind else { return None };
        let (tile, terrain, slot) =
            (&flawed.tile.name, &flawed.terrain.name, flawed.slot_name(flawed.slot));
        // A terrain has `pieces` if it is made of separate sprites, and otherwise has a sheet.
        let help = match flawed.terrain.pieces() {
            Some(_) => "draw it, or take it out of `pieces` to have its slot composed",
            None => "draw it, as `tilekiln template` shows it",
        };
        Some(Diagnostic::new(
            Rule::PieceBlank,
            format!("{tile} is blank, and `{terrain}` needs it for {slot}"),
            help,
        ))
    })
}

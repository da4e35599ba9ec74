//! `piece-in-wrong-slot`: a terrain's tile has the edges of a different slot (arrangement of
//! neighbours) from the one it is used for.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::terrain::TileMask;

use crate::CheckContext;
use crate::edges::FlawKind;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_tiles(|flawed| {
        let FlawKind::WrongSlot(index) = flawed.kind else { return None };
        let suited = TileMask::all().nth(index)?;
        let (tile, terrain) = (&flawed.tile.name, &flawed.terrain.name);
        let [own, other] = [flawed.slot, suited].map(|slot| flawed.slot_name(slot));
        let mut message =
            format!("`{terrain}` has {tile} for {own}, but its edges are those for {other}");
        if let Some(beside) = &flawed.beside {
            message +=
                &format!(", and do not fit {} on its `{}` side", beside.tile.name, beside.side);
        }
        // A terrain has `pieces` if it is made of separate sprites, and otherwise has a sheet.
        let help = match flawed.terrain.pieces() {
            Some(_) => format!(
                "write \"{}\" for it in `pieces`, or check that its file has the right art",
                flawed.joins.words(suited)
            ),
            None => "put each tile where the key of `tilekiln template` shows it".into(),
        };
        Some(Diagnostic::new(Rule::PieceInWrongSlot, message, help))
    })
}

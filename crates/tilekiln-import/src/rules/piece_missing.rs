//! `piece-missing`: a terrain has no pieces (the sprites that serve as its tiles) at all. The check
//! stage has the rest of this rule, which looks for single tiles that have no piece.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

pub fn no_pieces(terrain: &str) -> Diagnostic {
    let help =
        "list its `pieces`; only plain ground under opaque `corners` can be composed from those";
    Diagnostic::new(Rule::PieceMissing, format!("`{terrain}` has no pieces"), help)
}

//! `anchor-off-centre`: a declared anchor is not at the centre of the base that is drawn.
//!
//! A base is the diamond that art stands on. An anchor is declared if the settings or the art file
//! give it.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::position;

use crate::CheckContext;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_bases(|analysis| {
        // `found` is the anchor that the drawn base implies, allowing for `thickness` and `levels`.
        // There is none unless a base of the expected size was found.
        let (declared, found) = (analysis.declared_anchor?, analysis.anchor_found()?);
        // `base-off-grid` reports this for a base that is placed by its anchor.
        if declared == found || !analysis.is_placed_by_canvas() {
            return None;
        }
        let offset = declared - found;
        let message = format!("the anchor is {} the centre of the base", position(offset));
        let help = format!("put the anchor at [{}, {}], or declare none", found.x, found.y);
        Some(Diagnostic::new(Rule::AnchorOffCentre, message, help).off_by(offset))
    })
}

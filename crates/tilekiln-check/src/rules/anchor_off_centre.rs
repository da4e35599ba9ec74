//! `anchor-off-centre`: a declared anchor is not at the centre of the base that is drawn.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::position;

use crate::CheckContext;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.judge_bases(|analysis| {
        let (declared, found) = (analysis.declared_anchor?, analysis.anchor_found()?);
        // A base that is placed by the anchor has `base-off-grid` for this.
        if declared == found || !analysis.is_placed_by_canvas() {
            return None;
        }
        let offset = declared - found;
        let message = format!("the anchor is {} the centre of the base", position(offset));
        let help = format!("put the anchor at [{}, {}], or declare none", found.x, found.y);
        Some(Diagnostic::new(Rule::AnchorOffCentre, message, help).off_by(offset))
    })
}

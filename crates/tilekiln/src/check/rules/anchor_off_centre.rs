#![doc = include_str!("anchor_off_centre.md")]

use super::{Complaint, Evidence, Violation};
use crate::wording::position;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_bases(|analysis| {
        let (declared, found) = (analysis.declared_anchor?, analysis.anchor_found()?);
        // A base that is placed by the anchor has `base-off-grid` for this.
        if declared == found || !analysis.is_placed_by_canvas() {
            return None;
        }
        let offset = declared - found;
        let message = format!("the anchor is {} the centre of the base", position(offset));
        let help = format!("put the anchor at [{}, {}], or declare none", found.x, found.y);
        Some(Complaint::new(message, help).off_by(offset))
    })
}

//! `base-suspect`: art that need not have a base looks like a tile of another size.
//!
//! A base is the diamond that art stands on.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::base::{BaseDetection, BaseMode, Edges};

use super::base_missing::describe;
use crate::CheckContext;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_bases(|analysis| {
        // Either the canvas cuts off a base's bottom tip, or two clear lower edges make a base of the
        // wrong size or shape.
        let looks_like_a_tile = matches!(
            analysis.detection,
            BaseDetection::Cropped(_) | BaseDetection::Other(Edges { are_firm: true, .. })
        );
        if analysis.settings.mode != BaseMode::Auto || !looks_like_a_tile {
            return None;
        }
        describe(Rule::BaseSuspect, analysis)
    })
}

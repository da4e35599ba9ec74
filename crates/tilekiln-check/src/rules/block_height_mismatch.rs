//! `block-height-mismatch`: the art is not as tall as its `block_height` says.
//!
//! `block_height` counts blocks, each of which is the grid's `block_px` pixels tall.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::config::MAX_BLOCK_HEIGHT;

use crate::CheckContext;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_bases(|analysis| {
        let (declared, block_px) = (analysis.settings.block_height?, analysis.base.grid.block_px);
        // A blank frame has no height to compare.
        analysis.art.top?;
        // The pixels from the top tip of the ground that the art covers up to its first opaque row,
        // less any outline. A difference of under one block is allowed.
        let rise = analysis.base.rise(
            &analysis.art,
            analysis.anchoring.anchor,
            analysis.settings.ground_taken(),
        );
        if (rise - declared * block_px).abs() < block_px {
            return None;
        }
        let message = format!(
            "`block_height` is {declared}, or {} px, but the art rises {rise} px",
            declared * block_px
        );
        let help = match rise / block_px {
            blocks @ ..=MAX_BLOCK_HEIGHT => {
                format!("set `block_height = {blocks}`, or redraw it that tall")
            }
            _ => "remove `block_height` to have it measured, or redraw it that tall".into(),
        };
        Some(Diagnostic::new(Rule::BlockHeightMismatch, message, help))
    })
}

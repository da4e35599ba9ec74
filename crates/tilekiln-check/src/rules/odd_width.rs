//! `odd-width`: a base (the diamond that art stands on) can't be centred, because its canvas has an
//! odd width.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::base::Base;
use tilekiln_runtime::Offset;

use crate::CheckContext;

/// Checks the art that has or needs a full-size base, unless an anchor places that base. Themes'
/// replacements with the same canvas size are reported too.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_canvases(|analysis| {
        let (canvas, base) = (analysis.base.canvas.width, analysis.base.size().width);
        if !analysis.has_odd_width() {
            return None;
        }
        // Advise adding the column on the side that leaves the base closest to the centre. An
        // `axis` is twice the x of the base's centre, and `against` looks for the base there.
        let slip_with = |axis| {
            let offset = analysis.against(Base { axis, ..analysis.base }).misplacement();
            offset.map_or(i32::MAX, |Offset { x, .. }| x.abs())
        };
        let side = if slip_with(canvas - 1) < slip_with(canvas + 1) { "left" } else { "right" };
        let message = format!("a base {base} px wide can't be centred on a canvas of {canvas} px");
        Some(Diagnostic::new(
            Rule::OddWidth,
            message,
            format!("make the canvas {} px wide, by a column on its {side}", canvas + 1),
        ))
    })
}

//! `canvas-off-grid`: the bottom tip of a base (the diamond that art stands on) is not a whole
//! number of half-rows (half a tile's height) below the top of the canvas.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::counted;

use crate::CheckContext;

/// Checks each sprite that has or needs a full-size base, unless an anchor places that base.
/// Scaled art is left out, as no number of rows in its file need come out right.
/// Themes' replacements with the same canvas size are reported too.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_canvases(|analysis| {
        let missing = analysis.base.rows_short_of_grid();
        if missing == 0
            || !analysis.is_checked_as_full()
            || analysis.is_terrain()
            || analysis.drawing.art.size.is_some()
            || !analysis.is_placed_by_canvas()
        {
            return None;
        }
        let (bottom, half_row) = (analysis.base.bottom(), analysis.base.grid.half_row());
        let message = format!(
            "the base's tip belongs {bottom} px below the canvas's top, which is not a whole \
             number of {half_row} px half-rows"
        );
        let rows = counted(missing as usize, "empty row");
        let with_anchor = if analysis.declared_anchor.is_some() {
            ", and move its anchor down with the art"
        } else {
            ""
        };
        let help = format!("add {rows} at the top of the canvas{with_anchor}");
        Some(Diagnostic::new(Rule::CanvasOffGrid, message, help))
    })
}

#![doc = include_str!("canvas_off_grid.md")]

use super::{Complaint, Evidence, Violation};
use crate::wording::counted;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_canvases(|analysis| {
        let missing = analysis.base.rows_short_of_grid();
        if missing == 0
            || !analysis.is_judged_full()
            || analysis.is_terrain()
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
        Some(Complaint::new(message, help))
    })
}

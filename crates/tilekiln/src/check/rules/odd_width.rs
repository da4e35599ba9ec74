#![doc = include_str!("odd_width.md")]

use tilekiln_runtime::Offset;

use super::{Complaint, Evidence, Violation};
use crate::base::Base;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_canvases(|analysis| {
        let (canvas, base) = (analysis.base.canvas.width, analysis.base.size().width);
        if !analysis.has_odd_width() {
            return None;
        }
        let slip_with = |axis| {
            let offset = analysis.against(Base { axis, ..analysis.base }).misplacement();
            offset.map_or(i32::MAX, |Offset { x, .. }| x.abs())
        };
        let side = if slip_with(canvas - 1) < slip_with(canvas + 1) { "left" } else { "right" };
        let message = format!("a base {base} px wide can't be centred on a canvas of {canvas} px");
        Some(Complaint::new(
            message,
            format!("make the canvas {} px wide, by a column on its {side}", canvas + 1),
        ))
    })
}

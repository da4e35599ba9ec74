#![doc = include_str!("odd_width.md")]

use super::{Complaint, Evidence, Violation};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_bases(|analysis| {
        let (canvas, base) = (analysis.base.canvas.width, analysis.base.size().width);
        if !analysis.is_judged_full() || !analysis.is_placed_by_canvas() || (canvas - base) % 2 == 0
        {
            return None;
        }
        let message = format!("a base {base} px wide can't be centred on a canvas of {canvas} px");
        Some(Complaint::new(message, format!("make the canvas {} px wide", canvas + 1)))
    })
}

#![doc = include_str!("odd_width.md")]

use crate::check::Survey;
use crate::{Finding, Rule};

pub fn check(survey: &Survey) -> Option<Finding> {
    let (canvas, base) = (survey.base.canvas.width, survey.base.size().width);
    (survey.is_judged_full() && (canvas - base) % 2 != 0).then(|| {
        let message = format!("a base {base} px wide can't be centred on a canvas of {canvas} px");
        let help = format!("make the canvas {} px wide", canvas + 1);
        survey.finding(Rule::OddWidth, message, help)
    })
}

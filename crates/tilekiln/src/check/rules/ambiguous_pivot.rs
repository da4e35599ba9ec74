#![doc = include_str!("ambiguous_pivot.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::AmbiguousPivot { slices } = problem else { return None };
        let message = format!("it has several slices, so the pivot of `{}` is not its anchor", slices.join("` or `"));
        let help = "name one slice `anchor`, set `anchor`, or set `regions = true` to have a sprite for each";
        Some(Complaint::new(message, help))
    })
}

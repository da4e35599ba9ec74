#![doc = include_str!("colour_space.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::Gamma(gamma) = problem else { return None };
        let look = if *gamma > 1.0 / 2.2 { "darker" } else { "lighter" };
        let message = format!(
            "its gAMA chunk gives a gamma of {gamma:.2}, where sRGB has 0.45, so it will look \
             {look} in the game than in an editor"
        );
        Some(Complaint::new(
            message,
            "export it as sRGB; if it holds data and not colours, allow this rule for it",
        ))
    })
}

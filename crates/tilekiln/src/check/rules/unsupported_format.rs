#![doc = include_str!("unsupported_format.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::UnsupportedFormat = problem else { return None };
        let message = "it is left out: only PNG and Aseprite files are read";
        Some(Complaint::new(message, "export it as a PNG, or set `ignore = true` for it"))
    })
}

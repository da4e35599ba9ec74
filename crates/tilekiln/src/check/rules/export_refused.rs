#![doc = include_str!("export_refused.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::ExportRefused { cause, remedy } = problem else { return None };
        Some(Complaint::new(cause, remedy))
    })
}

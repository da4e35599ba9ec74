#![doc = include_str!("unreadable_regions.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::UnreadableRegions(unreadable) = problem else { return None };
        let message = format!("the sheet can't be cut into regions: {}", unreadable.cause);
        Some(Complaint::new(message, unreadable.remedy))
    })
}

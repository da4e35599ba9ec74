#![doc = include_str!("unreadable_image.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::Unreadable(unreadable) = problem else { return None };
        let message = format!("the image can't be read: {}", unreadable.cause);
        Some(Complaint::new(message, unreadable.remedy))
    })
}

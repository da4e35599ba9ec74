#![doc = include_str!("reserved_name.md")]

use super::{Complaint, Evidence, Violation};
use crate::model::ProblemKind;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_problems(|problem| {
        let ProblemKind::ReservedName { path } = problem else { return None };
        let message = format!("it is exported as {path}, which Windows can't hold");
        let help = "rename it, so that no part of its name is that of a device, such as `aux` or \
                    `con`, and no folder's ends with a space";
        Some(Complaint::new(message, help))
    })
}

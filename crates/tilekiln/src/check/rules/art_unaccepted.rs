#![doc = include_str!("art_unaccepted.md")]

use super::{Complaint, Evidence, Violation};
use crate::check::guard::unaccepted;
use crate::finding::Rule;
use crate::wording::accept_command;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let mut violations = Vec::new();
    let held = evidence
        .inspections
        .iter()
        .filter(|one| one.is_held_to(Rule::ArtUnaccepted, evidence.settings));
    for inspection in held {
        for (drawing, is_new) in unaccepted(inspection) {
            let message = match is_new {
                true => "it is new, and has not been accepted",
                false => "it has been redrawn since it was accepted",
            };
            let help = format!(
                "if it stands where it should, run {}",
                accept_command(&inspection.artwork.name)
            );
            violations.push(Complaint::new(message, help).about(inspection, drawing));
        }
    }
    violations
}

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
        let has_two_lines = |key| evidence.lock.is_some_and(|lock| lock.places_of(key).len() > 1);
        if let Some(one) = inspection.comparisons.iter().find(|one| has_two_lines(one.picture.key))
        {
            let complaint = Complaint::new(
                "a merge has left two lines for it in the lock, and either would pass",
                "run `tilekiln accept --new`",
            );
            violations.push(complaint.about(inspection, one.picture.drawing));
        }
        for (drawing, is_new) in unaccepted(inspection) {
            let message = match is_new {
                true => "it is new, and has not been accepted",
                false => "it has been redrawn since it was accepted",
            };
            let help = format!(
                "if it stands where it should, run `{}`",
                accept_command(&inspection.artwork.name)
            );
            violations.push(Complaint::new(message, help).about(inspection, drawing));
        }
    }
    violations
}

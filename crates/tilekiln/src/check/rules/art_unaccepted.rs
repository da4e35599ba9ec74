#![doc = include_str!("art_unaccepted.md")]

use super::{Complaint, Evidence, Violation};
use crate::check::Inspection;
use crate::check::guard::unaccepted;
use crate::finding::Rule;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let settings = evidence.settings;
    let judges_all_art = settings.names_rule(Rule::ArtUnaccepted);
    let mut violations = Vec::new();
    for inspection in &evidence.inspections {
        let needs_guard = evidence.lock.is_some()
            && !inspection.has_base_in_place()
            && inspection.is_held_to(Rule::ArtMoved, settings);
        if !judges_all_art && !needs_guard {
            continue;
        }
        if judges_all_art {
            violations.extend(with_two_lines(inspection, evidence));
        }
        for (drawing, is_new) in unaccepted(inspection) {
            let message = match is_new {
                true => "it is new, and has not been accepted",
                false => "it has been redrawn since it was accepted",
            };
            let command = inspection.accept_command(drawing, settings);
            let help = format!("if it stands where it should, run `{command}`");
            violations.push(Complaint::new(message, help).about(inspection, drawing));
        }
    }
    violations
}

fn with_two_lines<'a>(inspection: &'a Inspection, evidence: &Evidence) -> Option<Violation<'a>> {
    let lock = evidence.lock?;
    let mut pictures = inspection.comparisons.iter().map(|comparison| &comparison.picture);
    let picture = pictures.find(|picture| lock.places_of(picture.key).len() > 1)?;
    let complaint = Complaint::new(
        "a merge has left two lines for it in the lock, and either would pass",
        format!("run `{}`", evidence.settings.commands.plain("accept --new")),
    );
    Some(complaint.about(inspection, picture.drawing))
}

#![doc = include_str!("theme_geometry.md")]

use tilekiln_runtime::Offset;

use super::{Complaint, Evidence, Violation};
use crate::base::BaseDetection;
use crate::check::Inspection;
use crate::config::Settings;
use crate::finding::{Level, Rule};
use crate::model::{Artwork, Drawing, ProblemKind};
use crate::wording::{movement, position};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let mut violations =
        evidence.judge_problems(|problem| other_count(problem).or_else(|| other_sheet(problem)));
    for inspection in &evidence.inspections {
        for replacement in &inspection.artwork.replacements {
            let complaint = other_canvas(inspection.artwork, replacement)
                .or_else(|| other_base(inspection, replacement, evidence.settings));
            violations.extend(complaint.map(|complaint| complaint.about(inspection, replacement)));
        }
    }
    violations
}

fn other_count(problem: &ProblemKind) -> Option<Complaint> {
    let ProblemKind::PartCount { found, wanted } = problem else { return None };
    let message = format!("it has {found} frames or cells, and its original has {wanted}");
    Some(Complaint::new(message, "give it as many as the original"))
}

fn other_sheet(problem: &ProblemKind) -> Option<Complaint> {
    let ProblemKind::OtherSheet { found, wanted } = problem else { return None };
    let message = format!("the sheet is {found} px, and its original is {wanted}");
    Some(Complaint::new(
        message,
        "paint over a copy of the original, or put its own `.json` or `.xml` beside it",
    ))
}

fn other_canvas(artwork: &Artwork, replacement: &Drawing) -> Option<Complaint> {
    let (wanted, found) = (artwork.canvas(), replacement.measurements.canvas);
    if found == wanted {
        return None;
    }
    let file = &artwork.origin().file;
    let message = format!("the canvas is {found} px, and that of {file} is {wanted}");
    let help = format!("resize the canvas to {wanted} px, with the base where the original's is");
    Some(Complaint::new(message, help))
}

fn other_base(
    inspection: &Inspection,
    replacement: &Drawing,
    settings: &Settings,
) -> Option<Complaint> {
    let (original, replacement) = (inspection.base()?, inspection.base_of(replacement)?);
    let file = &inspection.artwork.origin().file;
    let BaseDetection::Whole(wanted) = original.detection else { return None };
    let BaseDetection::Whole(found) = replacement.detection else {
        let message = format!("it has no whole base, and {file} has one");
        return Some(Complaint::new(message, "redraw it over the original"));
    };
    // When only the original is off the grid, it is the one to mend, and has its own finding.
    let original_is_to_blame = !original.is_in_place()
        && replacement.is_in_place()
        && settings.level(Rule::BaseOffGrid, &inspection.artwork.settings.allow) != Level::Allow;
    let offset = found - wanted;
    if offset == Offset::ZERO || original_is_to_blame {
        return None;
    }
    let message = format!("the base is {} that of {file}", position(offset));
    let help = format!("move the art {}{}", movement(-offset), replacement.or_run_fix());
    Some(Complaint::new(message, help).off_by(offset))
}

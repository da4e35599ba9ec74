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
    let mut violations = evidence.judge_problems(other_layout);
    for inspection in &evidence.inspections {
        for replacement in &inspection.artwork.replacements {
            let complaint = other_canvas(inspection.artwork, replacement)
                .or_else(|| other_base(inspection, replacement, evidence.settings));
            violations.extend(complaint.map(|complaint| complaint.about(inspection, replacement)));
        }
    }
    violations
}

fn other_layout(problem: &ProblemKind) -> Option<Complaint> {
    Some(match *problem {
        ProblemKind::PartCount { found, wanted } => Complaint::new(
            format!("it has {found} frames or cells, and its original has {wanted}"),
            "give it as many as the original",
        ),
        ProblemKind::OtherSheet { found, wanted } => Complaint::new(
            format!("the sheet is {found} px, and its original is {wanted}"),
            "paint over a copy of the original, or put its own `.json` or `.xml` beside it",
        ),
        ProblemKind::OtherPivot(offset) => {
            let message = format!("the pivot is {} that of its original", position(offset));
            Complaint::new(message, "give it the original's pivot: all themes share one")
                .off_by(offset)
        }
        _ => return None,
    })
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

#![doc = include_str!("theme_geometry.md")]

use tilekiln_runtime::Offset;

use super::base_off_grid::misplaced;
use super::{Complaint, Evidence, Violation};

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
    let file = &inspection.artwork.origin().file;
    inspection.base()?.misplacement()?;
    let Some(offset) = inspection.offset_from_original(replacement) else {
        let message = format!("it has no whole base, and {file} has one");
        return Some(Complaint::new(message, "redraw it over the original"));
    };
    // An original that is off the grid is no model, and `base-off-grid` speaks of both.
    let is_reported = misplaced(inspection).is_some()
        && match settings.level(Rule::BaseOffGrid, &inspection.artwork.settings.allow) {
            Level::Error => true,
            Level::Allow => false,
            _ => inspection.base_of(replacement)?.is_in_place(),
        };
    if offset == Offset::ZERO || is_reported {
        return None;
    }
    let message = format!("the base is {} that of {file}", position(offset));
    Some(Complaint::new(message, format!("move the art {}", movement(-offset))).off_by(offset))
}

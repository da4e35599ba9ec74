#![doc = include_str!("terrain_seam.md")]

use super::{Complaint, Evidence, Violation};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let mut violations = Vec::new();
    for inspection in &evidence.inspections {
        for (drawing, [one, other]) in &inspection.seams {
            let message = format!("{one} and {other} leave a hole where they meet");
            let help = "draw both up to their shared edge, as `tilekiln template` shows it";
            violations.push(Complaint::new(message, help).about(inspection, drawing));
        }
    }
    violations
}

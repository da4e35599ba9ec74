//! `terrain-seam`: two quarter-tiles from a terrain's sheet, of which its tiles are composed, leave
//! a hole where they meet.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

use crate::CheckContext;
use crate::subject::About;

/// Reports only the first seam of each sheet, and of each theme's replacement for it.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for inspection in &context.inspections {
        for (drawing, seam) in &inspection.seams {
            let [one, other] = &seam.quarters;
            let message = format!("{one} and {other} leave a hole where they meet");
            let help = "draw both up to their shared edge, as `tilekiln template` shows it";
            diagnostics
                .push(Diagnostic::new(Rule::TerrainSeam, message, help).about(inspection, drawing));
        }
    }
    diagnostics
}

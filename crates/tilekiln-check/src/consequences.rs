//! Drops the diagnostics that only follow from another fault.

use std::collections::HashSet;

use tilekiln_core::diagnostic::{Diagnostic, InspectionId};
use tilekiln_core::finding::{Level, Rule};

use crate::{CheckContext, InspectedDrawing};

/// Removes follow-on diagnostics. An error always remains when any is removed, so a failing build
/// still fails.
pub fn remove(diagnostics: &mut Vec<(Diagnostic, Level)>, context: &CheckContext) {
    let (mut has_errors, mut is_art_hidden, mut failed) = (false, false, HashSet::new());
    for (diagnostic, level) in &*diagnostics {
        if *level == Level::Error
            && !matches!(diagnostic.rule, Rule::ArtUnaccepted | Rule::IdUnaccepted)
        {
            has_errors = true;
            // A rule hides art if its error means that a file could not be imported.
            is_art_hidden |= diagnostic.rule.hides_art() || diagnostic.leaves_art_out;
            failed.extend(inspection_of(diagnostic, context));
        }
    }
    diagnostics.retain(|(diagnostic, _)| {
        // A claim that art is missing may be false while a file is unreadable.
        if diagnostic.presumes_all_art && is_art_hidden {
            return false;
        }
        match diagnostic.rule {
            // Art that has an error should be fixed, not accepted into the lock file.
            Rule::ArtUnaccepted => {
                inspection_of(diagnostic, context).is_none_or(|art| !failed.contains(&art))
            }
            // A build that fails exports none of the ids by which editors refer to art.
            Rule::IdUnaccepted => !has_errors,
            _ => true,
        }
    });
}

/// Identifies the measurements of the sprite or terrain's sheet that a diagnostic is about.
fn inspection_of(diagnostic: &Diagnostic, context: &CheckContext) -> Option<InspectionId> {
    let drawing = InspectedDrawing::of(diagnostic.subject.as_ref()?, context)?;
    Some(drawing.inspection?.id)
}

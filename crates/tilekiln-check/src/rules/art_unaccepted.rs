//! `art-unaccepted`: new or redrawn art is not in the lock file, so a move would go unnoticed.
//!
//! The `accept` command records in the lock file where each picture stands relative to its anchor.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

use crate::guard::unaccepted;
use crate::subject::About;
use crate::{CheckContext, Inspection};

/// If `[rules]` gives this rule a level, checks all art, even without a lock. Otherwise checks only
/// art that depends on the lock, since no base (the diamond it stands on) proves its place, and
/// only once some art has been accepted.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let settings = context.settings;
    let judges_all_art = settings.sets_level_of(Rule::ArtUnaccepted);
    let mut diagnostics = Vec::new();
    for inspection in &context.inspections {
        let needs_guard = context.lock.is_some()
            && !inspection.has_base_in_place()
            && inspection.is_subject_to(Rule::ArtMoved, settings);
        if !judges_all_art && !needs_guard {
            continue;
        }
        if judges_all_art {
            diagnostics.extend(check_duplicate_entries(inspection, context));
        }
        for (drawing, is_new) in unaccepted(inspection) {
            let message = if is_new {
                "it is new, and has not been accepted"
            } else {
                "it has been redrawn since it was accepted"
            };
            let command = inspection.accept_command(drawing, settings);
            let help = format!("if it stands where it should, run `{command}`");
            diagnostics.push(
                Diagnostic::new(Rule::ArtUnaccepted, message, help).about(inspection, drawing),
            );
        }
    }
    diagnostics
}

/// Reports a sprite or a terrain's sheet for which a version-control merge has left two entries in
/// the lock.
fn check_duplicate_entries(inspection: &Inspection, context: &CheckContext) -> Option<Diagnostic> {
    let lock = context.lock?;
    let mut pictures = inspection.comparisons.iter().map(|comparison| &comparison.picture);
    let picture = pictures.find(|picture| lock.indices_of_key(picture.key).len() > 1)?;
    let diagnostic = Diagnostic::new(
        Rule::ArtUnaccepted,
        "a merge has left two lines for it in the lock, and either would pass",
        format!("run `{}`", context.settings.commands.plain("accept --new")),
    );
    Some(diagnostic.about(inspection, picture.drawing))
}

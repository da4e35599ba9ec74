//! `unreadable-regions`: a sprite sheet's list of regions (the JSON or XML file that gives its
//! sprites' rectangles) is missing or wrong.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

/// Wraps the error from reading the list of regions in a diagnostic of this rule. It keeps the
/// error's help and line.
pub fn because(cause: Diagnostic) -> Diagnostic {
    let message = format!("the sheet can't be cut into regions: {}", cause.message);
    Diagnostic { rule: Rule::UnreadableRegions, message, ..cause }
}

//! `unreadable-regions`: a sheet's list of regions is missing or wrong.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

/// `cause` is what the list's reader has said.
pub fn because(cause: Diagnostic) -> Diagnostic {
    let message = format!("the sheet can't be cut into regions: {}", cause.message);
    Diagnostic { rule: Rule::UnreadableRegions, message, ..cause }
}

//! `unreadable-image`: an image file is damaged, over a limit, or can't be opened.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

/// Wraps the error from an image's reader in a diagnostic of this rule.
pub fn because(cause: Diagnostic) -> Diagnostic {
    let message = format!("the image can't be read: {}", cause.message);
    Diagnostic { rule: Rule::UnreadableImage, message, ..cause }
}

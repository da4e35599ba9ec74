//! `reserved-name`: an export writes a file whose path Windows can't hold.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::is_windows_device;

/// `None` if every system can hold a file at this path.
pub fn of_path(path: &str) -> Option<Diagnostic> {
    if !path.split('/').any(|part| is_windows_device(part) || part.ends_with(' ')) {
        return None;
    }
    let message = format!("it is exported as {path}, which Windows can't hold");
    let help = "rename it, so that no part of its name is that of a device, such as `aux` or \
                `con`, and no folder's ends with a space";
    Some(Diagnostic::new(Rule::ReservedName, message, help))
}

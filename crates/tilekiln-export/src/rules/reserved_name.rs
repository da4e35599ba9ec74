//! `reserved-name`: an export writes a file whose path is not valid on Windows.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::is_windows_device;

/// Reports a path that Windows rejects because a part of it is a device's name or ends with a
/// space. Returns `None` for any other path.
pub fn of_path(path: &str) -> Option<Diagnostic> {
    if !path.split('/').any(|part| is_windows_device(part) || part.ends_with(' ')) {
        return None;
    }
    let message = format!("it is exported as {path}, which Windows can't hold");
    let help = "rename it, so that no part of its name is that of a device, such as `aux` or \
                `con`, and no folder's ends with a space";
    Some(Diagnostic::new(Rule::ReservedName, message, help))
}

//! `ambiguous-pivot`: a file has several Aseprite slices, at least one with a pivot, and none of
//! them is named `anchor`.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;

/// Reports that no slice's pivot is used as the sprite's anchor. `slices` names the slices with a
/// pivot.
pub fn among(slices: &[String]) -> Diagnostic {
    let message = format!(
        "it has several slices, so the pivot of `{}` is not its anchor",
        slices.join("` or `")
    );
    let help =
        "name one slice `anchor`, set `anchor`, or set `regions = true` to have a sprite for each";
    Diagnostic::new(Rule::AmbiguousPivot, message, help)
}

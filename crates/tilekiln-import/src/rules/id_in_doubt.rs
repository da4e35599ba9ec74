//! `id-in-doubt`: art that has ids in the Tiled or Godot export is gone, and some new art may be a
//! recolouring of it.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::first_few;
use tilekiln_model::config::Settings;

/// Asks whether the art named `old` is now the art named `new`. If no candidate is likelier than
/// the others, `new` is `None`, and the user has to choose among the names in `alike`.
pub fn question<'a>(
    old: &str,
    new: Option<&str>,
    alike: impl ExactSizeIterator<Item = &'a str>,
    settings: &Settings,
) -> Diagnostic {
    let message = match new {
        Some(new) if new == old => {
            format!("`{new}` may be the art that had this name before, or new art")
        }
        Some(new) => {
            format!("`{old}` is no longer there, and `{new}` may be that art with new colours")
        }
        None => format!(
            "`{old}` is no longer as it was, and any of {} may be that art with new colours",
            first_few(alike)
        ),
    };
    let help = format!(
        "if {}, run `{}`, and what was painted with it stays; if not, run `{}`",
        if new.is_some() { "it is the same" } else { "one is, and its name is NEW" },
        settings.commands.with_names("ids move", &[old, new.unwrap_or("NEW")]),
        settings.commands.with_names("ids retire", &[old]),
    );
    // The question is dropped while an error, such as an unreadable file, may be hiding the old
    // art.
    Diagnostic::new(Rule::IdInDoubt, message, help).presuming_all_art()
}

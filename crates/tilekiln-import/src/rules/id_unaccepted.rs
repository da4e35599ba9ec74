//! `id-unaccepted`: some art is exported to Tiled or Godot with ids that the lock file does not
//! record yet.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::first_few;
use tilekiln_model::commands::Commands;

pub fn unrecorded<'a>(
    names: impl ExactSizeIterator<Item = &'a str>,
    commands: &Commands,
) -> Diagnostic {
    let message = format!("the lock does not hold the ids of {} yet", first_few(names));
    Diagnostic::new(
        Rule::IdUnaccepted,
        message,
        format!("run `{}`, and commit the lock", commands.plain("build")),
    )
}

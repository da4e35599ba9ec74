//! `map-id-unaccepted`: a map uses an exported tile id that the lock file does not record yet.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::commands::Commands;

/// Reports the unrecorded id of `name`. The message is a noun phrase, which the caller prefixes
/// with the cell and the layer.
pub fn unrecorded(name: &str, commands: &Commands) -> Diagnostic {
    let help = format!("run `{}`, and commit the lock with the map", commands.plain("build"));
    Diagnostic::new(
        Rule::MapIdUnaccepted,
        format!("`{name}`, whose id the lock does not hold yet"),
        help,
    )
}

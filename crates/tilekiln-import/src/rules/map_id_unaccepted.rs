//! `map-id-unaccepted`: a map is painted with an id that the lock does not hold yet.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::commands::Commands;

/// The message is a noun phrase. The caller puts the cell and the layer before it.
pub fn unrecorded(name: &str, commands: &Commands) -> Diagnostic {
    let help = format!("run `{}`, and commit the lock with the map", commands.plain("build"));
    Diagnostic::new(
        Rule::MapIdUnaccepted,
        format!("`{name}`, whose id the lock does not hold yet"),
        help,
    )
}

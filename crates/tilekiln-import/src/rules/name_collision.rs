//! `name-collision`: two regions have one name, or two pictures have one place in a set. The check
//! stage has the rest of this rule, which compares the names in the catalog.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;

/// `what` describes the region or the place, and `other` is where it was first given.
pub fn given_twice(what: &str, other: &Origin) -> Diagnostic {
    Diagnostic::new(
        Rule::NameCollision,
        format!("{what} is given twice: here, and in {other}"),
        "rename or remove one of them",
    )
}

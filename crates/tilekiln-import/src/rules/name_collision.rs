//! `name-collision`: two regions of a sprite sheet have the same name, or two sprites claim the
//! same frame and facing (direction) of an animation or a set of facings. The check stage has the
//! rest of this rule, which compares the names of all the imported art.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;

/// Reports a duplicate. `what` describes it, and `other` is where it first appeared.
pub fn given_twice(what: &str, other: &Origin) -> Diagnostic {
    Diagnostic::new(
        Rule::NameCollision,
        format!("{what} is given twice: here, and in {other}"),
        "rename or remove one of them",
    )
}

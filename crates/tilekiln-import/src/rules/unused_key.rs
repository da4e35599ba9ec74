//! `unused-key`: a key in the settings applies to none of the art that its `[[assets]]` section
//! matches.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::config::Scope;

/// Reports a key that has no effect. `scope` is the kind of art that the key can apply to.
pub fn out_of_scope(key: &str, scope: Scope) -> Diagnostic {
    let (reason, remedy) = explain(scope);
    Diagnostic::new(
        Rule::UnusedKey,
        format!("`{key}` does nothing: {reason}"),
        format!("remove the key, or {remedy}"),
    )
}

/// Returns why a key of this scope has no effect, and a remedy other than removing the key.
fn explain(scope: Scope) -> (&'static str, &'static str) {
    let rematch = "correct what the section matches";
    match scope {
        Scope::Files => (
            "it is for whole files, and this section matches names",
            "move it to a section with `match`",
        ),
        Scope::Pictures => (
            "it is for pictures, and this section matches only animations",
            "match the names of their frames",
        ),
        Scope::Sprites => ("it is for sprites, and this section matches none", rematch),
        Scope::OnGrid => {
            ("it is for sprites on a `[grid]`, and this section matches none", rematch)
        }
        Scope::Bases => (
            "it is for art on an isometric or hexagonal grid, and this section matches none with a base",
            rematch,
        ),
        Scope::Margins => (
            "it is for a base that its canvas places, and this section matches none",
            "use `levels` where an anchor or a pivot places it",
        ),
        Scope::Animations | Scope::FrameTimes => (
            "it is for animations, and this section matches none",
            "make some with `frame_ms` or a `pattern`",
        ),
        Scope::Facings => (
            "it is for the names that a pattern finds a facing in, and this section matches none",
            "put it beside a `pattern` with `{facing}`",
        ),
        Scope::FacingSets => (
            "it is for facing sets, and this section matches none",
            "add a `pattern` with `{facing}`",
        ),
    }
}

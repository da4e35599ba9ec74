//! `theme-orphan`: a file under `themes/` has no declared theme, or no original to replace.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_core::wording::{Suggestions, did_you_mean};
use tilekiln_model::catalog::Catalog;
use tilekiln_model::config::{DEFAULT_THEME, Settings};

/// A file under `themes/`, or one sprite that is cut from it, that replaces nothing.
pub struct Orphan {
    /// The name of the sprite that the file would replace.
    pub name: String,
    pub origin: Origin,
    /// The rules that are waived for the replacement.
    pub allow: Vec<Rule>,
}

/// Returns a diagnostic for each orphan, using the names of the project's art to suggest what was
/// probably meant.
pub fn diagnose(orphans: Vec<Orphan>, catalog: &Catalog, settings: &Settings) -> Vec<Diagnostic> {
    let mut suggestions = Suggestions::default();
    let themes = || settings.themes.iter().map(|theme| &*theme.name);
    let mut diagnostics = Vec::new();
    for Orphan { name, origin, allow } in orphans {
        let diagnostic = match origin.theme.as_deref() {
            None | Some(DEFAULT_THEME) => Diagnostic::new(
                Rule::ThemeOrphan,
                "it is under `themes/`, but not in the folder of a theme that replaces art",
                "move it to `themes/<theme>/`, or out of `themes/` if it is the art as drawn",
            ),
            Some(theme) if themes().all(|declared| declared != theme) => {
                let add_it = || format!("add `[themes.{theme}]` to {}", settings.text.file);
                Diagnostic::new(
                    Rule::ThemeOrphan,
                    format!("there is no theme `{theme}`"),
                    did_you_mean(theme, themes()).unwrap_or_else(add_it),
                )
            }
            Some(_) => without_original(&name, catalog, settings, &mut suggestions),
        };
        diagnostics.push(diagnostic.at(origin, &allow));
    }
    diagnostics
}

/// Explains why a file in a declared theme has no original to replace.
fn without_original(
    name: &str,
    catalog: &Catalog,
    settings: &Settings,
    suggestions: &mut Suggestions,
) -> Diagnostic {
    if catalog.sprites.iter().any(|sprite| sprite.is_copy && sprite.name() == name) {
        let message = format!("`{name}` is a flipped or resized copy, which has no art of its own");
        return Diagnostic::new(
            Rule::ThemeOrphan,
            message,
            "replace the sprite that it is made from",
        );
    }
    let mut without_suffix =
        settings.channels.iter().filter_map(|channel| name.strip_suffix(&channel.suffix));
    if without_suffix.any(|stem| originals(catalog).any(|original| original == stem)) {
        return Diagnostic::new(
            Rule::ThemeOrphan,
            format!("`{name}` is a channel, which all themes share"),
            "remove this file",
        );
    }
    let help =
        suggestions.nearest_or(name, originals(catalog), "add the original, or remove this file");
    Diagnostic::new(
        Rule::ThemeOrphan,
        format!("there is no original `{name}` for it to replace"),
        help,
    )
}

/// Returns the names of the art that a theme can replace: sprites that are not flipped copies of
/// others, and terrains' sheets.
fn originals(catalog: &Catalog) -> impl Iterator<Item = &str> {
    let sprites =
        catalog.sprites.iter().filter(|sprite| !sprite.is_copy).map(|sprite| sprite.name());
    let sheets = catalog.terrains.iter().flat_map(|terrain| terrain.sheets());
    sprites.chain(sheets.map(|sheet| &*sheet.artwork.name))
}

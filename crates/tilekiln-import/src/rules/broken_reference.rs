//! `broken-reference`: the settings name a sprite, an animation or a terrain that does not exist.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::names::split_extension;
use tilekiln_core::origin::Origin;
use tilekiln_core::wording::Suggestions;
use tilekiln_model::catalog::Catalog;

use crate::formats::ImageFormat;

/// A name in the settings that nothing in the catalog (the project's imported art) has.
pub struct Reference {
    pub name: String,
    pub wanted: Wanted,
    pub origin: Origin,
    /// The rules that are waived where the name is written.
    pub allow: Vec<Rule>,
}

/// The kind of thing that a name should refer to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// A sprite or an animation that is used as a piece (one of the tiles) of a terrain.
    Piece,
    /// A sprite that is a frame of an animation.
    Frame,
    Terrain,
    SpriteOrTerrain,
}

/// Returns a diagnostic for each broken reference, suggesting a similar name from the catalog. The
/// searches are limited in number, so later references may get only general help.
pub fn diagnose(references: Vec<Reference>, catalog: &Catalog) -> Vec<Diagnostic> {
    let mut suggestions = Suggestions::default();
    let mut diagnostics = Vec::new();
    for Reference { name, wanted, origin, allow } in references {
        let diagnostic = match wanted {
            Wanted::Piece => missing_piece(&name, catalog, &mut suggestions),
            _ => missing_name(&name, wanted, catalog, &mut suggestions),
        };
        diagnostics.push(diagnostic.at(origin, &allow));
    }
    diagnostics
}

fn missing_piece(name: &str, catalog: &Catalog, suggestions: &mut Suggestions) -> Diagnostic {
    let message = format!("there is no sprite or animation `{name}`");
    let (stem, extension) = split_extension(name);
    if ImageFormat::with_extension(extension).is_some() {
        return Diagnostic::new(
            Rule::BrokenReference,
            message,
            format!("names have no extension: write `{stem}`"),
        );
    }
    let animations = catalog.animations.iter().map(|animation| &*animation.name);
    let otherwise = "give its path, without the extension; `*` stops at `/`";
    Diagnostic::new(
        Rule::BrokenReference,
        message,
        suggestions.nearest_or(name, drawn_sprites(catalog).chain(animations), otherwise),
    )
}

fn missing_name(
    name: &str,
    wanted: Wanted,
    catalog: &Catalog,
    suggestions: &mut Suggestions,
) -> Diagnostic {
    let otherwise = "give its name in `[terrains]`, or its path without the extension; if it was deleted, restore it or remove the name";
    let terrains = catalog.terrains.iter().map(|terrain| &*terrain.name);
    let (kind, help) = if wanted == Wanted::Terrain {
        ("terrain", suggestions.nearest_or(name, terrains, otherwise))
    } else if wanted == Wanted::Frame {
        (
            "sprite",
            suggestions.nearest_or(
                name,
                drawn_sprites(catalog),
                "give its path, without the extension",
            ),
        )
    } else {
        (
            "sprite or terrain",
            suggestions.nearest_or(name, drawn_sprites(catalog).chain(terrains), otherwise),
        )
    };
    Diagnostic::new(Rule::BrokenReference, format!("there is no {kind} `{name}`"), help)
}

/// Returns the names of the sprites that are not flipped or resized copies of others.
fn drawn_sprites(catalog: &Catalog) -> impl Iterator<Item = &str> {
    catalog.sprites.iter().filter(|sprite| !sprite.is_copy).map(|sprite| sprite.name())
}

//! `name-collision`: two sprites, terrains, animations, facing sets or maps share a name, or a
//! constant's name in Rust.

use std::collections::HashMap;
use std::ptr;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::{Digest, DigestMap};
use tilekiln_core::finding::Rule;
use tilekiln_core::names::case_folded;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Artwork, Drawing};
use tilekiln_model::identifier;

use crate::subject::About;
use crate::{CheckContext, Inspection};

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = check_artworks(&context.inspections);
    diagnostics.extend(context.inspections.iter().filter_map(check_replacements));
    diagnostics.extend(check_copies(context));
    diagnostics.extend(check_piece_terrains(context));

    let animations =
        context.catalog.animations.iter().map(|item| (&*item.name, &item.origin, &*item.allow));
    diagnostics.extend(check_constants("animations", identifier::animation, animations));
    let sets =
        context.catalog.facing_sets.iter().map(|item| (&*item.name, &item.origin, &*item.allow));
    diagnostics.extend(check_constants("facing sets", identifier::facing_set, sets));
    // Boards (small maps written in the settings) have no constants.
    let maps = context
        .catalog
        .maps
        .iter()
        .filter(|map| map.layers().is_some())
        .map(|item| (&*item.name, &item.origin, &*item.allow));
    diagnostics.extend(check_constants("maps", identifier::map, maps));
    diagnostics
}

/// Reports each sprite or sheet whose name (ignoring case and Unicode form) or Rust constant is
/// already taken. The sheets of one terrain share a `public_name`, and so may share a constant.
fn check_artworks(inspections: &[Inspection]) -> Vec<Diagnostic> {
    let key = |inspection: &Inspection| {
        [case_folded(&inspection.artwork.name), constant(inspection)]
            .map(|text| Digest::of_bytes(text.as_bytes()))
    };
    let keys: Vec<_> = inspections.par_iter().map(key).collect();
    let sheets = inspections.iter().rev().filter(|inspection| inspection.is_sheet());
    let terrains = HashMap::from_iter(sheets.map(|sheet| (sheet.public_name(), sheet)));

    let [mut names, mut constants] = [(); 2]
        .map(|()| DigestMap::with_capacity_and_hasher(inspections.len(), Default::default()));
    let mut diagnostics = Vec::new();
    for (inspection, [name, rust_name]) in inspections.iter().zip(&keys) {
        let namesake = *names.entry(name).or_insert(inspection);
        let owner = *constants.entry(rust_name).or_insert(inspection);
        let (other, shared) = if !ptr::eq(namesake, inspection) {
            (namesake, format!("the name `{}`", namesake.artwork.name))
        } else if !ptr::eq(owner, inspection) && owner.public_name() != inspection.public_name() {
            (owner, format!("the Rust name `{}`", constant(inspection)))
        } else if let Some(terrain) = taken_by_terrain(inspection, &terrains) {
            (terrain, format!("the name `{}`", inspection.artwork.name))
        } else {
            continue;
        };
        let drawing = &inspection.artwork.original;
        diagnostics
            .push(collision(drawing, &other.artwork.original, &shared).about(inspection, drawing));
    }
    diagnostics
}

/// Reports the items of one `kind` whose names give the same Rust constant.
fn check_constants<'a>(
    kind: &'static str,
    constant_name: fn(&str) -> String,
    named: impl Iterator<Item = (&'a str, &'a Origin, &'a [Rule])>,
) -> Vec<Diagnostic> {
    let mut owners = HashMap::new();
    let mut diagnostics = Vec::new();
    for (name, origin, allow) in named {
        let constant = constant_name(name);
        let Some((other, file)) = owners.insert(constant.clone(), (name, &origin.file)) else {
            continue;
        };
        let message = format!(
            "the {kind} `{name}` and `{other}`, of {file}, share the Rust name `{constant}`"
        );
        let help = "rename one of the tags or files";
        diagnostics
            .push(Diagnostic::new(Rule::NameCollision, message, help).at(origin.clone(), allow));
    }
    diagnostics
}

fn copies<'a>(context: &CheckContext<'a>) -> impl Iterator<Item = &'a Artwork> {
    context.catalog.sprites.iter().filter(|sprite| sprite.is_copy).map(|sprite| &sprite.artwork)
}

/// Reports each flipped or resized copy of a sprite whose Rust constant a drawn sprite already has.
fn check_copies(context: &CheckContext) -> Vec<Diagnostic> {
    if copies(context).next().is_none() {
        return Vec::new();
    }
    let drawn = context.inspections.iter().map(|item| (constant(item), item.artwork.origin()));
    let drawn = HashMap::<_, _>::from_iter(drawn);
    let collisions = copies(context).filter_map(|image| {
        let other = drawn.get(&identifier::sprite(&image.name))?;
        let message = format!("its copy, `{}`, would share its name with {other}", image.name);
        let diagnostic = Diagnostic::new(
            Rule::NameCollision,
            message,
            "rename that file, or have the `pattern` fit it",
        );
        Some(diagnostic.at(image.origin().clone(), &image.settings.allow))
    });
    collisions.collect()
}

/// Reports each terrain made of pieces (separate sprites) that shares its constant with an earlier
/// terrain, or its name with a sprite.
fn check_piece_terrains(context: &CheckContext) -> Vec<Diagnostic> {
    if context.settings.terrains.is_empty() {
        return Vec::new();
    }
    let sprites =
        context.inspections.iter().filter(|item| !item.is_sheet()).map(|item| item.artwork);
    let sprites = sprites.chain(copies(context));
    let sprites =
        HashMap::<_, _>::from_iter(sprites.map(|item| (without_tile(&item.name), item.origin())));
    let (mut constants, mut diagnostics) = (HashMap::new(), Vec::new());
    for terrain in context.catalog.terrains.iter() {
        let constant = identifier::terrain(&terrain.name);
        let twin = constants.insert(constant.clone(), &terrain.origin);
        let (shared, other) = match (twin, sprites.get(&*terrain.name)) {
            _ if !terrain.sheets().is_empty() => continue,
            (Some(twin), _) => (format!("the Rust name `{constant}`"), twin),
            (None, Some(&sprite)) => ("its name".into(), sprite),
            (None, None) => continue,
        };
        let message = format!("the terrain `{}` shares {shared} with {other}", terrain.name);
        let diagnostic = Diagnostic::new(
            Rule::NameCollision,
            message,
            "give the terrain another name, such as one under `terrains/`",
        );
        diagnostics.push(diagnostic.at(terrain.origin.clone(), &terrain.settings.allow));
    }
    diagnostics
}

/// Strips a tile's suffix from a name, so that `grass#blob-0-0` gives `grass`.
fn without_tile(name: &str) -> &str {
    let is_tile = |(_, tile): &(&str, &str)| tile.starts_with("blob-") || tile.starts_with("dual-");
    name.rsplit_once('#').filter(is_tile).map_or(name, |(terrain, _)| terrain)
}

/// The name of a sprite's or a terrain's constant in the generated Rust.
fn constant(inspection: &Inspection) -> String {
    if inspection.is_sheet() {
        identifier::terrain(inspection.public_name())
    } else {
        identifier::sprite(inspection.public_name())
    }
}

/// Finds the terrain that has the same name as a sprite, or has a tile with that name.
fn taken_by_terrain<'a>(
    inspection: &Inspection,
    terrains: &HashMap<&str, &'a Inspection<'a>>,
) -> Option<&'a Inspection<'a>> {
    if inspection.is_sheet() {
        return None;
    }
    terrains.get(without_tile(inspection.public_name())).copied()
}

/// Reports a sprite or a sheet that has two replacement pictures in the same theme.
fn check_replacements(inspection: &Inspection) -> Option<Diagnostic> {
    let mut by_theme = HashMap::new();
    for second in &inspection.artwork.replacements {
        if let Some(first) = by_theme.insert(&second.origin.theme, second) {
            let name = format!("the name `{}`", inspection.artwork.name);
            return Some(collision(second, first, &name).about(inspection, second));
        }
    }
    None
}

/// The diagnostic for two pictures that share `what`.
fn collision(drawing: &Drawing, other: &Drawing, what: &str) -> Diagnostic {
    let message = format!("{} and {} share {what}", drawing.origin.file, other.origin);
    let help = "rename one of them; if one is an export of the other, set `ignore = true` for it";
    Diagnostic::new(Rule::NameCollision, message, help)
}

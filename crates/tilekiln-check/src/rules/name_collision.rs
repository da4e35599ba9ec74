//! `name-collision`: two things in the catalog share a name, or a constant's name in Rust.

use std::collections::HashMap;
use std::ptr;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::{Digest, DigestMap};
use tilekiln_core::finding::Rule;
use tilekiln_core::names::folded;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Artwork, Drawing};
use tilekiln_model::identifier;

use crate::subject::About;
use crate::{CheckContext, Inspection};

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = of_artworks(&context.inspections);
    diagnostics.extend(context.inspections.iter().filter_map(twice_replaced));
    diagnostics.extend(of_mirror_images(context));
    diagnostics.extend(of_piece_terrains(context));

    let animations =
        context.catalog.animations.iter().map(|one| (&*one.name, &one.origin, &*one.allow));
    diagnostics.extend(of_constants("animations", identifier::animation, animations));
    let sets = context.catalog.facing_sets.iter().map(|one| (&*one.name, &one.origin, &*one.allow));
    diagnostics.extend(of_constants("facing sets", identifier::facing_set, sets));
    // Boards have no constants.
    let maps = context
        .catalog
        .maps
        .iter()
        .filter(|map| map.layers().is_some())
        .map(|one| (&*one.name, &one.origin, &*one.allow));
    diagnostics.extend(of_constants("maps", identifier::map, maps));
    diagnostics
}

fn of_artworks<'a>(inspections: &'a [Inspection]) -> Vec<Diagnostic> {
    let key = |inspection: &Inspection| {
        [folded(&inspection.artwork.name), constant(inspection)]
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
            .push(share(drawing, &other.artwork.original, &shared).about(inspection, drawing));
    }
    diagnostics
}

fn of_constants<'a>(
    kind: &'static str,
    constant_of: fn(&str) -> String,
    named: impl Iterator<Item = (&'a str, &'a Origin, &'a [Rule])>,
) -> impl Iterator<Item = Diagnostic> {
    let mut owners = HashMap::new();
    named.filter_map(move |(name, origin, allow)| {
        let constant = constant_of(name);
        let (other, file) = owners.insert(constant.clone(), (name, &origin.file))?;
        let message = format!(
            "the {kind} `{name}` and `{other}`, of {file}, share the Rust name `{constant}`"
        );
        Some(
            Diagnostic::new(Rule::NameCollision, message, "rename one of the tags or files")
                .at(origin.clone(), allow),
        )
    })
}

fn mirror_images<'a>(context: &CheckContext<'a>) -> impl Iterator<Item = &'a Artwork> {
    context
        .catalog
        .sprites
        .iter()
        .filter(|sprite| sprite.is_mirror_image)
        .map(|sprite| &sprite.artwork)
}

fn of_mirror_images<'a>(context: &'a CheckContext) -> Vec<Diagnostic> {
    if mirror_images(context).next().is_none() {
        return Vec::new();
    }
    let drawn = context.inspections.iter().map(|one| (constant(one), one.artwork.origin()));
    let drawn = HashMap::<_, _>::from_iter(drawn);
    let collisions = mirror_images(context).filter_map(|image| {
        let other = drawn.get(&identifier::sprite(&image.name))?;
        let message =
            format!("its mirror image, `{}`, would share its name with {other}", image.name);
        let diagnostic = Diagnostic::new(
            Rule::NameCollision,
            message,
            "rename that file, or have the `pattern` fit it",
        );
        Some(diagnostic.at(image.origin().clone(), &image.settings.allow))
    });
    collisions.collect()
}

fn of_piece_terrains<'a>(context: &'a CheckContext) -> Vec<Diagnostic> {
    if context.settings.terrains.is_empty() {
        return Vec::new();
    }
    let sprites = context.inspections.iter().filter(|one| !one.is_sheet()).map(|one| one.artwork);
    let sprites = sprites.chain(mirror_images(context));
    let sprites =
        HashMap::<_, _>::from_iter(sprites.map(|one| (without_tile(&one.name), one.origin())));
    let (mut constants, mut diagnostics) = (HashMap::new(), Vec::new());
    for terrain in context.catalog.terrains.iter() {
        let constant = identifier::terrain(&terrain.name);
        let twin = constants.insert(constant.clone(), &terrain.origin);
        let (shared, other) = match (twin, sprites.get(&*terrain.name)) {
            _ if terrain.pieces().is_none() => continue,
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

/// `grass#blob-0-0` is a tile of `grass`.
fn without_tile(name: &str) -> &str {
    let is_tile = |(_, tile): &(&str, &str)| tile.starts_with("blob-") || tile.starts_with("dual-");
    name.rsplit_once('#').filter(is_tile).map_or(name, |(terrain, _)| terrain)
}

fn constant(inspection: &Inspection) -> String {
    match inspection.is_sheet() {
        true => identifier::terrain(inspection.public_name()),
        false => identifier::sprite(inspection.public_name()),
    }
}

/// The terrain whose own name, or the name of one of whose tiles, a sprite has.
fn taken_by_terrain<'a>(
    inspection: &Inspection,
    terrains: &HashMap<&str, &'a Inspection<'a>>,
) -> Option<&'a Inspection<'a>> {
    if inspection.is_sheet() {
        return None;
    }
    terrains.get(without_tile(inspection.public_name())).copied()
}

fn twice_replaced<'a>(inspection: &'a Inspection) -> Option<Diagnostic> {
    let mut by_theme = HashMap::new();
    inspection.artwork.replacements.iter().find_map(|second| {
        let first = by_theme.insert(&second.origin.theme, second)?;
        let name = format!("the name `{}`", inspection.artwork.name);
        Some(share(second, first, &name).about(inspection, second))
    })
}

fn share(one: &Drawing, other: &Drawing, what: &str) -> Diagnostic {
    let message = format!("{} and {} share {what}", one.origin.file, other.origin);
    let help = "rename one of them; if one is an export of the other, set `ignore = true` for it";
    Diagnostic::new(Rule::NameCollision, message, help)
}

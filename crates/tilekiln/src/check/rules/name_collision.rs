#![doc = include_str!("name_collision.md")]

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::identifier;
use crate::load::{Asset, Clip};
use crate::scan::{Source, folded};
use crate::{Finding, Rule};

pub fn check<'a>(assets: &'a [Asset]) -> Vec<(&'a Asset<'a>, Finding)> {
    let keys: Vec<_> =
        assets.par_iter().map(|asset| (folded(&asset.name), constant(asset))).collect();
    let terrains: HashMap<_, _> = (assets.iter().rev())
        .filter(|asset| asset.settings().terrain.is_some())
        .map(|asset| (asset.public_name(), asset))
        .collect();

    let mut names = HashMap::with_capacity(assets.len());
    let mut constants = HashMap::with_capacity(assets.len());
    let mut collisions = Vec::new();
    for (asset, (name, constant)) in assets.iter().zip(&keys) {
        let namesake = *names.entry(name).or_insert(asset);
        let owner = *constants.entry(constant).or_insert(asset);
        let clash = if !std::ptr::eq(namesake, asset) {
            Some((namesake, format!("the name `{}`", namesake.name)))
        } else if owner.public_name() != asset.public_name() {
            Some((owner, format!("the Rust name `{constant}`")))
        } else {
            taken_by_terrain(asset, &terrains)
                .map(|other| (other, format!("the name `{}`", asset.name)))
        };
        let clash = clash.map(|(other, what)| finding(asset.file(), other.file(), &what));
        collisions.extend(clash.into_iter().chain(twice_replaced(asset)).map(|f| (asset, f)));
    }
    collisions
}

pub fn of_clips<'a>(clips: &'a [Clip]) -> impl Iterator<Item = (&'a Source, Finding)> {
    let mut owners = HashMap::new();
    clips.iter().filter_map(move |clip| {
        let constant = identifier::animation(&clip.name);
        let other = owners.insert(constant.clone(), clip)?;
        let message = format!(
            "the animations `{}` and `{}`, of {}, share the Rust name `{constant}`",
            clip.name, other.name, other.source.file
        );
        let help = "rename one of the tags or files";
        Some((clip.source, Finding::new(Rule::NameCollision, &clip.source.file, message, help)))
    })
}

fn constant(asset: &Asset) -> String {
    match asset.settings().terrain {
        Some(_) => identifier::terrain(asset.public_name()),
        None => identifier::sprite(&asset.name),
    }
}

/// The terrain whose own name, or the name of one of whose tiles, a sprite has.
fn taken_by_terrain<'a>(
    asset: &Asset,
    terrains: &HashMap<&str, &'a Asset<'a>>,
) -> Option<&'a Asset<'a>> {
    let tile = asset.name.rsplit_once("#blob-").or_else(|| asset.name.rsplit_once("#dual-"));
    let name = tile.map_or(&*asset.name, |(terrain, _)| terrain);
    terrains.get(name).copied().filter(|_| asset.settings().terrain.is_none())
}

fn twice_replaced(asset: &Asset) -> Option<Finding> {
    let mut themes = HashSet::new();
    let mut sources = asset.replacements.iter().map(|replacement| replacement.source);
    let second = sources.clone().find(|source| !themes.insert(&source.theme))?;
    let first = sources.find(|source| source.theme == second.theme)?;
    Some(finding(&second.file, &first.file, &format!("the name `{}`", asset.name)))
}

fn finding(file: &str, other: &str, what: &str) -> Finding {
    let message = format!("{file} and {other} share {what}");
    let help = "rename one of them; if one is an export of the other, set `ignore = true` for it";
    Finding::new(Rule::NameCollision, file, message, help)
}

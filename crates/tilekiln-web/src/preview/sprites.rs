//! The sprites and pages, in a form that the preview reads quickly when there are very many.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use tilekiln_atlas::bake::Source;
use tilekiln_core::names::in_natural_order;
use tilekiln_export::ExportContext;
use tilekiln_model::base::{Base, BaseMode};
use tilekiln_model::config::writing::literal;
use tilekiln_runtime::manifest::Animation;
use tilekiln_runtime::{Manifest, Size};

/// A sprite is known by its place in `names`.
#[derive(Default, Serialize)]
pub struct Sprites<'a> {
    names: Vec<&'a str>,
    /// A row for each, as `Sprites.at` in `art.js` reads it.
    numbers: Vec<i32>,
    /// The frames of the tiles that move.
    clips: BTreeMap<usize, &'a Animation>,
    /// How the settings write those names that have a glob's signs in them.
    globs: BTreeMap<usize, String>,
}

/// The places of `ROLES` in `art.js`.
enum Role {
    Still,
    Frame,
    MirrorImage,
    Tile,
}

impl<'a> Sprites<'a> {
    pub fn of(context: &'a ExportContext) -> Self {
        let manifest = &context.manifest;
        let animations = manifest.animations.iter();
        let frames = HashSet::<&str>::from_iter(
            animations.flat_map(|(.., one)| &one.frames).map(String::as_str),
        );
        let mut in_order = Vec::from_iter(manifest.sprites.iter());
        in_order.sort_by_cached_key(|(_, name, _)| in_natural_order(name));

        let mut sprites = Self::default();
        for (place, (id, name, sprite)) in in_order.into_iter().enumerate() {
            let item = context.item(id);
            let role = match item.source {
                Source::Tile { .. } => Role::Tile,
                Source::Whole(sprite) if sprite.is_mirror_image => Role::MirrorImage,
                _ if frames.contains(name) => Role::Frame,
                _ => Role::Still,
            };
            let base = &item.settings().base;
            let is_judged = Base::exists(base, manifest.grid) && base.mode != BaseMode::Free;
            let numbers = &mut sprites.numbers;
            numbers.extend([role as i32, usize::from(sprite.page) as i32]);
            numbers.extend(<[i32; 4]>::from(sprite.rect));
            numbers.extend([sprite.rotated.into(), is_judged.into(), sprite.block_height]);
            let pairs: [[i32; 2]; 4] = [
                sprite.size.into(),
                sprite.offset.into(),
                sprite.anchor.into(),
                sprite.footprint.into(),
            ];
            numbers.extend(pairs.as_flattened());

            sprites.names.push(name);
            sprites.clips.extend(sprite.animation.as_deref().map(|clip| (place, clip)));
            sprites.globs.extend(Some((place, literal(name))).filter(|(_, glob)| glob != name));
        }
        sprites
    }
}

#[derive(Serialize)]
pub struct PageUse {
    size: Size,
    sprites: usize,
    /// The pixels that they take. Duplicates share theirs.
    occupied: usize,
}

pub fn pages(manifest: &Manifest) -> Vec<PageUse> {
    let mut pages = Vec::from_iter(manifest.pages.iter().map(|page| PageUse {
        size: page.size,
        sprites: 0,
        occupied: 0,
    }));
    let mut seen = HashSet::new();
    for (.., sprite) in manifest.sprites.iter() {
        // A blank sprite is on no page, and there may be none.
        let Some(page) = pages.get_mut(usize::from(sprite.page)) else { continue };
        page.sprites += 1;
        if seen.insert((sprite.page, sprite.rect)) {
            page.occupied += sprite.rect.size.area();
        }
    }
    pages
}

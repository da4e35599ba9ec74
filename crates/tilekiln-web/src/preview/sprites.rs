//! Describes the sprites and atlas pages in a compact form, which the preview reads quickly even
//! when there are very many.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use tilekiln_atlas::bake::Source;
use tilekiln_core::names::natural_sort_key;
use tilekiln_export::ExportContext;
use tilekiln_model::base::{Base, BaseMode};
use tilekiln_runtime::manifest::Animation;
use tilekiln_runtime::{Manifest, Size};

/// A table of all sprites. A sprite is identified by its index in `names`.
#[derive(Default, Serialize)]
pub struct Sprites<'a> {
    names: Vec<&'a str>,
    /// A fixed-length row of numbers for each sprite, in the order in which `Sprites.at` in
    /// `pages/preview/art.js` reads them.
    numbers: Vec<i32>,
    /// The animation of each animated tile, by sprite index.
    clips: BTreeMap<usize, &'a Animation>,
}

/// What a sprite is used as. The order must match `ROLES` in `pages/preview/art.js`.
enum Role {
    Still,
    Frame,
    /// A flipped or resized copy of another sprite.
    Copy,
    Tile,
}

impl<'a> Sprites<'a> {
    pub fn of(context: &'a ExportContext) -> Self {
        let manifest = &context.manifest;
        let animations = manifest.animations.iter();
        let frames = HashSet::<&str>::from_iter(
            animations.flat_map(|(.., animation)| &animation.frames).map(String::as_str),
        );
        let mut in_order = Vec::from_iter(manifest.sprites.iter());
        in_order.sort_by_cached_key(|(_, name, _)| natural_sort_key(name));

        let mut sprites = Self::default();
        for (index, (id, name, sprite)) in in_order.into_iter().enumerate() {
            let item = context.item(id);
            let role = match item.source {
                Source::Tile { .. } => Role::Tile,
                Source::Whole(sprite) if sprite.is_copy => Role::Copy,
                _ if frames.contains(name) => Role::Frame,
                _ => Role::Still,
            };
            let base = &item.settings().base;
            let is_base_checked = Base::exists(base, manifest.grid) && base.mode != BaseMode::Free;
            let numbers = &mut sprites.numbers;
            numbers.extend([role as i32, usize::from(sprite.page) as i32]);
            numbers.extend(<[i32; 4]>::from(sprite.rect));
            numbers.extend([sprite.rotated.into(), is_base_checked.into(), sprite.block_height]);
            let pairs: [[i32; 2]; 4] = [
                sprite.size.into(),
                sprite.offset.into(),
                sprite.anchor.into(),
                sprite.footprint.into(),
            ];
            numbers.extend(pairs.as_flattened());

            sprites.names.push(name);
            if let Some(clip) = sprite.animation.as_deref() {
                sprites.clips.insert(index, clip);
            }
        }
        sprites
    }
}

/// How full an atlas page is.
#[derive(Serialize)]
pub struct PageUse {
    size: Size,
    /// The number of sprites on the page.
    sprites: usize,
    /// The number of pixels that the sprites take up. Duplicates share their pixels, and count
    /// once.
    occupied: usize,
}

/// Returns how full each atlas page is.
pub fn pages(manifest: &Manifest) -> Vec<PageUse> {
    let mut pages = Vec::from_iter(manifest.pages.iter().map(|page| PageUse {
        size: page.size,
        sprites: 0,
        occupied: 0,
    }));
    let mut seen = HashSet::new();
    for (.., sprite) in manifest.sprites.iter() {
        // A blank sprite takes no space, but is counted on the page that its entry names.
        let Some(page) = pages.get_mut(usize::from(sprite.page)) else { continue };
        page.sprites += 1;
        if seen.insert((sprite.page, sprite.rect)) {
            page.occupied += sprite.rect.size.area();
        }
    }
    pages
}

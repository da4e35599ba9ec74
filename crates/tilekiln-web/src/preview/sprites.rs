//! Describes the sprites and atlas pages in a compact form, which the preview reads quickly even
//! when there are very many.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use serde::Serialize;
use tilekiln_atlas::bake::Source;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::names::natural_sort_key;
use tilekiln_core::store::{Memo, Memos, Staging};
use tilekiln_export::ExportContext;
use tilekiln_model::base::{Base, BaseMode};
use tilekiln_runtime::manifest::Animation;
use tilekiln_runtime::{Manifest, Size, SpriteId};

use crate::page::data_script;

/// Caches the order in which people expect a list of names, as indices into it.
const ORDERS: Memo<Vec<u32>> = Memo::new("preview-orders");
/// Caches the hash of a block's file.
const BLOCKS: Memo<Digest> = Memo::new("preview-blocks");

/// The table of sprites is cut into blocks of this many, each in a file of its own. After a change
/// to one sprite, only its block is written and loaded again.
const SPRITES_PER_BLOCK: usize = 4096;

/// A part of the table of sprites.
#[derive(Default, Serialize)]
struct Block<'a> {
    names: Vec<&'a str>,
    /// A fixed-length row of numbers for each sprite, in the order in which `Sprites.at` in
    /// `pages/preview/art.js` reads them.
    numbers: Vec<i32>,
    /// The animation of each animated tile, by its index in the block.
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

/// Stages the table of all sprites, in the order of their names, and returns the hash of each block's
/// file.
pub fn table(context: &ExportContext, memos: &Memos, staging: &Staging) -> Result<Vec<Digest>> {
    let manifest = &context.manifest;
    let animations = manifest.animations.iter();
    let frames = HashSet::<&str>::from_iter(
        animations.flat_map(|(.., animation)| &animation.frames).map(String::as_str),
    );
    let (ids, names): (Vec<_>, Vec<_>) =
        manifest.sprites.iter().map(|(id, name, _)| (id, name)).unzip();
    let order = memos.get_or_make(&ORDERS, Digest::of(&names), || {
        let mut order = Vec::from_iter(0..names.len() as u32);
        order.sort_by_cached_key(|&index| natural_sort_key(names[index as usize]));
        order
    });

    let blocks = order.par_chunks(SPRITES_PER_BLOCK).map(|indices| {
        let mut block = Block::default();
        for &index in indices {
            block.add(ids[index as usize], context, &frames);
        }
        let clips =
            Vec::from_iter(block.clips.iter().map(|(index, clip)| (index, &clip.frames, &clip.ms)));
        let key = Digest::of((&block.names, &block.numbers, clips));
        staging.get_or_make(memos, &BLOCKS, key, || staging.put(&data_script(&block)))
    });
    blocks.collect()
}

impl<'a> Block<'a> {
    /// `frames` has the names of the sprites that animations show.
    fn add(&mut self, id: SpriteId, context: &'a ExportContext, frames: &HashSet<&str>) {
        let manifest = &context.manifest;
        let (name, sprite, item) =
            (manifest.sprites.name(id), &manifest.sprites[id], context.item(id));
        let role = match item.source {
            Source::Tile { .. } => Role::Tile,
            Source::Whole(sprite) if sprite.is_copy => Role::Copy,
            _ if frames.contains(name) => Role::Frame,
            _ => Role::Still,
        };
        let base = &item.settings().base;
        let is_base_checked = Base::exists(base, manifest.grid) && base.mode != BaseMode::Free;
        self.numbers.extend([role as i32, usize::from(sprite.page) as i32]);
        self.numbers.extend(<[i32; 4]>::from(sprite.rect));
        self.numbers.extend([sprite.rotated.into(), is_base_checked.into(), sprite.block_height]);
        let pairs: [[i32; 2]; 4] = [
            sprite.size.into(),
            sprite.offset.into(),
            sprite.anchor.into(),
            sprite.footprint.into(),
        ];
        self.numbers.extend(pairs.as_flattened());
        if let Some(clip) = sprite.animation.as_deref() {
            self.clips.insert(self.names.len(), clip);
        }
        self.names.push(name);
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

//! Paints and holds the patches that one part of a picture needs. A patch is the pixels of one item
//! (a sprite or a terrain's tile), ready to be pasted. A layer is one use of an item on the
//! picture.

use std::mem;
use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_core::error::Result;
use tilekiln_core::store::Pixels;

use super::composition::Layer;
use super::patch::{Patch, PatchOptions};
use crate::bake::{AtlasItem, Source};
use crate::theme::Theme;

/// An item's index, and the processing that its pixels get.
type PatchKey = (usize, PatchOptions);

pub struct Painter<'a> {
    items: &'a [AtlasItem<'a>],
    theme: &'a Theme<'a>,
    pixels: &'a Pixels,
    /// The prepared patches, sorted by key.
    patches: Vec<(PatchKey, Patch)>,
}

impl<'a> Painter<'a> {
    pub fn new(items: &'a [AtlasItem], theme: &'a Theme, pixels: &'a Pixels) -> Self {
        Self { items, theme, pixels, patches: Vec::new() }
    }

    /// Paints the patches of these layers, and drops all others.
    pub fn prepare<'b>(&mut self, layers: impl Iterator<Item = &'b Layer>) -> Result<()> {
        let mut wanted = Vec::from_iter(layers.map(|layer| (layer.item, layer.options)));
        wanted.sort_unstable();
        wanted.dedup();
        let mut kept = mem::take(&mut self.patches);
        kept.retain(|(key, _)| wanted.binary_search(key).is_ok());
        wanted.retain(|key| kept.binary_search_by_key(key, |&(key, _)| key).is_err());

        // Sprites stay in order of their files, so that a sheet is decoded once for all its cells.
        let tileset = |key: &PatchKey| match self.items[key.0].source {
            Source::Tile { source, .. } => Some(source.identity()),
            Source::Whole(_) => None,
        };
        wanted.sort_by_key(tileset);
        let groups = wanted.par_chunk_by(|a, b| tileset(a).is_some() && tileset(a) == tileset(b));
        let painted = groups.try_fold(Vec::new, |mut patches, keys| {
            self.paint(keys, &mut patches).map(|()| patches)
        });
        kept.extend(painted.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        kept.sort_by_key(|&(key, _)| key);
        self.patches = kept;
        Ok(())
    }

    /// Returns a layer's patch. The layer must have been in the last call to [`Painter::prepare`].
    pub fn patch(&self, layer: &Layer) -> &Patch {
        let index = self.patches.partition_point(|&(key, _)| key < (layer.item, layer.options));
        &self.patches[index].1
    }

    /// Paints the patches for `keys`, which must be one sprite, or tiles from one source (a
    /// terrain's sheet, or one frame of the sprites that it is made of).
    fn paint(&self, keys: &[PatchKey], patches: &mut Vec<(PatchKey, Patch)>) -> Result<()> {
        let mut tiles = None;
        for &key @ (item, options) in keys {
            let item = &self.items[item];
            let picture = match item.source {
                Source::Whole(sprite) => self.theme.picture(&sprite.artwork, self.pixels)?,
                Source::Tile { source, tile, variant } => {
                    let tiles = match &tiles {
                        Some(tiles) => tiles,
                        None => tiles.insert(self.theme.tiles(source, self.pixels)?),
                    };
                    // A sealed tile has any extra pixels that lie under its neighbours to close
                    // seams.
                    Arc::new(tiles.sealed(tile, variant))
                }
            };
            patches.push((key, Patch::new(picture, item, self.theme.channel(), options)));
        }
        Ok(())
    }
}

//! The patches that a stretch of a picture needs, painted from the store.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ptr;
use std::sync::Arc;

use rayon::prelude::*;

use super::composition::Layer;
use super::patch::{Finish, Patch};
use crate::bake::{AtlasItem, Source};
use crate::error::Result;
use crate::store::Pixels;
use crate::theme::Theme;

/// An item, and what is done to it.
type PatchKey = (usize, Finish);

pub struct Painter<'a> {
    items: &'a [AtlasItem<'a>],
    theme: &'a Theme<'a>,
    pixels: &'a Pixels,
    patches: HashMap<PatchKey, Patch>,
}

impl<'a> Painter<'a> {
    pub fn new(items: &'a [AtlasItem], theme: &'a Theme, pixels: &'a Pixels) -> Self {
        Self { items, theme, pixels, patches: HashMap::new() }
    }

    /// Paints the patches of these layers, and drops all others.
    pub fn prepare<'b>(&mut self, layers: impl Iterator<Item = &'b Layer>) -> Result<()> {
        let wanted: HashSet<PatchKey> = layers.map(|layer| (layer.item, layer.finish)).collect();
        self.patches.retain(|key, _| wanted.contains(key));

        // In order of their files, so that a sheet is decoded once for all its cells.
        let mut by_artwork = BTreeMap::<_, Vec<_>>::new();
        for key in wanted.into_iter().filter(|key| !self.patches.contains_key(key)) {
            let artwork = self.items[key.0].artwork();
            let art = &self.theme.drawing(artwork).art;
            let place = (art.file.content, art.frame, ptr::from_ref(artwork).addr());
            by_artwork.entry(place).or_default().push(key);
        }
        let groups = Vec::from_iter(by_artwork.into_values());
        let painted = groups.par_iter().map(|keys| self.paint(keys)).collect::<Result<Vec<_>>>()?;
        self.patches.extend(groups.into_iter().flatten().zip(painted.into_iter().flatten()));
        Ok(())
    }

    /// The layer must be among those that were last prepared.
    pub fn patch(&self, layer: &Layer) -> &Patch {
        &self.patches[&(layer.item, layer.finish)]
    }

    /// The items are all of one artwork.
    fn paint(&self, keys: &[PatchKey]) -> Result<Vec<Patch>> {
        let tileset = match self.items[keys[0].0].source {
            Source::Tile(variant, _) => Some(self.theme.tileset(variant, self.pixels)?),
            Source::Whole(_) => None,
        };
        let patch = |&(item, finish): &PatchKey| {
            let item = &self.items[item];
            let picture = match (item.source, &tileset) {
                (Source::Tile(_, tile), Some(tileset)) => Arc::new(tileset.tile(tile).into_owned()),
                _ => self.theme.picture(item.artwork(), self.pixels)?,
            };
            Ok(Patch::new(picture, item.region, finish))
        };
        keys.par_iter().map(patch).collect()
    }
}

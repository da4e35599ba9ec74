//! The pixels of baked sprites in one theme.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;
use tilekiln_runtime::Grid;

use super::Sprite;
use crate::picture::Picture;
use crate::terrain::{Sheet, Tileset};
use crate::theme::Theme;

pub struct Painter<'a> {
    theme: &'a Theme<'a>,
    /// By the asset's name.
    tilesets: BTreeMap<&'a str, Tileset>,
}

impl<'a> Painter<'a> {
    /// Prepares to paint these sprites, and no others.
    pub fn new(
        sprites: impl Iterator<Item = &'a Sprite<'a>>,
        theme: &'a Theme,
        grid: Option<Grid>,
    ) -> Self {
        let tiles = sprites.filter(|sprite| sprite.tile.is_some());
        let terrains: BTreeMap<_, _> = tiles.map(|tile| (&*tile.asset.name, tile.asset)).collect();
        let tilesets = terrains.into_par_iter().filter_map(|(name, asset)| {
            Some((name, theme.tileset(asset, &Sheet::of(asset.picture(), asset.settings(), grid)?)))
        });
        Self { theme, tilesets: tilesets.collect() }
    }

    pub fn paint(&self, sprite: &'a Sprite) -> Cow<'_, Picture> {
        match sprite.tile {
            Some(tile) => self.tilesets[&*sprite.asset.name].tile(tile),
            None => self.theme.sprite(sprite.asset),
        }
    }
}

//! Water is drawn sunken, and a slab is drawn raised. Where a tileset's settings are silent, a height
//! that several of its tiles share is taken for a level, unless it is as small as a slip.

use std::collections::BTreeMap;
use std::sync::Arc;

use tilekiln_model::base::{Base, BaseDetection, BaseMode};
use tilekiln_model::catalog::{Artwork, Catalog};
use tilekiln_runtime::{Grid, Offset};

use super::SpriteIndex;
use crate::import::maps::tileset::Tileset;

const LEAST_TILES: usize = 2;
const LEAST_PIXELS: i32 = 4;

pub fn infer(tileset: &Tileset, sprites: &SpriteIndex, catalog: &mut Catalog, grid: Grid) {
    let is_open = |artwork: &Artwork| {
        let base = &artwork.settings.base;
        base.mode == BaseMode::Auto && base.levels == [0]
    };
    let tiles = tileset.tiles.values().filter_map(|tile| sprites.get(tile.file, tile.rect));
    let tiles = Vec::from_iter(tiles.filter(|&id| is_open(&catalog.sprites[id].artwork)));
    let mut counts = BTreeMap::<i32, usize>::new();
    for artwork in tiles.iter().map(|&id| &catalog.sprites[id].artwork) {
        let Some(base) = Base::of(artwork.canvas(), &artwork.settings.base, Some(grid)) else {
            continue;
        };
        if let BaseDetection::Whole(Offset { x: 0, y }) =
            BaseDetection::of(&artwork.original.measurements, base)
        {
            *counts.entry(y).or_default() += 1;
        }
    }
    counts.retain(|level, count| level.abs() >= LEAST_PIXELS && *count >= LEAST_TILES);
    for id in tiles.into_iter().filter(|_| !counts.is_empty()) {
        Arc::make_mut(&mut catalog.sprites[id].artwork.settings).base.levels.extend(counts.keys());
    }
}

//! Infers a tileset's *levels*: the vertical offsets at which a tile's *base* (the part that stands
//! on the grid) may be drawn without being reported as misplaced.
//!
//! Water is drawn sunken, and a slab is drawn raised. If the settings give no levels, an offset
//! that several tiles share counts as one, unless it is small enough to be a mistake.

use std::collections::BTreeMap;
use std::sync::Arc;

use tilekiln_model::base::{Base, BaseDetection, BaseMode};
use tilekiln_model::catalog::{Artwork, Catalog};
use tilekiln_runtime::{Grid, Offset};

use super::SpriteIndex;
use crate::import::maps::tileset::Tileset;

/// The fewest tiles that must share an offset for it to be a level.
const MIN_TILES: usize = 2;
/// The smallest offset, in pixels, that can be a level.
const MIN_OFFSET: i32 = 4;

/// Adds the inferred levels to each of the tileset's sprites that has the default base mode and
/// levels.
pub fn infer(tileset: &Tileset, sprites: &SpriteIndex, catalog: &mut Catalog, grid: Grid) {
    let has_default_base = |artwork: &Artwork| {
        let base = &artwork.settings.base;
        base.mode == BaseMode::Auto && base.levels == [0]
    };
    let tiles = tileset.tiles.values().filter_map(|tile| sprites.get(tile.file, tile.rect));
    let tiles = Vec::from_iter(tiles.filter(|&id| has_default_base(&catalog.sprites[id].artwork)));
    let mut counts = BTreeMap::<i32, usize>::new();
    for artwork in tiles.iter().map(|&id| &catalog.sprites[id].artwork) {
        let Some(base) = Base::of(artwork.canvas(), &artwork.settings.base, Some(grid)) else {
            continue;
        };
        // Only a base of the right size that is straight above or below its expected place counts.
        if let BaseDetection::Whole(Offset { x: 0, y }) =
            BaseDetection::of(&artwork.original.measurements, base)
        {
            *counts.entry(y).or_default() += 1;
        }
    }
    counts.retain(|level, count| level.abs() >= MIN_OFFSET && *count >= MIN_TILES);
    if counts.is_empty() {
        return;
    }
    for id in tiles {
        Arc::make_mut(&mut catalog.sprites[id].artwork.settings).base.levels.extend(counts.keys());
    }
}

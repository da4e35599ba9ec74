//! Finds the tiles of each terrain that draw nothing.
//!
//! A blank tile gets no sprite in the manifest and takes no room on an exported sheet. Maps name
//! those sprites and are painted from those sheets, so blank tiles must be known before the bake
//! stage renders any tile.

use std::collections::{BTreeSet, HashSet};

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::{Catalog, Terrain};
use tilekiln_model::config::{DEFAULT_THEME, Settings};
use tilekiln_model::terrain::TileMask;

/// Caches the indices of a terrain's blank tiles, keyed by a hash of all its art.
const BLANK_TILES: Memo<Vec<usize>> = Memo::new("blank-tiles");

/// Sets [`Terrain::blank_tiles`] for every terrain.
pub fn find(catalog: &mut Catalog, settings: &Settings, store: &Store) -> Result<()> {
    let baked = settings.themes.iter().filter(|theme| theme.bake);
    let mut themes = Vec::from_iter(baked.map(|theme| &*theme.name));
    // The tiles of a channel, such as a normal map, are cut in the shape of the original art, even
    // if only themes of that art are baked.
    if !settings.channels.is_empty() {
        themes.push(DEFAULT_THEME);
    }
    let found = catalog
        .terrains
        .par_iter()
        .map(|terrain| blank_tiles(terrain, &themes, store))
        .collect::<Result<Vec<_>>>()?;
    let ids = Vec::from_iter(catalog.terrains.with_ids().map(|(id, _)| id));
    for (id, blank_tiles) in ids.into_iter().zip(found) {
        catalog.terrains[id].blank_tiles = blank_tiles;
    }
    Ok(())
}

/// Returns the tiles that are blank in every variant and frame, in all of `themes`.
fn blank_tiles(terrain: &Terrain, themes: &[&str], store: &Store) -> Result<BTreeSet<TileMask>> {
    // Recolouring changes no shape, so only themes that replace some art need to be checked.
    let (mut distinct, mut keys, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    // A source is one sheet, or all the separate sprites in one frame of their animation.
    for source in terrain.sources().into_iter().flatten() {
        for &theme in themes {
            let key = source.cut_digest(theme);
            if seen.insert(key) {
                distinct.push((source, theme));
                keys.push(key);
            }
        }
    }

    let indices = store.memos.try_get_or_make(&BLANK_TILES, Digest::of(keys), || {
        let mut blank = Vec::from_iter(terrain.tiles());
        for (source, theme) in distinct {
            if blank.is_empty() {
                break;
            }
            let tiles = source.cut(theme, &store.pixels)?;
            let is_blank = |&tile: &TileMask| {
                // There is one weight for each of the tile's variants.
                (0..source.weights(tile).len())
                    .all(|variant| tiles.visible(tile, variant).ink().bounds().is_empty())
            };
            blank = blank.into_par_iter().filter(is_blank).collect();
        }
        Result::<_>::Ok(blank.into_iter().map(TileMask::index).collect())
    })?;
    Ok(terrain.tiles().filter(|tile| indices.contains(&tile.index())).collect())
}

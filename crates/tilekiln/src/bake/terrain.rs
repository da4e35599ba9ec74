//! Both tilesets of a terrain, measured in every theme.

use std::ptr;

use rayon::prelude::*;
use tilekiln_runtime::{BlobMask, Footprint, Shape, manifest};

use super::hides::Cover;
use super::{AtlasItem, Look, Source};
use crate::base::Anchoring;
use crate::digest::Digest;
use crate::error::Result;
use crate::model::{Catalog, Terrain, Variant, packed_region};
use crate::store::{Memo, Store};
use crate::terrain::TileMask;
use crate::theme::Theme;

const TILES: Memo<TileLooks> = Memo::new("tiles").counted();

/// What one theme draws for each of [`TileMask::all`], and the floors that it covers.
type TileLooks = Vec<(Look, Cover)>;

/// For each of [`TileMask::all`], a tile for each variant; none if all of them are blank.
pub type Slots<'a> = Vec<Vec<AtlasItem<'a>>>;

pub fn bake<'a>(terrain: &'a Terrain, themes: &[Theme], store: &Store) -> Result<Slots<'a>> {
    let mut slots: Slots = TileMask::all().map(|_| Vec::new()).collect();
    for (number, variant) in terrain.variants.iter().enumerate() {
        let by_theme = themes.par_iter().map(|theme| looks_in(theme, &themes[0], variant, store));
        let by_theme = by_theme.collect::<Result<Vec<_>>>()?;
        for (index, tile) in TileMask::all().enumerate() {
            let name = format!("{}#{tile}-{number}", terrain.name);
            slots[index].push(item(
                name,
                variant,
                tile,
                by_theme.iter().map(|tiles| &tiles[index]),
            ));
        }
    }
    for slot in slots.iter_mut().filter(|slot| slot.iter().all(|tile| tile.region.is_empty())) {
        slot.clear();
    }
    Ok(slots)
}

pub fn describe(terrain: &Terrain, slots: &Slots, catalog: &Catalog) -> manifest::Terrain {
    let mut names = slots.iter().map(|slot| slot.iter().map(|tile| tile.name.clone()).collect());
    let mut entry = manifest::Terrain::default();
    entry.blob = names.by_ref().take(BlobMask::ALL.len()).collect();
    entry.dual = names.collect();
    entry.block_height = terrain.block_height();
    entry.data = terrain.variants[0].artwork.settings.data.clone();
    entry.over = terrain.over.map(|beneath| catalog.terrains[beneath].name.clone());
    entry
}

fn item<'a, 'b>(
    name: String,
    variant: &'a Variant,
    tile: TileMask,
    by_theme: impl Iterator<Item = &'b (Look, Cover)>,
) -> AtlasItem<'a> {
    let (mut looks, mut cover) = (Vec::new(), Cover::default());
    for (look, covered) in by_theme {
        looks.push(*look);
        cover.raise_to(covered.clone());
    }
    let Variant { artwork, sheet } = variant;
    let canvas = sheet.face.canvas;
    AtlasItem {
        name,
        source: Source::Tile(variant, tile),
        canvas,
        region: packed_region(canvas, looks.iter().map(|look| look.ink), artwork.settings.trim),
        anchoring: Anchoring { anchor: sheet.anchor(tile), ..sheet.anchoring },
        nine_slice: None,
        hides: cover.into_list(),
        looks,
    }
}

fn looks_in(theme: &Theme, first: &Theme, variant: &Variant, store: &Store) -> Result<TileLooks> {
    let Variant { artwork, sheet } = variant;
    // Only replacement art can cover other floors than the first theme does.
    let is_new_shape =
        ptr::eq(theme, first) || !ptr::eq(theme.drawing(artwork), first.drawing(artwork));
    let grid = sheet.face.grid;

    let key = Digest::of((theme.tileset_digest(variant), is_new_shape));
    store.memos.try_get_or_make(&TILES, key, || {
        let tileset = theme.tileset(variant, &store.pixels)?;
        let measure = |tile| {
            let picture = tileset.tile(tile);
            let stands_on_a_cell =
                matches!(tile, TileMask::Blob(_)) && grid.shape == Shape::Isometric;
            let cover = match is_new_shape && stands_on_a_cell {
                true => Cover::of(&picture, sheet.anchor(tile), Footprint::ONE, grid),
                false => Cover::default(),
            };
            (Look { ink: picture.ink().bounds(), pixels: picture.digest() }, cover)
        };
        Ok(TileMask::all().map(measure).collect())
    })
}

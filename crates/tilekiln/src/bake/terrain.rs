//! Both tilesets of every terrain, measured in every theme.

use std::collections::BTreeMap;

use rayon::prelude::*;
use tilekiln_runtime::manifest::Terrain;
use tilekiln_runtime::{BlobMask, Footprint, Grid, Shape};

use super::hides::Cover;
use super::{Look, Sprite};
use crate::load::Asset;
use crate::scan::{composed, split_variant};
use crate::stance::Stance;
use crate::terrain::{Sheet, Tile};
use crate::theme::Theme;

pub fn bake<'a>(
    assets: &'a [Asset],
    themes: &[Theme],
    grid: Option<Grid>,
) -> (Vec<Sprite<'a>>, Vec<(String, Terrain)>) {
    let mut variants = BTreeMap::<_, Vec<_>>::new();
    for asset in assets {
        if let Some(sheet) = Sheet::of(asset.picture(), asset.settings(), grid) {
            variants.entry(asset.public_name()).or_default().push((asset, sheet));
        }
    }
    let (tiles, terrains): (Vec<_>, _) = (variants.into_par_iter())
        .map(|(name, mut variants)| {
            variants.sort_by_key(|(asset, _)| split_variant(&asset.name).map(|(_, number)| number));
            let (tiles, terrain) = bake_terrain(&variants, themes);
            (tiles, (name.to_owned(), terrain))
        })
        .unzip();
    (tiles.into_iter().flatten().collect(), terrains)
}

fn bake_terrain<'a>(
    variants: &[(&'a Asset, Sheet)],
    themes: &[Theme],
) -> (Vec<Sprite<'a>>, Terrain) {
    let mut slots: Vec<Vec<Sprite>> = Tile::all().map(|_| Vec::new()).collect();
    for (variant, (asset, sheet)) in variants.iter().enumerate() {
        for (slot, tile) in slots.iter_mut().zip(measure(asset, sheet, variant, themes)) {
            slot.push(tile);
        }
    }
    for slot in slots.iter_mut().filter(|slot| slot.iter().all(|tile| tile.region.is_empty())) {
        slot.clear();
    }
    let mut names = slots.iter().map(|slot| slot.iter().map(|tile| tile.name.clone()).collect());
    let (first, sheet) = variants[0];
    let mut terrain = Terrain::default();
    terrain.blob = names.by_ref().take(BlobMask::ALL.len()).collect();
    terrain.dual = names.collect();
    terrain.block_height = sheet.stance.block_height;
    terrain.over = first.settings().over.as_ref().map(|over| composed(over.get_ref()).into());
    (slots.into_iter().flatten().collect(), terrain)
}

/// A sprite for each of [`Tile::all`].
fn measure<'a>(
    asset: &'a Asset,
    sheet: &Sheet,
    variant: usize,
    themes: &[Theme],
) -> Vec<Sprite<'a>> {
    let (grid, canvas) = (sheet.face.grid, sheet.face.canvas);
    let measure_in = |(index, theme): (usize, &Theme)| -> Vec<(Look, Cover)> {
        // Only replacement art can cover other floors than the first theme does.
        let is_new_shape = index == 0
            || !std::ptr::eq(asset.picture_in(theme.name()), asset.picture_in(themes[0].name()));
        let tileset = theme.tileset(asset, sheet);
        let measure_tile = |tile| {
            let picture = tileset.tile(tile);
            let stands_on_a_cell = matches!(tile, Tile::Blob(_)) && grid.shape == Shape::Isometric;
            let cover = (is_new_shape && stands_on_a_cell)
                .then(|| Cover::of(&picture, sheet.anchor(tile), Footprint::ONE, grid));
            (
                Look { ink: picture.ink().bounds(), pixels: picture.digest() },
                cover.unwrap_or_default(),
            )
        };
        Tile::all().map(measure_tile).collect()
    };
    let by_theme: Vec<_> = themes.par_iter().enumerate().map(measure_in).collect();

    let sprite = |(index, tile): (usize, Tile)| {
        let looks: Vec<_> = by_theme.iter().map(|tiles| tiles[index].0).collect();
        let mut cover = Cover::default();
        by_theme.iter().for_each(|tiles| cover.raise_to(tiles[index].1.clone()));
        Sprite {
            name: format!("{}#{tile}-{variant}", asset.public_name()),
            asset,
            tile: Some(tile),
            canvas,
            region: asset.kept_region(canvas, looks.iter().map(|look| look.ink)),
            stance: Stance { anchor: sheet.anchor(tile), ..sheet.stance },
            hides: cover.into_list(),
            looks,
        }
    };
    Tile::all().enumerate().map(sprite).collect()
}

//! Both tilesets of every terrain, measured in every theme.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_runtime::manifest::Terrain;
use tilekiln_runtime::{BlobMask, Footprint, Shape};

use super::hides::Cover;
use super::{Look, Sprite};
use crate::cache::Memo;
use crate::config::Settings;
use crate::digest::Digest;
use crate::load::Asset;
use crate::scan::{composed, split_variant};
use crate::stance::Stance;
use crate::terrain::{Sheet, Tile};
use crate::theme::Theme;

/// What one theme draws for each of [`Tile::all`], and the floors that it covers.
pub type TileLooks = Vec<(Look, Cover)>;

pub struct Baker<'b> {
    pub themes: &'b [Theme<'b>],
    pub settings: &'b Settings,
    pub memo: &'b Memo<Arc<TileLooks>>,
}

impl Baker<'_> {
    pub fn bake<'a>(&self, assets: &'a [Asset]) -> (Vec<Sprite<'a>>, Vec<(String, Terrain)>) {
        let mut variants = BTreeMap::<_, Vec<_>>::new();
        for asset in assets {
            if let Some(sheet) = Sheet::of(asset.picture(), asset.settings(), self.settings.grid) {
                variants.entry(asset.public_name()).or_default().push((asset, sheet));
            }
        }
        let (tiles, terrains): (Vec<_>, _) = (variants.into_par_iter())
            .map(|(name, mut variants)| {
                variants
                    .sort_by_key(|(asset, _)| split_variant(&asset.name).map(|(_, number)| number));
                let (tiles, terrain) = self.terrain(&variants);
                (tiles, (name.to_owned(), terrain))
            })
            .unzip();
        (tiles.into_iter().flatten().collect(), terrains)
    }

    fn terrain<'a>(&self, variants: &[(&'a Asset, Sheet)]) -> (Vec<Sprite<'a>>, Terrain) {
        let mut slots: Vec<Vec<Sprite>> = Tile::all().map(|_| Vec::new()).collect();
        for (variant, (asset, sheet)) in variants.iter().enumerate() {
            for (slot, tile) in slots.iter_mut().zip(self.tiles(asset, sheet, variant)) {
                slot.push(tile);
            }
        }
        for slot in slots.iter_mut().filter(|slot| slot.iter().all(|tile| tile.region.is_empty())) {
            slot.clear();
        }
        let mut names =
            slots.iter().map(|slot| slot.iter().map(|tile| tile.name.clone()).collect());
        let (first, sheet) = variants[0];
        let mut terrain = Terrain::default();
        terrain.blob = names.by_ref().take(BlobMask::ALL.len()).collect();
        terrain.dual = names.collect();
        terrain.block_height = sheet.stance.block_height;
        terrain.over = first.settings().over.as_ref().map(|over| composed(over.get_ref()).into());
        (slots.into_iter().flatten().collect(), terrain)
    }

    /// A sprite for each of [`Tile::all`].
    fn tiles<'a>(&self, asset: &'a Asset, sheet: &Sheet, variant: usize) -> Vec<Sprite<'a>> {
        let canvas = sheet.face.canvas;
        let looks_in = |(index, theme): (usize, &Theme)| {
            let picture = asset.picture_in(theme.name());
            // Only replacement art can cover other floors than the first theme does.
            let is_new_shape =
                index == 0 || !std::ptr::eq(picture, asset.picture_in(self.themes[0].name()));
            let pixels = (picture.canvas(), picture.ink().bounds(), picture.digest());
            let names = (asset.file(), &asset.name, theme.name());
            let key = Digest::of((pixels, names, &self.settings.text, is_new_shape));
            self.memo.get_or_make(key, || Arc::new(measure(asset, sheet, theme, is_new_shape)))
        };
        let by_theme: Vec<_> = self.themes.par_iter().enumerate().map(looks_in).collect();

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
}

fn measure(asset: &Asset, sheet: &Sheet, theme: &Theme, with_cover: bool) -> TileLooks {
    let (tileset, grid) = (theme.tileset(asset, sheet), sheet.face.grid);
    let measure_tile = |tile| {
        let picture = tileset.tile(tile);
        let stands_on_a_cell = matches!(tile, Tile::Blob(_)) && grid.shape == Shape::Isometric;
        let cover = (with_cover && stands_on_a_cell)
            .then(|| Cover::of(&picture, sheet.anchor(tile), Footprint::ONE, grid));
        (Look { ink: picture.ink().bounds(), pixels: picture.digest() }, cover.unwrap_or_default())
    };
    Tile::all().map(measure_tile).collect()
}

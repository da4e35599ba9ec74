//! The sixth stage: assets become the sprites of the atlas, terrains becoming their tiles, and each
//! is measured in every theme.
//!
//! No pixels are kept. A [`Painter`] draws them again for the pages that need them, so memory does
//! not grow with the number of themes.

mod hides;
mod painter;
mod terrain;

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_runtime::manifest::{Animation, Hidden, Terrain};
use tilekiln_runtime::{CanvasRect, Grid, Size};

pub use painter::Painter;
pub use terrain::TileLooks;

use crate::cache::Memo;
use crate::config::Settings;
use crate::digest::Digest;
use crate::load::{Art, Asset};
use crate::stance::{Base, Stance};
use crate::terrain::Tile;
use crate::theme::Theme;
use hides::Cover;

pub struct Baked<'a> {
    pub sprites: Vec<Sprite<'a>>,
    pub terrains: Vec<(String, Terrain)>,
    pub animations: Vec<(String, Animation)>,
}

pub struct Sprite<'a> {
    pub name: String,
    pub asset: &'a Asset<'a>,
    /// Which tile of the asset it is, if that is a terrain.
    pub tile: Option<Tile>,
    pub canvas: Size,
    /// The part of the canvas that goes on the page, in every theme.
    pub region: CanvasRect,
    pub stance: Stance,
    pub hides: Vec<Hidden>,
    /// By theme.
    pub looks: Vec<Look>,
}

/// What one theme draws for a sprite.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Look {
    ink: CanvasRect,
    pixels: Digest,
}

impl Sprite<'_> {
    /// Is equal for two sprites only if a theme fills their regions with the same pixels.
    pub fn likeness(&self, theme: usize) -> impl Eq + std::hash::Hash + use<> {
        let Look { ink, pixels } = self.looks[theme];
        (self.region.size, ink.origin - self.region.origin, pixels)
    }
}

pub fn bake<'a>(
    art: &'a Art,
    themes: &[Theme],
    settings: &Settings,
    memo: &Memo<Arc<TileLooks>>,
) -> Baked<'a> {
    let plain = art.assets.par_iter().filter(|asset| asset.settings().terrain.is_none());
    let mut sprites: Vec<_> = plain.map(|asset| measure(asset, themes, settings.grid)).collect();
    let (tiles, terrains) = terrain::Baker { themes, settings, memo }.bake(&art.assets);
    sprites.extend(tiles);
    let animations = art.clips.iter().map(|clip| (clip.name.clone(), clip.animation.clone()));
    Baked { sprites, terrains, animations: animations.collect() }
}

fn measure<'a>(asset: &'a Asset, themes: &[Theme], grid: Option<Grid>) -> Sprite<'a> {
    let canvas = asset.picture().canvas();
    let stance = Stance::of(asset.picture(), asset.settings(), grid);
    let pictures = || themes.iter().map(|theme| asset.picture_in(theme.name()));

    let mut cover = Cover::default();
    if let Some(base) = Base::of(canvas, asset.settings(), grid) {
        let mut distinct: Vec<_> = pictures().collect();
        distinct.dedup_by(|a, b| std::ptr::eq(*a, *b));
        for picture in distinct {
            cover.raise_to(Cover::of(picture, stance.anchor, base.footprint, base.grid));
        }
    }
    let looks: Vec<_> = (pictures().zip(themes))
        .map(|(picture, theme)| Look {
            ink: picture.ink().bounds(),
            pixels: theme.sprite_digest(asset),
        })
        .collect();
    Sprite {
        name: asset.name.clone(),
        asset,
        tile: None,
        canvas,
        region: asset.kept_region(canvas, looks.iter().map(|look| look.ink)),
        stance,
        hides: cover.into_list(),
        looks,
    }
}

//! The catalog becomes atlas items: each sprite, and each tile of each terrain, measured in every
//! theme. No pixels are kept, so memory does not grow with the art or with the themes.

mod hides;
mod terrain;
mod terrain_entry;

use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::base::{Anchoring, Base, BaseMode};
use tilekiln_model::catalog::{Catalog, Drawing, Sprite, TileSource};
use tilekiln_model::config::{ArtSettings, AtlasSettings, Settings};
use tilekiln_model::terrain::TileMask;
use tilekiln_runtime::manifest::{self, Animation, Borders, Hidden, Terrain};
use tilekiln_runtime::{
    CanvasPoint, CanvasRect, Footprint, Grid, MapSize, Offset, ScreenPoint, Size,
};

use crate::theme::Theme;
use hides::Cover;

/// The floors that a drawing covers.
const COVERS: Memo<Cover> = Memo::new("covers").sharded();

/// By a drawing and a threshold: the box around its pixels that reach that.
const TRIMMED: Memo<CanvasRect> = Memo::new("trimmed").sharded();

pub struct Baked<'a> {
    /// The catalog's sprites, each at its own index, and then the terrains' tiles.
    pub items: Vec<AtlasItem<'a>>,
    pub terrains: Vec<(String, Terrain)>,
}

/// A picture that gets a place on a page, and an entry among the manifest's sprites.
pub struct AtlasItem<'a> {
    pub name: String,
    pub source: Source<'a>,
    pub canvas: Size,
    /// The part of the canvas that goes on the page, in every theme.
    pub region: CanvasRect,
    pub anchoring: Anchoring,
    /// Whether its anchor is only the middle of its canvas, for want of any other.
    pub is_unanchored: bool,
    pub nine_slice: Option<Borders>,
    pub hides: Vec<Hidden>,
    /// The frames of a tile that moves.
    pub animation: Option<Box<Animation>>,
    /// That of a sprite that may fill its base.
    floor: Option<(Grid, Footprint)>,
    /// By theme.
    looks: Vec<Look>,
}

/// What an item's pixels are painted from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Whole(&'a Sprite),
    Tile { source: TileSource<'a>, tile: TileMask, variant: usize },
}

/// What one theme draws on an item's canvas.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Look {
    ink: CanvasRect,
    pixels: Digest,
}

/// Is equal for two items only if their regions are filled with the same pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Appearance {
    region: Size,
    ink: Offset,
    pixels: Digest,
}

impl<'a> AtlasItem<'a> {
    pub fn settings(&self) -> &'a Arc<ArtSettings> {
        match self.source {
            Source::Whole(sprite) => &sprite.artwork.settings,
            Source::Tile { source, .. } => source.settings(),
        }
    }

    /// Whether a pixel of its canvas may meet a neighbour's ground: anywhere on a terrain's tile, and on
    /// the floor of a sprite that fills its base.
    pub fn is_ground_at(&self, pixel: CanvasPoint) -> bool {
        let on_floor = |(grid, footprint): (Grid, Footprint)| {
            let cell = grid.pick(
                ScreenPoint::new(0, 0)
                    + grid.footprint_centre(footprint)
                    + (pixel - self.anchoring.anchor),
            );
            MapSize::new(footprint.x, footprint.y).contains(cell)
        };
        matches!(self.source, Source::Tile { .. }) || self.floor.is_some_and(on_floor)
    }

    /// Names all that [`AtlasItem::is_ground_at`] follows from.
    pub fn ground_key(&self) -> impl Hash + Eq {
        (
            matches!(self.source, Source::Tile { .. }),
            self.floor.map(|floor| (floor, self.region.origin - self.anchoring.anchor)),
        )
    }

    /// The item's entry in the manifest, without its place on a page.
    pub fn manifest_entry(&self) -> manifest::Sprite {
        let mut entry = match self.source {
            Source::Whole(sprite) => sprite.manifest_entry(self.anchoring),
            Source::Tile { source, tile, .. } => source.manifest_entry(tile),
        };
        entry.offset = self.region.origin;
        entry.hides.clone_from(&self.hides);
        entry.animation.clone_from(&self.animation);
        entry
    }

    /// By theme.
    pub fn appearances(&self) -> impl Iterator<Item = Appearance> {
        self.looks.iter().map(|look| self.appearance_of(look))
    }

    pub fn appearance(&self, theme: &Theme) -> Appearance {
        self.appearance_of(&self.looks[theme.index()])
    }

    fn appearance_of(&self, &Look { ink, pixels }: &Look) -> Appearance {
        Appearance { region: self.region.size, ink: ink.origin - self.region.origin, pixels }
    }
}

pub fn bake<'a>(
    catalog: &'a Catalog,
    themes: &[Theme],
    settings: &Settings,
    store: &Store,
) -> Result<Baked<'a>> {
    let (grid, atlas) = (settings.grid, &settings.atlas);
    let sprites =
        catalog.sprites.par_iter().map(|sprite| bake_sprite(sprite, themes, grid, atlas, store));
    let mut baked = Baked { items: sprites.collect::<Result<_>>()?, terrains: Vec::new() };

    let Some(grid) = grid else { return Ok(baked) };
    let terrains =
        catalog.terrains.par_iter().map(|terrain| terrain::bake(terrain, themes, grid, store));
    for (terrain, slots) in catalog.terrains.iter().zip(terrains.collect::<Result<Vec<_>>>()?) {
        baked
            .terrains
            .push((terrain.name.clone(), terrain_entry::describe(terrain, &slots, catalog, grid)));
        let tiles = slots.into_iter().flatten().flat_map(|tile| tile.frames);
        baked.items.extend(tiles.map(|tile| AtlasItem {
            region: atlas.region_around(tile.region, tile.canvas, tile.anchoring.anchor),
            ..tile
        }));
    }
    Ok(baked)
}

fn bake_sprite<'a>(
    sprite: &'a Sprite,
    themes: &[Theme],
    grid: Option<Grid>,
    atlas: &AtlasSettings,
    store: &Store,
) -> Result<AtlasItem<'a>> {
    let (artwork, anchoring) = (&sprite.artwork, sprite.anchoring(grid));
    let look = |theme: &Theme| Look {
        ink: theme.drawing(artwork).measurements.ink,
        pixels: theme.picture_digest(artwork),
    };
    let looks = Vec::from_iter(themes.iter().map(look));

    let mut cover = Cover::default();
    if let Some(Base { footprint, grid, .. }) =
        Base::of(artwork.canvas(), &artwork.settings.base, grid)
    {
        let mut drawings = Vec::from_iter(themes.iter().map(|theme| theme.drawing(artwork)));
        drawings.dedup_by_key(|drawing| drawing.measurements.key());
        for drawing in drawings {
            let key = Digest::of((drawing.measurements.key(), anchoring.anchor, footprint, grid));
            cover.raise_to(store.memos.try_get_or_make(&COVERS, key, || {
                let picture = store.pixels.get(&drawing.art)?;
                Result::<_>::Ok(Cover::of(&picture, anchoring.anchor, footprint, grid))
            })?);
        }
    }
    let inks =
        themes.iter().map(|theme| trimmed(theme.drawing(artwork), atlas.trim_threshold, store));
    let inks = inks.collect::<Result<Vec<_>>>()?;
    Ok(AtlasItem {
        name: artwork.name.clone(),
        source: Source::Whole(sprite),
        canvas: artwork.canvas(),
        region: sprite.region_on_page(inks.into_iter(), anchoring.anchor, atlas),
        anchoring,
        is_unanchored: sprite.declared_anchor.is_none()
            && !Base::exists(&artwork.settings.base, grid),
        nine_slice: sprite.nine_slice,
        hides: cover.into_list(),
        animation: None,
        floor: grid
            .filter(|_| matches!(artwork.settings.base.mode, BaseMode::Full | BaseMode::Auto))
            .map(|grid| (grid, artwork.settings.base.footprint)),
        looks,
    })
}

fn trimmed(
    Drawing { art, measurements, .. }: &Drawing,
    threshold: u8,
    store: &Store,
) -> Result<CanvasRect> {
    if threshold == 1 || art.file.is_raw {
        return Ok(measurements.ink);
    }
    store.memos.try_get_or_make(&TRIMMED, Digest::of((measurements.key(), threshold)), || {
        Ok(store.pixels.get(art)?.bounds_from(threshold))
    })
}

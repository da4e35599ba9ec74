//! The bake stage turns the catalog (all of the project's imported art) into atlas items: each
//! sprite, and each tile of each terrain, measured in every theme. No pixels are kept, so memory
//! does not grow with the art or the themes.
//!
//! An artwork is a sprite's original picture, with its themes' replacements and its settings.

mod hides;
mod terrain;
mod terrain_entry;

use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::Values;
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
use hides::FloorCover;

/// Caches the floors that a drawing (one version of a sprite's art) covers.
const COVERS: Memo<FloorCover> = Memo::new("covers").sharded();

/// Caches, by drawing and alpha threshold, the bounding box of the pixels that reach the threshold.
const TRIMMED: Memo<CanvasRect> = Memo::new("trimmed").sharded();

/// The result of the bake stage.
pub struct Baked<'a> {
    /// The catalog's sprites, each at its own index, and then the terrains' tiles.
    pub items: Vec<AtlasItem<'a>>,
    /// The name and manifest entry of each terrain.
    pub terrains: Vec<(String, Terrain)>,
}

/// A picture that gets a place on a page, and an entry among the manifest's sprites.
pub struct AtlasItem<'a> {
    pub name: String,
    pub source: Source<'a>,
    /// The size of the picture before trimming.
    pub canvas: Size,
    /// The part of the canvas that goes on the page, in every theme.
    pub region: CanvasRect,
    pub anchoring: Anchoring,
    /// Whether the anchor defaults to the middle of the canvas, because nothing else gives one.
    pub is_unanchored: bool,
    pub nine_slice: Option<Borders>,
    /// The other cells whose floors the item covers.
    pub hides: Vec<Hidden>,
    /// The frames of an animated tile. Only the tile's first frame has this.
    pub animation: Option<Box<Animation>>,
    /// The grid and footprint of a sprite that may fill its base (the floor that it stands on).
    floor: Option<(Grid, Footprint)>,
    /// What each theme draws, indexed by [`Theme::index`].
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
    /// The bounding box of the visible pixels.
    ink: CanvasRect,
    /// A hash of the visible pixels.
    pixels: Digest,
}

/// A key for finding duplicates. Two items have equal appearances only if their regions hold the
/// same pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Appearance {
    region: Size,
    /// The offset from the region's top left to the bounding box of the visible pixels.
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

    /// Returns whether a pixel of the canvas may meet a neighbour's ground. This is true anywhere
    /// on a terrain's tile, and on the floor of a sprite that fills its base.
    pub fn is_ground_at(&self, pixel: CanvasPoint) -> bool {
        if matches!(self.source, Source::Tile { .. }) {
            return true;
        }
        let Some((grid, footprint)) = self.floor else { return false };
        let centre = ScreenPoint::new(0, 0) + grid.footprint_centre(footprint);
        let cell = grid.pick(centre + (pixel - self.anchoring.anchor));
        MapSize::new(footprint.x, footprint.y).contains(cell)
    }

    /// Returns a key made of everything that [`AtlasItem::is_ground_at`] depends on.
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

    /// Returns the item's appearance in each theme, in theme order.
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

/// Measures every sprite and every terrain tile in every theme. Terrains are skipped if the project
/// has no grid.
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
    for terrain in catalog.terrains.iter() {
        // An animated slope or whole piece plays as a moving tile does, from its first frame.
        let slopes = terrain.slopes.iter().map(|slope| (&slope.frames, &slope.frame_ms));
        let pieces = terrain.whole_pieces().into_iter().flat_map(|whole| &whole.pieces);
        let all = slopes.chain(pieces.map(|piece| (&piece.frames, &piece.frame_ms)));
        for (frames, frame_ms) in all.filter(|(frames, _)| frames.len() > 1) {
            let mut animation = Animation::default();
            animation.frames =
                frames.iter().map(|&id| catalog.sprites[id].name().to_owned()).collect();
            animation.ms.clone_from(frame_ms);
            animation.loops = true;
            baked.items[frames[0].index()].animation = Some(animation.into());
        }
    }
    let terrains =
        catalog.terrains.par_iter().map(|terrain| terrain::bake(terrain, themes, grid, store));
    for (terrain, slots) in catalog.terrains.iter().zip(terrains.collect::<Result<Vec<_>>>()?) {
        baked
            .terrains
            .push((terrain.name.clone(), terrain_entry::describe(terrain, &slots, catalog, grid)));
        let tiles = slots.into_values().flatten().flat_map(|tile| tile.frames);
        baked.items.extend(tiles.map(|tile| AtlasItem {
            // Grow the region by `trim_margin` and snap it outward to `align`, so that the anchor
            // falls on a whole pixel at every scale. An empty region stays empty.
            region: atlas.region_around(tile.region, tile.canvas, tile.anchoring.anchor),
            ..tile
        }));
    }
    Ok(baked)
}

/// Measures one sprite. Its region holds the trimmed art of every theme (the whole canvas if it is
/// a nine-slice or `trim` is off), and is empty if all of that art is blank. Except for a
/// nine-slice, the region is then grown and snapped like a tile's. Only a sprite with a base hides
/// floors: on an isometric grid, with a base mode other than `none`.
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

    let mut cover = FloorCover::default();
    if let Some(Base { footprint, grid, .. }) =
        Base::of(artwork.canvas(), &artwork.settings.base, grid)
    {
        let mut drawings = Vec::from_iter(themes.iter().map(|theme| theme.drawing(artwork)));
        drawings.dedup_by_key(|drawing| drawing.measurements.key());
        for drawing in drawings {
            let key = Digest::of((drawing.measurements.key(), anchoring.anchor, footprint, grid));
            cover.raise_to(store.memos.try_get_or_make(&COVERS, key, || {
                let picture = store.pixels.get(&drawing.art)?;
                Result::<_>::Ok(FloorCover::of(&picture, anchoring.anchor, footprint, grid))
            })?);
        }
    }
    let inks = themes
        .iter()
        .map(|theme| trimmed_bounds(theme.drawing(artwork), atlas.trim_threshold, store));
    let inks = inks.collect::<Result<Vec<_>>>()?;
    let may_fill_base = matches!(artwork.settings.base.mode, BaseMode::Full | BaseMode::Auto);
    let floor = match grid {
        Some(grid) if may_fill_base => Some((grid, artwork.settings.base.footprint)),
        _ => None,
    };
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
        floor,
        looks,
    })
}

/// Returns the bounding box of the pixels whose alpha is at least `threshold`. Raw art, which keeps
/// the colours of its transparent pixels, ignores the threshold.
fn trimmed_bounds(
    Drawing { art, measurements, .. }: &Drawing,
    threshold: u8,
    store: &Store,
) -> Result<CanvasRect> {
    if threshold == 1 || art.file.values == Values::Raw {
        return Ok(measurements.ink);
    }
    store.memos.try_get_or_make(&TRIMMED, Digest::of((measurements.key(), threshold)), || {
        Ok(store.pixels.get(art)?.bounds_with_min_alpha(threshold))
    })
}

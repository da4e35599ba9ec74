//! Measures both tilesets of a terrain in every theme and every frame. The blob tileset has tiles
//! for cells, and the dual-grid tileset has tiles for the corners where four cells meet.
//!
//! A source is the art that one frame of the tiles is cut from: a sheet, or separate sprites.

use std::collections::BTreeMap;
use std::{iter, ptr};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::base::Anchoring;
use tilekiln_model::catalog::{Terrain, TileSource, packed_region};
use tilekiln_model::terrain::TileMask;
use tilekiln_runtime::manifest::Animation;
use tilekiln_runtime::{Footprint, Grid, Tiling};

use super::hides::FloorCover;
use super::{AtlasItem, Look, Source};
use crate::theme::Theme;

/// Caches the measurements of the tiles that one theme cuts from one source.
const TILES: Memo<TileLooks> = Memo::new("tiles").counted();

/// What one theme draws, by [`TileMask::index`] and then by variant.
type TileLooks = BTreeMap<usize, Vec<TileLook>>;

#[derive(Serialize, Deserialize)]
struct TileLook {
    look: Look,
    cover: FloorCover,
    /// Whether the terrain is meant to be seen through.
    is_translucent: bool,
}

/// The variants of each tile. A tile's list is empty if all of its variants
/// are blank.
pub type Slots<'a> = BTreeMap<TileMask, Vec<BakedTile<'a>>>;

/// One variant of a terrain's tile.
pub struct BakedTile<'a> {
    /// How often this variant is chosen, relative to the tile's other variants.
    pub weight: u32,
    /// Whether the terrain is meant to be seen through, in the default theme.
    pub is_translucent: bool,
    /// The tile's frames, at least one. If there are several, the first holds the animation.
    pub frames: Vec<AtlasItem<'a>>,
}

/// A source of tiles, and what each theme draws from that source.
type Measured<'a> = (TileSource<'a>, Vec<TileLooks>);

/// Measures every variant and frame of the terrain's tiles. Each sheet of a still terrain adds a
/// variant to every tile, whereas the sheets of an animated terrain are the frames of one variant.
pub fn bake<'a>(
    terrain: &'a Terrain,
    themes: &[Theme],
    grid: Grid,
    store: &Store,
) -> Result<Slots<'a>> {
    let mut slots: Slots = terrain.tiles().map(|tile| (tile, Vec::new())).collect();
    for frames in terrain.sources() {
        let measure = |&source: &TileSource<'a>| {
            let by_theme = themes
                .par_iter()
                .map(|theme| measure_tiles(theme, &themes[0], source, grid, store));
            Ok((source, by_theme.collect::<Result<_>>()?))
        };
        let measured: Vec<Measured> = frames.par_iter().map(measure).collect::<Result<_>>()?;
        for (&tile, slot) in &mut slots {
            if terrain.blank_tiles.contains(&tile) {
                continue;
            }
            for (variant, weight) in frames[0].weights(tile).into_iter().enumerate() {
                let name = terrain.tile_name(tile, slot.len());
                let items = measured.iter().map(|frame| item(frame, tile, variant));
                let is_translucent = measured[0].1[0][&tile.index()][variant].is_translucent;
                slot.push(BakedTile {
                    weight,
                    is_translucent,
                    frames: animate(name, items, &terrain.frame_ms),
                });
            }
        }
    }
    Ok(slots)
}

/// Names a tile's frames and gives the first one the animation. A frame that looks like the one
/// before is dropped, and its duration is added to that frame's.
fn animate<'a>(
    name: String,
    items: impl Iterator<Item = AtlasItem<'a>>,
    frame_ms: &[u32],
) -> Vec<AtlasItem<'a>> {
    let (mut frames, mut animation) = (Vec::<AtlasItem>::new(), Animation::default());
    for (mut item, ms) in items.zip(frame_ms.iter().copied().chain(iter::repeat(0))) {
        match frames.last().zip(animation.ms.last_mut()) {
            Some((last, time)) if last.looks == item.looks => *time += ms,
            _ => {
                item.name = if frames.is_empty() {
                    name.clone()
                } else {
                    format!("{name}@{}", frames.len())
                };
                animation.frames.push(item.name.clone());
                animation.ms.push(ms);
                frames.push(item);
            }
        }
    }
    if frames.len() > 1 {
        share_one_region(&mut frames);
        animation.loops = true;
        frames[0].animation = Some(animation.into());
    }
    frames
}

/// Gives all frames the same region (the part of the canvas that is packed) if their canvases
/// match, so that a mesh only has to change its texture coordinates from frame to frame.
fn share_one_region(frames: &mut [AtlasItem]) {
    if frames.iter().all(|frame| frame.canvas == frames[0].canvas) {
        let region = packed_region(frames[0].canvas, frames.iter().map(|frame| frame.region), true);
        for frame in frames {
            frame.region = region;
        }
    }
}

/// Builds the atlas item for one frame of a tile's variant. [`animate`] fills in the name.
fn item<'a>((source, by_theme): &Measured<'a>, tile: TileMask, variant: usize) -> AtlasItem<'a> {
    let (mut looks, mut cover) = (Vec::new(), FloorCover::default());
    for measured in by_theme.iter().map(|tiles| &tiles[&tile.index()][variant]) {
        looks.push(measured.look);
        cover.raise_to(measured.cover.clone());
    }
    let (canvas, anchor) = source.canvas(tile);
    AtlasItem {
        name: String::new(),
        source: Source::Tile { source: *source, tile, variant },
        canvas,
        // The box around every theme's visible pixels, or the whole canvas if `trim` is off. It is
        // empty for a blank tile either way.
        region: packed_region(canvas, looks.iter().map(|look| look.ink), source.settings().trim),
        anchoring: Anchoring::new(anchor, source.block_height()),
        is_unanchored: false,
        nine_slice: None,
        hides: cover.into_list(),
        animation: None,
        floor: None,
        looks,
    }
}

/// Measures every tile that `theme` cuts from `source`. Floor cover (how much of nearby cells a
/// tile hides) is measured only for blob tiles on an isometric grid, and only in the default theme
/// and in themes that replace the art.
fn measure_tiles(
    theme: &Theme,
    default_theme: &Theme,
    source: TileSource,
    grid: Grid,
    store: &Store,
) -> Result<TileLooks> {
    // A theme can cover different floors from the default theme only if it replaces the art.
    let is_replaced = |artwork| !ptr::eq(theme.drawing(artwork), default_theme.drawing(artwork));
    let is_new_shape =
        ptr::eq(theme, default_theme) || source.artworks().into_iter().any(is_replaced);
    let key = Digest::of((theme.tiles_digest(source), is_new_shape));
    store.memos.try_get_or_make(&TILES, key, || {
        let tiles = theme.tiles(source, &store.pixels)?;
        let measure = |tile: TileMask, variant| {
            // `sealed` is the tile as it is packed, with any extra pixels that lie under its
            // neighbours to close seams. `visible` is the tile without them.
            let picture = tiles.sealed(tile, variant);
            let stands_on_a_cell = tile.tiling() == Tiling::Blob && grid.has_bases();
            let cover = if is_new_shape && stands_on_a_cell {
                let (_, anchor) = source.canvas(tile);
                FloorCover::of(&tiles.visible(tile, variant), anchor, Footprint::ONE, grid)
            } else {
                FloorCover::default()
            };
            TileLook {
                look: Look { ink: picture.ink().bounds(), pixels: picture.digest() },
                cover,
                is_translucent: !tiles.is_solid_ground(),
            }
        };
        let variants =
            |tile| (0..source.weights(tile).len()).map(|variant| measure(tile, variant)).collect();
        Ok(TileMask::on(grid).map(|tile| (tile.index(), variants(tile))).collect())
    })
}

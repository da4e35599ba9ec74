//! Finds the hidden cells and the overlapping things (placed tiles and objects) on maps and boards.
//!
//! A board is a small map that is written in the settings. A cell's occlusion depth counts the tall
//! cells straight below it on the screen.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::sightline::Sightline;
use tilekiln_core::store::{Memo, Store};
use tilekiln_model::catalog::{Catalog, Map, MapOcclusion};
use tilekiln_runtime::depth::Volume;
use tilekiln_runtime::{Cell, Grid, Manifest, MapSize, Position, ScreenPoint, Shift};

/// Cached analyses, keyed by the map's content, its limits and the 3D bounding boxes of its things.
const ANALYSES: Memo<MapAnalysis> = Memo::new("map-analyses");
/// Each rule lists this many of an editor map's cells, and only counts the rest. A board is small
/// enough to have them all listed.
const MAX_LISTED: usize = 100;
/// A hidden cell lists at most this many of the cells that hide it.
const MAX_OCCLUDERS: usize = 8;
/// Objects are placed by eye, so two may share this much ground along each axis: a sixteenth of a
/// cell.
const SLACK: i32 = Position::UNIT / 16;

#[derive(Serialize, Deserialize)]
pub struct MapAnalysis {
    /// The cells whose occlusion depth is over the map's cap, from back to front.
    pub hidden_cells: FirstFew<HiddenCell>,
    pub overlaps: FirstFew<Overlap>,
}

/// The start of a list that may be very long.
#[derive(Serialize, Deserialize)]
pub struct FirstFew<T> {
    pub listed: Vec<T>,
    /// How many more items there are.
    pub more: usize,
}

#[derive(Serialize, Deserialize)]
pub struct HiddenCell {
    pub cell: Cell,
    /// The nearest tall cells in front, each with the layer index of its tall thing. Never empty.
    pub occluders: Vec<(Cell, usize)>,
    pub sightline: Sightline,
}

/// Two things that stand on the same ground.
#[derive(Serialize, Deserialize)]
pub struct Overlap {
    pub cell: Cell,
    /// The name and layer index of each thing. The one that is drawn later comes first.
    pub things: [(String, usize); 2],
}

/// Measures each map that has a cap on occlusion, or a layer whose things must not overlap. Without
/// a grid, none is measured.
pub fn analyse<'a>(
    catalog: &'a Catalog,
    grid: Option<Grid>,
    store: &Store,
) -> Result<Vec<(&'a Map, MapAnalysis)>> {
    let maps = Vec::from_iter(
        catalog.maps.iter().filter(|map| map.max_occlusion.is_some() || forbids_overlaps(map)),
    );
    let Some(grid) = grid else { return Ok(Vec::new()) };
    if maps.is_empty() {
        return Ok(Vec::new());
    }
    // A manifest with no atlas, which gives the 3D boxes of the things on these maps.
    let boxes =
        catalog.boxes(&HashSet::from_iter(maps.iter().flat_map(|map| map.names_in_use())), grid);

    let mut analyses = Vec::new();
    for map in maps {
        let sizes = map.names_in_use().into_iter().map(|name| {
            let sprite = boxes.sprites.get(name).map(|sprite| {
                (
                    sprite.footprint,
                    sprite.ground,
                    sprite.block_height,
                    sprite.box_height,
                    sprite.slope,
                    sprite.quad(ScreenPoint::new(0, 0)),
                )
            });
            (sprite, boxes.terrains.get(name).map(|terrain| terrain.block_height))
        });
        let key = Digest::of((map.digest, map.max_occlusion, grid, Vec::from_iter(sizes)));
        let analysis = store.memos.try_get_or_make(&ANALYSES, key, || {
            Result::<_>::Ok(MapAnalysis {
                hidden_cells: hidden_cells(map, &boxes)?,
                overlaps: overlaps(map, &boxes)?,
            })
        })?;
        analyses.push((map, analysis));
    }
    Ok(analyses)
}

fn forbids_overlaps(map: &Map) -> bool {
    map.layers().is_some_and(|layers| layers.layers.iter().any(|layer| !layer.may_overlap))
}

/// Finds the cells whose occlusion depth exceeds the map's `max_occlusion`. Only visible layers
/// count, and a cell is tall if a thing on it reaches at least one block above the ground behind.
fn hidden_cells(map: &Map, boxes: &Manifest) -> Result<FirstFew<HiddenCell>> {
    let mut hidden = FirstFew::default();
    let Some(cap) = map.max_occlusion else { return Ok(hidden) };
    let MapOcclusion { occlusion, tall_layers } = map.occlusion(boxes)?;
    let first_cell = map.first_cell();
    // `occlusion` counts cells from the map's first cell, which need not be (0, 0).
    let on_map = |cell: Cell| cell.step(first_cell.x, first_cell.y);
    for cell in occlusion.over(cap) {
        hidden.add(map, || {
            let occluders = occlusion.occluders(cell).take(MAX_OCCLUDERS);
            HiddenCell {
                cell: on_map(cell),
                occluders: occluders
                    .map(|tall| (on_map(tall), tall_layers[tall] as usize))
                    .collect(),
                sightline: Sightline::of(&occlusion, cell, first_cell),
            }
        });
    }
    Ok(hidden)
}

/// Pairs each thing on a layer that forbids overlaps with the first earlier thing that it overlaps,
/// on any such layer. Only their bottoms are compared, so things may be stacked.
fn overlaps(map: &Map, boxes: &Manifest) -> Result<FirstFew<Overlap>> {
    let mut overlaps = FirstFew::default();
    let Some(layers) = map.layers() else { return Ok(overlaps) };
    if !forbids_overlaps(map) {
        return Ok(overlaps);
    }
    let mut on_cells = HashMap::<Cell, Vec<(&str, usize, Volume)>>::new();
    map.for_each_thing(boxes, &|layer| !layers.layers[layer].may_overlap, &mut |thing| {
        let ground = ground_of(thing.volume);
        let (first, last) = (ground.min().cell(), ground.max().cell());
        let mut is_reported = false;
        for step in MapSize::new(last.x - first.x + 1, last.y - first.y + 1).rows() {
            let cell = first.step(step.x, step.y);
            let earlier = on_cells.entry(cell).or_default();
            if !is_reported
                && let Some(&(name, layer, _)) =
                    earlier.iter().find(|(.., other)| other.intersects(ground))
            {
                overlaps.add(map, || Overlap {
                    cell,
                    things: [(thing.name.into(), thing.layer), (name.into(), layer)],
                });
                is_reported = true;
            }
            earlier.push((thing.name, thing.layer, ground));
        }
    })?;
    Ok(overlaps)
}

/// A thin slab at the bottom of a box, inset so that overlaps within [`SLACK`] do not count. A
/// narrow box is inset less, and keeps at least half its width.
fn ground_of(volume: Volume) -> Volume {
    let Shift { x, y, .. } = volume.max() - volume.min();
    let [inset_x, inset_y] = [x, y].map(|side| (SLACK / 2).min(side / 4));
    Volume::new(
        volume.min() + Shift::new(inset_x, inset_y, 0),
        volume.min() + Shift::new(x - inset_x, y - inset_y, SLACK),
    )
}

impl<T> Default for FirstFew<T> {
    fn default() -> Self {
        Self { listed: Vec::new(), more: 0 }
    }
}

impl<T> FirstFew<T> {
    /// Lists an item of a map if there is room, and otherwise only counts it.
    fn add(&mut self, map: &Map, item: impl FnOnce() -> T) {
        if self.listed.len() < MAX_LISTED || map.layers().is_none() {
            self.listed.push(item());
        } else {
            self.more += 1;
        }
    }

    /// A diagnostic for each listed item. The last one also says how many more there are.
    pub fn diagnostics(&self, describe: impl Fn(&T) -> Diagnostic) -> Vec<Diagnostic> {
        let mut diagnostics = Vec::from_iter(self.listed.iter().map(describe));
        if let (Some(last), more @ 1..) = (diagnostics.last_mut(), self.more) {
            last.message += &format!("; the map has {more} more such cells");
        }
        diagnostics
    }
}

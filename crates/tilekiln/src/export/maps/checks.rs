//! What is wrong with where a map's sprites stand.

use std::collections::HashMap;
use std::time::Duration;

use tilekiln_runtime::depth::Volume;
use tilekiln_runtime::map::Content;
use tilekiln_runtime::{
    Cell, CellMap, Manifest, Map, MapSize, MapSprite, Occlusion, Position, Shift, SpriteId,
};

use crate::finding::Rule;
use crate::model::{self, Sightline, Statement};

/// Each rule lists this many of a map's cells, and counts the rest.
const MOST_LISTED: usize = 100;
const MOST_NAMED: usize = 8;
/// Objects are placed by eye, so two may share this much ground along each axis.
const SLACK: i32 = Position::UNIT / 16;

/// Each with its line.
pub fn faults(map: &Map, source: &model::Map, manifest: &Manifest) -> Vec<(usize, Statement)> {
    let judge = Judge { map, source, manifest };
    let mut faults = source.max_occlusion.map(|cap| judge.cells_over(cap)).unwrap_or_default();
    faults.extend(judge.overlaps());
    faults
}

struct Judge<'a> {
    map: &'a Map,
    source: &'a model::Map,
    manifest: &'a Manifest,
}

impl<'a> Judge<'a> {
    /// The sprites of these layers, each with its layer's place and the room that it takes.
    fn standing(
        &self,
        is_wanted: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = (usize, MapSprite<'a>, Volume)> {
        let layers = self.map.layers.iter().enumerate().filter(move |&(place, layer)| {
            is_wanted(place) && !matches!(layer.content, Content::Image(_))
        });
        layers.flat_map(move |(place, layer)| {
            let sprites = self.map.sprites_of(layer, self.manifest, Duration::ZERO);
            sprites.map(move |placed| {
                (place, placed, self.manifest.sprites[placed.drawn.sprite].volume(placed.position))
            })
        })
    }

    fn cells_over(&self, cap: i32) -> Vec<(usize, Statement)> {
        let Map { origin, size, layers, .. } = self.map;
        let mut tall_layers = CellMap::from_fn(*size, |_| None);
        for (layer, placed, _) in self.standing(|layer| !layers[layer].hidden) {
            let sprite = &self.manifest.sprites[placed.drawn.sprite];
            if placed.position.z + sprite.block_height * Position::UNIT >= Position::UNIT {
                let first = placed.position.cell().step(-origin.x, -origin.y);
                let cells = MapSize::new(sprite.footprint.x, sprite.footprint.y)
                    .rows()
                    .map(|step| first.step(step.x, step.y));
                cells
                    .filter(|&cell| size.contains(cell))
                    .for_each(|cell| tall_layers[cell] = Some(layer as u32));
            }
        }
        let occlusion =
            Occlusion::new(CellMap::from_fn(*size, |cell| tall_layers[cell].is_some().into()));
        let on_map = |cell: Cell| cell.step(origin.x, origin.y);
        let fault = |cell: Cell| {
            let tall = Vec::from_iter(
                occlusion
                    .occluders(cell)
                    .take(MOST_NAMED)
                    .filter_map(|cell| Some((on_map(cell), tall_layers[cell]? as usize))),
            );
            let named =
                Vec::from_iter(tall.iter().map(|(Cell { x, y }, layer)| {
                    format!("({x}, {y}) of `{}`", layers[*layer].name)
                }));
            let (depth, Cell { x, y }, nearest) =
                (occlusion.depths()[cell], on_map(cell), tall[0].1);
            let message = format!(
                "cell ({x}, {y}) has an occlusion depth of {depth}, behind layer `{}`, and the cap is {cap}",
                layers[nearest].name
            );
            let help = format!(
                "move or lower {} of the tall cells in front of it, such as {}; or raise `max_occlusion`",
                depth - cap,
                named.join(", ")
            );
            let fault =
                Statement::new(Rule::OcclusionOverCap, message, help).on(Some(on_map(cell)));
            let sightline = Some(Sightline::of(&occlusion, cell, *origin).into());
            (self.source.layers[nearest].line, Statement { sightline, ..fault })
        };
        listed(occlusion.over(cap), fault)
    }

    fn overlaps(&self) -> Vec<(usize, Statement)> {
        let mut on_cells = HashMap::<Cell, Vec<(usize, SpriteId, Volume)>>::new();
        let overlaps = self.standing(|layer| !self.source.layers[layer].may_overlap).filter_map(
            |(layer, placed, volume)| {
                let ground = ground_of(volume);
                let (first, last) = (ground.min().cell(), ground.max().cell());
                let mut overlap = None;
                for cell in MapSize::new(last.x - first.x + 1, last.y - first.y + 1)
                    .rows()
                    .map(|step| first.step(step.x, step.y))
                {
                    let others = on_cells.entry(cell).or_default();
                    overlap = overlap.or(others
                        .iter()
                        .find(|(.., other)| other.intersects(ground))
                        .map(|&(layer, sprite, _)| (cell, layer, sprite)));
                    others.push((layer, placed.drawn.sprite, ground));
                }
                Some((layer, placed.drawn.sprite, overlap?))
            },
        );
        listed(overlaps, |(layer, sprite, (cell, other_layer, other))| {
            let name = |sprite, layer: usize| {
                format!(
                    "`{}` of layer `{}`",
                    self.manifest.sprites.name(sprite),
                    self.map.layers[layer].name
                )
            };
            let message = format!(
                "{} and {} both stand on cell ({}, {})",
                name(sprite, layer),
                name(other, other_layer),
                cell.x,
                cell.y
            );
            let help = "move one of them, or give one that takes only part of its cell a `side` or a `box`";
            (
                self.source.layers[layer].line,
                Statement::new(Rule::FootprintOverlap, message, help).on(Some(cell)),
            )
        })
    }
}

/// A thin slab of a box's floor, less the slack.
fn ground_of(volume: Volume) -> Volume {
    let Shift { x, y, .. } = volume.max() - volume.min();
    let [inset_x, inset_y] = [x, y].map(|side| (SLACK / 2).min(side / 4));
    Volume::new(
        volume.min() + Shift::new(inset_x, inset_y, 0),
        volume.min() + Shift::new(x - inset_x, y - inset_y, SLACK),
    )
}

/// The first few in words, of which the last says how many more there are.
fn listed<T>(
    mut all: impl Iterator<Item = T>,
    describe: impl Fn(T) -> (usize, Statement),
) -> Vec<(usize, Statement)> {
    let mut faults = Vec::from_iter(all.by_ref().take(MOST_LISTED).map(describe));
    if let (Some((_, last)), more @ 1..) = (faults.last_mut(), all.count()) {
        last.message += &format!("; the map has {more} more such cells");
    }
    faults
}

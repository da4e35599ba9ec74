//! Each map is finished from the manifest, judged, and written with its pictures.
//!
//! All three are remembered by what the map is made from, so an edit to one map redoes no other.

mod checks;
mod exported;
mod scene;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::time::Duration;

use rayon::prelude::*;
use tilekiln_runtime::manifest::{MapFile, Table};
use tilekiln_runtime::map::{Content, ObjectShape};
use tilekiln_runtime::{MapId, MapSprite, SpriteId};

use super::preview::Scene;
use super::{Atlas, Plan};
use crate::digest::Digest;
use crate::error::Result;
use crate::model::{Map, Origin, Problem, Statement};
use crate::render::Stamp;
use crate::stable;
use crate::store::{Memo, OutputFile, Staging, Store};
use exported::ExportedTiles;

/// Each with its line.
const FAULTS: Memo<Vec<(usize, Statement)>> = Memo::new("map-faults");
/// The content of a baked map or of a picture.
const FILES: Memo<Digest> = Memo::new("map-files").counted();

/// A map with all its tiles known.
struct PlannedMap<'a> {
    source: &'a Map,
    outline: tilekiln_runtime::Map,
    /// Names the outline and the cells.
    key: Digest,
    whole: OnceCell<tilekiln_runtime::Map>,
}

pub fn problems(plan: &Plan, store: &Store) -> Result<Vec<Problem>> {
    let (exported, mut problems) = (ExportedTiles::of(plan), Vec::new());
    for source in &plan.catalog.maps {
        let map = PlannedMap::new(source, &exported, &mut problems);
        if source.max_occlusion.is_none() && source.layers.iter().all(|layer| layer.may_overlap) {
            continue;
        }
        let volume = |id| {
            let sprite = &plan.manifest.sprites[id];
            (sprite.footprint, sprite.ground, sprite.block_height)
        };
        let key = Digest::of((
            map.key,
            source.max_occlusion,
            plan.manifest.grid,
            Vec::from_iter(map.sprites(plan).into_iter().map(volume)),
        ));
        let faults = store.memos.try_get_or_make(&FAULTS, key, || {
            Result::<_>::Ok(checks::faults(map.whole()?, source, &plan.manifest))
        })?;
        problems.extend(faults.into_iter().map(|(line, fault)| {
            fault.at(Origin { line: Some(line), ..source.origin.clone() }, &source.allow)
        }));
    }
    Ok(problems)
}

/// Adds each map's file, and its picture from each of the atlases. With any, it adds its scene too.
pub fn export<'a>(
    plan: &'a Plan,
    atlases: &[Atlas],
    store: &Store,
    staging: &Staging,
    files: &mut Vec<OutputFile>,
    scenes: &mut Vec<Scene<'a>>,
) -> Result<Table<MapId, MapFile>> {
    let mut entries = Vec::new();
    for map in planned(plan) {
        let name = &map.source.name;
        let content = staging
            .get_or_make(&store.memos, &FILES, map.key, || staging.put(&json(map.whole()?)))?;
        let mut entry = MapFile::default();
        (entry.file, entry.sha256) =
            (format!("maps/{}", stable::path(name, ".json")), content.to_string());
        files.push(OutputFile { path: entry.file.clone(), content });
        entries.push((name.clone(), entry));
        for atlas in atlases {
            let look = |id| {
                let item = plan.item(id);
                (item.appearance(atlas.renderer.theme), item.region.origin - item.anchoring.anchor)
            };
            let key = Digest::of((
                map.key_of_order(plan),
                plan.manifest.grid,
                Vec::from_iter(map.sprites(plan).into_iter().map(look)),
            ));
            files.push(OutputFile {
                path: atlas.in_theme_folder(&picture_path(name)),
                content: staging.get_or_make(&store.memos, &FILES, key, || map.picture(atlas))?,
            });
        }
        scenes.extend(atlases.first().map(|atlas| map.scene(atlas)).transpose()?);
    }
    Ok(entries.into_iter().collect())
}

pub fn scenes<'a>(atlas: &Atlas<'a>) -> Result<Vec<Scene<'a>>> {
    planned(atlas.plan).map(|map| map.scene(atlas)).collect()
}

/// Where `name-collision` is waived, the first map has the name.
fn planned<'a>(plan: &'a Plan) -> impl Iterator<Item = PlannedMap<'a>> {
    let (exported, mut names) = (ExportedTiles::of(plan), HashSet::new());
    let named = plan.catalog.maps.iter().filter(move |source| names.insert(&source.name));
    named.map(move |source| PlannedMap::new(source, &exported, &mut Vec::new()))
}

/// That of a map's picture, from its theme's folder.
fn picture_path(map: &str) -> String {
    format!("maps/{}", stable::path(map, ".png"))
}

fn json(map: &tilekiln_runtime::Map) -> Vec<u8> {
    serde_json::to_vec(map).expect("a map's keys are all text")
}

impl<'a> PlannedMap<'a> {
    fn new(source: &'a Map, exported: &ExportedTiles, problems: &mut Vec<Problem>) -> Self {
        let (mut outline, mut reported) = (source.outline.clone(), HashSet::new());
        for tile in &source.exported_tiles {
            // A terrain has many tiles, and one finding about it is enough.
            if let Some(fault) = exported.fill(tile, &mut outline.tiles[usize::from(tile.index)])
                && reported.insert(fault.message.clone())
            {
                problems.push(tile.first_use.problem(fault, &source.allow));
            }
        }
        inherit_from_tiles(&mut outline);
        let key = Digest::of((source.cells.content, &source.layers, json(&outline)));
        Self { source, outline, key, whole: OnceCell::new() }
    }

    /// Names the map, and what the manifest says of the order in which its terrains are drawn.
    fn key_of_order(&self, plan: &Plan) -> Digest {
        let terrains = plan.manifest.terrains.iter();
        let layering = terrains.map(|(_, name, one)| (name, &one.over, one.opaque, one.thickness));
        Digest::of((self.key, Vec::from_iter(layering)))
    }

    /// With its cells.
    fn whole(&self) -> Result<&tilekiln_runtime::Map> {
        if let Some(whole) = self.whole.get() {
            return Ok(whole);
        }
        let (mut whole, cells) = (self.outline.clone(), self.source.cells.get()?);
        let layers = whole
            .layers
            .iter_mut()
            .zip(&self.source.layers)
            .filter(|(layer, _)| matches!(layer.content, Content::Tiles(_)));
        Vec::from_iter(layers.zip(cells.iter())).into_par_iter().for_each(
            |((layer, source), numbers)| {
                layer.content = Content::Tiles(
                    numbers
                        .iter()
                        .map(|&number| source.tiles[number.checked_sub(1)? as usize])
                        .collect(),
                );
            },
        );
        Ok(self.whole.get_or_init(|| whole))
    }

    /// All that it may show at the start.
    fn sprites(&self, plan: &Plan) -> Vec<SpriteId> {
        let tiles = self.outline.tiles.iter();
        let names = tiles.map(|tile| {
            tile.animation
                .as_ref()
                .map_or(&*tile.sprite, |animation| animation.frame_at(Duration::ZERO))
        });
        names.filter_map(|name| plan.manifest.sprites.id(name)).collect()
    }

    fn picture(&self, Atlas { manifest, plan, renderer }: &Atlas) -> Result<Digest> {
        let (map, grid) =
            (self.whole()?, manifest.grid.expect("the settings refuse a map with no grid"));
        let items = Vec::from_iter(self.sprites(plan).into_iter().map(|id| plan.item_index(id)));
        let stamp = |placed: MapSprite| Stamp {
            item: plan.item_index(placed.drawn.sprite),
            corners: placed.drawn.vertices(manifest).map(|(screen, _)| screen),
            tint: placed.drawn.style.tint,
        };
        renderer
            .stamped(map.bounds(grid), &items, || map.sprites(manifest, Duration::ZERO).map(stamp))
    }
}

/// An object has its tile's size, class and properties, unless it has its own.
fn inherit_from_tiles(map: &mut tilekiln_runtime::Map) {
    for layer in &mut map.layers {
        let Content::Objects(objects) = &mut layer.content else { continue };
        for object in objects {
            let ObjectShape::Tile { tile, .. } = object.shape else { continue };
            let tile = &map.tiles[usize::from(tile)];
            if object.size.contains(&0.0) {
                object.size = <[i32; 2]>::from(tile.frame.size).map(|side| side as f32);
            }
            if object.class.is_empty() {
                object.class.clone_from(&tile.class);
            }
            for (key, value) in &tile.properties.0 {
                object.properties.0.entry(key).or_insert_with(|| value.clone());
            }
        }
    }
}

//! Holds a map between the two passes that resolve it, while its tiles from tilekiln's exported
//! tilesets are still to be looked up.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::Digest;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Layers, Map, MapContent};
use tilekiln_runtime::manifest::Data;
use tilekiln_runtime::map::{Content, ObjectShape, TileIndex};
use tilekiln_runtime::{Cell, Grid};

use super::exported_tiles::ExportedTiles;
use super::shapes::apply_flip;
use crate::documents::ExportedTileset;
use crate::ids::PaintedTile;
use crate::rules::map_feature_ignored;

/// A map that is resolved except for its exported tiles.
pub struct DraftMap {
    pub name: String,
    pub origin: Origin,
    pub allow: Vec<Rule>,
    pub max_occlusion: Option<i32>,
    /// The map's content, in which the exported tiles have no art yet.
    pub layers: Layers,
    pub exported_tiles: Vec<ExportedTile>,
    /// The properties that each of these tiles has unless it sets them itself.
    pub tile_fallbacks: Vec<(TileIndex, Data)>,
    /// The default values of each class, for the objects.
    pub class_defaults: BTreeMap<String, Data>,
}

/// A tile from one of the tilesets that the Tiled export writes.
#[derive(Debug)]
pub struct ExportedTile {
    /// The tile's index in the map's list of tiles.
    pub index: TileIndex,
    pub tileset: ExportedTileset,
    /// The tile's id in its tileset.
    pub id: u32,
    pub first_use: TileUse,
}

/// A place where a map uses a tile.
#[derive(Clone, Debug)]
pub struct TileUse {
    pub origin: Origin,
    pub layer: String,
    /// The cell that has the tile. `None` for an object or an image layer.
    pub cell: Option<Cell>,
}

impl TileUse {
    /// Attaches a diagnostic to this place. Its message must be a noun phrase for the tile, such as
    /// "tile 7, which is gone", and becomes a sentence about the cell and the layer.
    pub fn locate(&self, diagnostic: Diagnostic, allow: &[Rule]) -> Diagnostic {
        let cell = self.cell.map_or(String::new(), |Cell { x, y }| format!("cell ({x}, {y}) of "));
        let message = format!("{cell}layer `{}` has {}", self.layer, diagnostic.message);
        Diagnostic { message, cell: self.cell, ..diagnostic }.at(self.origin.clone(), allow)
    }
}

impl DraftMap {
    /// Returns the exported tiles that the map is painted with.
    pub fn painted_tiles(&self) -> impl Iterator<Item = PaintedTile<'_>> {
        self.exported_tiles.iter().map(|tile| PaintedTile {
            map: &self.origin.file,
            tileset: &tile.tileset,
            id: tile.id,
        })
    }

    /// Gives each exported tile its art, and returns the problems with those tiles.
    pub fn look_up_exported_tiles(&mut self, exported: &mut ExportedTiles) -> Vec<Diagnostic> {
        let (mut diagnostics, mut reported) = (Vec::new(), HashSet::new());
        for tile in &self.exported_tiles {
            let baked = &mut self.layers.without_cells.tiles[usize::from(tile.index)];
            let of_embedded_copy = baked.properties.clone();
            let fault = exported.fill(&tile.tileset, tile.id, baked);
            let overridden = first_overridden(&of_embedded_copy, &baked.properties);
            // A terrain has many tiles, and one diagnostic about it is enough.
            if let Some(diagnostic) =
                fault.or(overridden.map(map_feature_ignored::overridden_property))
                && reported.insert(diagnostic.message.clone())
            {
                diagnostics.push(tile.first_use.locate(diagnostic, &self.allow));
            }
        }
        diagnostics
    }

    /// Turns the draft into a finished map, with a hash of its content.
    pub fn finish(self, grid: Grid) -> Map {
        let Self { name, origin, allow, max_occlusion, mut layers, .. } = self;
        let map = &mut layers.without_cells;
        inherit_for_objects(map, &self.class_defaults);
        for (index, fallback) in &self.tile_fallbacks {
            inherit(&mut map.tiles[usize::from(*index)].properties, fallback);
        }
        map.tiles.iter_mut().for_each(|tile| apply_flip(tile, grid));
        let json = serde_json::to_vec(&layers.without_cells).expect("a map's keys are all text");
        let digest = Digest::of((layers.cells.content, &layers.layers, json));
        Map {
            name,
            origin,
            allow,
            max_occlusion,
            digest,
            content: MapContent::Layers(layers.into()),
        }
    }
}

/// Returns the first key whose value differs in `merged`. The export writes a value that Tiled has
/// no type for as text, which counts as the same value.
fn first_overridden<'a>(stated: &'a Data, merged: &Data) -> Option<&'a str> {
    let is_same = |stated: &Value, merged: &Value| match (stated, merged) {
        (Value::Number(_), Value::Number(_)) => stated.as_f64() == merged.as_f64(),
        (Value::String(text), _) if !merged.is_string() => {
            serde_json::from_str(text).is_ok_and(|parsed: Value| parsed == *merged)
        }
        _ => stated == merged,
    };
    stated.0.iter().find(|(key, value)| !is_same(value, &merged.0[*key])).map(|(key, _)| &**key)
}

/// Gives each tile object the size, class and properties of its tile, unless it has its own. A size
/// with a side of 0 counts as none. Then gives every object the defaults of its class.
fn inherit_for_objects(map: &mut tilekiln_runtime::Map, class_defaults: &BTreeMap<String, Data>) {
    for layer in &mut map.layers {
        let Content::Objects(objects) = &mut layer.content else { continue };
        for object in objects {
            if let ObjectShape::Tile { tile, .. } = object.shape {
                let tile = &map.tiles[usize::from(tile)];
                if object.size.contains(&0.0) {
                    object.size = <[i32; 2]>::from(tile.frame.size).map(|side| side as f32);
                }
                if object.class.is_empty() {
                    object.class.clone_from(&tile.class);
                }
                inherit(&mut object.properties, &tile.properties);
            }
            if let Some(defaults) = class_defaults.get(&object.class) {
                inherit(&mut object.properties, defaults);
            }
        }
    }
}

/// Adds the properties of `fallback` that `properties` lacks.
fn inherit(properties: &mut Data, fallback: &Data) {
    for (key, value) in &fallback.0 {
        properties.0.entry(key).or_insert_with(|| value.clone());
    }
}

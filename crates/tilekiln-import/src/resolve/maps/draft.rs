//! Holds a map between the two passes that resolve it, while its tiles from tilekiln's exported
//! tilesets are still to be looked up.

use std::collections::HashSet;

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::Digest;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Layers, Map, MapContent};
use tilekiln_runtime::Cell;
use tilekiln_runtime::map::{Content, ObjectShape, TileIndex};

use super::exported_tiles::ExportedTiles;
use crate::documents::ExportedTileset;
use crate::ids::PaintedTile;

/// A map that is resolved except for its exported tiles.
pub struct DraftMap {
    pub name: String,
    pub origin: Origin,
    pub allow: Vec<Rule>,
    pub max_occlusion: Option<i32>,
    /// The map's content, in which the exported tiles have no art yet.
    pub layers: Layers,
    pub exported_tiles: Vec<ExportedTile>,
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
            // A terrain has many tiles, and one diagnostic about it is enough.
            if let Some(diagnostic) = exported.fill(&tile.tileset, tile.id, baked)
                && reported.insert(diagnostic.message.clone())
            {
                diagnostics.push(tile.first_use.locate(diagnostic, &self.allow));
            }
        }
        diagnostics
    }

    /// Turns the draft into a finished map, with a hash of its content.
    pub fn finish(self) -> Map {
        let Self { name, origin, allow, max_occlusion, mut layers, .. } = self;
        inherit_from_tiles(&mut layers.without_cells);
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

/// Gives each tile object the size, class and properties of its tile, unless it has its own. A size
/// with a side of 0 counts as none, and properties are merged by name.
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

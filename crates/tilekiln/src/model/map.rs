//! Maps, with their tiles looked up. Their cells stay on the disk until they are asked for.

use std::path::PathBuf;
use std::sync::Arc;

use tilekiln_runtime::map::TileIndex;
use tilekiln_runtime::{Cell, Tiling};

use super::{Origin, Problem, Statement};
use crate::digest::Digest;
use crate::error::Result;
use crate::finding::Rule;

#[derive(Debug)]
pub struct Map {
    pub name: String,
    pub origin: Origin,
    pub allow: Vec<Rule>,
    pub max_occlusion: Option<i32>,
    /// As it is baked, but that its tile layers have no cells, and its exported tiles no art.
    pub outline: tilekiln_runtime::Map,
    /// One for each layer of the outline.
    pub layers: Vec<MapLayer>,
    /// What these are is known only once the exports are planned.
    pub exported_tiles: Vec<ExportedTile>,
    pub cells: CellSource,
}

#[derive(Debug, Hash)]
pub struct MapLayer {
    pub line: usize,
    /// The tile that each number in its cells stands for, from 1. `None` for one that is gone.
    pub tiles: Vec<Option<TileIndex>>,
    pub may_overlap: bool,
}

/// A tile from one of the tilesets that the Tiled export writes.
#[derive(Debug)]
pub struct ExportedTile {
    pub index: TileIndex,
    pub tileset: ExportedTileset,
    pub id: u32,
    pub first_use: TileUse,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExportedTileset {
    Sprites(SpriteTileset),
    /// By its path under `tiles/`, without an extension.
    Terrain(String, Tiling),
}

/// The files that have the sprites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SpriteTileset {
    Plain,
    Padded,
    /// `sprites.tsx`, which is either of the others, by the project's kind of ids.
    Main,
}

/// Where a map has a tile.
#[derive(Clone, Debug)]
pub struct TileUse {
    pub origin: Origin,
    pub layer: String,
    /// None for an object or a picture.
    pub cell: Option<Cell>,
}

/// For each tile layer, row by row: 0 for an empty cell, or else a number of its [`MapLayer`].
pub type MapCells = Vec<Vec<u32>>;

#[derive(Debug)]
pub struct CellSource {
    pub path: PathBuf,
    pub content: Digest,
    /// If the file has only just been read.
    pub cells: Option<Arc<MapCells>>,
    pub read_again: fn(&Self) -> Result<MapCells>,
}

impl CellSource {
    pub fn get(&self) -> Result<Arc<MapCells>> {
        self.cells.clone().map_or_else(|| (self.read_again)(self).map(Arc::new), Ok)
    }
}

impl TileUse {
    /// The statement's message is what the place has, such as "tile 7, which is gone".
    pub fn problem(&self, fault: Statement, allow: &[Rule]) -> Problem {
        let cell = self.cell.map_or(String::new(), |Cell { x, y }| format!("cell ({x}, {y}) of "));
        let message = format!("{cell}layer `{}` has {}", self.layer, fault.message);
        Statement { message, cell: self.cell, ..fault }.at(self.origin.clone(), allow)
    }
}

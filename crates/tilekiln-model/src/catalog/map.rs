//! Maps, which are either boards (small maps written in the settings) or files saved by an editor.
//! The rules see both kinds as [`Thing`]s that stand on cells.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_runtime::depth::Volume;
use tilekiln_runtime::map::{Content, TileIndex};
use tilekiln_runtime::{Cell, CellMap, Footprint, Heights, Manifest, MapSize, Position, manifest};

#[derive(Debug)]
pub struct Map {
    pub name: String,
    pub origin: Origin,
    /// The rules that are waived for this map.
    pub allow: Vec<Rule>,
    /// The limit, if any, on a cell's occlusion depth: the number of cells straight below it on the
    /// screen that are at least one block high.
    pub max_occlusion: Option<i32>,
    /// A hash of `content`, which is the cache key for results about this map.
    pub digest: Digest,
    pub content: MapContent,
}

#[derive(Debug)]
pub enum MapContent {
    /// The content of a board.
    Stacks(Stacks),
    /// The content of a map from an editor.
    Layers(Box<Layers>),
}

/// A board's cells. Each has a symbol, which stands for a stack of sprites and terrains.
#[derive(Debug)]
pub struct Stacks {
    /// The symbol of each cell. Every symbol is a key of `legend`.
    pub symbols: CellMap<char>,
    /// The ground's height at each corner, or `None` for a flat board.
    pub corner_heights: Option<CellMap<u8>>,
    /// For each symbol, the names of the sprites and terrains in its stack, from the ground up.
    pub legend: BTreeMap<char, Vec<String>>,
    /// The line of the settings that each row is written on.
    pub row_lines: Vec<usize>,
}

/// An editor map's layers of tiles and objects. Maps can be large, so the cells may stay on disk
/// until they are needed.
#[derive(Debug)]
pub struct Layers {
    /// The map as it is written to the output, except that its tile layers have no cells.
    pub without_cells: tilekiln_runtime::Map,
    /// Extra data for each layer of `without_cells`, in the same order.
    pub layers: Vec<MapLayer>,
    pub cells: CellSource,
}

/// The data about a layer that the build needs and the game does not.
#[derive(Debug, Hash)]
pub struct MapLayer {
    /// The line of the map's file on which the layer starts.
    pub line: usize,
    /// The tile that each number in [`MapCells`] stands for, starting with 1, or `None` if
    /// the tile's art is gone.
    pub tiles: Vec<Option<TileIndex>>,
    /// Whether the layer's sprites may stand on the same ground as others.
    pub may_overlap: bool,
}

/// The cells of each tile layer, row by row. A cell is 0 if it is empty, and otherwise an index
/// into [`MapLayer::tiles`] plus 1.
pub type MapCells = Vec<Vec<u32>>;

/// A map's cells, or the means to read them from its file.
#[derive(Debug)]
pub struct CellSource {
    pub path: PathBuf,
    /// A hash of the file's bytes.
    pub content: Digest,
    /// The cells, if they were kept when the file was read.
    pub cells: Option<Arc<MapCells>>,
    /// Parses the file again. The import stage supplies this, as only it knows the file's format.
    pub read_again: fn(&Self) -> Result<MapCells>,
}

/// A sprite or a terrain that stands on a map.
pub struct Thing<'a> {
    pub name: &'a str,
    /// The index of the thing's layer, or on a board its index in its stack.
    pub layer: usize,
    /// The position of the footprint's cell with the least x and y.
    pub position: Position,
    pub footprint: Footprint,
    pub block_height: i32,
    pub slope: Option<Heights>,
    /// The 3D box that the thing occupies, by which the game sorts it for drawing.
    pub volume: Volume,
}

impl<'a> Thing<'a> {
    fn new(name: &'a str, layer: usize, position: Position, entry: &manifest::Sprite) -> Self {
        Self {
            name,
            layer,
            position,
            footprint: entry.footprint,
            block_height: entry.block_height,
            slope: entry.slope,
            volume: entry.volume(position),
        }
    }
}

impl Map {
    /// The map's cell with the least x and y.
    pub fn first_cell(&self) -> Cell {
        self.layers().map_or(Cell::new(0, 0), |layers| layers.without_cells.origin)
    }

    pub fn size(&self) -> MapSize {
        match &self.content {
            MapContent::Stacks(stacks) => stacks.symbols.size(),
            MapContent::Layers(layers) => layers.without_cells.size,
        }
    }

    /// Returns the layers of an editor map, or `None` for a board.
    pub fn layers(&self) -> Option<&Layers> {
        match &self.content {
            MapContent::Stacks(_) => None,
            MapContent::Layers(layers) => Some(layers),
        }
    }

    /// The names of all the sprites and terrains that can stand on the map, with repeats.
    pub fn names_in_use(&self) -> Vec<&str> {
        match &self.content {
            MapContent::Stacks(stacks) => {
                stacks.legend.values().flatten().map(String::as_str).collect()
            }
            MapContent::Layers(layers) => {
                let mut names = Vec::new();
                for tile in &layers.without_cells.tiles {
                    names.push(tile.sprite.as_str());
                    let frames = tile.animation.iter().flat_map(|animation| &animation.frames);
                    names.extend(frames.map(String::as_str));
                }
                names
            }
        }
    }

    /// Calls `visit` for each thing on the layers whose index `is_wanted` accepts. The things'
    /// boxes come from `manifest`, such as one from [`Catalog::boxes`](super::Catalog::boxes). It
    /// must have every name in `names_in_use`. An editor map's file is read again if its cells were
    /// not kept, which may fail.
    pub fn for_each_thing<'a>(
        &'a self,
        manifest: &'a Manifest,
        is_wanted: &dyn Fn(usize) -> bool,
        visit: &mut dyn FnMut(Thing<'a>),
    ) -> Result<()> {
        match &self.content {
            MapContent::Stacks(stacks) => stacks.for_each_thing(manifest, is_wanted, visit),
            MapContent::Layers(layers) => layers.for_each_thing(manifest, is_wanted, visit)?,
        }
        Ok(())
    }
}

impl Stacks {
    /// The height of a cell's highest corner.
    pub fn ground_of(&self, cell: Cell) -> u8 {
        let heights = self.corner_heights.as_ref().and_then(|all| all.heights_of(cell).ok());
        heights.map_or(0, Heights::highest)
    }

    fn for_each_thing<'a>(
        &'a self,
        manifest: &'a Manifest,
        is_wanted: &dyn Fn(usize) -> bool,
        visit: &mut dyn FnMut(Thing<'a>),
    ) {
        let mut terrain_entry = manifest::Sprite::default();
        for cell in self.symbols.size().rows() {
            let mut level = i32::from(self.ground_of(cell));
            for (layer, name) in self.legend[&self.symbols[cell]].iter().enumerate() {
                // As in the game, a name that both a terrain and a sprite have means the terrain.
                let entry = match manifest.terrains.get(name) {
                    Some(terrain) => {
                        terrain_entry.block_height = terrain.block_height;
                        &terrain_entry
                    }
                    None => manifest
                        .sprites
                        .get(name)
                        .expect("a legend keeps only the names that exist"),
                };
                if is_wanted(layer) {
                    visit(Thing::new(name, layer, Position::on(cell, level), entry));
                }
                level += entry.block_height;
            }
        }
    }
}

impl Layers {
    /// The name of the layer with this index.
    pub fn name_of(&self, layer: usize) -> &str {
        &self.without_cells.layers[layer].name
    }

    /// Returns the whole map as it is written to the output, reading its file again if the cells
    /// were not kept.
    pub fn with_cells(&self) -> Result<tilekiln_runtime::Map> {
        let cells = match &self.cells.cells {
            Some(cells) => cells.clone(),
            None => Arc::new((self.cells.read_again)(&self.cells)?),
        };
        let mut map = self.without_cells.clone();
        let layers = map.layers.iter_mut().zip(&self.layers);
        let tile_layers = layers.filter(|(layer, _)| matches!(layer.content, Content::Tiles(_)));
        let layers_with_cells = Vec::from_iter(tile_layers.zip(cells.iter()));
        layers_with_cells.into_par_iter().for_each(|((layer, source), numbers)| {
            let tiles = numbers.iter().map(|&number| source.tiles[number.checked_sub(1)? as usize]);
            layer.content = Content::Tiles(tiles.collect());
        });
        Ok(map)
    }

    fn for_each_thing<'a>(
        &'a self,
        manifest: &'a Manifest,
        is_wanted: &dyn Fn(usize) -> bool,
        visit: &mut dyn FnMut(Thing<'a>),
    ) -> Result<()> {
        let map = self.with_cells()?;
        for (index, layer) in map.layers.iter().enumerate() {
            // An image layer is a backdrop, and stands on no cell.
            if !is_wanted(index) || matches!(layer.content, Content::Image(_)) {
                continue;
            }
            // Hidden layers count too, and an animated tile is taken as it is at time zero.
            for placed in map.sprites_of(layer, manifest, Duration::ZERO) {
                let name = manifest.sprites.name(placed.drawn.sprite);
                let entry = &manifest.sprites[placed.drawn.sprite];
                visit(Thing::new(name, index, placed.position, entry));
            }
        }
        Ok(())
    }
}

//! The storage of a scene's ground: square chunks of cells, which are created where they are
//! needed. The ground is the flat tiles that are drawn under all other sprites.
//!
//! Each cell may have a terrain, such as grass or water. Its tiles come either from the loaded map,
//! as they were placed in the editor, or from the autotiler, which chooses them by the terrains of
//! the cells around.

use std::collections::BTreeMap;

use crate::terrain::PackedTerrain;
use crate::{Cell, Chunk, Heights, MapSize, TerrainId};

/// How many cells a chunk has along each side.
pub const CHUNK_SIDE: i32 = 16;
pub const CHUNK_CELLS: usize = (CHUNK_SIDE * CHUNK_SIDE) as usize;

/// The cells of one chunk. Each array has them row by row.
#[derive(Clone, Debug)]
pub struct ChunkCells {
    pub terrains: [PackedTerrain; CHUNK_CELLS],
    /// Whether each cell's terrain tiles come from the autotiler, and no longer from the map.
    pub is_autotiled: [bool; CHUNK_CELLS],
    /// The map's flat tiles on each of its layers. A cell holds 0 if it has no tile there, and
    /// otherwise the tile's index in `Ground::tiles`, the list that all chunks share, plus 1.
    pub layers: BTreeMap<LayerKey, Box<[u32; CHUNK_CELLS]>>,
    /// It is `None` until a cell of the chunk is raised, so flat ground has no cost.
    pub heights: Option<Box<[Heights; CHUNK_CELLS]>>,
    /// The first cover of each cell, then the second, and so on. A cover is a flat terrain that lies
    /// on top of the cell's own, as a road does.
    pub covers: Vec<[PackedTerrain; CHUNK_CELLS]>,
    /// How many edits the whole ground had had when this chunk was last edited. A new value tells
    /// that the chunk's sprites must be rebuilt.
    pub revision: u64,
}

impl ChunkCells {
    pub fn empty() -> Self {
        Self {
            terrains: [PackedTerrain::default(); CHUNK_CELLS],
            is_autotiled: [false; CHUNK_CELLS],
            layers: BTreeMap::new(),
            heights: None,
            covers: Vec::new(),
            revision: 0,
        }
    }

    pub fn heights_of(&self, index: usize) -> Heights {
        self.heights.as_ref().map_or(Heights::FLOOR, |heights| heights[index])
    }

    pub fn set_heights(&mut self, index: usize, heights: Heights) {
        if self.heights_of(index) != heights {
            self.heights.get_or_insert_with(|| Box::new([Heights::FLOOR; CHUNK_CELLS]))[index] =
                heights;
        }
    }

    /// A cell's covers, from the bottom up.
    pub fn covers_of(&self, index: usize) -> impl Iterator<Item = TerrainId> {
        self.covers.iter().filter_map(move |covers| covers[index].get())
    }

    pub fn set_covers(&mut self, index: usize, covers: &[TerrainId]) {
        if self.covers.len() < covers.len() {
            self.covers.resize(covers.len(), [PackedTerrain::default(); CHUNK_CELLS]);
        }
        for (level, cells) in self.covers.iter_mut().enumerate() {
            cells[index] = covers.get(level).copied().into();
        }
    }

    /// Sets the number of the map's tile that a cell has on a layer.
    pub fn set_tile(&mut self, index: usize, key: LayerKey, number: u32) {
        self.layers.entry(key).or_insert_with(|| Box::new([0; CHUNK_CELLS]))[index] = number;
    }
}

/// The index of a map's layer and the index of its host, packed into the one number that a saved
/// scene stores.
///
/// The host is the layer in whose turn the tiles are drawn. It is the layer itself, except that
/// slabs (flat tiles with sides) may be drawn among the tiles of a lower layer, so that the ground
/// in front hides their sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayerKey(pub u32);

impl LayerKey {
    /// No map has this many layers.
    pub const MAX_LAYERS: u32 = 1 << 16;

    pub fn new(layer: u32, host: u32) -> Self {
        Self(host + (layer - host) * Self::MAX_LAYERS)
    }

    pub fn layer(self) -> u32 {
        self.host() + self.0 / Self::MAX_LAYERS
    }

    pub fn host(self) -> u32 {
        self.0 % Self::MAX_LAYERS
    }
}

/// The chunk that holds a cell, and the cell's index in that chunk's arrays.
pub fn locate(cell: Cell) -> (Chunk, usize) {
    let chunk = Chunk::new(cell.x.div_euclid(CHUNK_SIDE), cell.y.div_euclid(CHUNK_SIDE));
    let index = cell.y.rem_euclid(CHUNK_SIDE) * CHUNK_SIDE + cell.x.rem_euclid(CHUNK_SIDE);
    (chunk, index as usize)
}

/// The north-west cell of a chunk, which has its least `x` and `y`.
pub fn first_cell(chunk: Chunk) -> Cell {
    Cell::new(chunk.x * CHUNK_SIDE, chunk.y * CHUNK_SIDE)
}

/// The cells of a chunk from back to front, each with its index in the chunk's arrays.
pub fn cells_of(chunk: Chunk) -> impl Iterator<Item = (Cell, usize)> {
    let first = first_cell(chunk);
    MapSize::new(CHUNK_SIDE, CHUNK_SIDE)
        .diagonals()
        .map(move |Cell { x, y }| (first.step(x, y), (y * CHUNK_SIDE + x) as usize))
}

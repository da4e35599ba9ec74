//! What lies flat under everything: terrains, and a map's floor tiles. It is kept in chunks.
//!
//! A map's terrain tiles show as they were painted until a cell beside them is painted in the game.
//! From then on, that place is autotiled.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Look;
use crate::depth::Volume;
use crate::spatial_hash::SpatialHash;
use crate::terrain::{Autotiler, Stored};
use crate::tileset::{Sets, Tilesets};
use crate::{
    Cell, Chunk, Corner, Grid, Manifest, MapSize, Position, ScreenRect, Shift, SpriteId, TerrainId,
    Tile, Tiling,
};

const SIDE: i32 = 16;
pub const CHUNK_CELLS: usize = (SIDE * SIDE) as usize;

#[derive(Clone, Debug)]
pub struct Ground {
    /// The set of the terrains in `terrain_layers`.
    pub tiling: Tiling,
    /// Whether terrains are on the map's corners. Terrain cell (x, y) is then corner (x, y).
    pub is_on_corners: bool,
    pub chunks: HashMap<Chunk, ChunkCells>,
    /// What the chunks' numbers stand for, from 1.
    pub tiles: Vec<GroundTile>,
    /// The layer of the map that has each terrain. A terrain whose set the game has changed is here too.
    pub terrain_layers: BTreeMap<TerrainId, u32>,
    tilesets: Tilesets,
    /// How far any sprite of the ground reaches from its cell's centre.
    reach: ScreenRect,
    grid: Grid,
    index: SpatialHash,
    /// The chunk that each key of `index` stands for.
    indexed_chunks: Vec<Chunk>,
    /// Where the tiles of tall terrains may have changed.
    tall_edits: BTreeSet<Cell>,
    /// It counts the edits.
    revision: u64,
}

#[derive(Clone, Debug)]
pub struct ChunkCells {
    pub terrains: [Stored; CHUNK_CELLS],
    pub is_autotiled: [bool; CHUNK_CELLS],
    /// By [`layer_key`].
    pub layers: BTreeMap<u32, Box<[u32; CHUNK_CELLS]>>,
    /// That of its last edit.
    pub revision: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct GroundTile {
    pub look: Look,
    pub is_terrain: bool,
}

/// A sprite of the ground, with the layer and the pass that it is drawn in.
pub type Flat = ([u32; 2], Look, Position);

/// No map has this many layers.
const LAYER_KEYS: u32 = 1 << 16;

/// Where the tiles of one layer of a map are kept that are drawn among those of `host`, which is that
/// layer or a lower one.
pub fn layer_key(layer: u32, host: u32) -> u32 {
    host + (layer - host) * LAYER_KEYS
}

pub fn chunk_of(cell: Cell) -> (Chunk, usize) {
    let chunk = Chunk::new(cell.x.div_euclid(SIDE), cell.y.div_euclid(SIDE));
    (chunk, (cell.y.rem_euclid(SIDE) * SIDE + cell.x.rem_euclid(SIDE)) as usize)
}

/// In draw order.
fn cells_of(chunk: Chunk) -> impl Iterator<Item = Cell> {
    MapSize::new(SIDE, SIDE).diagonals().map(move |cell| cell.step(chunk.x * SIDE, chunk.y * SIDE))
}

impl Ground {
    pub fn new(manifest: &Manifest, grid: Grid) -> Self {
        let mut ground = Self {
            tiling: Tiling::Blob,
            is_on_corners: false,
            chunks: HashMap::new(),
            tiles: Vec::new(),
            terrain_layers: BTreeMap::new(),
            tilesets: Tilesets::new(manifest),
            reach: ScreenRect::default(),
            grid,
            index: SpatialHash::new(grid, SIDE),
            indexed_chunks: Vec::new(),
            tall_edits: BTreeSet::new(),
            revision: 0,
        };
        ground.reload(manifest, grid);
        ground
    }

    /// Works out again all that follows from the manifest and the tiles.
    pub fn reload(&mut self, manifest: &Manifest, grid: Grid) {
        (self.tilesets, self.grid, self.index) =
            (Tilesets::new(manifest), grid, SpatialHash::new(grid, SIDE));
        self.indexed_chunks.clear();
        self.choose_sets();
        let terrains = manifest
            .terrains
            .iter()
            .flat_map(|(.., terrain)| terrain.blob.iter().chain(&terrain.dual).flatten());
        let looks = terrains
            .filter_map(|name| manifest.sprites.id(name))
            .map(Look::from)
            .chain(self.tiles.iter().map(|tile| tile.look));
        let drawn =
            looks.map(|look| look.drawn_at(Position::default(), manifest, grid).bounds(manifest));
        // Display tiles are half a cell off, and a later frame may be a little larger.
        self.reach = drawn
            .fold(ScreenRect::default(), ScreenRect::union)
            .grown(grid.tile.width.max(grid.tile.height));
        for chunk in Vec::from_iter(self.chunks.keys().copied()) {
            self.add_to_index(chunk);
            let cells = &self.chunks[&chunk];
            let is_tall = |&cell: &Cell| {
                cells.terrains[chunk_of(cell).1]
                    .terrain()
                    .is_some_and(|terrain| !self.tilesets.is_flat(terrain))
            };
            self.tall_edits.extend(cells_of(chunk).filter(is_tall));
        }
    }

    fn add_to_index(&mut self, chunk: Chunk) {
        self.index.insert(self.indexed_chunks.len(), self.bounds(chunk));
        self.indexed_chunks.push(chunk);
    }

    fn bounds(&self, chunk: Chunk) -> ScreenRect {
        let first = Cell::new(chunk.x * SIDE, chunk.y * SIDE);
        let (floors, reach) = (
            Volume::new(first.into(), first.step(SIDE, SIDE).into()).screen_bounds(self.grid),
            self.reach,
        );
        ScreenRect::from_edges(
            floors.origin.x + reach.origin.x,
            floors.origin.y + reach.origin.y,
            floors.right() + reach.right(),
            floors.bottom() + reach.bottom(),
        )
    }

    pub fn in_view(&self, view: ScreenRect) -> impl Iterator<Item = Chunk> {
        self.index.overlapping(view).map(|key| self.indexed_chunks[key])
    }

    /// The chunk that has a cell, marked as changed, and the cell's place in it.
    pub fn edit(&mut self, cell: Cell) -> (&mut ChunkCells, usize) {
        let (chunk, place) = chunk_of(cell);
        if !self.chunks.contains_key(&chunk) {
            self.add_to_index(chunk);
        }
        self.revision += 1;
        let empty = || ChunkCells {
            terrains: [Stored::default(); CHUNK_CELLS],
            is_autotiled: [false; CHUNK_CELLS],
            layers: BTreeMap::new(),
            revision: 0,
        };
        let cells = self.chunks.entry(chunk).or_insert_with(empty);
        cells.revision = self.revision;
        (cells, place)
    }

    fn shift(&self) -> Shift {
        let half = if self.is_on_corners { -Position::HALF } else { 0 };
        Shift::new(half, half, 0)
    }

    pub fn position_of(&self, cell: Cell) -> Position {
        Position::from(cell) + self.shift()
    }

    pub fn cell_of(&self, at: Position) -> Cell {
        Position::new(at.x - self.shift().x, at.y - self.shift().y, 0).cell()
    }

    pub fn terrain(&self, cell: Cell) -> Option<TerrainId> {
        let (chunk, place) = chunk_of(cell);
        self.chunks.get(&chunk)?.terrains[place].terrain()
    }

    pub fn is_tall(&self, terrain: TerrainId) -> bool {
        !self.tilesets.is_flat(terrain)
    }

    pub fn paint(&mut self, at: Position, terrain: Option<TerrainId>) -> bool {
        let cell = self.cell_of(at);
        let old = self.terrain(cell);
        if old == terrain {
            return false;
        }
        let (cells, place) = self.edit(cell);
        cells.terrains[place] = terrain.into();
        // A display tile on the map's cell (x, y) has the terrain cells from (x, y) to (x + 1, y + 1).
        let side = if self.is_on_corners && self.tiling == Tiling::Dual { 2 } else { 3 };
        for step in MapSize::new(3, 3).rows() {
            let near = cell.step(step.x - 1, step.y - 1);
            let (cells, place) = self.edit(near);
            cells.is_autotiled[place] |= step.x < side && step.y < side;
            if old.into_iter().chain(self.terrain(near)).any(|terrain| self.is_tall(terrain)) {
                self.tall_edits.insert(near);
            }
        }
        true
    }

    pub fn set_tiling(&mut self, tiling: Tiling) {
        let sets = |ground: &Self| {
            Vec::from_iter(
                ground.tilesets.made_for().map(|(id, _)| ground.tilesets.tiling(id, Sets::Own)),
            )
        };
        let before = (self.tiling, sets(self));
        self.tiling = tiling;
        self.choose_sets();
        // A save keeps the choice by these entries.
        for (terrain, _) in Vec::from_iter(self.tilesets.made_for()) {
            if !self.is_tall(terrain) && self.tilesets.tiling(terrain, Sets::Own) != tiling {
                self.terrain_layers.insert(terrain, self.layer_of(terrain));
            }
        }
        self.choose_sets();
        if (self.tiling, sets(self)) == before {
            return;
        }
        for chunk in Vec::from_iter(self.chunks.keys().copied()) {
            let has_terrain =
                self.chunks[&chunk].terrains.iter().any(|stored| stored.terrain().is_some());
            // The display tiles along a chunk's edges may be its neighbours'.
            for step in
                MapSize::new(3, 3).rows().filter(|&step| has_terrain || step == Cell::new(1, 1))
            {
                self.edit(Cell::new((chunk.x + step.x - 1) * SIDE, (chunk.y + step.y - 1) * SIDE))
                    .0
                    .is_autotiled
                    .fill(true);
            }
        }
    }

    /// A terrain is drawn with the set that it was made for, unless the game has chosen one, or it
    /// has to meet the map's own tiles of it.
    fn choose_sets(&mut self) {
        let is_for_all = self.tiling == Tiling::Dual && !self.is_on_corners;
        let on_map = self.terrain_layers.keys().flat_map(|&terrain| self.tilesets.layers(terrain));
        let on_map = BTreeSet::from_iter(on_map.copied());
        self.tilesets
            .choose(|terrain| (is_for_all || on_map.contains(&terrain)).then_some(self.tiling));
    }

    fn autotiler(&self, sets: Sets) -> Autotiler<'_, impl Copy + Fn(Cell) -> Option<TerrainId>> {
        Autotiler { tilesets: &self.tilesets, sets, seed: 0, terrain_at: |cell| self.terrain(cell) }
    }

    pub fn next_tall_cell(&mut self) -> Option<Cell> {
        self.tall_edits.pop_first()
    }

    pub fn tall_tiles(&self, cell: Cell) -> impl Iterator<Item = SpriteId> {
        self.autotiler(Sets::AllBlob)
            .blob_tiles(cell, self.terrain(cell))
            .filter(|tile| self.is_tall(tile.terrain))
            .map(|tile| tile.sprite)
    }

    /// Cell by cell, from the back.
    pub fn each_sprite(&self, chunk: Chunk, mut found: impl FnMut(Flat)) {
        let Some(cells) = self.chunks.get(&chunk) else { return };
        let (autotiler, has_dual) = (self.autotiler(Sets::Own), self.tilesets.uses(Tiling::Dual));
        for cell in cells_of(chunk) {
            let place = chunk_of(cell).1;
            for (&layer, numbers) in &cells.layers {
                let tile = numbers[place].checked_sub(1).map(|number| self.tiles[number as usize]);
                if let Some(tile) =
                    tile.filter(|tile| !tile.is_terrain || !cells.is_autotiled[place])
                {
                    found(([layer % LAYER_KEYS, 0], tile.look, cell.into()));
                }
            }
            if !cells.is_autotiled[place] {
                continue;
            }
            let corner = if self.is_on_corners {
                Corner::new(cell.x + 1, cell.y + 1)
            } else {
                Corner::new(cell.x, cell.y)
            };
            let mut add = |tile: Tile, position| {
                if !self.is_tall(tile.terrain) {
                    found(([self.layer_of(tile.terrain), tile.pass], tile.sprite.into(), position));
                }
            };
            if has_dual {
                let position = Position::from(corner) + self.shift();
                autotiler.dual_tiles(corner, None).for_each(|tile| add(tile, position));
            }
            let position = self.position_of(cell);
            autotiler.blob_tiles(cell, self.terrain(cell)).for_each(|tile| add(tile, position));
        }
    }

    /// A terrain is drawn among the map's tiles of it, and never under those of a terrain beneath it.
    fn layer_of(&self, terrain: TerrainId) -> u32 {
        let layers =
            self.tilesets.layers(terrain).iter().filter_map(|layer| self.terrain_layers.get(layer));
        layers.max().or(self.terrain_layers.values().min()).copied().unwrap_or(0)
    }
}

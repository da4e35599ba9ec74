//! A map of terrains that is autotiled as it is edited.

mod autotiler;
mod changes;
mod saved;
mod tables;

use std::collections::BTreeSet;
use std::num::NonZeroU32;

pub(crate) use autotiler::Autotiler;
pub use changes::{Changes, Chunk};
pub use saved::SavedTerrainMap;

use crate::manifest::Board;
use crate::tileset::{Sets, Tilesets};
use crate::{Cell, CellMap, Corner, Manifest, MapSize, SpriteId, TerrainId};
use crate::{Position, Tiling};

/// What the tiles at a map's edge take to lie beyond it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outside {
    /// Nothing: terrains get a border at the edge.
    #[default]
    Empty,
    /// The nearest cell again: terrains run off the edge.
    Nearest,
    /// This terrain, as a sea lies around an island.
    Terrain(TerrainId),
}

/// One layer's tile at one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// The layer.
    pub terrain: TerrainId,
    /// What to draw.
    pub sprite: SpriteId,
    /// Tiles overlap, so all those of one pass are drawn, back to front, before any of the next.
    pub pass: u32,
}

/// A terrain, or none, for each cell, and the tiles that draw them.
///
/// A cell also counts as every terrain that its own lies `over`. Tiles are worked out when they
/// are asked for, so they are never stale; a game that keeps meshes learns from
/// [`flush`](Self::flush) which to renew.
///
/// ```
/// # use tilekiln_runtime::*;
/// # let manifest = &Manifest::from_json(include_str!("../../../../tests/stored/island-1/manifest.json"))?;
/// let mut map = TerrainMap::new(manifest, MapSize::new(64, 64)).with_outside(Outside::Nearest);
/// map.set(Cell::new(3, 4), manifest.terrains.id("terrains/grass"));
///
/// let changed = map.flush().cells;
/// assert_eq!(changed.len(), 9);
/// for cell in changed {
///     for tile in map.blob_tiles(cell) {
///         println!("draw {:?}", manifest.grid.unwrap().quad(&manifest.sprites[tile.sprite], cell));
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TerrainMap {
    tilesets: Tilesets,
    cells: CellMap<Stored>,
    outside: Outside,
    bottom: Option<TerrainId>,
    seed: u64,
    chunk_side: NonZeroU32,
    edited: BTreeSet<Cell>,
}

impl TerrainMap {
    /// A map of empty cells, for the terrains of this manifest.
    pub fn new(manifest: &Manifest, size: MapSize) -> Self {
        Self::from_fn(manifest, size, |_| None)
    }

    /// A map that asks for each cell's terrain.
    pub fn from_fn(
        manifest: &Manifest,
        size: MapSize,
        mut terrain: impl FnMut(Cell) -> Option<TerrainId>,
    ) -> Self {
        let tilesets = Tilesets::new(manifest);
        Self {
            bottom: tilesets.common_bottom(),
            tilesets,
            cells: CellMap::from_fn(size, |cell| terrain(cell).into()),
            outside: Outside::default(),
            seed: 0,
            chunk_side: Chunk::DEFAULT_SIDE,
            edited: BTreeSet::new(),
        }
    }

    /// The ground of a board: each cell whose stack starts with a terrain has that one.
    pub fn from_board(manifest: &Manifest, board: &Board) -> Self {
        Self::from_fn(manifest, board.cells.size(), |cell| {
            manifest.terrains.id(board.cells[cell].first()?)
        })
    }

    /// Chooses what lies beyond the edge.
    #[must_use]
    pub fn with_outside(self, outside: Outside) -> Self {
        Self { outside, ..self }
    }

    /// Shuffles the variants; the default is 0. A place and a seed give the same variant on every
    /// machine and in every release.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Chooses whose display tile 0 is drawn where four empty cells meet. The default is the
    /// terrain that all others lie over, if the manifest has one.
    #[must_use]
    pub fn with_bottom(self, bottom: Option<TerrainId>) -> Self {
        Self { bottom, ..self }
    }

    /// Sets how many cells a [`Chunk`] has along each side; the default is 16.
    #[must_use]
    pub fn with_chunk_side(self, chunk_side: NonZeroU32) -> Self {
        Self { chunk_side, ..self }
    }

    /// Takes its tiles from a [reloaded](Manifest::reload) manifest, and keeps what is painted.
    /// Every mesh is then out of date.
    pub fn reload(&mut self, manifest: &Manifest) {
        let old = std::mem::replace(&mut self.tilesets, Tilesets::new(manifest));
        if self.bottom == old.common_bottom() {
            self.bottom = self.tilesets.common_bottom();
        }
    }

    /// The extent of the map.
    pub fn size(&self) -> MapSize {
        self.cells.size()
    }

    /// The cell's terrain; none if it is empty or off the map.
    pub fn get(&self, cell: Cell) -> Option<TerrainId> {
        self.cells.get(cell)?.terrain()
    }

    /// Changes a cell, and tells whether that made a difference. A cell off the map is ignored.
    pub fn set(&mut self, cell: Cell, terrain: Option<TerrainId>) -> bool {
        let differs = self.size().contains(cell) && self.get(cell) != terrain;
        if differs {
            self.cells[cell] = terrain.into();
            self.edited.insert(cell);
        }
        differs
    }

    /// The places that the edits since the last flush have touched. Its cost follows the number
    /// of edits, whatever the size of the map.
    pub fn flush(&mut self) -> Changes {
        Changes::around(&std::mem::take(&mut self.edited), self.size(), self.chunk_side)
    }

    /// Every tile of the map from one set, with its place, in the order to draw them.
    pub fn tiles(&self, tiling: Tiling) -> impl Iterator<Item = (Position, Tile)> {
        let on_cell = move |cell: Cell| self.blob_tiles(cell).map(move |tile| (cell.into(), tile));
        let on_corner =
            move |corner: Corner| self.dual_tiles(corner).map(move |tile| (corner.into(), tile));
        (0..=self.tilesets.last_pass(tiling.into())).flat_map(move |pass| {
            let blob = (tiling == Tiling::Blob).then(|| self.size().diagonals().flat_map(on_cell));
            let dual = (tiling == Tiling::Dual).then(|| self.size().corners().flat_map(on_corner));
            let all = blob.into_iter().flatten().chain(dual.into_iter().flatten());
            all.filter(move |(_, tile): &(Position, Tile)| tile.pass == pass)
        })
    }

    /// As [`TerrainMap::tiles`], with each terrain from the set that it was made for.
    pub fn own_tiles(&self) -> impl Iterator<Item = (Position, Tile)> {
        let autotiler = self.autotiler(Sets::Own);
        let mut tiles = Vec::new();
        for corner in self.size().corners() {
            let cell = Cell::new(corner.x, corner.y);
            tiles.extend(
                autotiler.dual_tiles(corner, self.bottom).map(|tile| (corner.into(), tile)),
            );
            tiles
                .extend(autotiler.blob_tiles(cell, self.get(cell)).map(|tile| (cell.into(), tile)));
        }
        tiles.sort_by_key(|(_, tile): &(Position, Tile)| tile.pass);
        tiles.into_iter()
    }

    /// The cell's tiles from the blob sets, from the bottom layer up.
    pub fn blob_tiles(&self, cell: Cell) -> impl Iterator<Item = Tile> {
        self.autotiler(Sets::AllBlob).blob_tiles(cell, self.get(cell))
    }

    /// The corner's display tiles from the dual sets: the flat layers from the bottom up, and then
    /// the tall ones.
    pub fn dual_tiles(&self, corner: Corner) -> impl Iterator<Item = Tile> {
        self.autotiler(Sets::AllDual).dual_tiles(corner, self.bottom)
    }

    fn autotiler(&self, sets: Sets) -> Autotiler<'_, impl Copy + Fn(Cell) -> Option<TerrainId>> {
        Autotiler {
            tilesets: &self.tilesets,
            sets,
            seed: self.seed,
            terrain_at: |cell| self.seen_at(cell),
        }
    }

    fn seen_at(&self, cell: Cell) -> Option<TerrainId> {
        let size = self.size();
        match self.outside {
            _ if size.contains(cell) => self.get(cell),
            Outside::Empty => None,
            Outside::Terrain(terrain) => Some(terrain),
            Outside::Nearest => self.get(Cell::new(
                cell.x.min(size.width - 1).max(0),
                cell.y.min(size.height - 1).max(0),
            )),
        }
    }
}

/// An `Option<TerrainId>` in half the memory.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stored(u32);

impl Stored {
    pub fn terrain(self) -> Option<TerrainId> {
        self.0.checked_sub(1).map(|index| TerrainId::new(index as usize))
    }
}

impl From<Option<TerrainId>> for Stored {
    fn from(terrain: Option<TerrainId>) -> Self {
        Self(terrain.map_or(0, |id| usize::from(id) as u32 + 1))
    }
}

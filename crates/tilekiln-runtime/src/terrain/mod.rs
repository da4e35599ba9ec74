//! A map of terrains (kinds of ground, such as grass) that is autotiled as it is edited.
//!
//! Each terrain has two tilesets, of which the artist made it for one: blob tiles lie on cells, and
//! dual-grid tiles on the corners where four cells meet. A place is a cell or a corner. The
//! terrains and their tiles come from the manifest, the file that describes a build's art.
//!
//! A terrain may lie `over` another, as grass over sand, and a cell's layers are its terrain and
//! the terrains beneath that. A terrain is tall if it, or one beneath it, has a height in blocks,
//! the grid's unit of height. Otherwise it is flat.

mod autotiler;
mod changes;
mod saved;
mod tables;
mod tilesets;
mod variant;

use std::collections::BTreeSet;
use std::num::NonZeroU32;

pub(crate) use autotiler::{Autotiler, Covers};
pub use changes::{Changes, Chunk};
pub use saved::SavedTerrainMap;
pub(crate) use tilesets::{Tilesets, TilingMode};
pub(crate) use variant::VariantHash;

use crate::manifest::Board;
use crate::{Cell, CellMap, Corner, Manifest, MapSize, Position, SpriteId, TerrainId, Tiling};

/// What the autotiler assumes to lie beyond the edge of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outside {
    /// Nothing lies there, so terrains get a border at the edge.
    #[default]
    Empty,
    /// The nearest cell of the map is repeated, so terrains run off the edge.
    Nearest,
    /// This terrain lies there, as a sea lies around an island.
    Terrain(TerrainId),
}

/// The tile that one terrain draws on one cell or corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// The terrain that the tile belongs to. It may be one that lies beneath the cell's own.
    pub terrain: TerrainId,
    /// What to draw.
    pub sprite: SpriteId,
    /// The pass, or round of drawing over the whole map, to draw the tile in. Tiles overlap, so all
    /// tiles of one pass are drawn, back to front, before any of the next.
    pub pass: u32,
}

/// A terrain, or none, for each cell, and the tiles that draw them.
///
/// A cell also counts as every terrain that its own lies `over`. Tiles are worked out when they
/// are asked for, so they are never stale; a game that keeps meshes learns from
/// [`flush`](Self::flush) which of them to rebuild.
///
/// ```
/// # use tilekiln_runtime::*;
/// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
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
    cells: CellMap<PackedTerrain>,
    outside: Outside,
    /// The terrain that is drawn on a corner whose four cells are empty.
    bottom: Option<TerrainId>,
    seed: u64,
    chunk_side: NonZeroU32,
    /// The cells that have changed since the last flush.
    edited: BTreeSet<Cell>,
}

impl TerrainMap {
    /// A map of empty cells, for the terrains of this manifest.
    pub fn new(manifest: &Manifest, size: MapSize) -> Self {
        Self::from_fn(manifest, size, |_| None)
    }

    /// Creates a map by calling `terrain` for each cell.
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

    /// The ground of a board, which is a map written in `tilekiln.toml` with a stack of sprites and
    /// terrains on each cell. Each cell whose stack has a terrain at the bottom gets that terrain.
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

    /// Sets the seed that chooses among the variants (alternative sprites) of a tile; the default
    /// is 0. A place and a seed give the same variant on every machine and in every release.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Chooses the terrain that is drawn where four empty cells meet. It uses its dual-grid tile
    /// for mask 0, the case in which none of the four holds it. The default is the terrain that all
    /// others lie over, if the manifest has one.
    #[must_use]
    pub fn with_bottom(self, bottom: Option<TerrainId>) -> Self {
        Self { bottom, ..self }
    }

    /// Sets how many cells a [`Chunk`], a square of the map that a game draws as one mesh, has
    /// along each side; the default is 16.
    #[must_use]
    pub fn with_chunk_side(self, chunk_side: NonZeroU32) -> Self {
        Self { chunk_side, ..self }
    }

    /// Takes its tiles from a [reloaded](Manifest::reload) manifest, which is a newer build's, and
    /// keeps each cell's terrain. Every mesh that the game has built from the map is then out of
    /// date, which `flush` does not report.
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

    /// The cell's terrain, or `None` if the cell is empty or off the map.
    pub fn get(&self, cell: Cell) -> Option<TerrainId> {
        self.cells.get(cell)?.get()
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

    /// Clears the record of edits, and returns the places that they have touched: each edited cell,
    /// its eight neighbours and its four corners, and the chunks (squares of the map, one for each
    /// mesh) that hold them. Its cost follows the number of edits, whatever the size of the map.
    pub fn flush(&mut self) -> Changes {
        Changes::around(&std::mem::take(&mut self.edited), self.size(), self.chunk_side)
    }

    /// Every tile of the map from one tileset, with its place, in the order to draw them.
    pub fn tiles(&self, tiling: Tiling) -> impl Iterator<Item = (Position, Tile)> {
        (0..=self.tilesets.last_pass(tiling.into())).flat_map(move |pass| {
            self.tiles_of_all_passes(tiling).filter(move |(_, tile)| tile.pass == pass)
        })
    }

    /// Every tile of the map from one tileset, with its place, from back to front.
    fn tiles_of_all_passes(&self, tiling: Tiling) -> impl Iterator<Item = (Position, Tile)> {
        // An overlay lies on cells whichever tileset is asked for.
        let has_cells = tiling == Tiling::Blob
            || self.tilesets.ids().any(|id| self.tilesets.is_only_on_cells(id));
        let cells =
            has_cells.then(|| self.tilesets.cells_from_back(self.size())).into_iter().flatten();
        let corners = (tiling == Tiling::Dual)
            .then(|| self.tilesets.corners_from_back(self.size()))
            .into_iter()
            .flatten();
        let on_cells = cells.flat_map(move |cell| {
            let tiles = self.autotiler(tiling.into()).blob_tiles(cell, self.get(cell));
            tiles.map(move |tile| (cell.into(), tile))
        });
        let dual = corners.flat_map(|at| self.dual_tiles(at).map(move |tile| (at.into(), tile)));
        dual.chain(on_cells)
    }

    /// Like [`TerrainMap::tiles`], but with each terrain from the tileset that it was made for.
    pub fn own_tiles(&self) -> impl Iterator<Item = (Position, Tile)> {
        let autotiler = self.autotiler(TilingMode::PerTerrain);
        let mut tiles = Vec::new();
        for corner in self.tilesets.corners_from_back(self.size()) {
            let cell = Cell::new(corner.x, corner.y);
            for tile in autotiler.dual_tiles(corner, self.bottom) {
                tiles.push((corner.into(), tile));
            }
            for tile in autotiler.blob_tiles(cell, self.get(cell)) {
                tiles.push((cell.into(), tile));
            }
        }
        tiles.sort_by_key(|(_, tile): &(Position, Tile)| tile.pass);
        tiles.into_iter()
    }

    /// The cell's tiles from the blob tilesets, from the bottom layer up. A layer is left out if
    /// the tiles of a layer above it already show it. An overlay gives each of its pieces.
    pub fn blob_tiles(&self, cell: Cell) -> impl Iterator<Item = Tile> {
        self.autotiler(TilingMode::AllBlob).blob_tiles(cell, self.get(cell))
    }

    /// The corner's tiles from the dual-grid tilesets: the flat layers from the bottom up, and then
    /// the tall ones.
    pub fn dual_tiles(&self, corner: Corner) -> impl Iterator<Item = Tile> {
        self.autotiler(TilingMode::AllDual).dual_tiles(corner, self.bottom)
    }

    fn autotiler(
        &self,
        mode: TilingMode,
    ) -> Autotiler<'_, impl Copy + Fn(Cell) -> Option<TerrainId>> {
        Autotiler {
            covers: None,
            tilesets: &self.tilesets,
            mode,
            seed: self.seed,
            terrain_at: |cell| self.terrain_or_outside(cell),
        }
    }

    /// The terrain of any cell, including those that are assumed beyond the map's edge.
    fn terrain_or_outside(&self, cell: Cell) -> Option<TerrainId> {
        let size = self.size();
        if size.contains(cell) {
            return self.get(cell);
        }
        match self.outside {
            Outside::Empty => None,
            Outside::Terrain(terrain) => Some(terrain),
            Outside::Nearest => self.get(Cell::new(
                cell.x.min(size.width - 1).max(0),
                cell.y.min(size.height - 1).max(0),
            )),
        }
    }
}

/// An `Option<TerrainId>` in half the memory: 0 for `None`, and otherwise the id plus 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PackedTerrain(u32);

impl PackedTerrain {
    pub fn get(self) -> Option<TerrainId> {
        self.0.checked_sub(1).map(|index| TerrainId::new(index as usize))
    }
}

impl From<Option<TerrainId>> for PackedTerrain {
    fn from(terrain: Option<TerrainId>) -> Self {
        Self(terrain.map_or(0, |id| usize::from(id) as u32 + 1))
    }
}

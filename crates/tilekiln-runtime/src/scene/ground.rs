//! The ground of a scene, which is drawn under all its things (the sprites ordered by depth):
//! terrains, and a map's floor tiles. The module `painting` changes its terrains, and
//! `relief` and `hill_sprites` add its hills.
//!
//! A map's terrain tiles show as they were painted in the editor, until the game paints (changes
//! the terrain of) a cell beside them. From then on, that place is autotiled: its tiles are chosen
//! by the terrains around it.
//!
//! Each terrain has two tilesets: blob tiles lie on cells, and dual-grid tiles on the corners where
//! four cells meet. A terrain, such as grass, may be declared to lie over another, such as sand,
//! which is then beneath it. A terrain is tall if it, or one beneath it, has a height, and
//! otherwise flat. A tall terrain's tiles are things, not ground.
//!
//! Cells are stored in square chunks. A tile is drawn with a layer of the map if it is drawn in
//! that layer's turn.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Look;
use super::chunk::{CHUNK_SIDE, ChunkCells, LayerKey, cells_of, first_cell, locate};
use super::terrain_art::TerrainArt;
use crate::depth::Volume;
use crate::spatial_hash::SpatialHash;
use crate::terrain::{Autotiler, Covers, Tilesets, TilingMode};
use crate::{
    Cell, Chunk, Grid, Manifest, Position, ScreenRect, Shift, Size, SpriteId, TerrainId, Tiling,
};

#[derive(Clone, Debug)]
pub struct Ground {
    /// The tileset that the flat terrains in `terrain_layers` are drawn with.
    pub tiling: Tiling,
    /// Whether the map has its terrains on the corners of its cells, as one made with dual-grid
    /// tiles does. The terrain of cell (x, y) then lies on corner (x, y), which is that cell's
    /// north-west corner.
    pub is_on_corners: bool,
    pub chunks: HashMap<Chunk, ChunkCells>,
    /// The map's flat tiles, which the layers of the chunks refer to.
    pub tiles: Vec<GroundTile>,
    /// For each terrain of the map, the index of the layer that it is drawn with. A terrain also
    /// gets an entry when [`Ground::set_tiling`] changes its tileset.
    pub terrain_layers: BTreeMap<TerrainId, u32>,
    pub tilesets: Tilesets,
    /// The entry of each terrain, by its id.
    terrain_art: Vec<TerrainArt>,
    /// The greatest height that any corner has had, in blocks.
    pub highest_corner: u8,
    /// The greatest [lift](TerrainArt::lift) of any terrain that a cell has had.
    pub highest_lift: u8,
    /// Whether any cell has had a cover.
    pub has_covers: bool,
    /// The cells whose ground may have changed its shape since the last update.
    pub reshaped: BTreeSet<Cell>,
    /// A rectangle, relative to the centre of a cell, that holds any sprite of the ground on that
    /// cell.
    sprite_bounds: ScreenRect,
    pub grid: Grid,
    /// Where on the screen each chunk may draw.
    index: SpatialHash,
    /// The chunk that each key of `index` stands for.
    indexed_chunks: Vec<Chunk>,
    /// The cells where the tiles of tall terrains, or the parts of hills that can hide something,
    /// may have changed. The scene turns those into things.
    pub tall_edits: BTreeSet<Cell>,
    /// The cells that were edited since the ground's turned copy last followed it. It is `None` if
    /// there is no such copy.
    pub edited_cells: Option<BTreeSet<Cell>>,
    /// How many edits there have been.
    revision: u64,
}

/// A flat tile of the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundTile {
    pub look: Look,
    /// Whether it is a terrain's tile, which is not drawn once its cell is autotiled.
    pub is_terrain: bool,
}

impl Ground {
    pub fn new(manifest: &Manifest, grid: Grid) -> Self {
        let mut ground = Self {
            tiling: Tiling::Blob,
            is_on_corners: false,
            chunks: HashMap::new(),
            tiles: Vec::new(),
            terrain_layers: BTreeMap::new(),
            tilesets: Tilesets::default(),
            terrain_art: Vec::new(),
            highest_corner: 0,
            highest_lift: 0,
            has_covers: false,
            reshaped: BTreeSet::new(),
            sprite_bounds: ScreenRect::default(),
            grid,
            index: SpatialHash::new(grid, CHUNK_SIDE),
            indexed_chunks: Vec::new(),
            tall_edits: BTreeSet::new(),
            edited_cells: None,
            revision: 0,
        };
        ground.reload(manifest, grid);
        ground
    }

    /// Computes the private fields again, after the manifest (the description of the built sprites
    /// and terrains) or a public field has changed. Every cell that is raised or has a tall terrain is queued in
    /// `tall_edits`, so that the scene makes its things again.
    pub fn reload(&mut self, manifest: &Manifest, grid: Grid) {
        self.grid = grid;
        self.tilesets = Tilesets::new(manifest);
        self.terrain_art = self.tilesets.ids().map(|id| TerrainArt::new(id, manifest)).collect();
        self.apply_tiling();
        self.sprite_bounds = self.measure_sprites(manifest);

        self.rebuild_index();

        for (&chunk, cells) in &self.chunks {
            self.has_covers |= !cells.covers.is_empty();
            for (cell, index) in cells_of(chunk) {
                let art = cells.terrains[index]
                    .get()
                    .map(|terrain| self.art(terrain))
                    .unwrap_or_default();
                let highest = cells.heights_of(index).highest();
                self.highest_corner = self.highest_corner.max(highest);
                self.highest_lift = self.highest_lift.max(art.lift);
                if art.blocks > 0 || highest > 0 {
                    self.tall_edits.insert(cell);
                }
            }
        }
    }

    /// The rectangle around every terrain tile and every flat tile of the map.
    fn measure_sprites(&self, manifest: &Manifest) -> ScreenRect {
        let names = manifest.terrains.iter().flat_map(|(.., terrain)| terrain.tile_names());
        let terrain_tiles = names.filter_map(|name| manifest.sprites.id(name));
        let looks = terrain_tiles.map(Look::from).chain(self.tiles.iter().map(|tile| tile.look));
        looks
            .map(|look| self.measure(look, manifest))
            .fold(ScreenRect::default(), ScreenRect::union)
    }

    /// The rectangle around a tile that is put on cell (0, 0), with a margin.
    fn measure(&self, look: Look, manifest: &Manifest) -> ScreenRect {
        let bounds = look.drawn_at(Position::default(), manifest, self.grid).bounds(manifest);
        // The margin allows for dual-grid tiles, which lie half a cell off, and for later frames of
        // an animation, which may be a little larger than the first.
        bounds.grown(self.grid.tile.width.max(self.grid.tile.height))
    }

    /// Appends a tile to `tiles`, and returns the number by which a chunk refers to it.
    pub fn add_tile(&mut self, tile: GroundTile, manifest: &Manifest) -> u32 {
        self.tiles.push(tile);
        let bounds = self.sprite_bounds.union(self.measure(tile.look, manifest));
        if bounds != self.sprite_bounds {
            self.sprite_bounds = bounds;
            self.rebuild_index();
        }
        self.tiles.len() as u32
    }

    /// The number of the tile that has this look and belongs to no terrain. It is added if need be.
    pub fn plain_tile(&mut self, look: Look, manifest: &Manifest) -> u32 {
        let tile = GroundTile { look, is_terrain: false };
        match self.tiles.iter().position(|known| *known == tile) {
            Some(index) => index as u32 + 1,
            None => self.add_tile(tile, manifest),
        }
    }

    fn rebuild_index(&mut self) {
        self.index = SpatialHash::new(self.grid, CHUNK_SIDE);
        self.indexed_chunks.clear();
        for chunk in Vec::from_iter(self.chunks.keys().copied()) {
            self.add_to_index(chunk);
        }
    }

    /// Records the part of the screen that a chunk's sprites can reach.
    fn add_to_index(&mut self, chunk: Chunk) {
        let first = first_cell(chunk);
        let floor = Volume::new(first.into(), first.step(CHUNK_SIDE, CHUNK_SIDE).into());
        // The margin allows for the rounding of the sprites' positions.
        let (floor, sprites) = (floor.screen_bounds(self.grid).grown(2), self.sprite_bounds);
        let bounds = ScreenRect::from_edges(
            floor.origin.x + sprites.origin.x,
            floor.origin.y + sprites.origin.y,
            floor.right() + sprites.right(),
            floor.bottom() + sprites.bottom(),
        );
        self.index.insert(self.indexed_chunks.len(), bounds);
        self.indexed_chunks.push(chunk);
    }

    /// The chunks that may draw something within a rectangle of the screen.
    pub fn chunks_in(&self, view: ScreenRect) -> impl Iterator<Item = Chunk> {
        // The index has each chunk where it would be if it were flat.
        let lift = i32::from(self.ceiling()) * self.grid.block_px;
        let view = ScreenRect::new(
            view.origin,
            Size::new(view.size.width, view.size.height.saturating_add(lift)),
        );
        self.index.overlapping(view).map(|key| self.indexed_chunks[key])
    }

    /// Returns the chunk that holds a cell, and the cell's index in it. The chunk is created if it
    /// is missing, and is marked as changed.
    pub fn edit(&mut self, cell: Cell) -> (&mut ChunkCells, usize) {
        let (chunk, index) = locate(cell);
        if !self.chunks.contains_key(&chunk) {
            self.add_to_index(chunk);
        }
        if let Some(edited) = &mut self.edited_cells {
            edited.insert(cell);
        }
        self.revision += 1;
        let cells = self.chunks.entry(chunk).or_insert_with(ChunkCells::empty);
        cells.revision = self.revision;
        (cells, index)
    }

    /// The offset from the centre of a cell to the point where that cell's terrain lies.
    pub fn terrain_offset(&self) -> Shift {
        let half = if self.is_on_corners { -Position::HALF } else { 0 };
        Shift::new(half, half, 0)
    }

    /// The point where a cell's terrain lies.
    pub fn position_of(&self, cell: Cell) -> Position {
        Position::from(cell) + self.terrain_offset()
    }

    /// The cell whose terrain lies nearest to a position.
    pub fn cell_of(&self, at: Position) -> Cell {
        let offset = self.terrain_offset();
        self.grid.cell_at(Position::new(at.x - offset.x, at.y - offset.y, 0))
    }

    pub fn terrain(&self, cell: Cell) -> Option<TerrainId> {
        let (chunk, index) = locate(cell);
        self.chunks.get(&chunk)?.terrains[index].get()
    }

    pub fn art(&self, terrain: TerrainId) -> TerrainArt {
        self.terrain_art.get(usize::from(terrain)).copied().unwrap_or_default()
    }

    pub fn is_tall(&self, terrain: TerrainId) -> bool {
        !self.tilesets.is_flat(terrain) && self.art(terrain).lift == 0
    }

    /// Has every flat terrain drawn with this tileset. If that is a change, all cells are
    /// autotiled.
    pub fn set_tiling(&mut self, tiling: Tiling) {
        let before = (self.tiling, self.tiling_of_each_terrain());
        self.tiling = tiling;
        self.apply_tiling();
        // A flat terrain that still has the other tileset needs an entry in `terrain_layers`. A
        // saved scene stores those entries, which is how it keeps the choice.
        for terrain in self.tilesets.ids() {
            if !self.is_tall(terrain)
                && self.tilesets.tiling(terrain, TilingMode::PerTerrain) != tiling
            {
                self.terrain_layers.insert(terrain, self.layer_of(terrain));
            }
        }
        self.apply_tiling();
        if (self.tiling, self.tiling_of_each_terrain()) != before {
            self.autotile_everything();
        }
    }

    fn tiling_of_each_terrain(&self) -> Vec<Tiling> {
        self.tilesets.ids().map(|id| self.tilesets.tiling(id, TilingMode::PerTerrain)).collect()
    }

    fn autotile_everything(&mut self) {
        for chunk in Vec::from_iter(self.chunks.keys().copied()) {
            let has_terrain = self.chunks[&chunk].terrains.iter().any(|cell| cell.get().is_some());
            // The dual-grid tiles along the edges of a chunk's terrain may lie in the chunks around
            // it.
            let margin = i32::from(has_terrain);
            for y in chunk.y - margin..=chunk.y + margin {
                for x in chunk.x - margin..=chunk.x + margin {
                    let (cells, _) = self.edit(first_cell(Chunk::new(x, y)));
                    cells.is_autotiled.fill(true);
                }
            }
        }
    }

    /// Tells the tilesets which terrains to draw with `self.tiling`. Those are the flat terrains in
    /// `terrain_layers` and the ones beneath them, because they have to meet the map's own tiles.
    /// Other flat terrains keep the tileset that their artist drew them for, unless the game has
    /// chosen the dual-grid tileset.
    fn apply_tiling(&mut self) {
        let game_chose_dual = self.tiling == Tiling::Dual && !self.is_on_corners;
        let on_map = self.terrain_layers.keys().flat_map(|&terrain| self.tilesets.layers(terrain));
        let on_map = BTreeSet::from_iter(on_map.copied());
        // This affects flat terrains only. `tall_tiles` always draws tall ones with blob tiles.
        self.tilesets.override_tilings(|terrain| {
            (game_chose_dual || on_map.contains(&terrain)).then_some(self.tiling)
        });
    }

    pub fn autotiler(
        &self,
        mode: TilingMode,
    ) -> Autotiler<'_, impl Copy + Fn(Cell) -> Option<TerrainId>> {
        let covers = self.has_covers.then_some(self as &dyn Covers);
        Autotiler {
            tilesets: &self.tilesets,
            mode,
            seed: 0,
            terrain_at: |cell| self.terrain(cell),
            covers,
        }
    }

    /// The tiles of the tall terrains on a cell. They are always blob tiles, because a thing may
    /// stand between the parts of a dual-grid tile, which reaches into four cells.
    pub fn tall_tiles(&self, cell: Cell) -> impl Iterator<Item = SpriteId> {
        self.autotiler(TilingMode::AllBlob)
            .blob_tiles(cell, self.terrain(cell))
            .filter(|tile| self.is_tall(tile.terrain))
            .map(|tile| tile.sprite)
    }

    /// The map's tiles that a cell of a chunk still shows, from the bottom up.
    pub fn map_tiles(
        &self,
        cells: &ChunkCells,
        index: usize,
    ) -> impl Iterator<Item = (LayerKey, GroundTile)> {
        cells.layers.iter().filter_map(move |(&key, numbers)| {
            let tile = self.tiles[numbers[index].checked_sub(1)? as usize];
            (!(tile.is_terrain && cells.is_autotiled[index])).then_some((key, tile))
        })
    }

    /// The index of the map's layer that a terrain's autotiled tiles are drawn with. It is the
    /// highest layer that has this terrain or one beneath it, or else the lowest layer that has any
    /// terrain.
    pub fn layer_of(&self, terrain: TerrainId) -> u32 {
        let layers =
            self.tilesets.layers(terrain).iter().filter_map(|layer| self.terrain_layers.get(layer));
        layers.max().or(self.terrain_layers.values().min()).copied().unwrap_or(0)
    }
}

//! The terrains (autotiled kinds of ground) of a build's manifest, with the names of their sprites
//! and of other terrains resolved to ids, so that choosing a tile compares no text.
//!
//! Each terrain has two tilesets: blob tiles lie on cells, and dual-grid tiles on the corners where
//! four cells meet. A terrain may lie over another, and a cell then draws each of those terrains as
//! a layer. Tiles overlap their neighbours, so the layers are drawn in passes: all tiles of one
//! pass come before any tile of the next.
//!
//! A terrain is tall if it, or one beneath it, has a height in blocks, the grid's unit of height.
//! Otherwise it is flat. The ground is the flat terrains, and tall terrains and other sprites stand
//! on it. A tileset is opaque if its tiles already show the terrains beneath. A mask has a bit for
//! each neighbour that holds the terrain and so selects a tile, whose variants are its alternative
//! sprites.

use std::collections::BTreeMap;

use super::VariantHash;
use crate::mask::Neighbours;
use crate::{
    BlobMask, Cell, Corner, DualMask, Grid, Heights, Manifest, MapSize, Size, SpriteId, TerrainId,
    Tiling,
};

/// Which of its two tilesets each terrain is drawn with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TilingMode {
    AllBlob,
    AllDual,
    /// Each terrain uses the tileset that it was made for, unless [`Tilesets::override_tilings`]
    /// has given it the other.
    PerTerrain,
}

impl TilingMode {
    pub const ALL: [Self; 3] = [Self::AllBlob, Self::AllDual, Self::PerTerrain];
}

impl From<Tiling> for TilingMode {
    fn from(tiling: Tiling) -> Self {
        match tiling {
            Tiling::Blob => Self::AllBlob,
            Tiling::Dual => Self::AllDual,
        }
    }
}

/// The tiles of all terrains. An id that the manifest lacks counts as a terrain with no tiles.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tilesets {
    /// The entry of each terrain, by its id.
    terrains: Vec<Tileset>,
    /// For each [`TilingMode`], the last pass. Everything that stands on the ground is drawn in it.
    last_pass: [u32; 3],
    grid: Option<Grid>,
}

/// Both tilesets of one terrain, and how it is drawn.
#[derive(Clone, Debug)]
struct Tileset {
    /// The terrains beneath this one from the bottom up, and then this one.
    layers: Vec<TerrainId>,
    /// The other terrains that count as this one in its masks, so that it draws no border to them.
    connects: Vec<TerrainId>,
    /// The tileset whose tiles already show the terrains beneath, and are drawn in place of theirs.
    opaque: Option<Tiling>,
    /// Whether its tiles are slabs: they have sides that hang below the surface of the ground.
    is_slab: bool,
    /// Whether neither this terrain nor any beneath it has a height in blocks.
    is_flat: bool,
    /// The tileset that the artist made the terrain for.
    made_for: Tiling,
    /// The tileset that it is drawn with in [`TilingMode::PerTerrain`].
    tiling: Tiling,
    /// For each [`TilingMode`], the pass that it is drawn in. It applies only if the terrain is
    /// flat.
    pass: [u32; 3],
    /// The variants of each blob tile, by the index of its mask, or else of each piece.
    on_cells: Vec<Vec<SpriteId>>,
    /// For a terrain of pieces, the indices into `on_cells` that each mask of neighbours draws.
    pieces_by_mask: Option<Vec<Vec<u16>>>,
    /// Whether it has pieces and no dual-grid tiles.
    is_only_on_cells: bool,
    /// The variants of each dual-grid tile, by the index of its mask.
    dual: Vec<Vec<SpriteId>>,
    /// The variants of each drawn slope, by its raised corners and the bits of its blob mask.
    slopes: BTreeMap<(Heights, u8), Vec<SpriteId>>,
}

impl Tileset {
    fn new(manifest: &Manifest, id: TerrainId) -> Self {
        let terrain = &manifest.terrains[id];
        let mut layers = Vec::from_iter(manifest.layers_downward(id));
        layers.reverse();
        let mut slopes = BTreeMap::<_, Vec<_>>::new();
        for slope in &terrain.slopes {
            for &mask in &slope.masks {
                slopes
                    .entry((slope.raised, mask))
                    .or_default()
                    .extend(sprite_ids(&slope.sprites, manifest));
            }
        }
        let on_cells = terrain.pieces.as_ref().map_or(&terrain.blob, |pieces| &pieces.variants);
        Self {
            connects: terrain
                .connects
                .iter()
                .filter_map(|name| manifest.terrains.id(name))
                .collect(),
            opaque: terrain.opaque,
            is_slab: terrain.thickness.is_some(),
            is_flat: layers.iter().all(|&layer| manifest.terrains[layer].block_height == 0),
            made_for: terrain.tiling,
            tiling: terrain.tiling,
            pass: [0; 3],
            on_cells: on_cells.iter().map(|variants| sprite_ids(variants, manifest)).collect(),
            pieces_by_mask: terrain.pieces.as_ref().map(|pieces| pieces.by_mask.clone()),
            dual: terrain.dual.iter().map(|variants| sprite_ids(variants, manifest)).collect(),
            is_only_on_cells: terrain.pieces.is_some() && terrain.dual.iter().all(Vec::is_empty),
            slopes,
            layers,
        }
    }
}

fn sprite_ids(names: &[String], manifest: &Manifest) -> Vec<SpriteId> {
    names.iter().filter_map(|name| manifest.sprites.id(name)).collect()
}

impl Tilesets {
    pub fn new(manifest: &Manifest) -> Self {
        let terrains =
            manifest.terrains.iter().map(|(id, ..)| Tileset::new(manifest, id)).collect();
        let mut tilesets = Self { terrains, last_pass: [0; 3], grid: manifest.grid };
        tilesets.assign_passes();
        tilesets
    }

    /// Sets the tileset that each flat terrain is drawn with in [`TilingMode::PerTerrain`]. Where
    /// `chosen` gives `None`, the terrain goes back to the tileset that it was made for.
    pub fn override_tilings(&mut self, chosen: impl Fn(TerrainId) -> Option<Tiling>) {
        for (index, terrain) in self.terrains.iter_mut().enumerate() {
            terrain.tiling = match chosen(TerrainId::new(index)) {
                Some(tiling) if terrain.is_flat && !terrain.is_only_on_cells => tiling,
                _ => terrain.made_for,
            };
        }
        self.assign_passes();
    }

    /// Computes each terrain's pass, and the last pass, in every mode. A flat terrain's pass is the
    /// number of its layers that need a new pass over the layer beneath them.
    fn assign_passes(&mut self) {
        for mode in TilingMode::ALL {
            let mut top_flat_pass = 0;
            for index in 0..self.terrains.len() {
                let pairs = self.terrains[index].layers.array_windows();
                let new_passes =
                    pairs.filter(|&&[lower, upper]| self.needs_new_pass(upper, lower, mode));
                let pass = new_passes.count() as u32;
                self.terrains[index].pass[mode as usize] = pass;
                if self.terrains[index].is_flat {
                    top_flat_pass = top_flat_pass.max(pass);
                }
            }
            // Ground that needs only one pass can be drawn along with what stands on it.
            self.last_pass[mode as usize] = if top_flat_pass == 0 { 0 } else { top_flat_pass + 1 };
        }
    }

    /// Whether `upper` must wait until all tiles of `lower` are drawn. That is the rule, because
    /// tiles overlap their neighbours. The exceptions are a slab (a tile with sides that hang below
    /// the ground's surface) and a tile that replaces the one beneath: their sides must be hidden
    /// by the ground in front, so they share that ground's pass.
    fn needs_new_pass(&self, upper: TerrainId, lower: TerrainId, mode: TilingMode) -> bool {
        let terrain = &self.terrains[usize::from(upper)];
        if terrain.opaque.is_some() { !self.replaces(upper, lower, mode) } else { !terrain.is_slab }
    }

    /// The cells of a map, each after those that its tile may cover.
    pub fn cells_from_back(&self, size: MapSize) -> impl Iterator<Item = Cell> + use<> {
        // The order of diamonds does for squares too.
        let hexagons = self.grid.filter(|grid| grid.is_hexagonal());
        hexagons.unwrap_or(Grid::isometric(Size::new(2, 2))).back_to_front(size)
    }

    /// Like [`Tilesets::cells_from_back`], for the corners of a map.
    pub fn corners_from_back(&self, size: MapSize) -> impl Iterator<Item = Corner> + use<> {
        let cells = self.cells_from_back(MapSize::new(size.width + 1, size.height + 1));
        cells.map(|Cell { x, y }| Corner::new(x, y))
    }

    /// The id of every terrain.
    pub fn ids(&self) -> impl Iterator<Item = TerrainId> + use<> {
        (0..self.terrains.len()).map(TerrainId::new)
    }

    /// The tileset that a terrain is drawn with.
    pub fn tiling(&self, terrain: TerrainId, mode: TilingMode) -> Tiling {
        match mode {
            TilingMode::AllDual if self.is_only_on_cells(terrain) => Tiling::Blob,
            TilingMode::AllBlob => Tiling::Blob,
            TilingMode::AllDual => Tiling::Dual,
            TilingMode::PerTerrain => self.get(terrain).map_or(Tiling::Blob, |entry| entry.tiling),
        }
    }

    /// Whether a terrain has pieces and no dual-grid tiles, so that it lies on cells in every mode.
    pub fn is_only_on_cells(&self, terrain: TerrainId) -> bool {
        self.get(terrain).is_some_and(|entry| entry.is_only_on_cells)
    }

    /// Whether any terrain is drawn with this tileset in [`TilingMode::PerTerrain`].
    pub fn uses(&self, tiling: Tiling) -> bool {
        self.terrains.iter().any(|terrain| terrain.tiling == tiling)
    }

    /// The pass of everything that stands on the ground.
    pub fn last_pass(&self, mode: TilingMode) -> u32 {
        self.last_pass[mode as usize]
    }

    /// The pass that a terrain is drawn in. A tall terrain stands on the ground, so it is in the
    /// last.
    pub fn pass(&self, terrain: TerrainId, mode: TilingMode) -> u32 {
        match self.get(terrain) {
            Some(entry) if entry.is_flat => entry.pass[mode as usize],
            _ => self.last_pass(mode),
        }
    }

    pub fn is_flat(&self, terrain: TerrainId) -> bool {
        self.get(terrain).is_some_and(|entry| entry.is_flat)
    }

    /// Whether a tile of `upper` is drawn in place of one of `lower`. It is if `upper` lies over
    /// `lower`, both use the same tileset, and the tiles of `upper` in that tileset are opaque.
    pub fn replaces(&self, upper: TerrainId, lower: TerrainId, mode: TilingMode) -> bool {
        let Some(entry) = self.get(upper) else { return false };
        let tiling = self.tiling(upper, mode);
        upper != lower
            && entry.opaque == Some(tiling)
            && entry.layers.contains(&lower)
            && self.tiling(lower, mode) == tiling
    }

    /// The other terrains that count as this one in its masks, so that it draws no border to them.
    pub fn connects(&self, terrain: TerrainId) -> &[TerrainId] {
        self.get(terrain).map_or(&[], |entry| &entry.connects)
    }

    /// The terrains that a cell of this terrain draws, from the bottom up.
    pub fn layers(&self, terrain: TerrainId) -> &[TerrainId] {
        self.get(terrain).map_or(&[], |entry| &entry.layers)
    }

    /// Asks `present` about each neighbour of a cell.
    pub fn neighbours(&self, cell: Cell, present: impl FnMut(Cell) -> bool) -> Neighbours {
        Neighbours::around(cell, self.grid, present)
    }

    /// What a terrain draws on a cell, from the bottom up: its blob tile, or its pieces.
    pub fn on_cell(
        &self,
        layer: TerrainId,
        neighbours: Neighbours,
        hash: VariantHash,
    ) -> impl Iterator<Item = SpriteId> {
        let entry = self.get(layer);
        let (blob, pieces) = match entry.and_then(|entry| entry.pieces_by_mask.as_ref()) {
            Some(by_mask) => {
                (None, by_mask.get(usize::from(neighbours.0)).map_or(&[][..], Vec::as_slice))
            }
            None => (Some(neighbours.blob_mask().index()), &[][..]),
        };
        let slots = blob.into_iter().chain(pieces.iter().map(|&piece| usize::from(piece)));
        slots.filter_map(move |slot| hash.choose(entry?.on_cells.get(slot)?))
    }

    /// A terrain's dual-grid tile for a mask, or `None` if it draws nothing there.
    pub fn dual(&self, layer: TerrainId, mask: DualMask, hash: VariantHash) -> Option<SpriteId> {
        hash.choose(self.get(layer)?.dual.get(mask.index())?)
    }

    /// The sprite that is drawn for a terrain's slope, in place of its blob tile for a mask.
    pub fn slope(
        &self,
        layer: TerrainId,
        slope: Heights,
        mask: BlobMask,
        hash: VariantHash,
    ) -> Option<SpriteId> {
        hash.choose(self.get(layer)?.slopes.get(&(slope, mask.bits()))?)
    }

    /// The terrain that all others lie over, if there is one.
    pub fn common_bottom(&self) -> Option<TerrainId> {
        let bottom = self.terrains.first()?.layers[0];
        self.terrains.iter().all(|terrain| terrain.layers[0] == bottom).then_some(bottom)
    }

    fn get(&self, terrain: TerrainId) -> Option<&Tileset> {
        self.terrains.get(usize::from(terrain))
    }
}

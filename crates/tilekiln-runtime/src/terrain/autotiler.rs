//! Chooses the tiles of one cell or corner from the terrains (kinds of ground) around it, however
//! those are stored.
//!
//! Each terrain has two tilesets. Blob tiles lie on cells, and dual-grid tiles on the corners where
//! four cells meet. `mode` says which of the two each terrain is drawn with.
//!
//! A terrain may lie over another, as grass over sand. A cell's layers, or its stack, are its
//! terrain and the terrains beneath that. An opaque layer's tiles already show the layers beneath,
//! so they replace those layers' tiles of the same kind, blob or dual-grid. A terrain is tall if
//! it, or one beneath it, has a height in blocks, the grid's unit of height. Otherwise it is flat.

use super::{Tile, Tilesets, TilingMode, VariantHash};
use crate::mask::Neighbours;
use crate::{BlobMask, Cell, Corner, DualMask, TerrainId, Tiling};

/// Ground that can have covers: terrains that are laid on top of a cell's own.
pub(crate) trait Covers {
    /// Whether a cell has this terrain as a cover.
    fn has_cover(&self, cell: Cell, terrain: TerrainId) -> bool;
}

#[derive(Clone, Copy)]
pub(crate) struct Autotiler<'a, F> {
    pub tilesets: &'a Tilesets,
    pub mode: TilingMode,
    /// The seed for the choice among a tile's variants, which are alternative sprites for it.
    pub seed: u64,
    /// A function that gives the terrain of any cell.
    pub terrain_at: F,
    pub covers: Option<&'a dyn Covers>,
}

impl<'a, F: Copy + Fn(Cell) -> Option<TerrainId>> Autotiler<'a, F> {
    /// The blob tiles of a cell whose terrain is `top`, from the bottom layer up. A layer is left
    /// out if `mode` draws it with dual-grid tiles, an opaque layer replaces it, or it has no tile
    /// for these neighbours.
    pub fn blob_tiles(self, cell: Cell, top: Option<TerrainId>) -> impl Iterator<Item = Tile> {
        let mask_of = move |terrain| self.tilesets.neighbours(cell, self.continues_into(terrain));
        self.blob_tiles_by(cell, top, mask_of).map(|(tile, _)| tile)
    }

    /// Like [`Autotiler::blob_tiles`], with each layer's neighbours from `mask_of`. It gives each tile
    /// with their blob mask.
    pub fn blob_tiles_by(
        self,
        cell: Cell,
        top: Option<TerrainId>,
        mask_of: impl Fn(TerrainId) -> Neighbours,
    ) -> impl Iterator<Item = (Tile, BlobMask)> {
        let layers = self.layers_of(top);
        let drawn =
            layers.iter().filter(move |&&terrain| self.is_drawn(terrain, Tiling::Blob, layers));
        drawn.flat_map(move |&terrain| {
            let (neighbours, pass) = (mask_of(terrain), self.tilesets.pass(terrain, self.mode));
            let sprites =
                self.tilesets.on_cell(terrain, neighbours, VariantHash::at(cell, self.seed));
            sprites.map(move |sprite| (Tile { terrain, sprite, pass }, neighbours.blob_mask()))
        })
    }

    /// The dual-grid tiles of a corner: the flat layers from the bottom up, and then the tall ones.
    /// If all four cells around the corner are empty, the terrain `bottom` is drawn there. Terrains
    /// that `mode` draws with blob tiles are left out, and so are layers that an opaque tile
    /// replaces.
    pub fn dual_tiles(
        self,
        corner: Corner,
        bottom: Option<TerrainId>,
    ) -> impl Iterator<Item = Tile> {
        let stacks = corner.cells().map(|cell| self.layers_of((self.terrain_at)(cell)));
        let flat = terrains_in(stacks).filter(move |&terrain| self.tilesets.is_flat(terrain));
        let tall = terrains_in(stacks).filter(move |&terrain| !self.tilesets.is_flat(terrain));
        let backdrop = if stacks.iter().all(|stack| stack.is_empty()) { bottom } else { None };

        let hash = VariantHash::at(Cell::new(corner.x, corner.y), self.seed);
        flat.chain(tall).chain(backdrop).filter_map(move |terrain| {
            if !self.is_drawn(terrain, Tiling::Dual, stacks.into_iter().flatten()) {
                return None;
            }
            let mask = DualMask::around(corner, self.continues_into(terrain));
            let sprite = self.tilesets.dual(terrain, mask, hash)?;
            Some(Tile { terrain, sprite, pass: self.tilesets.pass(terrain, self.mode) })
        })
    }

    /// Returns a test for whether a layer continues into a cell, so that it needs no border there.
    /// It does if the cell has that layer too, or a terrain in the layer's `connects`, the list of
    /// others that count as it. A cover counts as a layer.
    pub fn continues_into(self, layer: TerrainId) -> impl Fn(Cell) -> bool {
        // A terrain always has the same layers beneath it, so it has the same index in every stack.
        let index = self.tilesets.layers(layer).len().saturating_sub(1);
        let connects = self.tilesets.connects(layer);
        move |cell| {
            let layers = self.layers_of((self.terrain_at)(cell));
            let is_cover = |terrain| self.covers.is_some_and(|all| all.has_cover(cell, terrain));
            layers.get(index) == Some(&layer)
                || is_cover(layer)
                || connects.iter().any(|other| layers.contains(other) || is_cover(*other))
        }
    }

    /// Whether a terrain is drawn with this tileset, and none of the `present` terrains has opaque
    /// tiles that are drawn in its place.
    fn is_drawn(
        self,
        terrain: TerrainId,
        tiling: Tiling,
        present: impl IntoIterator<Item = &'a TerrainId>,
    ) -> bool {
        self.tilesets.tiling(terrain, self.mode) == tiling
            && !present.into_iter().any(|&upper| self.tilesets.replaces(upper, terrain, self.mode))
    }

    fn layers_of(self, terrain: Option<TerrainId>) -> &'a [TerrainId] {
        terrain.map_or(&[], |terrain| self.tilesets.layers(terrain))
    }
}

/// Each terrain that is in any of four stacks of layers, once, from the bottom up.
fn terrains_in(stacks: [&[TerrainId]; 4]) -> impl Iterator<Item = TerrainId> {
    let tallest = stacks.iter().map(|stack| stack.len()).max().unwrap_or(0);
    (0..tallest).flat_map(move |index| distinct(stacks.map(|stack| stack.get(index).copied())))
}

/// The terrains that are present, in order of id and without repeats.
fn distinct(mut terrains: [Option<TerrainId>; 4]) -> impl Iterator<Item = TerrainId> {
    terrains.sort_unstable();
    (0..4)
        .filter(move |&at| at == 0 || terrains[at] != terrains[at - 1])
        .filter_map(move |at| terrains[at])
}

//! Chooses the tiles of one place from the terrains around it, however those are stored.

use super::Tile;
use crate::tileset::{Sets, Tilesets, VariantHash};
use crate::{BlobMask, Cell, Corner, DualMask, TerrainId, Tiling};

#[derive(Clone, Copy)]
pub(crate) struct Autotiler<'a, F> {
    pub tilesets: &'a Tilesets,
    pub sets: Sets,
    pub seed: u64,
    pub terrain_at: F,
}

impl<'a, F: Copy + Fn(Cell) -> Option<TerrainId>> Autotiler<'a, F> {
    /// Those of a cell that has this terrain, from the bottom layer up.
    pub fn blob_tiles(self, cell: Cell, own: Option<TerrainId>) -> impl Iterator<Item = Tile> {
        let (Self { tilesets, sets, .. }, layers) = (self, self.layers_of(own));
        let shows = move |lower: &TerrainId| {
            tilesets.tiling(*lower, sets) == Tiling::Blob
                && !layers.iter().any(|&upper| tilesets.replaces(upper, *lower, sets))
        };
        layers.iter().copied().filter(shows).filter_map(move |terrain| {
            let mask = BlobMask::around(cell, self.runs_into(terrain));
            let sprite = tilesets.blob(terrain, mask, VariantHash::at(cell, self.seed))?;
            Some(Tile { terrain, sprite, pass: tilesets.pass(terrain, sets) })
        })
    }

    /// The flat layers from the bottom up, and then the tall ones. `bottom` shows between empty cells.
    pub fn dual_tiles(
        self,
        corner: Corner,
        bottom: Option<TerrainId>,
    ) -> impl Iterator<Item = Tile> {
        let Self { tilesets, sets, .. } = self;
        let hash = VariantHash::at(Cell::new(corner.x, corner.y), self.seed);
        let stacks = corner.cells().map(|cell| self.layers_of((self.terrain_at)(cell)));
        let tallest = stacks.iter().map(|stack| stack.len()).max().unwrap_or(0);
        let present = move |is_flat: bool| {
            let at_depth = move |depth| distinct(stacks.map(|stack| stack.get(depth).copied()));
            (0..tallest).flat_map(at_depth).filter(move |&id| tilesets.is_flat(id) == is_flat)
        };
        let shows = move |lower: &TerrainId| {
            tilesets.tiling(*lower, sets) == Tiling::Dual
                && !stacks
                    .into_iter()
                    .flatten()
                    .any(|&upper| tilesets.replaces(upper, *lower, sets))
        };
        let backdrop = bottom.filter(|_| tallest == 0);
        present(true).chain(present(false)).chain(backdrop).filter(shows).filter_map(
            move |terrain| {
                let mask = DualMask::around(corner, self.runs_into(terrain));
                let sprite = tilesets.dual(terrain, mask, hash)?;
                Some(Tile { terrain, sprite, pass: tilesets.pass(terrain, sets) })
            },
        )
    }

    /// Tells whether a layer runs on into a cell.
    pub fn runs_into(self, layer: TerrainId) -> impl Fn(Cell) -> bool {
        // A terrain always has the same layers beneath it, so it is found at one depth only.
        let depth = self.tilesets.layers(layer).len().saturating_sub(1);
        let connects = self.tilesets.connects(layer);
        move |cell| {
            let layers = self.layers_of((self.terrain_at)(cell));
            layers.get(depth) == Some(&layer) || connects.iter().any(|other| layers.contains(other))
        }
    }

    fn layers_of(self, terrain: Option<TerrainId>) -> &'a [TerrainId] {
        terrain.map_or(&[], |terrain| self.tilesets.layers(terrain))
    }
}

fn distinct(mut terrains: [Option<TerrainId>; 4]) -> impl Iterator<Item = TerrainId> {
    terrains.sort_unstable();
    (0..4)
        .filter(move |&at| at == 0 || terrains[at] != terrains[at - 1])
        .flat_map(move |at| terrains[at])
}

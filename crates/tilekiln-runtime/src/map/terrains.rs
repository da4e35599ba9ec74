//! Turns the tiles of a Tiled map back into the terrains (kinds of ground, such as grass) that they
//! show, so that the game can edit those and autotile them again.

use super::{Layer, Map};
use crate::{Cell, CellMap, Manifest, MapSize, TerrainMap, Tiling};

impl Map {
    /// A grid of the terrains on the layers that are `wanted`. Where several layers have a terrain
    /// on one cell, the highest layer counts. The map's first cell, its `origin`, is cell (0, 0) of
    /// the result.
    ///
    /// [`Tiling::Blob`] takes the tiles of blob tilesets, which each stand for one terrain on their
    /// whole cell. [`Tiling::Dual`] takes those of dual-grid tilesets, which stand for a terrain at
    /// each of their cell's four corners. Each corner of a cell is then a cell of the result, which
    /// is one cell larger each way and lies half a cell further north and west (toward lower y and
    /// x).
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// # let json = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/map.json"));
    /// let map = Map::from_json(json, manifest)?;
    /// let ground = map.terrains(manifest, Tiling::Blob, |layer| layer.name.starts_with("ground/"));
    /// assert_eq!(ground.get(Cell::new(0, 0)), manifest.terrains.id("terrains/water"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn terrains(
        &self,
        manifest: &Manifest,
        tiling: Tiling,
        wanted: impl Fn(&Layer) -> bool,
    ) -> TerrainMap {
        let terrains = Vec::from_iter(self.tiles.iter().map(|tile| tile.terrain_ids(manifest)));
        let extra = i32::from(tiling == Tiling::Dual);
        let size = MapSize::new(self.size.width + extra, self.size.height + extra);

        let mut found = CellMap::from_fn(size, |_| None);
        for layer in self.layers.iter().filter(|layer| wanted(layer)) {
            for cell in self.size.rows() {
                let Some(tile) = self.index_at(layer, cell.step(self.origin.x, self.origin.y))
                else {
                    continue;
                };
                let (on_cell, on_corners) = terrains[usize::from(tile)];
                if tiling == Tiling::Blob {
                    found[cell] = on_cell.or(found[cell]);
                    continue;
                }
                for (corner, terrain) in cell.corners().into_iter().zip(on_corners) {
                    let cell = Cell::new(corner.x, corner.y);
                    found[cell] = terrain.or(found[cell]);
                }
            }
        }
        TerrainMap::from_fn(manifest, size, |cell| found[cell])
    }
}

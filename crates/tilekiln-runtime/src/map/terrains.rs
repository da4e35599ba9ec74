//! The terrains that a map's tiles stand for, to be autotiled and painted in the game.

use super::{Layer, Map};
use crate::{Cell, CellMap, Manifest, MapSize, TerrainMap, Tiling};

impl Map {
    /// The terrains of the layers that are `wanted`. Where several layers have a terrain on one
    /// cell, the highest layer counts. The map's `origin` is cell (0, 0) of the result.
    ///
    /// [`Tiling::Blob`] takes the tiles that put a terrain on their cell. [`Tiling::Dual`] takes
    /// those that put terrains on their corners: each corner of the map is then a cell of the
    /// result, which is one larger each way and lies half a cell further north and west.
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

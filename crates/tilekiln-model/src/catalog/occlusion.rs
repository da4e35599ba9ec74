//! Measures occlusion: how deeply each cell of a map is hidden by the tall things in front of it. A
//! thing is a sprite or a terrain on the map. It is tall if its top is at least one block above the
//! ground of the cell behind it.

use tilekiln_core::error::Result;
use tilekiln_runtime::{CellMap, Manifest, MapSize, Occlusion, Position};

use super::{Map, MapContent};

/// The occlusion of a map. Its cells are counted from [`Map::first_cell`].
pub struct MapOcclusion {
    pub occlusion: Occlusion,
    /// For each cell that is at least one block high, the last layer that has a tall thing on it.
    pub tall_layers: CellMap<u32>,
}

impl Map {
    /// Measures the map's visible layers. A cell is as high as the top of the highest thing whose
    /// footprint covers it, in whole blocks. The things' sizes come from `manifest`. Fails if the
    /// map's file has to be read again and can't be.
    pub fn occlusion(&self, manifest: &Manifest) -> Result<MapOcclusion> {
        let (first_cell, size) = (self.first_cell(), self.size());
        let ground = self.ground(manifest)?;
        let mut heights = CellMap::from_fn(size, |cell| i32::from(ground[cell]));
        let mut tall_layers = CellMap::from_fn(size, |_| 0);
        let is_visible = |layer: usize| {
            self.layers().is_none_or(|layers| !layers.without_cells.layers[layer].hidden)
        };
        self.for_each_thing(manifest, &is_visible, &mut |thing| {
            let rise = thing.slope.map_or(thing.block_height, |slope| slope.highest().into());
            let top = thing.position.z.div_euclid(Position::UNIT) + rise;
            if top < 1 {
                return;
            }
            let corner = thing.position.cell().step(-first_cell.x, -first_cell.y);
            for step in MapSize::new(thing.footprint.x, thing.footprint.y).rows() {
                let cell = corner.step(step.x, step.y);
                if size.contains(cell) {
                    heights[cell] = top.max(heights[cell]);
                    tall_layers[cell] = thing.layer as u32;
                }
            }
        })?;
        let own_grid = self.layers().and_then(|layers| layers.without_cells.grid);
        let grid = own_grid.or(manifest.grid).expect("the settings refuse a map with no grid");
        Ok(MapOcclusion { occlusion: Occlusion::on_grid(grid, heights, ground), tall_layers })
    }

    /// The height of each cell's highest corner, counted from [`Map::first_cell`].
    fn ground(&self, manifest: &Manifest) -> Result<CellMap<u8>> {
        let (first_cell, size) = (self.first_cell(), self.size());
        Ok(match &self.content {
            MapContent::Stacks(stacks) => CellMap::from_fn(size, |cell| stacks.ground_of(cell)),
            MapContent::Layers(layers) if !layers.without_cells.may_have_hills(manifest) => {
                CellMap::from_fn(size, |_| 0)
            }
            MapContent::Layers(layers) => {
                let hills = layers.with_cells()?.hills(manifest);
                CellMap::from_fn(size, |cell| {
                    hills
                        .get(&cell.step(first_cell.x, first_cell.y))
                        .map_or(0, |hill| hill.highest())
                })
            }
        })
    }
}

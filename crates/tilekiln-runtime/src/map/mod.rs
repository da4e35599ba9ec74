//! Maps that were made in Tiled, as the build has baked them.
//!
//! ```
//! # use std::time::Duration;
//! # use tilekiln_runtime::*;
//! # let manifest = &Manifest::from_json(include_str!("../../../../tests/stored/island-1/manifest.json"))?;
//! # let json = include_str!("../../../../tests/stored/island-1/map.json");
//! let map = Map::from_json(json, manifest)?;
//! let ground = map.layer("ground/water").unwrap();
//! assert_eq!(map.tile_at(ground, Cell::new(0, 0)).unwrap().terrain.as_deref(), Some("terrains/water"));
//!
//! for placed in map.sprites(manifest, Duration::ZERO) {
//!     println!("draw {:?}", placed.drawn.vertices(manifest));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
mod layer;
mod read;
mod slabs;
mod sprites;
mod terrains;
mod tile;

use serde::{Deserialize, Serialize};

pub use cells::Cells;
pub use layer::{Content, Layer, Object, ObjectShape};
pub use read::MapError;
pub use sprites::MapSprite;
pub use tile::{Flip, MapTile, TileIndex};

use crate::manifest::Data;
use crate::{Cell, MapSize};

/// A map's layers, objects and properties. It names its sprites, so it suits a manifest that has
/// been [reloaded](crate::Manifest::reload) too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Map {
    /// The version of this layout.
    pub format: u32,
    /// Its smallest cell. That is (0, 0) unless the map is infinite.
    pub origin: Cell,
    /// Its extent from there.
    pub size: MapSize,
    /// The order in which a layer's cells are drawn on a square grid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: RenderOrder,
    /// The colour behind it: red, green, blue and alpha.
    #[serde(default, skip_serializing_if = "is_default")]
    pub background: Option<[u8; 4]>,
    /// The point of Tiled's picture at which parallax moves no layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parallax_origin: [f32; 2],
    /// Its class in Tiled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: String,
    /// Its custom properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Data,
    /// The tiles that its layers and objects use.
    pub tiles: Vec<MapTile>,
    /// From the bottom up. Groups are dissolved into their layers.
    pub layers: Vec<Layer>,
}

/// Which way a row of cells is drawn, and then which way the rows are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum RenderOrder {
    #[default]
    RightDown,
    RightUp,
    LeftDown,
    LeftUp,
}

impl Map {
    /// The newest format that this version reads, and the one that it writes.
    pub const FORMAT: u32 = 1;

    /// The lowest layer with this name. One in a group is `group/layer`.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The tile that a layer of this map has on a cell.
    pub fn tile_at(&self, layer: &Layer, cell: Cell) -> Option<&MapTile> {
        self.tiles.get(usize::from(self.index_at(layer, cell)?))
    }

    /// The objects of all layers.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(Layer::objects)
    }

    fn index_at(&self, layer: &Layer, cell: Cell) -> Option<TileIndex> {
        let Content::Tiles(cells) = &layer.content else { return None };
        let within =
            Cell::new(cell.x.checked_sub(self.origin.x)?, cell.y.checked_sub(self.origin.y)?);
        let is_on_map = self.size.contains(within);
        is_on_map
            .then(|| cells.get(within.y as usize * self.size.width as usize + within.x as usize))?
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

//! Maps that were made in the editors Tiled and LDtk, as the build has converted them to JSON.
//!
//! A map refers to sprites by their names in the manifest, the file that describes a build's art. A
//! reloaded manifest is a newer build's, read while the game runs. Layers, groups, objects, classes
//! and properties are Tiled's, and Tiled's picture is the map as that editor draws it. An infinite
//! map is one with no fixed size in Tiled. North-west is toward the least x and y.
//!
//! ```
//! # use std::time::Duration;
//! # use tilekiln_runtime::*;
//! # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
//! # let json = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/map.json"));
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
mod hills;
mod layer;
mod read;
mod slabs;
mod sprites;
mod terrains;
mod tile;
mod transform;
mod world;

use serde::{Deserialize, Serialize};

pub use cells::Cells;
pub use layer::{Content, Layer, LayerIndex, Object, ObjectShape};
pub use read::MapError;
pub use sprites::MapSprite;
pub use tile::{Flip, MapTile, TileIndex};

use crate::manifest::Data;
use crate::{Cell, Grid, Manifest, MapSize, ScreenRect};

/// A map's layers, objects and properties. It names its sprites, so it suits a manifest that has
/// been [reloaded](crate::Manifest::reload) too.
///
/// # Examples
///
/// ```
/// # use std::time::Duration;
/// # use tilekiln_runtime::*;
/// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
/// # let json = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/map.json"));
/// let map = Map::from_json(json, manifest)?;
/// let first = map.sprites(manifest, Duration::ZERO).next().unwrap();
/// assert_eq!(first.layer.name, "ground/water");
/// assert_eq!(first.position.cell(), Cell::new(0, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Map {
    /// The version of the file format.
    pub format: u32,
    /// The map's north-west cell. That is (0, 0) unless the map is infinite, staggered or hexagonal.
    pub origin: Cell,
    /// How many cells the map extends east and south from its origin.
    pub size: MapSize,
    /// The map's own grid, if that is not the manifest's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub grid: Option<Grid>,
    /// The map's [bounds](Map::bounds), if they are not those of its cells.
    #[serde(default, skip_serializing_if = "is_default")]
    pub picture: Option<ScreenRect>,
    /// The order in which a layer's cells are drawn on a square grid.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: RenderOrder,
    /// The colour behind the map: red, green, blue and alpha.
    #[serde(default, skip_serializing_if = "is_default")]
    pub background: Option<[u8; 4]>,
    /// The point of Tiled's picture at which parallax moves no layer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parallax_origin: [f32; 2],
    /// The map's class in Tiled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: String,
    /// The map's custom properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Data,
    /// The tiles that the map's layers and objects use.
    pub tiles: Vec<MapTile>,
    /// The layers, from the bottom up. Each of Tiled's groups is replaced by the layers in it.
    pub layers: Vec<Layer>,
}

/// The direction in which the cells of a row are drawn, and then the direction in which the rows
/// are.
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
    /// The newest version of the file format that this crate reads. Version 2 added `grid`, and a tile's
    /// `rotation`. A map with neither is written as version 1.
    pub const FORMAT: u32 = 2;
    /// The most times that the picture of an image layer is drawn.
    pub const MAX_IMAGE_COPIES: usize = 65_535;

    /// The grid that the map is drawn on.
    pub(crate) fn grid_in(&self, manifest: &Manifest) -> Option<Grid> {
        self.grid.or(manifest.grid)
    }

    /// The lowest layer with this name. A layer in a group is named `group/layer`.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.name == name)
    }

    /// The index of the lowest layer with this name.
    pub fn layer_index(&self, name: &str) -> Option<LayerIndex> {
        self.layers.iter().position(|layer| layer.name == name).map(LayerIndex::from)
    }

    /// The tile that a layer of this map has on a cell.
    pub fn tile_at(&self, layer: &Layer, cell: Cell) -> Option<&MapTile> {
        self.tiles.get(usize::from(self.index_at(layer, cell)?))
    }

    /// The objects of all layers.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(Layer::objects)
    }

    /// The index in `tiles` of the tile that a layer has on a cell.
    pub(crate) fn index_at(&self, layer: &Layer, cell: Cell) -> Option<TileIndex> {
        let Content::Tiles(cells) = &layer.content else { return None };
        let within =
            Cell::new(cell.x.checked_sub(self.origin.x)?, cell.y.checked_sub(self.origin.y)?);
        if !self.size.contains(within) {
            return None;
        }
        cells.get(within.y as usize * self.size.width as usize + within.x as usize)
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

//! What a map's file says, apart from its cells.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tilekiln_runtime::map::{Flip, RenderOrder};
use tilekiln_runtime::{Cell, Grid, MapSize, Shape, Size};

use super::{Image, TilesetDocument};

#[derive(Serialize, Deserialize)]
pub struct MapDocument {
    pub line: usize,
    pub shape: Shape,
    pub tile: Size,
    pub origin: Cell,
    pub size: MapSize,
    /// The height that it states, by which Tiled places the pictures of image layers.
    pub stated_rows: i32,
    pub order: RenderOrder,
    pub background: Option<[u8; 4]>,
    pub parallax_origin: [f64; 2],
    pub class: String,
    pub properties: Properties,
    /// In order of their first numbers.
    pub tilesets: Vec<TilesetEntry>,
    /// From the bottom up.
    pub layers: Vec<LayerDocument>,
}

#[derive(Serialize, Deserialize)]
pub struct TilesetEntry {
    pub first_gid: u32,
    pub line: usize,
    pub source: TilesetSource,
}

#[derive(Serialize, Deserialize)]
pub enum TilesetSource {
    /// From the folder of the file that names it.
    File(String),
    Embedded(Box<TilesetDocument>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LayerDocument {
    pub name: String,
    pub line: usize,
    pub class: String,
    pub is_hidden: bool,
    pub offset: [f64; 2],
    /// Red, green, blue and alpha, from 0 to 1.
    pub tint: [f64; 4],
    pub parallax: [f64; 2],
    pub properties: Properties,
    pub content: LayerContent,
    /// What it has that is not supported.
    pub ignored: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum LayerContent {
    /// The tiles that it uses, each with the first cell that has it.
    Tiles(Vec<(Gid, Cell)>),
    Objects {
        objects: Vec<ObjectDocument>,
        /// Whether they are drawn from north to south, and not as they are listed.
        is_top_down: bool,
    },
    Image(Option<Image>),
}

/// What is `None` comes from its template.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ObjectDocument {
    pub line: usize,
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    pub class: Option<String>,
    pub point: [f64; 2],
    pub size: [Option<f64>; 2],
    pub rotation: Option<f64>,
    pub is_visible: Option<bool>,
    pub outline: Option<Outline>,
    pub properties: Properties,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Outline {
    Ellipse,
    Point,
    Polygon(Vec<[f32; 2]>),
    Polyline(Vec<[f32; 2]>),
    Text(String),
    Tile(Gid),
}

pub struct TemplateDocument {
    /// Its object's `gid` counts in these, and not in those of a map.
    pub tilesets: Vec<TilesetEntry>,
    pub object: ObjectDocument,
}

/// A tile's number among all the tilesets of a map, with its flips in the top bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gid(pub u32);

/// Custom properties by name. Each value is JSON text, since the cache can't hold a free-form one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Properties(pub BTreeMap<String, String>);

impl MapDocument {
    /// The grid that the map is drawn on.
    pub fn grid(&self) -> Grid {
        Grid::new(self.shape, self.tile)
    }
}

impl ObjectDocument {
    /// With what it does not say itself taken from a template's object.
    pub fn over(&self, template: &Self) -> Self {
        let own = self.clone();
        Self {
            name: own.name.or_else(|| template.name.clone()),
            class: own.class.or_else(|| template.class.clone()),
            size: [0, 1].map(|axis| own.size[axis].or(template.size[axis])),
            rotation: own.rotation.or(template.rotation),
            is_visible: own.is_visible.or(template.is_visible),
            outline: own.outline.or_else(|| template.outline.clone()),
            properties: own.properties.over(&template.properties),
            ..own
        }
    }
}

impl Gid {
    /// The fourth bit turns a hexagon, and may be left set on a map of any shape.
    pub fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    pub fn flip(self) -> Flip {
        let is_set = |bit: u32| self.0 >> bit & 1 == 1;
        Flip { horizontal: is_set(31), vertical: is_set(30), diagonal: is_set(29) }
    }
}

impl Properties {
    /// These over `beneath`.
    pub fn over(&self, beneath: &Self) -> Self {
        Self(
            beneath
                .0
                .iter()
                .chain(&self.0)
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect(),
        )
    }

    pub fn values(&self) -> Map<String, Value> {
        self.0
            .iter()
            .map(|(name, json)| (name.clone(), serde_json::from_str(json).unwrap_or_default()))
            .collect()
    }
}

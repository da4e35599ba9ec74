//! The parsed contents of a map file, apart from its cells. Each `line` field is a line number in
//! that file, for diagnostics.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::map::{Flip, RenderOrder};
use tilekiln_runtime::{Cell, Grid, MapSize, Offset, OffsetRows, ScreenRect};

use super::{Ignored, Image, TilesetDocument};

#[derive(Serialize, Deserialize)]
pub struct MapDocument {
    pub line: usize,
    #[serde(with = "whole_grid")]
    pub grid: Grid,
    /// How the file numbers its cells, if it is a staggered or a hexagonal map. The cells here are
    /// already those of `grid`.
    pub stagger: Option<OffsetRows>,
    /// The rectangle on the screen around the cells that the editor shows, unless that is all of them.
    pub floors: Option<ScreenRect>,
    /// Where the map belongs, if it is one of several in its file.
    pub level: Option<Level>,
    /// The map's first cell.
    pub origin: Cell,
    pub size: MapSize,
    /// The height in cells that the file states. Tiled positions image layers by it.
    pub stated_rows: i32,
    pub order: RenderOrder,
    /// The background colour, as RGBA.
    pub background: Option<[u8; 4]>,
    pub parallax_origin: [f64; 2],
    pub class: String,
    pub properties: Properties,
    /// The map's tilesets, sorted by `first_gid`.
    pub tilesets: Vec<TilesetEntry>,
    /// The layers from the bottom up, with groups flattened.
    pub layers: Vec<LayerDocument>,
    pub ignored: Vec<Ignored>,
}

/// A level of an LDtk project. The level's picture is cropped to its `floors`.
#[derive(Serialize, Deserialize)]
pub struct Level {
    /// What follows the file's name in the map's name, after a `/`.
    pub name: String,
    /// The path of the file that the level is saved in, from the project's folder, if it has its own.
    pub file: Option<String>,
    /// What follows the file's name in the name of the level's world. It may be empty.
    pub world: String,
    /// Where the level's top left is in that world.
    pub place: Offset,
}

#[derive(Serialize, Deserialize)]
pub struct TilesetEntry {
    /// The global tile id ([`Gid`]) of the tileset's first tile.
    pub first_gid: u32,
    pub line: usize,
    pub source: TilesetSource,
}

#[derive(Serialize, Deserialize)]
pub enum TilesetSource {
    /// The path of a tileset file, relative to the folder of the file that refers to it.
    File(String),
    Embedded(Box<TilesetDocument>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct LayerDocument {
    pub name: String,
    pub line: usize,
    pub class: String,
    pub is_hidden: bool,
    /// The layer's offset, in pixels.
    pub offset: [f64; 2],
    /// The tint as red, green, blue and alpha, each from 0 to 1.
    pub tint: [f64; 4],
    pub parallax: [f64; 2],
    /// The class and the properties of each group around the layer from the outside in, and then
    /// the layer's own.
    pub properties: Vec<(String, Properties)>,
    /// Whether an image layer's picture repeats across, and whether it repeats down.
    pub repeat: [bool; 2],
    pub content: LayerContent,
}

impl LayerDocument {
    /// A visible layer with no class, offset, tint, parallax or properties.
    pub fn new(name: &str, line: usize, content: LayerContent) -> Self {
        Self {
            name: name.into(),
            line,
            class: String::new(),
            is_hidden: false,
            offset: [0.0; 2],
            tint: [1.0; 4],
            parallax: [1.0; 2],
            properties: Vec::new(),
            repeat: [false; 2],
            content,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum LayerContent {
    /// The distinct tiles that the layer uses, each with the first cell that has it.
    Tiles(Vec<(UsedTile, Cell)>),
    /// The distinct values that a layer of numbers uses.
    Values(Vec<GridValue>),
    /// A tile that is drawn once, from cell (0, 0), as an image layer's picture is.
    Backdrop(UsedTile),
    Objects {
        objects: Vec<ObjectDocument>,
        /// Whether the objects are drawn from north to south, instead of in the order of the list.
        is_top_down: bool,
    },
    Image(Option<Image>),
}

/// A tile, and how many pixels it is from where Tiled would draw it on its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct UsedTile {
    pub gid: Gid,
    pub shift: Offset,
}

impl From<Gid> for UsedTile {
    fn from(gid: Gid) -> Self {
        Self { gid, shift: Offset::ZERO }
    }
}

/// A value of an LDtk int grid, which draws nothing.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GridValue {
    pub value: i32,
    pub name: String,
    /// The square that it stands for, from the centre of its cell.
    pub frame: ScreenRect,
}

/// An object on a map or in a tile. A field that is `None` is inherited from its template, if any.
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
    pub opacity: Option<f64>,
    pub outline: Option<Outline>,
    pub properties: Properties,
}

/// The shape of an object that is not a plain rectangle.
#[derive(Clone, Serialize, Deserialize)]
pub enum Outline {
    Ellipse,
    Capsule,
    Point,
    Polygon(Vec<[f32; 2]>),
    Polyline(Vec<[f32; 2]>),
    /// The text, and the attributes that say how it is drawn.
    Text(String, Properties),
    Tile(Gid),
}

pub struct TemplateDocument {
    /// The tilesets that the object's `gid` refers to. They are the template's own, not a map's.
    pub tilesets: Vec<TilesetEntry>,
    pub object: ObjectDocument,
}

/// Tiled's global tile id: a tile's number across all of a map's tilesets, with its flip flags in
/// the top bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gid(pub u32);

/// Custom properties by name.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Properties(pub BTreeMap<String, Property>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Property {
    /// A flag, a number or text. It is kept as JSON text, since the cache can't store a JSON value.
    Plain(String),
    /// A path, relative to the folder of the file that holds the property.
    File(String),
    /// The name of a class, which may be empty, and those of its members that are not at their
    /// defaults.
    Class(String, Properties),
    List(Vec<Property>),
}

impl ObjectDocument {
    /// Returns this object, with the fields that it leaves unset taken from `template`. The
    /// position and the id are never inherited. Nor are the properties, whose paths start from
    /// different files.
    pub fn over(&self, template: &Self) -> Self {
        let own = self.clone();
        Self {
            name: own.name.or_else(|| template.name.clone()),
            class: own.class.or_else(|| template.class.clone()),
            size: [0, 1].map(|axis| own.size[axis].or(template.size[axis])),
            rotation: own.rotation.or(template.rotation),
            is_visible: own.is_visible.or(template.is_visible),
            outline: own.outline.or_else(|| template.outline.clone()),
            opacity: own.opacity.or(template.opacity),
            ..own
        }
    }
}

impl Gid {
    /// Returns the id without its four flag bits. The fourth rotates a hexagonal tile, and may be
    /// left set on a map of any shape.
    pub fn number(self) -> u32 {
        self.0 & 0x0fff_ffff
    }

    pub fn flipped(self, horizontal: bool, vertical: bool) -> Self {
        Self(self.0 | u32::from(horizontal) << 31 | u32::from(vertical) << 30)
    }

    /// How the tile is flipped, and by how many degrees it is then rotated. On a hexagonal map, the
    /// flag of a diagonal flip stands for a rotation.
    pub fn flip_and_rotation(self, grid: Grid) -> (Flip, u8) {
        let is_set = |bit: u32| self.0 >> bit & 1 == 1;
        let flip = Flip { horizontal: is_set(31), vertical: is_set(30), diagonal: is_set(29) };
        if grid.is_hexagonal() {
            (
                Flip { diagonal: false, ..flip },
                60 * u8::from(is_set(29)) + 120 * u8::from(is_set(28)),
            )
        } else {
            (flip, 0)
        }
    }
}

/// Stores a grid as JSON text, since the cache can't store a value that leaves some fields out.
mod whole_grid {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
    use tilekiln_runtime::Grid;

    pub fn serialize<S: Serializer>(grid: &Grid, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::to_string(grid).map_err(ser::Error::custom)?.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Grid, D::Error> {
        serde_json::from_str(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

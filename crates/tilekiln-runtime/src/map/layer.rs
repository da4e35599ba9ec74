//! A map's layers, and the objects on them.

use serde::{Deserialize, Serialize};

use super::{Cells, TileIndex, is_default};
use crate::manifest::Data;
use crate::{Offset, Position};

/// One layer, with all that it has from the groups around it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Layer {
    /// With its groups' before it, as in `inn/roof`.
    pub name: String,
    /// Its class in Tiled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: String,
    /// Whether it is not to be drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// How far it is moved on the screen. On an isometric grid, straight up is taken for height.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: Offset,
    /// What its red, green, blue and alpha are multiplied by, out of 255. Its opacity is in this.
    pub tint: [u8; 4],
    /// How fast it scrolls with the camera, across and down. The game applies this.
    pub parallax: [f32; 2],
    /// Its custom properties, over those of its groups.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Data,
    /// What is on it.
    pub content: Content,
}

/// What a layer holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Content {
    /// A tile for each cell.
    Tiles(Cells),
    /// In the order in which they are drawn.
    Objects(Vec<Object>),
    /// One picture, as a tile on cell (0, 0).
    Image(TileIndex),
}

impl Default for Content {
    fn default() -> Self {
        Self::Objects(Vec::new())
    }
}

impl Layer {
    /// Its objects. Other kinds of layer have none.
    pub fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }
}

/// A shape or a sprite that is placed freely, with its template applied.
///
/// Its lengths are Tiled's pixels. On an isometric map those run along the map's axes, with a
/// tile's height to a cell; only a sprite's size is on the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Object {
    /// Its number, which properties refer to it by.
    pub id: u32,
    /// Its name, which need not be unique.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// Its class in Tiled, or else its tile's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: String,
    /// Where it is on the map.
    pub position: Position,
    /// The same point, as Tiled shows it.
    pub point: [f32; 2],
    /// Its width and height.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: [f32; 2],
    /// Degrees clockwise about its point.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: f32,
    /// Whether it is not to be drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// What it is.
    pub shape: ObjectShape,
    /// Its custom properties, over those of its template and its tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Data,
}

/// What an object is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ObjectShape {
    /// It fills the object's size.
    #[default]
    Rectangle,
    /// It touches the sides of the object's size.
    Ellipse,
    /// It has no size.
    Point,
    /// Its corners, from the object's point.
    Polygon(Vec<[f32; 2]>),
    /// The same, left open.
    Polyline(Vec<[f32; 2]>),
    /// Words, for the game to draw.
    Text(String),
    /// A tile, stretched to the object's size.
    Tile {
        /// Which.
        tile: TileIndex,
        /// Where on it the object's point is: `[0, 0]` is its top left, and `[1, 1]` its bottom right.
        alignment: [f32; 2],
    },
}

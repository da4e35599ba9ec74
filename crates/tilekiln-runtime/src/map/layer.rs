//! The layers of a map from the editor Tiled, and the objects on them.
//!
//! In Tiled, a group is a folder of layers, a class is the name of a type that the map's author
//! gives, and a template is a file of defaults that objects share. An object has its place twice:
//! `point` is in Tiled's pixels, and `position` in 256ths of a cell.

use serde::{Deserialize, Serialize};

use super::{Cells, TileIndex, is_default};
use crate::manifest::Data;
use crate::{Grid, Offset, Position, Shift};

/// An index in a map's `layers`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct LayerIndex(pub(crate) u32);

impl From<usize> for LayerIndex {
    fn from(index: usize) -> Self {
        Self(u32::try_from(index).unwrap_or(u32::MAX))
    }
}

impl From<LayerIndex> for usize {
    fn from(index: LayerIndex) -> Self {
        index.0 as usize
    }
}

/// One layer of a map, with the settings that it inherits from the groups around it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Layer {
    /// The layer's name, preceded by the names of its groups, as in `inn/roof`.
    pub name: String,
    /// The layer's class in Tiled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: String,
    /// Whether the layer is hidden in Tiled, and so is not drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// How far the layer is moved on the screen. On an isometric grid, a move straight up
    /// counts as height.
    #[serde(default, skip_serializing_if = "is_default")]
    pub offset: Offset,
    /// What the layer's red, green, blue and alpha are multiplied by, out of 255. The alpha
    /// includes the layer's opacity.
    pub tint: [u8; 4],
    /// How fast the layer scrolls with the camera, across and down. The game applies this.
    pub parallax: [f32; 2],
    /// Whether an image layer's picture repeats across, and whether it repeats down. The map's
    /// sprites have enough copies to cover the map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: [bool; 2],
    /// The layer's custom properties, which override the ones that its groups have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Data,
    /// The layer's tiles, objects or image.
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
    /// Objects, in the order in which they are drawn.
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
    /// The objects of an object layer. Other kinds of layer have none.
    pub fn objects(&self) -> &[Object] {
        if let Content::Objects(objects) = &self.content { objects } else { &[] }
    }

    /// The movement on the map that the layer's offset stands for. On an isometric grid, where tiles
    /// can be stacked, an offset straight up or down the screen is a change of height.
    pub(crate) fn shift(&self, grid: Grid) -> Shift {
        if self.offset.x == 0 && grid.shows_sides() {
            Shift::new(0, 0, grid.pixels_to_z(-self.offset.y))
        } else {
            grid.to_ground(self.offset)
        }
    }
}

/// A shape or a sprite that is placed freely, with its template applied.
///
/// Its lengths are in Tiled's pixels. On an isometric map those run along the map's axes, and a
/// cell is as many of them long as a tile is high. Only a sprite's size is measured on the screen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Object {
    /// The object's id in Tiled, by which properties refer to it.
    pub id: u32,
    /// The object's name, which need not be unique.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    /// The object's class in Tiled, or else the class of its tile.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: String,
    /// The object's position on the map.
    pub position: Position,
    /// The object's position in Tiled's pixels, as Tiled shows it.
    pub point: [f32; 2],
    /// The object's width and height.
    #[serde(default, skip_serializing_if = "is_default")]
    pub size: [f32; 2],
    /// The object's rotation about its `point`, in degrees clockwise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: f32,
    /// Whether the object is hidden in Tiled, and so is not drawn.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// The object's own opacity from 0 to 1, or `None` if it is opaque.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opacity: Option<f32>,
    /// How a text is drawn, under Tiled's names, such as `pixelsize` and `halign`. What is at Tiled's
    /// default is left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub text_style: Data,
    /// The kind of shape that the object is, or its tile.
    pub shape: ObjectShape,
    /// The object's custom properties, which override its template's and its tile's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Data,
}

/// The kinds of object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ObjectShape {
    /// A rectangle that fills the object's size.
    #[default]
    Rectangle,
    /// An ellipse that fits inside the object's size.
    Ellipse,
    /// A rectangle of the object's size, whose shorter sides are half circles.
    Capsule,
    /// A point, which has no size.
    Point,
    /// A closed shape, by its corners relative to the object's point.
    Polygon(Vec<[f32; 2]>),
    /// An open line, by its corners relative to the object's point.
    Polyline(Vec<[f32; 2]>),
    /// Text, for the game to draw.
    Text(String),
    /// A tile, stretched to the object's size.
    Tile {
        /// The index of the tile in the map's `tiles`.
        tile: TileIndex,
        /// Where on the tile the object's point is: `[0, 0]` is the tile's top left, and `[1, 1]`
        /// its bottom right.
        alignment: [f32; 2],
    },
}

//! What a map from the editor Tiled says of each tile that it uses.
//!
//! A terrain is an autotiled kind of ground, and its slot is the place in its tileset for one
//! arrangement of neighbours. A tile from a blob tileset stands for one terrain on its whole cell,
//! and a tile from a dual-grid tileset for a terrain at each of the cell's corners: it "puts" them
//! there. A sprite's anchor is the point of its image that is placed on its position. A class is
//! the name of a type that the map's author gives in Tiled.

use serde::{Deserialize, Serialize};

use super::{Object, is_default};
use crate::manifest::{Animation, Data};
use crate::{CanvasPoint, Manifest, Offset, ScreenRect, TerrainId};

/// An index in a map's `tiles`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TileIndex(pub(super) u32);

impl From<usize> for TileIndex {
    fn from(index: usize) -> Self {
        Self(index as u32)
    }
}

impl From<TileIndex> for usize {
    fn from(index: TileIndex) -> Self {
        index.0 as usize
    }
}

/// A sprite, as a map places it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MapTile {
    /// The sprite's name. It is empty for a terrain's slot that draws nothing, and for a value of an
    /// LDtk int grid.
    pub sprite: String,
    /// The box that Tiled draws the tile in, relative to the centre of its cell.
    pub frame: ScreenRect,
    /// Where in the `frame` the sprite's anchor is.
    pub anchor: CanvasPoint,
    /// How the tile is flipped within its `frame`, whose bottom left stays where it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flip: Flip,
    /// How many degrees the flipped tile is rotated clockwise about its middle, on a hexagonal map.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: u8,
    /// Whether an object that shows the tile keeps its proportions, in the middle of its box.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_proportions: bool,
    /// The sprites that the tile shows in turn, if it is animated.
    #[serde(default, skip_serializing_if = "is_default")]
    pub animation: Option<Animation>,
    /// The terrain that the tile puts on its cell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: Option<String>,
    /// The terrains that the tile puts on its cell's corners, clockwise from the top left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub corners: [Option<String>; 4],
    /// The tile's class in Tiled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: String,
    /// The tile's custom properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Data,
    /// The tile's collision shapes, in pixels from the top left of its `frame`. Like its `corners`,
    /// they are already flipped with it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shapes: Vec<Object>,
}

impl MapTile {
    /// The id of the terrain on the tile's cell, and the ids of the terrains on its corners.
    pub(crate) fn terrain_ids(
        &self,
        manifest: &Manifest,
    ) -> (Option<TerrainId>, [Option<TerrainId>; 4]) {
        let id = |name: &Option<String>| manifest.terrains.id(name.as_ref()?);
        (id(&self.terrain), self.corners.each_ref().map(id))
    }
}

/// The ways in which a tile is mirrored, in the order in which they are applied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Flip {
    /// Whether x and y change places.
    #[serde(default, skip_serializing_if = "is_default")]
    pub diagonal: bool,
    /// Whether left and right change places.
    #[serde(default, skip_serializing_if = "is_default")]
    pub horizontal: bool,
    /// Whether top and bottom change places.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vertical: bool,
}

impl Flip {
    /// Where the flip takes a vector on the screen.
    pub fn of(self, vector: Offset) -> Offset {
        let Offset { x, y } = if self.diagonal { Offset::new(vector.y, vector.x) } else { vector };
        Offset::new(if self.horizontal { -x } else { x }, if self.vertical { -y } else { y })
    }
}

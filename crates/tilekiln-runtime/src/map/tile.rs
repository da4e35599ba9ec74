//! What a map says of each tile that it uses.

use serde::{Deserialize, Serialize};

use super::{Object, is_default};
use crate::manifest::{Animation, Data};
use crate::{CanvasPoint, ScreenRect};

/// A place in a map's `tiles`.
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
    /// The sprite's name. It is empty for a terrain's slot that draws nothing.
    pub sprite: String,
    /// The box that Tiled draws it in, from the centre of its cell.
    pub frame: ScreenRect,
    /// Where in that box the sprite's anchor is.
    pub anchor: CanvasPoint,
    /// How it is turned within that box, whose bottom left stays where it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flip: Flip,
    /// The sprites that it shows in turn, if it moves.
    #[serde(default, skip_serializing_if = "is_default")]
    pub animation: Option<Animation>,
    /// The terrain that it puts on its cell.
    #[serde(default, skip_serializing_if = "is_default")]
    pub terrain: Option<String>,
    /// The terrains that it puts on its cell's corners, clockwise from the top left.
    #[serde(default, skip_serializing_if = "is_default")]
    pub corners: [Option<String>; 4],
    /// Its class in Tiled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub class: String,
    /// Its custom properties.
    #[serde(default, skip_serializing_if = "is_default")]
    pub properties: Data,
    /// Its collision shapes, in pixels from the top left of its box.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shapes: Vec<Object>,
}

/// Mirrorings, in the order in which they apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Flip {
    /// x and y change places.
    #[serde(default, skip_serializing_if = "is_default")]
    pub diagonal: bool,
    /// Left and right do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub horizontal: bool,
    /// Top and bottom do.
    #[serde(default, skip_serializing_if = "is_default")]
    pub vertical: bool,
}

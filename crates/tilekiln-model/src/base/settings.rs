//! The settings that describe a sprite's base, the diamond of floor that it stands on.

use serde::Deserialize;
use tilekiln_runtime::{CanvasPoint, Direction, Footprint, GroundBox, Position};

/// The assumed thickness of a wall that has no `box` setting, in the units of a [`Position`].
const WALL_THICKNESS: i32 = Position::UNIT / 16;

#[derive(Clone, Debug)]
pub struct BaseSettings {
    pub mode: BaseMode,
    pub footprint: Footprint,
    /// The distance from the base's bottom tip to the bottom of the canvas, in pixels.
    pub margin: i32,
    /// The width of any outline that is drawn outside the base, in pixels.
    pub outline: i32,
    /// The vertical offsets at which the base is accepted, in pixels, down positive. Never empty.
    pub levels: Vec<i32>,
    /// How many pixels of art lie below the walking surface, as in a slab.
    pub thickness: Option<i32>,
    /// The declared height, in blocks. A block is `Grid::block_px` pixels high.
    pub block_height: Option<i32>,
    /// The declared height, in pixels.
    pub height_px: Option<i32>,
    /// The side of the footprint that a thin wall stands on.
    pub side: Option<Direction>,
    /// The part of the footprint that the art covers, if the `box` setting gives one.
    pub ground: Option<GroundBox>,
    /// The anchor to place the base around, for art whose canvas does not imply the base's
    /// position.
    pub placed_by: Option<CanvasPoint>,
}

impl BaseSettings {
    /// Returns the part of the footprint that the art covers, from its `box` or its `side`. `None`
    /// means the whole footprint.
    pub fn ground_taken(&self) -> Option<GroundBox> {
        let whole = GroundBox::from(self.footprint);
        self.ground.or(self.side.map(|side| match side {
            Direction::North => GroundBox { south: WALL_THICKNESS, ..whole },
            Direction::West => GroundBox { east: WALL_THICKNESS, ..whole },
            Direction::South => GroundBox { north: whole.south - WALL_THICKNESS, ..whole },
            _ => GroundBox { west: whole.east - WALL_THICKNESS, ..whole },
        }))
    }
}

impl Default for BaseSettings {
    fn default() -> Self {
        Self {
            mode: BaseMode::Full,
            footprint: Footprint::ONE,
            margin: 0,
            outline: 0,
            levels: vec![0],
            thickness: None,
            block_height: None,
            height_px: None,
            side: None,
            ground: None,
            placed_by: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum BaseMode {
    /// The art fills its base.
    Full,
    /// `Full` where a whole base is found, else `Free`.
    Auto,
    /// It stands on the grid, but its pixels can't prove where.
    Free,
    /// It is not on the grid.
    None,
}

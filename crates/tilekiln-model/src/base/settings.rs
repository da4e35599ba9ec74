//! What the settings say about a base.

use serde::Deserialize;
use tilekiln_runtime::{CanvasPoint, Direction, Footprint, GroundBox, Position};

/// How thick a wall with no `box` is taken to be, in the units of a [`Position`].
const WALL_THICKNESS: i32 = Position::UNIT / 16;

#[derive(Clone, Debug)]
pub struct BaseSettings {
    pub mode: BaseMode,
    pub footprint: Footprint,
    pub margin: i32,
    pub outline: i32,
    /// The vertical offsets at which the base is accepted. Never empty.
    pub levels: Vec<i32>,
    pub thickness: Option<i32>,
    pub block_height: Option<i32>,
    pub height_px: Option<i32>,
    /// The side of the footprint that a thin wall stands on.
    pub side: Option<Direction>,
    /// The part of the footprint that the art takes, if the settings give one.
    pub ground: Option<GroundBox>,
    /// The anchor that the base belongs around, for art whose canvas says nothing of its place.
    pub placed_by: Option<CanvasPoint>,
}

impl BaseSettings {
    /// The ground that the art takes, where that is not its whole footprint.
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

//! The room that a thing takes up.

use crate::manifest::Sprite;
use crate::{Position, Shift};

/// A box along the axes of the map. It may be flat, as a rug is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Volume {
    min: Position,
    max: Position,
}

impl Volume {
    /// The box between two opposite corners.
    pub fn new(a: Position, b: Position) -> Self {
        Self {
            min: Position::new(a.x.min(b.x), a.y.min(b.y), a.z.min(b.z)),
            max: Position::new(a.x.max(b.x), a.y.max(b.y), a.z.max(b.z)),
        }
    }

    /// A box with a square base centred on `feet`. With a negative height it hangs below them, as
    /// a platform does.
    pub fn standing(feet: Position, side: i32, height: i32) -> Self {
        let corner = feet + Shift::new(-side / 2, -side / 2, 0);
        Self::new(corner, corner + Shift::new(side, side, height))
    }

    /// The corner with the least `x`, `y` and `z`.
    pub const fn min(self) -> Position {
        self.min
    }

    /// The corner with the greatest.
    pub const fn max(self) -> Position {
        self.max
    }

    /// Whether the two share any room. Boxes that only touch do not.
    pub fn intersects(self, other: Self) -> bool {
        let ends_after = |Shift { x, y, z }| x > 0 && y > 0 && z > 0;
        ends_after(self.max - other.min) && ends_after(other.max - self.min)
    }
}

impl Sprite {
    /// The room that it takes with its smallest cell at this place: its footprint, and the
    /// height of its art, unless the settings give it a `side`, a `box` or a `height_px`.
    pub fn volume(&self, at: impl Into<Position>) -> Volume {
        let corner = at.into() + Shift::new(-Position::HALF, -Position::HALF, 0);
        let ground = self.ground.unwrap_or(self.footprint.into());
        let height = self.box_height.unwrap_or(self.block_height * Position::UNIT);
        Volume::new(
            corner + Shift::new(ground.west, ground.north, 0),
            corner + Shift::new(ground.east, ground.south, height),
        )
    }
}

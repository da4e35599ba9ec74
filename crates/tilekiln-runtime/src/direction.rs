//! The eight ways of the map.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Shift;

/// A way along the map. North is y − 1.
///
/// ```text
/// On an isometric screen     On a square one
///
///        nw                    nw   n   ne
///     w      n
///  sw           ne              w       e
///     s      e
///        se                    sw   s   se
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[allow(missing_docs)]
pub enum Direction {
    #[serde(rename = "n")]
    North,
    #[serde(rename = "ne")]
    NorthEast,
    #[serde(rename = "e")]
    East,
    #[serde(rename = "se")]
    SouthEast,
    #[serde(rename = "s")]
    South,
    #[serde(rename = "sw")]
    SouthWest,
    #[serde(rename = "w")]
    West,
    #[serde(rename = "nw")]
    NorthWest,
}

impl Direction {
    /// Every direction, clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// Its name in the settings and the manifest, such as `ne`.
    pub const fn name(self) -> &'static str {
        ["n", "ne", "e", "se", "s", "sw", "w", "nw"][self as usize]
    }

    /// How many cells east and south the neighbour in this direction is.
    pub const fn step(self) -> (i32, i32) {
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][self as usize]
    }

    /// Whether it leads across a cell's corner, and not across a side.
    pub const fn is_diagonal(self) -> bool {
        self as usize % 2 == 1
    }

    /// Of these directions, the one at the least angle to a movement. Of equals it takes the most
    /// southerly, which shows a character's face.
    ///
    /// ```
    /// # use tilekiln_runtime::{Direction, Shift};
    /// let movement = Shift::new(9, -5, 0);
    /// assert_eq!(Direction::nearest(movement, Direction::ALL), Some(Direction::NorthEast));
    ///
    /// let drawn = [Direction::North, Direction::East];
    /// assert_eq!(Direction::nearest(movement, drawn), Some(Direction::East));
    /// ```
    pub fn nearest(movement: Shift, choices: impl IntoIterator<Item = Self>) -> Option<Self> {
        choices.into_iter().max_by_key(|direction| {
            let (east, south) = direction.step();
            let along = i128::from(east) * i128::from(movement.x)
                + i128::from(south) * i128::from(movement.y);
            // The squared cosine with its sign, but for a factor that all directions share.
            let closeness = along * along.abs() * if direction.is_diagonal() { 1 } else { 2 };
            (closeness, south, !direction.is_diagonal(), east)
        })
    }
}

impl From<Direction> for Shift {
    /// The movement to the neighbouring cell.
    fn from(direction: Direction) -> Self {
        let (east, south) = direction.step();
        Self::new(east * crate::Position::UNIT, south * crate::Position::UNIT, 0)
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

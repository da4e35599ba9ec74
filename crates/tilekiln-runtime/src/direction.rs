//! The eight compass directions on the map.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Shift;

/// A compass direction on the map. North is y − 1.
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
///
/// # Examples
///
/// ```
/// use tilekiln_runtime::{Cell, Direction, Position};
///
/// let start = Position::from(Cell::new(3, 2));
/// assert_eq!((start + Direction::North.into()).cell(), Cell::new(3, 1));
/// assert_eq!(Direction::SouthWest.step(), (-1, 1));
/// assert_eq!(Direction::SouthWest.name(), "sw");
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

    /// The direction's name in `tilekiln.toml` and `manifest.json`, such as `ne`.
    pub const fn name(self) -> &'static str {
        ["n", "ne", "e", "se", "s", "sw", "w", "nw"][self as usize]
    }

    /// How many cells east and south the neighbour in this direction is.
    pub const fn step(self) -> (i32, i32) {
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][self as usize]
    }

    /// Whether the direction leads across a cell's corner, and not across a side.
    pub const fn is_diagonal(self) -> bool {
        self as usize % 2 == 1
    }

    /// The one of `choices` that is at the smallest angle to a movement. A tie goes to the most
    /// southerly direction, because that shows a character's face.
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
            let dot_product = i128::from(east) * i128::from(movement.x)
                + i128::from(south) * i128::from(movement.y);
            // This is the signed square of the angle's cosine, times a factor that all directions
            // share. A diagonal step is √2 times as long as a straight one, which the weight makes
            // up for.
            let weight = if direction.is_diagonal() { 1 } else { 2 };
            let closeness = dot_product * dot_product.abs() * weight;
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

//! The height of the ground at the four corners of a cell, and the surface between them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Cell, Direction, Position, Shift};

/// How many blocks above the floor each corner of a cell is. The two corners of an edge differ by
/// one block at most. Where neighbouring cells differ at a corner that they share, there is a cliff.
///
/// ```
/// use tilekiln_runtime::{HeightError, Heights};
///
/// // Clockwise from the north-west: a ramp that rises toward the north.
/// let ramp = Heights::new([3, 3, 2, 2])?;
/// assert_eq!((ramp.lowest(), ramp.slope().to_string()), (2, "nw ne".to_owned()));
/// assert_eq!(Heights::new([2, 0, 0, 0]), Err(HeightError::TooSteep));
/// # Ok::<(), HeightError>(())
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(try_from = "[u8; 4]")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Heights([u8; 4]);

/// Why the ground can't have some heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HeightError {
    /// The two corners of an edge would differ by more than one block.
    TooSteep,
    /// A corner would be below the floor, or above [`Heights::MAX`].
    OutOfRange,
    /// The grid is seen from straight above, so it can't show heights.
    FlatGrid,
}

impl fmt::Display for HeightError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooSteep => f.write_str("an edge of a cell can rise by one block at most"),
            Self::OutOfRange => write!(f, "the ground is from 0 to {} blocks high", Heights::MAX),
            Self::FlatGrid => f.write_str("hills need an isometric grid"),
        }
    }
}

impl std::error::Error for HeightError {}

/// The part of a cell that one of its faces covers, as it is seen on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Whole,
    Left,
    Right,
    Back,
    Front,
}

/// A plane part of a cell's surface.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub part: Part,
    /// The plane's height at the centre of the cell, in blocks.
    pub centre: f32,
    /// How many blocks the plane rises over one cell eastward.
    pub east: f32,
    /// How many blocks the plane rises over one cell southward.
    pub south: f32,
}

impl Heights {
    /// The greatest height of the ground, in blocks.
    pub const MAX: u8 = 64;
    /// A level cell on the floor.
    pub const FLOOR: Self = Self([0; 4]);
    /// The corners, in the order in which their heights are given.
    pub const CORNERS: [Direction; 4] =
        [Direction::NorthWest, Direction::NorthEast, Direction::SouthEast, Direction::SouthWest];

    /// Takes the height of each corner, clockwise from the north-west.
    ///
    /// # Errors
    ///
    /// If an edge rises by more than one block, or a corner is above [`Heights::MAX`].
    pub fn new(corners: [u8; 4]) -> Result<Self, HeightError> {
        if corners.iter().any(|&height| height > Self::MAX) {
            Err(HeightError::OutOfRange)
        } else if (0..4).any(|at| corners[at].abs_diff(corners[(at + 1) % 4]) > 1) {
            Err(HeightError::TooSteep)
        } else {
            Ok(Self(corners))
        }
    }

    /// The 18 ways for a cell to slope up from the floor.
    pub fn slopes() -> impl Iterator<Item = Self> {
        let corners = (1..81).map(|digits: u8| [1, 3, 9, 27].map(|place| digits / place % 3));
        corners.filter_map(|corners| Self::new(corners).ok()).filter(|slope| slope.lowest() == 0)
    }

    /// The height of each corner, clockwise from the north-west.
    pub const fn corners(self) -> [u8; 4] {
        self.0
    }

    /// The height of the lowest corner.
    pub fn lowest(self) -> u8 {
        self.0.into_iter().fold(u8::MAX, u8::min)
    }

    /// The height of the highest corner.
    pub fn highest(self) -> u8 {
        self.0.into_iter().fold(0, u8::max)
    }

    /// Whether all four corners have one height.
    pub fn is_level(self) -> bool {
        self.lowest() == self.highest()
    }

    /// The same shape, with its lowest corner on the floor.
    #[must_use]
    pub fn slope(self) -> Self {
        Self(self.0.map(|height| height - self.lowest()))
    }

    /// The same shape, this many blocks higher. It may then be above [`Heights::MAX`].
    pub(crate) fn raised(self, blocks: u8) -> Self {
        Self(self.0.map(|height| height.saturating_add(blocks)))
    }

    /// The heights with one corner changed. The caller must keep the edges from getting too steep.
    pub(crate) fn with_corner(mut self, corner: usize, height: u8) -> Self {
        self.0[corner] = height;
        self
    }

    /// The heights with each corner's value moved this many corners clockwise.
    pub(crate) fn rotated_clockwise(mut self, corners: usize) -> Self {
        self.0.rotate_right(corners);
        self
    }

    /// Whether there is no cliff between this cell and a neighbour, which lies one `step` of cells
    /// east and south of it.
    pub(crate) fn joins(self, neighbour: Self, step: Cell) -> bool {
        let of_neighbour = || step.corners().into_iter().zip(neighbour.0);
        let mut own = Cell::new(0, 0).corners().into_iter().zip(self.0);
        own.all(|(corner, height)| {
            of_neighbour().all(|(at, other)| at != corner || other == height)
        })
    }

    /// The one or two planes that make up the surface, from back to front. A cell that is no plane
    /// is folded along the diagonal whose ends differ more, which is how artists draw the corner of
    /// a hill.
    pub(crate) fn faces(self) -> impl Iterator<Item = Face> {
        let [nw, ne, se, sw] = self.0.map(f32::from);
        let (along_north, along_south, along_west, along_east) =
            (ne - nw, se - sw, sw - nw, se - ne);
        let face = |part, centre, east, south| Some(Face { part, centre, east, south });
        let faces = if nw + se == ne + sw {
            [face(Part::Whole, nw.midpoint(se), along_north, along_west), None]
        } else if (ne - sw).abs() > (nw - se).abs() {
            let centre = ne.midpoint(sw);
            [
                face(Part::Back, centre, along_north, along_west),
                face(Part::Front, centre, along_south, along_east),
            ]
        } else {
            let centre = nw.midpoint(se);
            [
                face(Part::Left, centre, along_south, along_west),
                face(Part::Right, centre, along_north, along_east),
            ]
        };
        faces.into_iter().flatten()
    }

    /// The height of the surface, in blocks, at a point that lies this many cells east and south of
    /// the cell's centre.
    pub fn at(self, east: f64, south: f64) -> f64 {
        let holds_point = |face: &Face| match face.part {
            Part::Left => east < south,
            Part::Back => east + south < 0.0,
            Part::Whole | Part::Right | Part::Front => true,
        };
        self.faces().find(holds_point).map_or(0.0, |face| {
            f64::from(face.centre) + f64::from(face.east) * east + f64::from(face.south) * south
        })
    }

    /// The `z` of the surface under a position on the cell.
    pub(crate) fn z_under(self, position: Position) -> i32 {
        self.z_at(position - Position::from(position.cell()))
    }

    /// The `z` of the surface this far from the centre of the cell.
    pub(crate) fn z_at(self, from_centre: Shift) -> i32 {
        if self.is_level() {
            return i32::from(self.0[0]) * Position::UNIT;
        }
        let unit = f64::from(Position::UNIT);
        (self.at(f64::from(from_centre.x) / unit, f64::from(from_centre.y) / unit) * unit) as i32
    }
}

impl TryFrom<[u8; 4]> for Heights {
    type Error = HeightError;
    fn try_from(corners: [u8; 4]) -> Result<Self, HeightError> {
        Self::new(corners)
    }
}

/// Names each corner once for each block of its height, as the settings do: `nw nw ne sw`.
impl fmt::Display for Heights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let corners = Self::CORNERS.into_iter().zip(self.0);
        let words =
            corners.flat_map(|(corner, height)| std::iter::repeat_n(corner.name(), height.into()));
        f.write_str(&Vec::from_iter(words).join(" "))
    }
}

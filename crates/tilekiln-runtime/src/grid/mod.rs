//! The geometry of a grid: its basis vectors, the outline of a cell, and the viewer's direction.
//!
//! Only this module and its submodules compute anything from a grid's [`Shape`]. Other code asks
//! the grid for the geometry that it needs, so a new shape is added here alone.
//!
//! As a measure, a tile is the rectangle around a cell on the screen, and a half-row is half its
//! height. A cell's floor is its diamond or rectangle of ground. A block is the unit of height. On
//! the map, x grows eastward and y southward, and a cell's top left corner is its north-west one.

mod hexagon;
mod mirror;
mod projection;
mod tiled;

use serde::{Deserialize, Serialize};

pub use hexagon::{OffsetRows, Top};

use crate::{Direction, Offset, Size};

/// The shape of a cell on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shape {
    /// A diamond. The cell's top left corner is its top tip.
    #[default]
    Isometric,
    /// A rectangle.
    Square,
    /// A hexagon, with a flat or a pointy [top](Top). Cells have axial coordinates, so the six
    /// neighbours are a step along `x`, a step along `y`, or a step along each in opposite senses.
    Hexagonal,
}

impl Shape {
    /// The shape's name in `tilekiln.toml` and `manifest.json`, such as `isometric`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Isometric => "isometric",
            Self::Square => "square",
            Self::Hexagonal => "hexagonal",
        }
    }
}

/// How cells are laid out on screen.
///
/// ```text
///         (0,0)
///     (0,1)   (1,0)         each step is half a tile across and a half-row down
/// (0,2)   (1,1)   (2,0)
/// ```
///
/// # Examples
///
/// ```
/// use tilekiln_runtime::{Cell, Grid, Position, ScreenPoint, Size};
///
/// let grid = Grid::isometric(Size::new(32, 16)).with_block_px(24);
/// let cell = Cell::new(3, 2);
/// assert_eq!(grid.cell_to_screen(cell), ScreenPoint::new(16, 40));
/// assert_eq!(grid.pick(ScreenPoint::new(20, 43)), cell);
///
/// // One block up, the same cell is drawn 24 pixels higher.
/// assert_eq!(grid.to_screen(Position::on(cell, 1)), ScreenPoint::new(16, 16));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Grid {
    /// The shape of a cell.
    pub shape: Shape,
    /// The size of the rectangle around a cell.
    pub tile: Size,
    /// Screen pixels per unit of block height.
    pub block_px: i32,
    /// The length of a hexagon's level or upright sides. It is 0 for any other shape.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub side: i32,
    /// Which way up a hexagon lies. It is `None` for any other shape.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub top: Option<Top>,
}

fn is_zero(number: &i32) -> bool {
    *number == 0
}

impl Grid {
    /// A grid of cells of this shape, with blocks as tall as a tile. Hexagons get a flat top that is
    /// half as wide as they are.
    ///
    /// # Panics
    ///
    /// If a side of the tile is under 2 pixels.
    pub const fn new(shape: Shape, tile: Size) -> Self {
        assert!(tile.width >= 2 && tile.height >= 2, "a tile is at least 2×2 pixels");
        match shape {
            Shape::Hexagonal => Self::hexagonal(tile, tile.width / 2, Top::Flat),
            _ => Self { shape, tile, block_px: tile.height, side: 0, top: None },
        }
    }

    /// A grid of diamonds, with blocks as tall as a tile.
    ///
    /// # Panics
    ///
    /// If a side of the tile is under 2 pixels.
    pub const fn isometric(tile: Size) -> Self {
        Self::new(Shape::Isometric, tile)
    }

    /// A grid of rectangles, with blocks as tall as a tile.
    ///
    /// # Panics
    ///
    /// If a side of the tile is under 2 pixels.
    pub const fn square(tile: Size) -> Self {
        Self::new(Shape::Square, tile)
    }

    /// Whether a grid that was read from a file is one that a constructor could have made.
    pub(crate) fn is_valid(self) -> bool {
        let Size { width, height } = self.tile;
        let length = if self.top == Some(Top::Pointy) { height } else { width };
        width.min(height) >= 2
            && self.block_px > 0
            && match self.top {
                Some(top) => {
                    (0..=length).contains(&self.side)
                        && self
                            == Self::hexagonal(self.tile, self.side, top)
                                .with_block_px(self.block_px)
                }
                None => !self.is_hexagonal(),
            }
    }

    /// The same grid with blocks that are this many pixels tall.
    pub const fn with_block_px(self, block_px: i32) -> Self {
        Self { block_px, ..self }
    }

    /// Half a tile's height: how far down the screen an isometric neighbour is.
    pub const fn half_row(self) -> i32 {
        self.tile.height / 2
    }

    const fn half_column(self) -> i32 {
        self.tile.width / 2
    }

    /// Whether a side of the tile is odd, so that its centre lies inside a pixel. Cells are then
    /// placed by the corner of that pixel that is up and to the left.
    pub const fn has_odd_side(self) -> bool {
        self.tile.width % 2 != 0 || self.tile.height % 2 != 0
    }

    /// The [basis vectors](Self::basis) in half pixels, in which they are always whole.
    pub(crate) const fn doubled_basis(self) -> [Offset; 2] {
        let Size { width, height } = self.tile;
        match (self.shape, self.top) {
            (Shape::Isometric, _) => [Offset::new(width, height), Offset::new(-width, height)],
            (Shape::Square, _) => [Offset::new(2 * width, 0), Offset::new(0, 2 * height)],
            (_, Some(Top::Pointy)) => {
                [Offset::new(2 * width, 0), Offset::new(width, height + self.side)]
            }
            _ => [Offset::new(width + self.side, height), Offset::new(0, 2 * height)],
        }
    }

    /// The basis vectors: how far a step of one cell east moves on the screen, and how far a step
    /// of one cell south does. For a diamond with an odd side, they are rounded toward zero.
    ///
    /// ```
    /// # use tilekiln_runtime::{Grid, Offset, Size};
    /// let tile = Size::new(32, 16);
    /// assert_eq!(Grid::isometric(tile).basis(), [Offset::new(16, 8), Offset::new(-16, 8)]);
    /// assert_eq!(Grid::square(tile).basis(), [Offset::new(32, 0), Offset::new(0, 16)]);
    /// ```
    pub const fn basis(self) -> [Offset; 2] {
        let [east, south] = self.doubled_basis();
        [Offset::new(east.x / 2, east.y / 2), Offset::new(south.x / 2, south.y / 2)]
    }

    /// The corners of a cell's floor on the screen, relative to its centre. They go clockwise from
    /// the north-west corner, or from the left one of a hexagon's highest corners.
    ///
    /// ```
    /// # use tilekiln_runtime::{Grid, Offset, Size};
    /// let diamond = [[0, -8], [16, 0], [0, 8], [-16, 0]].map(Offset::from);
    /// assert!(Grid::isometric(Size::new(32, 16)).outline().eq(diamond));
    /// ```
    pub fn outline(self) -> impl ExactSizeIterator<Item = Offset> + Clone {
        let (left, top) = (-self.half_column(), -self.half_row());
        let (right, bottom) = (left + self.tile.width, top + self.tile.height);
        let four = |[a, b, c, d]: [[i32; 2]; 4]| ([a, b, c, d, d, d], 4);
        let (corners, count) = match self.shape {
            Shape::Isometric => four([[0, top], [right, 0], [0, bottom], [left, 0]]),
            Shape::Square => four([[left, top], [right, top], [right, bottom], [left, bottom]]),
            Shape::Hexagonal => (self.hexagon_corners([left, top, right, bottom]), 6),
        };
        corners.into_iter().take(count).map(Offset::from)
    }

    /// Whether a cell's [outline](Self::outline) is the whole rectangle of its tile. If it is not,
    /// cells have sloping edges, and the rectangles of neighbouring tiles overlap.
    pub fn fills_tile(self) -> bool {
        self.shape == Shape::Square
    }

    /// Whether a terrain's tiles can be cut from one another. A diamond or a rectangle with an odd side
    /// has no equal quarters to cut it into.
    pub const fn can_cut_tiles(self) -> bool {
        self.is_hexagonal() || !self.has_odd_side()
    }

    /// The direction on the map that leads toward the viewer, which is straight down the screen.
    ///
    /// Its [`step`](Direction::step), in cells east and south, is 1 on each axis that leads toward
    /// the viewer, and 0 on an axis that only runs across the screen. Hexagons are sorted as if they
    /// were rectangles in rows, for which it is south.
    ///
    /// ```
    /// # use tilekiln_runtime::{Direction, Grid, Size};
    /// let tile = Size::new(32, 16);
    /// assert_eq!(Grid::isometric(tile).toward_viewer(), Direction::SouthEast);
    /// assert_eq!(Grid::square(tile).toward_viewer().step(), (0, 1));
    /// ```
    pub const fn toward_viewer(self) -> Direction {
        match self.shape {
            Shape::Isometric => Direction::SouthEast,
            Shape::Square | Shape::Hexagonal => Direction::South,
        }
    }

    /// Whether a sprite is expected to stand on a diamond, its base: the outline of its footprint (the cells
    /// that it stands on), drawn at the bottom of its untrimmed image. Its footprint, its height
    /// and its anchor (the point that is put on its position) can then be measured from that image.
    pub const fn has_bases(self) -> bool {
        match self.shape {
            Shape::Isometric => !self.has_odd_side(),
            Shape::Square | Shape::Hexagonal => false,
        }
    }

    /// Whether the sprites of the ground are drawn as solids, whose sides show below their top
    /// faces. They can then be slabs (floors with a thickness) or cliffs (raised ground), and can
    /// be stacked. Otherwise each is a flat picture of its cell.
    pub const fn shows_sides(self) -> bool {
        match self.shape {
            Shape::Isometric => !self.has_odd_side(),
            Shape::Square | Shape::Hexagonal => false,
        }
    }
}

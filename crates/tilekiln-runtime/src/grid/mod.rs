//! The geometry of a grid: its basis vectors, the outline of a cell, and the viewer's direction.
//!
//! Only this module and its submodules compute anything from a grid's [`Shape`]. Other code asks
//! the grid for the geometry that it needs, so a new shape is added here alone.
//!
//! As a measure, a tile is the rectangle around a cell on the screen, and a half-row is half its
//! height. A cell's floor is its diamond or rectangle of ground. A block is the unit of height. On
//! the map, x grows eastward and y southward, and a cell's top left corner is its north-west one.

mod mirror;
mod projection;
mod tiled;

use serde::{Deserialize, Serialize};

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
}

impl Shape {
    /// The shape's name in `tilekiln.toml` and `manifest.json`, such as `isometric`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Isometric => "isometric",
            Self::Square => "square",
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
    /// The size of a cell. Both sides are even and positive.
    pub tile: Size,
    /// Screen pixels per unit of block height.
    pub block_px: i32,
}

impl Grid {
    /// A grid of cells of this shape, with blocks as tall as a tile.
    ///
    /// # Panics
    ///
    /// If a side of the tile is under 2 pixels.
    pub const fn new(shape: Shape, tile: Size) -> Self {
        assert!(tile.width >= 2 && tile.height >= 2, "a tile is at least 2×2 pixels");
        Self { shape, tile, block_px: tile.height }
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

    /// The basis vectors: how far a step of one cell east moves on the screen, and how far a step
    /// of one cell south does.
    ///
    /// ```
    /// # use tilekiln_runtime::{Grid, Offset, Size};
    /// let tile = Size::new(32, 16);
    /// assert_eq!(Grid::isometric(tile).basis(), [Offset::new(16, 8), Offset::new(-16, 8)]);
    /// assert_eq!(Grid::square(tile).basis(), [Offset::new(32, 0), Offset::new(0, 16)]);
    /// ```
    pub const fn basis(self) -> [Offset; 2] {
        let (across, down) = (self.half_column(), self.half_row());
        match self.shape {
            Shape::Isometric => [Offset::new(across, down), Offset::new(-across, down)],
            Shape::Square => [Offset::new(self.tile.width, 0), Offset::new(0, self.tile.height)],
        }
    }

    /// The corners of a cell's floor on the screen, relative to its centre. They go clockwise from
    /// the north-west corner.
    ///
    /// ```
    /// # use tilekiln_runtime::{Grid, Offset, Size};
    /// let diamond = [[0, -8], [16, 0], [0, 8], [-16, 0]].map(Offset::from);
    /// assert!(Grid::isometric(Size::new(32, 16)).outline().eq(diamond));
    /// ```
    pub fn outline(self) -> impl ExactSizeIterator<Item = Offset> + Clone {
        let (x, y) = (self.half_column(), self.half_row());
        let corners = match self.shape {
            Shape::Isometric => [[0, -y], [x, 0], [0, y], [-x, 0]],
            Shape::Square => [[-x, -y], [x, -y], [x, y], [-x, y]],
        };
        corners.into_iter().map(Offset::from)
    }

    /// Whether a cell's [outline](Self::outline) is the whole rectangle of its tile. If it is not,
    /// cells have sloping edges, and the rectangles of neighbouring tiles overlap.
    pub fn fills_tile(self) -> bool {
        let tile_corner = (self.half_column(), self.half_row());
        self.outline().all(|corner| (corner.x.abs(), corner.y.abs()) == tile_corner)
    }

    /// The direction on the map that leads toward the viewer, which is straight down the screen.
    ///
    /// Its [`step`](Direction::step), in cells east and south, is 1 on each axis that leads toward
    /// the viewer, and 0 on an axis that only runs across the screen.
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
            Shape::Square => Direction::South,
        }
    }

    /// Whether a sprite is expected to stand on a base: the outline of its footprint (the cells
    /// that it stands on), drawn at the bottom of its untrimmed image. Its footprint, its height
    /// and its anchor (the point that is put on its position) can then be measured from that image.
    pub const fn has_bases(self) -> bool {
        match self.shape {
            Shape::Isometric => true,
            Shape::Square => false,
        }
    }

    /// Whether the sprites of the ground are drawn as solids, whose sides show below their top
    /// faces. They can then be slabs (floors with a thickness) or cliffs (raised ground), and can
    /// be stacked. Otherwise each is a flat picture of its cell.
    pub const fn shows_sides(self) -> bool {
        match self.shape {
            Shape::Isometric => true,
            Shape::Square => false,
        }
    }
}

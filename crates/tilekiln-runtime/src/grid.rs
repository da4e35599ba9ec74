//! The projection between the map and the screen.

use serde::{Deserialize, Serialize};

use crate::{
    Cell, Corner, Footprint, MapSize, Offset, Position, ScreenPoint, ScreenRect, Shift, Size,
};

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

/// How cells are laid out on screen.
///
/// ```text
///         (0,0)
///     (0,1)   (1,0)         each step is half a tile across and a half-row down
/// (0,2)   (1,1)   (2,0)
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

    const fn new(shape: Shape, tile: Size) -> Self {
        assert!(tile.width >= 2 && tile.height >= 2, "a tile is at least 2×2 pixels");
        Self { shape, tile, block_px: tile.height }
    }

    /// The same grid with another block height.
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

    /// The centre of a cell.
    ///
    /// ```
    /// # use tilekiln_runtime::{Cell, Grid, ScreenPoint, Size};
    /// let grid = Grid::isometric(Size::new(32, 16));
    /// assert_eq!(grid.cell_to_screen(Cell::new(1, 0)), ScreenPoint::new(16, 8));
    /// assert_eq!(grid.cell_to_screen(Cell::new(0, 1)), ScreenPoint::new(-16, 8));
    /// ```
    pub const fn cell_to_screen(self, Cell { x, y }: Cell) -> ScreenPoint {
        match self.shape {
            Shape::Isometric => {
                ScreenPoint::new((x - y) * self.half_column(), (x + y) * self.half_row())
            }
            Shape::Square => ScreenPoint::new(x * self.tile.width, y * self.tile.height),
        }
    }

    /// The pixel at a position. Each axis of the map is rounded down to whole pixels on its own, so
    /// that a slow walk along one takes even steps.
    pub const fn to_screen(self, position: Position) -> ScreenPoint {
        let (unit, lift) = (Position::UNIT as i64, position.z as i64 * self.block_px as i64);
        let (half_column, half_row) = (self.half_column() as i64, self.half_row() as i64);
        let (across, down) = match self.shape {
            Shape::Isometric => {
                let (x, y) =
                    (self.half_pixels_along(position.x), self.half_pixels_along(position.y));
                ((x - y) * unit / 2, ((x + y) * half_row * unit).div_euclid(2 * half_column))
            }
            Shape::Square => {
                (2 * position.x as i64 * half_column, 2 * position.y as i64 * half_row)
            }
        };
        ScreenPoint::new(across.div_euclid(unit) as i32, (down - lift).div_euclid(unit) as i32)
    }

    /// How far across the screen a distance along an isometric axis goes. It is exact at each half cell,
    /// so that corners are.
    const fn half_pixels_along(self, distance: i32) -> i64 {
        let (halves, rest) =
            (distance.div_euclid(Position::HALF), distance.rem_euclid(Position::HALF));
        halves as i64 * self.half_column() as i64
            + 2 * (rest as i64 * self.half_column() as i64 / Position::UNIT as i64)
    }

    /// The movement along the ground that shows as this one on the screen, to the unit below.
    ///
    /// ```
    /// # use tilekiln_runtime::{Grid, Offset, Shift, Size};
    /// let grid = Grid::isometric(Size::new(32, 16));
    /// assert_eq!(grid.to_ground(Offset::new(16, 8)), Shift::new(256, 0, 0));
    /// ```
    pub const fn to_ground(self, on_screen: Offset) -> Shift {
        let (width, height) = (self.tile.width as i64, self.tile.height as i64);
        let across = on_screen.x as i64 * height * Position::UNIT as i64;
        let down = on_screen.y as i64 * width * Position::UNIT as i64;
        let (east, south) = match self.shape {
            Shape::Isometric => (down + across, down - across),
            Shape::Square => (across, down),
        };
        let area = width * height;
        Shift::new(east.div_euclid(area) as i32, south.div_euclid(area) as i32, 0)
    }

    /// The `z` of a [`Position`] that is drawn this many pixels above the floor.
    pub const fn pixels_to_z(self, pixels: i32) -> i32 {
        (pixels as i64 * Position::UNIT as i64).div_euclid(self.block_px as i64) as i32
    }

    /// The inverse of [`Grid::cell_to_screen`]. It is exact on cell centres only; for the cell
    /// under the mouse, use [`Grid::pick`].
    pub const fn centre_to_cell(self, centre: ScreenPoint) -> Cell {
        let across = centre.x.div_euclid(self.half_column());
        let down = centre.y.div_euclid(self.half_row());
        match self.shape {
            Shape::Isometric => Cell::new((across + down) >> 1, (down - across) >> 1),
            Shape::Square => Cell::new(across >> 1, down >> 1),
        }
    }

    /// The cell whose floor holds the middle of this pixel.
    ///
    /// ```
    /// # use tilekiln_runtime::{Cell, Grid, ScreenPoint, Size};
    /// let grid = Grid::isometric(Size::new(32, 16));
    /// assert_eq!(grid.pick(ScreenPoint::new(13, 0)), Cell::new(0, 0));
    /// // This is inside the box around that cell, but outside its diamond.
    /// assert_eq!(grid.pick(ScreenPoint::new(13, 6)), Cell::new(1, 0));
    /// ```
    pub const fn pick(self, pixel: ScreenPoint) -> Cell {
        let (width, height) = (self.tile.width as i64, self.tile.height as i64);
        // Scaled so that half a tile measures `half` in both directions.
        let half = width * height;
        let across = (2 * pixel.x as i64 + 1) * height;
        let down = (2 * pixel.y as i64 + 1) * width;
        let (east, south) = match self.shape {
            Shape::Isometric => (down + across, down - across),
            Shape::Square => (across, down),
        };
        let x = (east + half).div_euclid(2 * half);
        let y = (south + half).div_euclid(2 * half);
        Cell::new(x as i32, y as i32)
    }

    /// As [`Grid::pick`], for floors that are this many blocks up.
    pub const fn pick_on_level(self, pixel: ScreenPoint, level: i32) -> Cell {
        self.pick(ScreenPoint::new(pixel.x, pixel.y + level * self.block_px))
    }

    /// Where the anchor of a corner's display tile goes.
    pub fn corner_to_screen(self, corner: Corner) -> ScreenPoint {
        self.to_screen(corner.into())
    }

    /// From the centre of a footprint's smallest cell to the centre of the whole footprint.
    pub const fn footprint_centre(self, footprint: Footprint) -> Offset {
        let farthest = self.cell_to_screen(Cell::new(footprint.x - 1, footprint.y - 1));
        Offset::new(farthest.x >> 1, farthest.y >> 1)
    }

    /// The rectangle around the floors of all cells of a map.
    ///
    /// ```
    /// # use tilekiln_runtime::{Grid, MapSize, Size};
    /// let grid = Grid::isometric(Size::new(32, 16));
    /// assert_eq!(grid.bounds(MapSize::new(3, 1)).size, Size::new(64, 32));
    /// ```
    pub fn bounds(self, size: MapSize) -> ScreenRect {
        let (east, south) = (size.width - 1, size.height - 1);
        let to_top_left = Offset::new(-self.half_column(), -self.half_row());
        [[0, 0], [east, 0], [0, south], [east, south]]
            .map(|cell| ScreenRect::new(self.cell_to_screen(cell.into()) + to_top_left, self.tile))
            .into_iter()
            .fold(ScreenRect::default(), ScreenRect::union)
    }
}

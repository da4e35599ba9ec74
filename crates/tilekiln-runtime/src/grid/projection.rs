//! Conversions between the map and the screen. Each is written next to its inverse.
//!
//! On the map, x grows eastward and y southward. A position is a 3D point of the map, in 256ths of
//! a cell, with `z` in 256ths of a block, the unit of height. A cell's floor is its diamond or
//! rectangle of ground, and a tile is the rectangle around that on the screen.

use super::{Grid, Shape};
use crate::{Cell, Corner, Footprint, MapSize, Offset, Position, ScreenPoint, ScreenRect, Shift};

impl Grid {
    /// The centre of a cell on the screen.
    ///
    /// ```
    /// # use tilekiln_runtime::{Cell, Grid, ScreenPoint, Size};
    /// let grid = Grid::isometric(Size::new(32, 16));
    /// assert_eq!(grid.cell_to_screen(Cell::new(1, 0)), ScreenPoint::new(16, 8));
    /// assert_eq!(grid.cell_to_screen(Cell::new(0, 1)), ScreenPoint::new(-16, 8));
    /// ```
    pub const fn cell_to_screen(self, Cell { x, y }: Cell) -> ScreenPoint {
        let [east, south] = self.doubled_basis();
        let across = x as i64 * east.x as i64 + y as i64 * south.x as i64;
        let down = x as i64 * east.y as i64 + y as i64 * south.y as i64;
        ScreenPoint::new((across >> 1) as i32, (down >> 1) as i32)
    }

    /// The inverse of [`Grid::cell_to_screen`]. It is exact on cell centres only; for the cell
    /// under the mouse, use [`Grid::pick`].
    pub const fn centre_to_cell(self, centre: ScreenPoint) -> Cell {
        if self.is_hexagonal() || self.has_odd_side() {
            return self.pick(centre);
        }
        let half_columns = centre.x.div_euclid(self.half_column());
        let half_rows = centre.y.div_euclid(self.half_row());
        // The result is in half cells, since half tiles go in.
        let (east, south) = self.to_map_axes(half_columns as i64, half_rows as i64);
        Cell::new((east >> 1) as i32, (south >> 1) as i32)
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
    #[doc(alias = "screen_to_cell")]
    pub const fn pick(self, pixel: ScreenPoint) -> Cell {
        if self.is_hexagonal() {
            return self.pick_hexagon(pixel);
        }
        let (width, height) = (self.tile.width as i64, self.tile.height as i64);
        // The middle of the pixel is scaled so that half a tile measures `half` in both directions,
        // which keeps the arithmetic in whole numbers.
        let half = width * height;
        // The true centre of a tile with an odd side is half a pixel past the point that places it.
        let across = (2 * pixel.x as i64 + 1 - width % 2) * height;
        let down = (2 * pixel.y as i64 + 1 - height % 2) * width;
        let (east, south) = self.to_map_axes(across, down);
        let x = (east + half).div_euclid(2 * half);
        let y = (south + half).div_euclid(2 * half);
        Cell::new(x as i32, y as i32)
    }

    /// Like [`Grid::pick`], but for floors that are `level` blocks above the ground. A block is
    /// `block_px` pixels tall.
    pub const fn pick_on_level(self, pixel: ScreenPoint, level: i32) -> Cell {
        self.pick(ScreenPoint::new(pixel.x, pixel.y + level * self.block_px))
    }

    /// The pixel at a position. Each axis of the map is rounded down to whole pixels on its own, so
    /// that a slow walk along one takes even steps.
    #[doc(alias = "project", alias = "world_to_screen")]
    pub const fn to_screen(self, position: Position) -> ScreenPoint {
        let unit = Position::UNIT as i64;
        let (half_column, half_row) = (self.half_column() as i64, self.half_row() as i64);
        // `across`, `down` and `lift` are in pixels times `unit`.
        let (across, down) = match self.shape {
            Shape::Isometric if !self.has_odd_side() => {
                let x = self.isometric_half_pixels(position.x);
                let y = self.isometric_half_pixels(position.y);
                ((x - y) * unit / 2, ((x + y) * half_row * unit).div_euclid(2 * half_column))
            }
            _ => {
                let ([east, south], x, y) =
                    (self.doubled_basis(), position.x as i64, position.y as i64);
                (
                    (x * east.x as i64 + y * south.x as i64) >> 1,
                    (x * east.y as i64 + y * south.y as i64) >> 1,
                )
            }
        };
        let lift = position.z as i64 * self.block_px as i64;
        ScreenPoint::new(across.div_euclid(unit) as i32, (down - lift).div_euclid(unit) as i32)
    }

    /// How many half pixels across the screen a distance along an isometric axis, in 256ths of a
    /// cell, goes. The result is exact at each half cell, so that the corners of cells are exact.
    /// Between those, it grows by whole pixels.
    const fn isometric_half_pixels(self, distance: i32) -> i64 {
        let half_cells = distance.div_euclid(Position::HALF) as i64;
        let rest = distance.rem_euclid(Position::HALF) as i64;
        let half_column = self.half_column() as i64;
        half_cells * half_column + 2 * (rest * half_column / Position::UNIT as i64)
    }

    /// The inverse of [`Grid::to_screen`]: the position at height `z` that the middle of a pixel
    /// shows.
    pub(crate) fn position_at(self, pixel: ScreenPoint, z: i32) -> Position {
        let unit = f64::from(Position::UNIT);
        let lift = f64::from(z) * f64::from(self.block_px) / unit;
        let across = f64::from(pixel.x) + 0.5 - f64::from(self.tile.width % 2) / 2.0;
        let down = f64::from(pixel.y) + 0.5 - f64::from(self.tile.height % 2) / 2.0;
        let [east, south] = self.to_cells([across, down + lift]);
        Position::new((east * unit).floor() as i32, (south * unit).floor() as i32, z)
    }

    /// How many cells east and south a movement on the screen goes.
    pub(super) fn to_cells(self, [across, down]: [f64; 2]) -> [f64; 2] {
        let [[east_x, east_y], [south_x, south_y]] =
            self.doubled_basis().map(|step| [step.x, step.y].map(f64::from));
        let half_area = (east_x * south_y - south_x * east_y) / 2.0;
        [
            (across * south_y - down * south_x) / half_area,
            (down * east_x - across * east_y) / half_area,
        ]
    }

    /// The movement along the ground that shows as this movement on the screen, rounded down.
    ///
    /// ```
    /// # use tilekiln_runtime::{Grid, Offset, Shift, Size};
    /// let grid = Grid::isometric(Size::new(32, 16));
    /// assert_eq!(grid.to_ground(Offset::new(16, 8)), Shift::new(256, 0, 0));
    /// ```
    pub const fn to_ground(self, on_screen: Offset) -> Shift {
        let [east, south] = self.doubled_basis();
        let area = east.x as i64 * south.y as i64 - south.x as i64 * east.y as i64;
        let scale = 2 * Position::UNIT as i64;
        let (across, down) = (on_screen.x as i64 * scale, on_screen.y as i64 * scale);
        let x = (across * south.y as i64 - down * south.x as i64).div_euclid(area);
        let y = (down * east.x as i64 - across * east.y as i64).div_euclid(area);
        Shift::new(x as i32, y as i32, 0)
    }

    /// Whether a movement on the map leaves the screen's x unchanged, and whether it leaves the
    /// screen's y unchanged, before any rounding. A change of height counts as a change of y.
    pub(crate) fn unmoved_screen_axes(self, movement: Shift) -> [bool; 2] {
        let [east, south] = self.doubled_basis();
        let (x, y) = (i64::from(movement.x), i64::from(movement.y));
        let across = x * i64::from(east.x) + y * i64::from(south.x);
        let down = x * i64::from(east.y) + y * i64::from(south.y);
        [across == 0, down == 0 && movement.z == 0]
    }

    /// Turns a vector on the screen, measured in tile widths and tile heights, into cells east and
    /// south. The conversion is linear, so both may be multiplied by any factor to keep them whole.
    /// It is for grids whose cells have four sides, and leaves a vector as it is on hexagons.
    ///
    /// ```
    /// # use tilekiln_runtime::{Grid, Size};
    /// let grid = Grid::isometric(Size::new(32, 16));
    /// // One tile to the right is one cell east and one cell north.
    /// assert_eq!(grid.to_map_axes(1, 0), (1, -1));
    /// assert_eq!(grid.to_screen_axes(1, -1), (1, 0));
    /// ```
    pub const fn to_map_axes(self, across: i64, down: i64) -> (i64, i64) {
        match self.shape {
            Shape::Isometric => (down + across, down - across),
            Shape::Square | Shape::Hexagonal => (across, down),
        }
    }

    /// The inverse of [`Grid::to_map_axes`], rounded toward zero.
    pub const fn to_screen_axes(self, east: i64, south: i64) -> (i64, i64) {
        match self.shape {
            Shape::Isometric => ((east - south) / 2, (east + south) / 2),
            Shape::Square | Shape::Hexagonal => (east, south),
        }
    }

    /// The `z` of a [`Position`] that is drawn this many pixels above the ground.
    pub const fn pixels_to_z(self, pixels: i32) -> i32 {
        (pixels as i64 * Position::UNIT as i64).div_euclid(self.block_px as i64) as i32
    }

    /// The point on the screen where four cells meet. A dual-grid tile, the sprite that is
    /// autotiled from those four cells, is drawn there. Corner (x, y) is the north-west corner of
    /// cell (x, y).
    pub fn corner_to_screen(self, corner: Corner) -> ScreenPoint {
        self.to_screen(corner.into())
    }

    /// The offset from the centre of a footprint's north-west cell to the centre of the whole
    /// footprint, on the screen. A footprint is the rectangle of cells that a sprite stands on.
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
        let mut bounds = ScreenRect::default();
        for corner_cell in [[0, 0], [east, 0], [0, south], [east, south]] {
            let top_left = self.cell_to_screen(corner_cell.into()) + to_top_left;
            bounds = bounds.union(ScreenRect::new(top_left, self.tile));
        }
        bounds
    }
}

//! What only hexagonal grids have, and the neighbours and distances of every grid.
//!
//! Cells have axial coordinates, which make the projection as linear as that of any other grid:
//!
//! ```text
//!  flat top                    pointy top
//!         (0,-1)                  (0,-1)   (1,-1)
//!  (-1,0)        (1,-1)
//!         (0,0)               (-1,0)   (0,0)   (1,0)
//!  (-1,1)        (1,0)
//!         (0,1)                   (-1,1)   (0,1)
//! ```

use serde::{Deserialize, Serialize};

use super::{Grid, Shape};
use crate::depth::Volume;
use crate::{Cell, Direction, MapSize, Position, ScreenPoint, Shift, Size};

/// Whether a hexagon has a side or a corner at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Top {
    /// It has a level side at the top, and the cells form columns.
    Flat,
    /// It has a corner at the top, and the cells form rows.
    Pointy,
}

impl Top {
    /// The top's name in `tilekiln.toml` and `manifest.json`, such as `flat`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Pointy => "pointy",
        }
    }
}

/// A way to number the hexagons or the diamonds of a rectangular map by column and row, as editors
/// store them. Every other column, or every other row, is shifted by half a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum OffsetRows {
    /// The odd columns are shifted down.
    OddColumns,
    /// The even columns are shifted down.
    EvenColumns,
    /// The odd rows are shifted to the right.
    OddRows,
    /// The even rows are shifted to the right.
    EvenRows,
}

impl OffsetRows {
    /// Whether it is columns that are shifted, and not rows.
    pub const fn shifts_columns(self) -> bool {
        matches!(self, Self::OddColumns | Self::EvenColumns)
    }

    /// How many half tiles a column or a row is shifted from the one that has the number 0.
    const fn shift_of(self, line: i32) -> i32 {
        if matches!(self, Self::OddColumns | Self::OddRows) { line & 1 } else { -(line & 1) }
    }
}

/// The steps to a hexagon's neighbours, clockwise on the screen. The first leads straight up with a
/// flat top, and up to the left with a pointy one.
const HEXAGON_STEPS: [(i32, i32); 6] = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)];

impl Top {
    /// The step in cells to the hexagon that lies in a direction of the screen, if one does.
    pub const fn step_toward(self, direction: Direction) -> Option<(i32, i32)> {
        use Direction::{East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West};
        let index = match (self, direction) {
            (Self::Flat, East | West) | (Self::Pointy, North | South) => return None,
            (Self::Flat, North) | (Self::Pointy, NorthWest) => 0,
            (_, NorthEast) => 1,
            (Self::Flat, SouthEast) | (_, East) => 2,
            (_, South | SouthEast) => 3,
            (_, SouthWest) => 4,
            (_, NorthWest | West) => 5,
        };
        Some(HEXAGON_STEPS[index])
    }
}

impl Grid {
    /// A grid of hexagons whose level or upright sides are `side` pixels long. As in Tiled, the tile is
    /// made a pixel smaller where its halves would not be whole.
    ///
    /// # Panics
    ///
    /// If a side of the tile is under 2 pixels, or `side` is negative or does not fit in the tile.
    pub const fn hexagonal(tile: Size, side: i32, top: Top) -> Self {
        let Size { width, height } = tile;
        let (along, across) =
            if matches!(top, Top::Flat) { (width, height) } else { (height, width) };
        assert!(
            width >= 2 && height >= 2 && 0 <= side && side <= along,
            "a hexagon fits in its tile"
        );
        let (along, across) = (along - (along - side) % 2, across - across % 2);
        let tile = if matches!(top, Top::Flat) {
            Size::new(along, across)
        } else {
            Size::new(across, along)
        };
        Self { shape: Shape::Hexagonal, tile, block_px: tile.height, side, top: Some(top) }
    }

    /// Whether the cells are hexagons.
    pub const fn is_hexagonal(self) -> bool {
        matches!(self.shape, Shape::Hexagonal)
    }

    const fn is_pointy(self) -> bool {
        matches!(self.top, Some(Top::Pointy))
    }

    /// The cells that share a side with this one, clockwise, each with the direction that it lies in.
    /// A hexagon's six directions are named as they look on the screen, so their own
    /// [`step`](Direction::step)s do not lead there.
    ///
    /// ```
    /// # use tilekiln_runtime::{Cell, Direction, Grid, Size, Top};
    /// let grid = Grid::hexagonal(Size::new(60, 52), 30, Top::Flat);
    /// assert_eq!(grid.neighbours(Cell::new(0, 0)).nth(2), Some((Direction::SouthEast, Cell::new(1, 0))));
    /// assert_eq!(Grid::square(Size::new(8, 8)).neighbours(Cell::new(0, 0)).count(), 4);
    /// ```
    pub fn neighbours(self, cell: Cell) -> impl Iterator<Item = (Direction, Cell)> {
        let across_side = move |direction: Direction| {
            let (east, south) = self.step_toward(direction)?;
            (self.is_hexagonal() || !direction.is_diagonal())
                .then(|| (direction, cell.step(east, south)))
        };
        Direction::ALL.into_iter().filter_map(across_side)
    }

    /// The step in cells to the neighbour that lies in a direction, across a side or a corner. A
    /// hexagon has no neighbour in two of the eight.
    pub const fn step_toward(self, direction: Direction) -> Option<(i32, i32)> {
        match self.top {
            Some(top) => top.step_toward(direction),
            None => Some(direction.step()),
        }
    }

    /// The step to the nearest cell that lies straight below one on the screen.
    pub const fn step_down(self) -> (i32, i32) {
        match self.top {
            Some(Top::Pointy) => (-1, 2),
            _ => self.toward_viewer().step(),
        }
    }

    /// The fewest steps between [neighbours](Self::neighbours) that lead from one cell to another.
    pub const fn distance(self, from: Cell, to: Cell) -> u32 {
        let (east, south) = (to.x - from.x, to.y - from.y);
        let straight = east.unsigned_abs() + south.unsigned_abs();
        if self.is_hexagonal() { (straight + (east + south).unsigned_abs()) / 2 } else { straight }
    }

    /// The cell in a column and a row of a hexagonal or a staggered map. Column 0 of row 0 is cell
    /// (0, 0). Hexagons with a flat top have their columns shifted, and pointy ones their rows.
    ///
    /// ```
    /// # use tilekiln_runtime::{Cell, Grid, OffsetRows, Size, Top};
    /// let grid = Grid::hexagonal(Size::new(52, 60), 30, Top::Pointy);
    /// assert_eq!(grid.from_offset([0, 2], OffsetRows::OddRows), Cell::new(-1, 2));
    /// assert_eq!(grid.to_offset(Cell::new(-1, 2), OffsetRows::OddRows), [0, 2]);
    /// ```
    pub const fn from_offset(self, [column, row]: [i32; 2], rows: OffsetRows) -> Cell {
        // Shifted columns or rows are counted whole, and the way along them in half tiles.
        let (across, down) = if rows.shifts_columns() {
            (column, 2 * row + rows.shift_of(column))
        } else {
            (2 * column + rows.shift_of(row), row)
        };
        match (self.is_hexagonal(), rows.shifts_columns()) {
            (true, true) => Cell::new(across, (down - across) / 2),
            (true, false) => Cell::new((across - down) / 2, down),
            (false, _) => Cell::new((down + across) / 2, (down - across) / 2),
        }
    }

    /// The inverse of [`Grid::from_offset`]: a cell's column and row.
    pub const fn to_offset(self, Cell { x, y }: Cell, rows: OffsetRows) -> [i32; 2] {
        let (across, down) = match (self.is_hexagonal(), rows.shifts_columns()) {
            (true, true) => (x, 2 * y + x),
            (true, false) => (2 * x + y, y),
            (false, _) => (x - y, x + y),
        };
        if rows.shifts_columns() {
            [across, (down - rows.shift_of(across)) / 2]
        } else {
            [(across - rows.shift_of(down)) / 2, down]
        }
    }

    /// The cell that a position lies on or above. Unlike [`Position::cell`], this is right in the
    /// corners of hexagons too.
    pub fn cell_at(self, position: Position) -> Cell {
        if !self.is_hexagonal() {
            return position.cell();
        }
        let ([east, south], unit) = (self.doubled_basis(), i64::from(Position::UNIT));
        let along = |east: i32, south: i32| {
            i64::from(position.x) * i64::from(east) + i64::from(position.y) * i64::from(south)
        };
        self.hexagon_at([along(east.x, south.x), along(east.y, south.y)], 2 * unit)
    }

    /// The cells of a map from back to front on the screen, and from left to right in each row there.
    pub fn back_to_front(self, size: MapSize) -> impl Iterator<Item = Cell> {
        // A row of the screen is the cells for which `x + slant * y` is the same.
        let slant = match (self.shape, self.top) {
            (Shape::Isometric, _) => Some(1),
            (_, Some(Top::Flat)) => Some(2),
            _ => None,
        };
        let slanted = slant.into_iter().flat_map(move |slant| {
            (0..size.width + slant * (size.height - 1)).flat_map(move |row| {
                let lowest = (row - size.width + slant).div_euclid(slant).max(0);
                (lowest..=(row / slant).min(size.height - 1))
                    .rev()
                    .map(move |y| Cell::new(row - slant * y, y))
            })
        });
        slanted.chain(slant.is_none().then(|| size.rows()).into_iter().flatten())
    }

    /// The corners of a hexagon in a rectangle with these edges.
    pub(super) const fn hexagon_corners(
        self,
        [left, top, right, bottom]: [i32; 4],
    ) -> [[i32; 2]; 6] {
        if self.is_pointy() {
            let slope = (self.tile.height - self.side) / 2;
            let (upper, lower) = (top + slope, bottom - slope);
            [[0, top], [right, upper], [right, lower], [0, bottom], [left, lower], [left, upper]]
        } else {
            let slope = (self.tile.width - self.side) / 2;
            let (near, far) = (left + slope, right - slope);
            [[near, top], [far, top], [right, 0], [far, bottom], [near, bottom], [left, 0]]
        }
    }

    /// The hexagon that holds the middle of a pixel.
    pub(super) const fn pick_hexagon(self, pixel: ScreenPoint) -> Cell {
        self.hexagon_at([2 * pixel.x as i64 + 1, 2 * pixel.y as i64 + 1], 2)
    }

    /// The hexagon that holds a point of the screen, which is given in pixels times `scale`. The scale
    /// must be even.
    const fn hexagon_at(self, [x, y]: [i64; 2], scale: i64) -> Cell {
        // This is worked out for a flat top. A pointy one is its mirror image in the diagonal.
        let Size { width, height } = self.tile;
        let (along, across, length, breadth) = if self.is_pointy() {
            (y, x, height as i64, width as i64)
        } else {
            (x, y, width as i64, height as i64)
        };
        let slope = (length - self.side as i64) / 2 * scale;
        let (step, half) = (slope + self.side as i64 * scale, breadth * scale / 2);

        // The screen is cut into strips, each from the left tips of one column to those of the next.
        let from_tips = along + length / 2 * scale;
        let (mut line, within) = (from_tips.div_euclid(step), from_tips.rem_euclid(step));
        let from_middle = (across - line * half + half).rem_euclid(2 * half) - half;
        if within * half < from_middle.abs() * slope {
            // The point is beside the sloping sides, in the column before.
            line -= 1;
        }
        let place = (across - line * half + half).div_euclid(2 * half);
        if self.is_pointy() {
            Cell::new(place as i32, line as i32)
        } else {
            Cell::new(line as i32, place as i32)
        }
    }

    /// The grid that boxes are sorted on. It is this one, except that hexagons count as rectangles in
    /// shifted rows.
    pub(crate) const fn upright(self) -> Self {
        if !self.is_hexagonal() {
            return self;
        }
        let [east, south] = self.basis();
        Self { shape: Shape::Square, tile: Size::new(east.x, south.y), side: 0, top: None, ..self }
    }

    /// The movement that takes a box to the same place of the screen on the [upright](Self::upright)
    /// grid.
    pub(crate) fn shift_to_upright(self, volume: Volume) -> Shift {
        let (min, max) = (volume.min(), volume.max());
        match self.top {
            Some(Top::Flat) => Shift::new(0, min.x.midpoint(max.x).div_euclid(2), 0),
            Some(Top::Pointy) => Shift::new(min.y.midpoint(max.y).div_euclid(2), 0, 0),
            None => Shift::default(),
        }
    }
}

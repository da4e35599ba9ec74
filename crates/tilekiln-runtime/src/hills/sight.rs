//! Lines of sight over hills: where one meets the ground, and which cells can hide anything.
//!
//! A line of sight keeps its `x − y`, which is called its column. A point on it is given by its
//! `x + y`, called its nearness, which grows toward the viewer. Both are in cells.

use super::Heights;
use crate::{Cell, Grid, Position, ScreenPoint};

/// The points of the map that are drawn at one point of the screen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    column: f64,
    /// The nearness at which the line meets the floor.
    on_floor: f64,
    /// How many blocks the line rises for each unit of nearness.
    rise: f64,
}

fn in_cells(units: i32) -> f64 {
    f64::from(units) / f64::from(Position::UNIT)
}

impl Sight {
    fn rise(grid: Grid) -> f64 {
        f64::from(grid.half_row()) / f64::from(grid.block_px)
    }

    /// The line through the middle of a pixel.
    pub fn at_pixel(pixel: ScreenPoint, grid: Grid) -> Self {
        Self {
            column: (2.0 * f64::from(pixel.x) + 1.0) / f64::from(grid.tile.width),
            on_floor: (2.0 * f64::from(pixel.y) + 1.0) / f64::from(grid.tile.height),
            rise: Self::rise(grid),
        }
    }

    /// Whether the ground of one cell hides a point, by more than a pixel.
    pub fn is_hidden(point: Position, cell: Cell, heights: Heights, grid: Grid) -> bool {
        let (x, y, rise) = (in_cells(point.x), in_cells(point.y), Self::rise(grid));
        let height = in_cells(point.z) + 1.0 / f64::from(grid.block_px);
        let sight = Self { column: x - y, on_floor: x + y - height / rise, rise };
        sight.meets(cell, heights).is_some_and(|nearness| nearness > x + y)
    }

    /// The nearness at which the line, coming from the viewer, enters a cell's top or its cliff.
    fn meets(self, cell: Cell, heights: Heights) -> Option<f64> {
        let (x, y) = (f64::from(cell.x), f64::from(cell.y));
        let (aside, middle) = (self.column - (x - y), x + y);
        let reach = 1.0 - aside.abs();
        if reach <= 0.0 {
            return None;
        }
        // How many blocks the line is under the surface, this far in front of the cell's middle.
        let depth = |ahead: f64| {
            heights.at((ahead + aside) / 2.0, (ahead - aside) / 2.0)
                - (middle + ahead - self.on_floor) * self.rise
        };
        if depth(reach) >= 0.0 {
            return Some(middle + reach);
        }
        // Along the line, the surface can only bend in the middle of the cell.
        let (near, far) =
            [(reach, 0.0), (0.0, -reach)].into_iter().find(|&(_, far)| depth(far) >= 0.0)?;
        Some(middle + near + (far - near) * depth(near) / (depth(near) - depth(far)))
    }

    /// The cell and the point of the ground that the line meets first. No corner that `heights_of`
    /// gives may be above `highest`.
    pub fn first_hit(
        self,
        highest: u8,
        heights_of: impl Fn(Cell) -> Heights,
    ) -> Option<(Cell, Position)> {
        let left_column = self.column.floor() as i32;
        let nearest = (self.on_floor + f64::from(highest) / self.rise).ceil() as i32 + 1;
        (self.on_floor.floor() as i32 - 1..=nearest).rev().find_map(|row| {
            // The line runs between two columns of cells, and crosses a cell of each in turn.
            let column = left_column + (row - left_column).rem_euclid(2);
            let cell = Cell::new(row.midpoint(column), row.midpoint(-column));
            let nearness = self.meets(cell, heights_of(cell))?;
            let [x, y, z] = [
                (nearness + self.column) / 2.0,
                (nearness - self.column) / 2.0,
                (nearness - self.on_floor) * self.rise,
            ]
            .map(|cells| (cells * f64::from(Position::UNIT)).round() as i32);
            // A point on the cell's east or south edge would belong to the next cell.
            let centre = Position::from(cell);
            let within = |at: i32, centre: i32| {
                at.clamp(centre - Position::HALF, centre + Position::HALF - 1)
            };
            Some((cell, Position::new(within(x, centre.x), within(y, centre.y), z)))
        })
    }
}

/// Where a cell's surface is on the screen, as the `y` of some of its points.
struct OnScreen {
    /// The left tip and the right tip.
    tips: [f64; 2],
    /// The top tip, the centre and the bottom tip.
    spine: [f64; 3],
}

impl OnScreen {
    fn of(cell: Cell, heights: Heights, grid: Grid) -> Self {
        let y = |east: f64, south: f64| {
            (f64::from(cell.x + cell.y) + east + south) * f64::from(grid.half_row())
                - heights.at(east, south) * f64::from(grid.block_px)
        };
        Self {
            tips: [y(-0.5, 0.5), y(0.5, -0.5)],
            spine: [y(-0.5, -0.5), y(0.0, 0.0), y(0.5, 0.5)],
        }
    }
}

/// Whether a cell covers any ground on the screen, and so may hide what stands there. Gentle slopes
/// never do: it takes a cliff or a slope that faces away from the viewer.
pub(crate) fn can_hide(cell: Cell, grid: Grid, heights_of: impl Fn(Cell) -> Heights) -> bool {
    let own = OnScreen::of(cell, heights_of(cell), grid);
    if !own.spine.is_sorted() {
        return true;
    }
    let top = own.spine[0].min(own.tips[0]).min(own.tips[1]);
    // Each half of the cell has a strip of half cells behind it, up the screen. All edges within a
    // strip are straight, so it is enough to compare the strip's two sides.
    for side in 0..2 {
        for steps in 1.. {
            let (far, near) = ((steps + 1) / 2, steps / 2);
            let behind = if side == 0 { cell.step(-far, -near) } else { cell.step(-near, -far) };
            if f64::from((behind.x + behind.y + 1) * grid.half_row()) <= top {
                break;
            }
            let other = OnScreen::of(behind, heights_of(behind), grid);
            let spine = other.spine.into_iter().fold(f64::MIN, f64::max);
            let (at_tip, at_spine) =
                if far == near { (other.tips[side], spine) } else { (spine, other.tips[1 - side]) };
            if at_tip > own.tips[side] || at_spine > own.spine[0] {
                return true;
            }
        }
    }
    false
}

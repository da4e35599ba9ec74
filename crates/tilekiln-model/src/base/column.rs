//! Measures the lowest opaque pixel of each pixel column against the two lower edges of a base, the
//! diamond of floor that a sprite stands on. Columns that lie on one line "vote" for an edge. The
//! "tip" is the base's bottom corner, where the two edges meet.

use tilekiln_core::picture::divide_rounding;
use tilekiln_runtime::{CanvasPoint, Offset, Position, Size};

use super::Base;

/// One pixel. Distances in this module are in sixteenths of a pixel.
pub const PIXEL: i64 = 16;
/// The fewest columns that can make an edge.
pub const MIN_VOTERS: usize = 4;
/// How far above or below an edge a column may end and still count towards the edge's length.
pub const EDGE_TOLERANCE: i64 = PIXEL * 3 / 2;
/// A tip this far to one side still counts as aligned, because a canvas of odd width can't do
/// better.
const SIDEWAYS_TOLERANCE: i64 = PIXEL / 2;
/// A tip is rounded to a row if it is at most this far above the row, or less than the rest of a
/// pixel below it. The band is lopsided so that it admits both styles of diamond: bottom rows of 2,
/// 6, 10… pixels and of 4, 8, 12… pixels.
const UPWARD_TOLERANCE: i64 = PIXEL / 8;

/// The index of the lower left edge in a pair of edges.
pub const LEFT: usize = 0;
/// The index of the lower right edge in a pair of edges.
pub const RIGHT: usize = 1;

/// The bottom end of one pixel column, relative to the expected base.
#[derive(Clone, Copy)]
pub struct Column {
    /// The column's x on the canvas, in whole pixels.
    pub x: i32,
    /// How far the column is to the right of the expected tip.
    pub across: i64,
    /// How far the column ends below the expected left and right edges, times the tile's width.
    pub residuals: [i64; 2],
}

impl Column {
    /// Measures the column whose lowest opaque pixel is just above the point `under`. Here "opaque"
    /// means at least half opaque. The base's `outline` is taken off the column's height.
    pub fn new(under: CanvasPoint, base: Base) -> Self {
        let Size { width, height } = base.grid.tile;
        // Art that covers only part of its footprint has its tip this far from the footprint's.
        let [inset_x, inset_y] = <[i32; 2]>::from(base.inset())
            .map(|inset| i64::from(inset) * PIXEL / i64::from(Position::UNIT));
        let across = i64::from(2 * under.x + 1 - base.doubled_tip_x()) * PIXEL / 2 - inset_x;
        let down = i64::from(under.y - base.outline - base.bottom()) * PIXEL - inset_y;
        let (down, slope) = (down * i64::from(width), across * i64::from(height));
        Self { x: under.x, across, residuals: [down - slope, down + slope] }
    }

    /// Returns the column reflected in the vertical line through the tip. `x` is left unchanged.
    pub fn mirrored(self) -> Self {
        let [left, right] = self.residuals;
        Self { across: -self.across, residuals: [right, left], ..self }
    }
}

/// Returns the largest group of columns whose residuals for `edge` differ by less than `window`. A
/// tie goes to the group that is lowest on screen.
pub fn densest(columns: &[Column], edge: usize, window: i64) -> Vec<Column> {
    let mut sorted = columns.to_vec();
    sorted.sort_by_key(|column| column.residuals[edge]);
    let windows = (0..sorted.len()).map(|start| {
        let limit = sorted[start].residuals[edge] + window;
        start..sorted.partition_point(|column| column.residuals[edge] < limit)
    });
    sorted[windows.max_by_key(ExactSizeIterator::len).unwrap_or_default()].to_vec()
}

/// Returns the mean distance by which `voters` end below the expected edge. `voters` must not be
/// empty.
pub fn mean_drop(voters: &[Column], edge: usize, base: Base) -> i64 {
    let sum = voters.iter().map(|column| column.residuals[edge]).sum();
    divide_rounding(sum, voters.len() as i64 * i64::from(base.grid.tile.width))
}

/// Rounds a tip's offset from sixteenths of a pixel to whole pixels, allowing for the tolerances.
pub fn in_whole_pixels(across: i64, down: i64) -> Offset {
    let beyond_tolerance = (across.abs() - SIDEWAYS_TOLERANCE).max(0);
    let x = across.signum() * (beyond_tolerance + PIXEL - 1).div_euclid(PIXEL);
    let y = (down + UPWARD_TOLERANCE).div_euclid(PIXEL);
    Offset::new(x as i32, y as i32)
}

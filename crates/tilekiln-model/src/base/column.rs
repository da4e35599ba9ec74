//! The lowest opaque pixel of a column, measured against the two lower edges of a base.

use tilekiln_core::picture::divide_rounding;
use tilekiln_runtime::{CanvasPoint, Offset, Position, Size};

use super::Base;

/// Distances here are in sixteenths of a pixel.
pub const PIXEL: i64 = 16;
/// Fewer columns than this make no edge.
pub const MIN_VOTERS: usize = 4;
/// How far from an edge a column may be, and still lengthen it.
pub const EDGE_TOLERANCE: i64 = PIXEL * 3 / 2;
/// A tip this far to one side is in its place: a canvas of odd width can't do better.
const SIDEWAYS_TOLERANCE: i64 = PIXEL / 2;
/// A tip this far above a whole row counts as on it, and so does one up to the rest of a pixel
/// below. The band is lopsided, to admit bottom rows of both 2, 6, 10… and 4, 8, 12… pixels.
const UPWARD_TOLERANCE: i64 = PIXEL / 8;

/// The edges, as indices.
pub const LEFT: usize = 0;
pub const RIGHT: usize = 1;

#[derive(Clone, Copy)]
pub struct Column {
    pub x: i32,
    /// How far right of the expected tip it is.
    pub across: i64,
    /// How far below the expected left edge, and right edge, it ends; times the tile's width.
    pub residuals: [i64; 2],
}

impl Column {
    pub fn new(under: CanvasPoint, base: Base) -> Self {
        let Size { width, height } = base.grid.tile;
        let [inset_x, inset_y] = <[i32; 2]>::from(base.inset())
            .map(|inset| i64::from(inset) * PIXEL / i64::from(Position::UNIT));
        let across = i64::from(2 * under.x + 1 - base.doubled_tip_x()) * PIXEL / 2 - inset_x;
        let down = i64::from(under.y - base.outline - base.bottom()) * PIXEL - inset_y;
        let (down, slope) = (down * i64::from(width), across * i64::from(height));
        Self { x: under.x, across, residuals: [down - slope, down + slope] }
    }

    /// As it would be in a mirror through the tip.
    pub fn mirrored(self) -> Self {
        let [left, right] = self.residuals;
        Self { across: -self.across, residuals: [right, left], ..self }
    }
}

/// The columns in the window of residuals that holds most; of equals, the lowest on screen.
pub fn densest(columns: &[Column], edge: usize, window: i64) -> Vec<Column> {
    let mut sorted = columns.to_vec();
    sorted.sort_by_key(|column| column.residuals[edge]);
    let windows = (0..sorted.len()).map(|start| {
        let limit = sorted[start].residuals[edge] + window;
        start..sorted.partition_point(|column| column.residuals[edge] < limit)
    });
    sorted[windows.max_by_key(ExactSizeIterator::len).unwrap_or_default()].to_vec()
}

/// How far below an edge's expected place these columns end. There must be some.
pub fn mean_drop(voters: &[Column], edge: usize, base: Base) -> i64 {
    let sum = voters.iter().map(|column| column.residuals[edge]).sum();
    divide_rounding(sum, voters.len() as i64 * i64::from(base.grid.tile.width))
}

pub fn in_whole_pixels(across: i64, down: i64) -> Offset {
    let beyond_tolerance = (across.abs() - SIDEWAYS_TOLERANCE).max(0);
    let x = across.signum() * (beyond_tolerance + PIXEL - 1).div_euclid(PIXEL);
    let y = (down + UPWARD_TOLERANCE).div_euclid(PIXEL);
    Offset::new(x as i32, y as i32)
}

//! Checks the position of a thin wall, which shows only one edge of its base (its floor diamond). A
//! "tip" is a corner of that diamond. Distances of type `i64` are in sixteenths of a pixel.
//!
//! A wall's underside (its lower outline) is a long foot and, if it has any thickness, a short end
//! cap. A wall on the east or the west is mirrored before it is measured, so every foot runs down
//! to the right.
//!
//! ```text
//!      south wall                     north wall
//!           ·                           f   ·
//!       ·       ·                       · f f   ·
//!   f f           ·                 ·         f f   c      f: the foot
//!       f f     c                       ·       · c        c: the cap
//!           f c                             ·
//! ```
//!
//! The foot of a near (south or east) wall is on the cell's edge. The foot of a far wall is inside
//! the cell, by a thickness that no setting gives, but the wall's cap is on the cell's edge and
//! ends at the side tip.

use tilekiln_core::picture::{Measurements, divide_rounding};
use tilekiln_runtime::{Direction, Offset, Size};

use super::Base;
use super::column::{
    Column, EDGE_TOLERANCE, LEFT, MIN_VOTERS, PIXEL, RIGHT, densest, in_whole_pixels, mean_drop,
};

/// The columns found on the foot must make up at least its length divided by this. A doorway may
/// take up the rest.
const MIN_FOOT_DIVISOR: i64 = 5;
/// How much too long or too short a foot may be.
const LENGTH_TOLERANCE: i64 = 2 * PIXEL;
/// The tolerance is the foot's length divided by this, if that is more than `LENGTH_TOLERANCE`.
const LENGTH_TOLERANCE_DIVISOR: i64 = 16;

/// Returns how far the wall is from its expected position, or `None` if no foot of the right length
/// is found.
pub fn offset(art: &Measurements, base: Base, side: Direction) -> Option<Offset> {
    let is_mirrored = matches!(side, Direction::East | Direction::West);
    // A `box` setting says where the foot is, so the wall is measured as a near one on any side.
    let is_near = matches!(side, Direction::South | Direction::East) || !base.fills_footprint();

    let mut columns = Vec::from_iter(art.underside().map(|point| Column::new(point, base)));
    let mut edges = base.edges().map(|edge| i64::from(edge) * PIXEL);
    if is_mirrored {
        columns = columns.into_iter().rev().map(Column::mirrored).collect();
        edges.reverse();
    }
    let wall = WallUnderside::find(&columns, base, edges[LEFT])?;
    let Offset { x, y } = if is_near { wall.near_offset() } else { wall.far_offset(edges[RIGHT]) };
    Some(Offset::new(if is_mirrored { -x } else { x }, y))
}

/// A wall's measured foot and cap. Positions are horizontal distances from the base's bottom tip.
struct WallUnderside {
    tile: Size,
    /// The expected length of the foot.
    length: i64,
    /// The position of the foot's left end.
    start: i64,
    /// The position at which the foot meets the cap.
    corner: i64,
    /// The position of the wall's right end.
    end: i64,
    /// How far the foot is below the base's lower left edge.
    foot_drop: i64,
    /// How far the cap is below the base's lower right edge. `None` if no cap was found.
    cap_drop: Option<i64>,
    /// Whether the cap has enough columns to count as an edge by itself.
    is_cap_long: bool,
}

impl WallUnderside {
    /// Fits a foot and a cap to the columns. Returns `None` if no foot is about `length` long.
    fn find(columns: &[Column], base: Base, length: i64) -> Option<Self> {
        let tile = base.grid.tile;
        let (width, height) = (i64::from(tile.width), i64::from(tile.height));
        let is_on = |column: &Column, edge: usize, drop: i64| {
            (column.residuals[edge] - drop * width).abs() <= EDGE_TOLERANCE * width
        };

        let foot = voters(columns, LEFT, base);
        if foot.len() < MIN_VOTERS || MIN_FOOT_DIVISOR * PIXEL * (foot.len() as i64) < length {
            return None;
        }
        let (foot_drop, foot_end) = (drop_of(&foot, LEFT, base)?, foot.last()?.across);
        // The column at the corner may lie on both lines.
        let beyond = &columns[columns.partition_point(|column| column.across < foot_end)..];
        let cap = voters(beyond, RIGHT, base);
        let last = &foot[foot.len() - 1];
        let cap_drop = drop_of(&cap, RIGHT, base).filter(|&drop| is_on(last, RIGHT, drop));

        // A cap that is too short to be fitted still adds to the wall's length.
        let cap_line = cap_drop.unwrap_or(last.residuals[RIGHT] / width);
        let is_on_wall =
            |column: &&Column| is_on(column, LEFT, foot_drop) || is_on(column, RIGHT, cap_line);
        let start =
            columns.iter().find(|column| is_on(column, LEFT, foot_drop))?.across - PIXEL / 2;
        let end = columns.iter().rfind(is_on_wall)?.across + PIXEL / 2;
        let corner = match cap_drop {
            Some(cap_drop) => divide_rounding((cap_drop - foot_drop) * width, 2 * height),
            None => foot_end + PIXEL / 2,
        };
        let tolerance = (length / LENGTH_TOLERANCE_DIVISOR).max(LENGTH_TOLERANCE);
        let fits = (corner - start - length).abs() <= tolerance;
        fits.then_some(Self {
            tile,
            length,
            start,
            corner,
            end,
            foot_drop,
            cap_drop,
            is_cap_long: cap.len() >= MIN_VOTERS,
        })
    }

    /// Returns the wall's offset, given that its foot belongs on the base's lower left edge.
    fn near_offset(&self) -> Offset {
        // Pixel art often leaves out the column at a side tip, which shortens the foot by a pixel.
        let missing = (self.length - (self.corner - self.start)).clamp(0, PIXEL);
        let inward = self.start + self.length;
        let across = match self.cap_drop {
            Some(_) => self.corner,
            None => inward - inward.clamp(0, missing),
        };
        self.round_offset(across, |rise| self.foot_drop + rise)
    }

    /// Returns the wall's offset, given that its cap belongs on the base's lower right edge.
    /// `depth` is the horizontal distance from the bottom tip to the side tip.
    fn far_offset(&self, depth: i64) -> Offset {
        // A short cap's height is less reliable than the width that it adds to the foot.
        let down = |end: i64, rise| {
            let thickness = (end - self.start - self.length).max(0);
            match self.cap_drop {
                Some(cap_drop) if self.is_cap_long => cap_drop - rise,
                _ => self.foot_drop + 2 * self.rise_over(depth - thickness) + rise,
            }
        };
        // A wall that lacks the column at the side tip is still aligned if its foot and cap are.
        let inward = depth - self.end;
        if inward == PIXEL && self.round_offset(0, |rise| down(depth, rise)) == Offset::ZERO {
            return Offset::ZERO;
        }
        self.round_offset(-inward, |rise| down(self.end, rise))
    }

    /// Rounds an offset to whole pixels. `down` computes the vertical part, given how far an edge
    /// falls over the rounded horizontal part.
    fn round_offset(&self, across: i64, down: impl Fn(i64) -> i64) -> Offset {
        // `in_whole_pixels` takes up to half a pixel sideways as 0, and rounds the rest outward.
        let whole = i64::from(in_whole_pixels(across, 0).x) * PIXEL;
        in_whole_pixels(whole, down(self.rise_over(whole)))
    }

    /// Returns how far an edge of the tile rises or falls over the horizontal distance `run`.
    fn rise_over(&self, run: i64) -> i64 {
        divide_rounding(run * i64::from(self.tile.height), self.tile.width.into())
    }
}

/// Returns the largest group of columns that lie on a line with this edge's slope, left to right.
/// Their heights above or below the line differ by less than a pixel.
fn voters(columns: &[Column], edge: usize, base: Base) -> Vec<Column> {
    let mut voters = densest(columns, edge, PIXEL * i64::from(base.grid.tile.width));
    voters.sort_by_key(|column| column.across);
    voters
}

/// Returns how far the columns in `voters` lie below the expected edge, or `None` if there are
/// fewer than two. An odd last column is left out: a step of the pixel staircase is two columns
/// wide, and half a step would skew the mean of a short line.
fn drop_of(voters: &[Column], edge: usize, base: Base) -> Option<i64> {
    let whole_steps = &voters[..voters.len() - voters.len() % 2];
    (!whole_steps.is_empty()).then(|| mean_drop(whole_steps, edge, base))
}

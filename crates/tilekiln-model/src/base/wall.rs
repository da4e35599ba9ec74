//! Finding the one edge that a thin wall shows of its base.
//!
//! A wall's underside is a long foot and, if it has any thickness, a short end cap. A wall on the
//! east or the west is measured in a mirror, so every foot runs down to the right.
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
//! The foot of a near wall is on the cell's edge. That of a far wall is inside the cell, by a
//! thickness that no setting gives, but its cap is on the cell's edge and ends at the side tip.

use tilekiln_core::picture::{Measurements, divide_rounding};
use tilekiln_runtime::{Direction, Offset, Size};

use super::Base;
use super::column::{
    Column, EDGE_TOLERANCE, LEFT, MIN_VOTERS, PIXEL, RIGHT, densest, in_whole_pixels, mean_drop,
};

/// A doorway may take the rest of the foot.
const LEAST_SHARE_DIVISOR: i64 = 5;
/// A foot may be this much too long or too short, or this share of its length if that is more.
const LENGTH_TOLERANCE: i64 = 2 * PIXEL;
const LENGTH_TOLERANCE_DIVISOR: i64 = 16;

/// How far the wall is from its place. `None` if no foot of the right length is found.
pub fn offset(art: &Measurements, base: Base, side: Direction) -> Option<Offset> {
    let is_mirrored = matches!(side, Direction::East | Direction::West);
    // A `box` says where the foot is, whichever side the wall is on.
    let is_near = matches!(side, Direction::South | Direction::East) || !base.fills_footprint();

    let mut columns = Vec::from_iter(art.underside().map(|point| Column::new(point, base)));
    let mut edges = base.edges().map(|edge| i64::from(edge) * PIXEL);
    if is_mirrored {
        columns = columns.into_iter().rev().map(Column::mirrored).collect();
        edges.reverse();
    }
    let wall = Underside::find(&columns, base, edges[LEFT])?;
    let Offset { x, y } = if is_near { wall.as_near() } else { wall.as_far(edges[RIGHT]) };
    Some(Offset::new(if is_mirrored { -x } else { x }, y))
}

/// Places are across from the base's tip, and drops are below its two lower edges.
struct Underside {
    tile: Size,
    /// How long the foot should be.
    length: i64,
    start: i64,
    /// Where the foot meets the cap.
    corner: i64,
    end: i64,
    foot_drop: i64,
    cap_drop: Option<i64>,
    is_cap_long: bool,
}

impl Underside {
    fn find(columns: &[Column], base: Base, length: i64) -> Option<Self> {
        let tile = base.grid.tile;
        let (width, height) = (i64::from(tile.width), i64::from(tile.height));
        let is_on = |column: &Column, edge: usize, drop: i64| {
            (column.residuals[edge] - drop * width).abs() <= EDGE_TOLERANCE * width
        };

        let foot = voters(columns, LEFT, base);
        if foot.len() < MIN_VOTERS || LEAST_SHARE_DIVISOR * PIXEL * (foot.len() as i64) < length {
            return None;
        }
        let (foot_drop, foot_end) = (drop_of(&foot, LEFT, base)?, foot.last()?.across);
        // The column at the corner may lie on both lines.
        let beyond = &columns[columns.partition_point(|column| column.across < foot_end)..];
        let cap = voters(beyond, RIGHT, base);
        let last = &foot[foot.len() - 1];
        let cap_drop = drop_of(&cap, RIGHT, base).filter(|&drop| is_on(last, RIGHT, drop));

        // A cap that is too short to vote still lengthens the wall.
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

    fn as_near(&self) -> Offset {
        // Pixel art often leaves out the column at a side tip, and the foot is then short by as much.
        let missing = (self.length - (self.corner - self.start)).clamp(0, PIXEL);
        let inward = self.start + self.length;
        let across = match self.cap_drop {
            Some(_) => self.corner,
            None => inward - inward.clamp(0, missing),
        };
        self.on_line(across, |rise| self.foot_drop + rise)
    }

    /// `depth` is how far across the side tip is.
    fn as_far(&self, depth: i64) -> Offset {
        // The place of a short cap is less certain than the width that it adds to the foot.
        let down = |end: i64, rise| {
            let thickness = (end - self.start - self.length).max(0);
            match self.cap_drop.filter(|_| self.is_cap_long) {
                Some(cap_drop) => cap_drop - rise,
                None => self.foot_drop + 2 * self.rise_over(depth - thickness) + rise,
            }
        };
        // A wall that lacks the column at the side tip is in its place if its lines are.
        let inward = depth - self.end;
        if inward == PIXEL && self.on_line(0, |rise| down(depth, rise)) == Offset::ZERO {
            return Offset::ZERO;
        }
        self.on_line(-inward, |rise| down(self.end, rise))
    }

    /// `down` is given how much an edge falls over the sideways part of the offset.
    fn on_line(&self, across: i64, down: impl Fn(i64) -> i64) -> Offset {
        let whole = i64::from(in_whole_pixels(across, 0).x) * PIXEL;
        in_whole_pixels(whole, down(self.rise_over(whole)))
    }

    fn rise_over(&self, run: i64) -> i64 {
        divide_rounding(run * i64::from(self.tile.height), self.tile.width.into())
    }
}

/// The columns that agree on a line with this edge's slope, from the left.
fn voters(columns: &[Column], edge: usize, base: Base) -> Vec<Column> {
    let mut voters = densest(columns, edge, PIXEL * i64::from(base.grid.tile.width));
    voters.sort_by_key(|column| column.across);
    voters
}

/// A stair's step is two columns wide, and half of one would tilt the mean of a short line.
fn drop_of(voters: &[Column], edge: usize, base: Base) -> Option<i64> {
    let whole_steps = &voters[..voters.len() - voters.len() % 2];
    (!whole_steps.is_empty()).then(|| mean_drop(whole_steps, edge, base))
}

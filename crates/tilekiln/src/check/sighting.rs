//! Finding the base diamond in a sprite's pixels.
//!
//! Each column's lowest opaque pixel votes for where the diamond's left and right lower edges
//! would be if it lay on them. Two edges with enough votes meet at the tip. Voting copes with what
//! a bounding box does not: shadows, overhangs, anti-aliasing and every style of stair.

use tilekiln_runtime::{CanvasPoint, Offset, Size};

use crate::picture::{Picture, divide_rounding};
use crate::stance::Base;

/// Distances here are in sixteenths of a pixel.
const PIXEL: i64 = 16;
const MIN_VOTERS: usize = 4;
/// How far from an edge a column may be, and still lengthen it.
const EDGE_TOLERANCE: i64 = PIXEL * 3 / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sighting {
    /// A base of the right size, this far from where it belongs.
    Whole(Offset),
    /// Two edges that make a base of another size or shape.
    Other(Edges),
    /// A base whose tip lies so far below the canvas that too little is left to measure. It is
    /// about this far from where it belongs.
    Cropped(Offset),
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edges {
    /// From where the tip belongs to where they meet.
    pub offset: Offset,
    /// How many columns each one spans.
    pub left: i32,
    pub right: i32,
    /// Whether they have the votes that a whole base needs.
    pub are_firm: bool,
}

#[derive(Clone, Copy)]
struct Column {
    x: i32,
    /// How far right of the expected tip it is.
    across: i64,
    /// How far below the expected left edge, and right edge, it ends; times the tile's width.
    residuals: [i64; 2],
}

impl Sighting {
    /// How many columns of an underside lie on edges with this base's slope.
    #[cfg(feature = "tools")]
    pub fn votes(underside: &[CanvasPoint], base: Base) -> usize {
        let columns: Vec<_> = underside.iter().map(|&point| Column::new(point, base)).collect();
        Vee::fit(&columns, base).map_or(0, |vee| vee.voters.iter().map(Vec::len).sum())
    }

    pub fn of(picture: &Picture, base: Base) -> Self {
        let underside = picture.underside();
        let Size { width, height } = base.grid.tile;
        let is_on_floor = |point: &&CanvasPoint| point.y == base.canvas.height;
        let on_floor = underside.iter().filter(is_on_floor).count() as i32;
        let cut = if on_floor > 3 * width / height { on_floor } else { 0 };

        let columns: Vec<_> = underside.iter().map(|&point| Column::new(point, base)).collect();
        let voting = columns.iter().zip(&underside).filter(|(_, p)| cut == 0 || !is_on_floor(p));
        let voters: Vec<_> = voting.map(|(column, _)| *column).collect();
        match Vee::fit(&voters, base).and_then(|vee| vee.measure(&columns, cut)) {
            Some(whole @ Self::Whole(_)) => whole,
            other => cropped(&underside, cut, base).or(other).unwrap_or(Self::Nothing),
        }
    }
}

impl Column {
    fn new(under: CanvasPoint, base: Base) -> Self {
        let Size { width, height } = base.grid.tile;
        let tip_in_quarters = 2 * base.canvas.width + (base.footprint.x - base.footprint.y) * width;
        let across = i64::from(4 * under.x + 2 - tip_in_quarters) * PIXEL / 4;
        let down = i64::from(under.y - base.outline - base.bottom()) * PIXEL * i64::from(width);
        let slope = across * i64::from(height);
        Self { x: under.x, across, residuals: [down - slope, down + slope] }
    }
}

/// The two lower edges.
struct Vee {
    base: Base,
    voters: [Vec<Column>; 2],
}

impl Vee {
    fn fit(columns: &[Column], base: Base) -> Option<Self> {
        let window = PIXEL * i64::from(base.grid.tile.width);
        let mut vee = Self { base, voters: [0, 1].map(|side| densest(columns, side, window)) };
        // A column beyond the tip lies on an edge's line only by chance.
        let tip = vee.tip()?.0;
        vee.voters[0].retain(|column| column.across <= tip);
        vee.voters[1].retain(|column| column.across >= tip);
        Some(vee)
    }

    /// How far below its expected place an edge is.
    fn drop(&self, side: usize) -> Option<i64> {
        let voters = Some(&self.voters[side]).filter(|voters| voters.len() >= MIN_VOTERS)?;
        let sum = voters.iter().map(|column| column.residuals[side]).sum();
        Some(divide_rounding(sum, voters.len() as i64 * i64::from(self.base.grid.tile.width)))
    }

    /// How far right of and below its expected place the tip is.
    fn tip(&self) -> Option<(i64, i64)> {
        let (left, right, tile) = (self.drop(0)?, self.drop(1)?, self.base.grid.tile);
        let across =
            divide_rounding((right - left) * i64::from(tile.width), 2 * i64::from(tile.height));
        Some((across, divide_rounding(left + right, 2)))
    }

    fn measure(&self, columns: &[Column], cut: i32) -> Option<Sighting> {
        let (base, width) = (self.base, self.base.grid.tile.width);
        let (across, down) = self.tip()?;
        let drops = [self.drop(0)?, self.drop(1)?].map(|drop| drop * i64::from(width));
        let mut on_vee = columns.iter().filter(|column| {
            let side = usize::from(column.across > across);
            (column.residuals[side] - drops[side]).abs() <= EDGE_TOLERANCE * i64::from(width)
        });
        let first = on_vee.next()?;
        let last = on_vee.next_back()?;
        let span = last.x - first.x + 1;
        let left = divide_rounding(across - first.across + PIXEL / 2, PIXEL) as i32;

        // The bands are lopsided, to admit bottom rows of both 2, 6, 10… and 4, 8, 12… pixels.
        let offset = Offset::new(
            (across.signum() * ((across.abs() + 7) / PIXEL)) as i32,
            (down + 2).div_euclid(PIXEL) as i32,
        );
        let cells = [base.footprint.x, base.footprint.y];
        let is_firm =
            |side: usize| 10 * self.voters[side].len() as i32 >= 3 * (cells[side] * width - cut);
        let are_firm = is_firm(0) && is_firm(1);
        let touches_side = first.x == 0 || last.x == base.canvas.width - 1;
        // With no limit, any one long edge would pass for a base that is mostly off the canvas.
        let may_be_lost = if touches_side { offset.x.abs().min((width / 8).max(4)) } else { 0 };

        // A 2×3 base is as wide as a 3×2 one; only the lengths of its edges tell them apart.
        let is_shaped = (2 * left - cells[0] * width).abs() <= width / 2 + 2 * may_be_lost;
        Some(if are_firm && is_shaped && is_base_wide(span, base, may_be_lost) {
            Sighting::Whole(offset)
        } else {
            Sighting::Other(Edges { offset, left, right: span - left, are_firm })
        })
    }
}

/// The columns in the window of residuals that holds most; of equals, the lowest on screen.
fn densest(columns: &[Column], side: usize, window: i64) -> Vec<Column> {
    let mut sorted = columns.to_vec();
    sorted.sort_by_key(|column| column.residuals[side]);
    let windows = (0..sorted.len()).map(|start| {
        let limit = sorted[start].residuals[side] + window;
        start..sorted.partition_point(|column| column.residuals[side] < limit)
    });
    sorted[windows.max_by_key(ExactSizeIterator::len).unwrap_or_default()].to_vec()
}

fn is_base_wide(span: i32, base: Base, may_be_lost: i32) -> bool {
    let wanted = base.size().width;
    let tolerance = (wanted / 32).max(2) + may_be_lost;
    (wanted - tolerance..=wanted + tolerance + 2 * base.outline).contains(&span)
}

/// Looks for a flat bottom on the canvas's edge, with the stubs of both edges rising from it.
fn cropped(underside: &[CanvasPoint], cut: i32, base: Base) -> Option<Sighting> {
    let Size { width, height } = base.grid.tile;
    let first = underside.iter().find(|point| point.y == base.canvas.height)?.x;
    let on_stubs = underside.iter().filter(|point| {
        let outward = (first - point.x).max(point.x - (first + cut - 1));
        let rise = base.canvas.height - point.y;
        outward > 0 && rise > 0 && 2 * (rise * width - outward * height).abs() <= 3 * width
    });
    let stubs = on_stubs.count() as i32;
    let lopsided = (base.footprint.x - base.footprint.y) * width / 2;
    let offset = Offset::new(
        (2 * first + cut - base.canvas.width - lopsided) / 2,
        base.margin + (cut * height - 1) / (2 * width),
    );
    (cut > 0 && stubs >= 2 && is_base_wide(cut + stubs, base, 0))
        .then_some(Sighting::Cropped(offset))
}

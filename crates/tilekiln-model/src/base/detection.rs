//! Finds a sprite's base, the diamond of floor that it stands on, in its pixels.
//!
//! Each column's lowest opaque pixel votes for where the diamond's left and right lower edges would
//! be if it lay on them. Two edges with enough votes meet at the tip, the diamond's bottom corner.
//! Voting copes with what a bounding box does not: shadows, overhangs, anti-aliasing and every
//! style of stair.
//!
//! ```text
//!  o                             o    an eave: its columns agree with no others
//!    L L                     R R
//!        L L             R R          L and R: columns whose residuals, their heights
//!            L o     R R              above or below the expected edge, agree
//!              o L R
//!                 ^ the tip           the o on the left edge is a tuft of grass
//! ```

use tilekiln_core::picture::{Measurements, divide_rounding};
use tilekiln_runtime::{CanvasPoint, Offset, Position, Size};

use super::column::{
    Column, EDGE_TOLERANCE, LEFT, MIN_VOTERS, PIXEL, RIGHT, densest, in_whole_pixels, mean_drop,
};
use super::{Base, BaseMode, BaseSettings, wall};

/// The percentage of an edge's columns that must vote for it for the base to count as whole.
const FIRM_PERCENT: i32 = 60;
/// A base may be this many pixels too wide or too narrow, or its width divided by
/// `WIDTH_TOLERANCE_DIVISOR` if that is more.
const WIDTH_TOLERANCE: i32 = 2;
const WIDTH_TOLERANCE_DIVISOR: i32 = 32;
/// This many pixels of a base may be off the side of the canvas, or a tile's width divided by
/// `OFF_CANVAS_DIVISOR` if that is more. With no limit, any one long edge would pass for a base
/// that is mostly off the canvas.
const OFF_CANVAS: i32 = 4;
const OFF_CANVAS_DIVISOR: i32 = 8;
/// A smaller base may stick out of its footprint by this many columns and still count as inside, or
/// by a tile's width divided by `SET_BACK_SLACK_DIVISOR` if that is more.
const SET_BACK_SLACK: i32 = 2;
const SET_BACK_SLACK_DIVISOR: i32 = 16;

/// What was found in the pixels where a base is expected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseDetection {
    /// A base of the right size, with its offset from the expected position.
    Whole(Offset),
    /// Two edges that make a base of another size or shape.
    Other(Edges),
    /// A base whose tip lies so far below the canvas that too little is left to measure. The offset
    /// from the expected position is an estimate.
    Cropped(Offset),
    /// No base was found, or none was looked for.
    Nothing,
}

/// The two lower edges of a base, as they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edges {
    /// The offset from the expected tip to the point where the edges meet.
    pub offset: Offset,
    /// The number of columns that the left edge spans.
    pub left: i32,
    /// The number of columns that the right edge spans.
    pub right: i32,
    /// Whether both edges have as many votes as a whole base needs.
    pub are_firm: bool,
}

impl BaseDetection {
    /// Looks for the kind of base that the settings describe: a whole one, a thin wall's, or the
    /// part of the footprint that the `box` setting gives. Returns the base that the art was
    /// measured against, and what was found. Nothing is looked for in the modes `Free` and `None`.
    /// In `Auto`, a smaller base that lies inside the footprint also gives `Nothing`.
    pub fn as_declared(art: &Measurements, whole: Base, settings: &BaseSettings) -> (Base, Self) {
        let part = Base { ground: settings.ground.unwrap_or(whole.ground), ..whole };
        if matches!(settings.mode, BaseMode::Free | BaseMode::None) {
            return (whole, Self::Nothing);
        }
        if let Some(side) = settings.side {
            // A wall shows only one long edge, so it is found whole or not at all.
            return (part, wall::offset(art, part, side).map_or(Self::Nothing, Self::Whole));
        }
        // A small prop may be drawn on a whole cell of floor, so try the whole footprint first.
        let (on_floor, edges) = Self::with_edges(art, whole);
        let is_set_back = |edges: Edges| on_floor.is_set_back(edges, art, whole, &settings.levels);
        if settings.mode == BaseMode::Auto
            && part.fills_footprint()
            && edges.is_some_and(is_set_back)
        {
            return (whole, Self::Nothing);
        }
        if part.fills_footprint() || matches!(on_floor, Self::Whole(_)) {
            return (whole, on_floor);
        }
        // Art can't be drawn exactly on a tip that lies between pixels.
        let inset = part.inset();
        let is_exact = inset.x % Position::UNIT == 0 && inset.y % Position::UNIT == 0;
        match Self::of(art, part) {
            Self::Whole(Offset { x: -1..=1, y: -1..=1 }) if !is_exact => {
                (part, Self::Whole(Offset::ZERO))
            }
            Self::Cropped(_) => (part, Self::Nothing),
            found => (part, found),
        }
    }

    /// Looks for exactly this base in the art.
    pub fn of(art: &Measurements, base: Base) -> Self {
        Self::with_edges(art, base).0
    }

    /// Returns what was found, and the edges that were measured, if any.
    fn with_edges(art: &Measurements, base: Base) -> (Self, Option<Edges>) {
        // The point just below each column's lowest pixel that is at least half opaque.
        let underside = Vec::from_iter(art.underside());
        let cropped_columns = cropped_columns(&underside, base);

        // The columns of a cropped tip end on the canvas's edge, not on the base's.
        let may_vote = |point: &&CanvasPoint| cropped_columns == 0 || point.y < base.canvas.height;
        let columns = Vec::from_iter(underside.iter().map(|&point| Column::new(point, base)));
        let voters = underside.iter().filter(may_vote).map(|&point| Column::new(point, base));

        let fit = EdgeFit::new(&Vec::from_iter(voters), base);
        let (measured, edges) = fit.and_then(|fit| fit.measure(&columns, cropped_columns)).unzip();
        let detection = match measured {
            Some(whole @ Self::Whole(_)) => whole,
            other => {
                detect_cropped(&underside, cropped_columns, base).or(other).unwrap_or(Self::Nothing)
            }
        };
        (detection, edges)
    }

    /// Whether `edges` belong to a smaller base that lies inside the footprint, such as the base of
    /// a house that stands back in its lot. `levels` are the base's accepted vertical offsets, in
    /// pixels.
    fn is_set_back(self, edges: Edges, art: &Measurements, base: Base, levels: &[i32]) -> bool {
        let Size { width, height } = base.grid.tile;
        let [left, right] = base.edges();
        let has_full_edge = edges.left + 1 >= left || edges.right + 1 >= right;
        let slack = match self {
            // One full edge may belong to a whole base that has slipped off one side of its canvas
            // and left the other side empty. `core` is the bounding box of the pixels that are not
            // almost transparent.
            Self::Whole(_) if has_full_edge && art.core.size.width < base.width() => return false,
            Self::Whole(_) => 0,
            Self::Other(_) => (width / SET_BACK_SLACK_DIVISOR).max(SET_BACK_SLACK),
            Self::Cropped(_) | Self::Nothing => return false,
        };
        let is_within = |side: usize, end: i32| end <= base.edges()[side] + base.outline + slack;
        let fits_across = is_within(LEFT, edges.left - edges.offset.x)
            && is_within(RIGHT, edges.right + edges.offset.x);
        // The tip must have moved back from both lower edges, or at least have crossed neither.
        let is_behind = |level: &i32| {
            (level - edges.offset.y) * width / height + 2 * slack >= edges.offset.x.abs()
        };
        let span = edges.left + edges.right;
        span < base.width()
            && !matches_base_width(span, base, 0)
            && fits_across
            && levels.iter().any(is_behind)
    }

    /// Returns how many columns of the art lie on the best pair of edges with this base's slope,
    /// wherever they are, or 0 if either edge has too few.
    pub fn votes(art: &Measurements, base: Base) -> usize {
        let columns = Vec::from_iter(art.underside().map(|point| Column::new(point, base)));
        EdgeFit::new(&columns, base).map_or(0, |edges| edges.voters.iter().map(Vec::len).sum())
    }
}

/// The two lower edges, each held as the columns that vote for it. Distances of type `i64` are in
/// sixteenths of a pixel.
struct EdgeFit {
    base: Base,
    voters: [Vec<Column>; 2],
}

impl EdgeFit {
    /// Fits both edges to the columns. Returns `None` if either edge has too few votes.
    fn new(columns: &[Column], base: Base) -> Option<Self> {
        let window = PIXEL * i64::from(base.grid.tile.width);
        // For each edge, the largest group of columns within a pixel of one line with its slope.
        let voters = [LEFT, RIGHT].map(|side| densest(columns, side, window));
        let mut edges = Self { base, voters };

        // A column beyond the tip lies on an edge's line only by chance.
        let (tip, _) = edges.tip()?;
        edges.voters[LEFT].retain(|column| column.across <= tip);
        edges.voters[RIGHT].retain(|column| column.across >= tip);
        Some(edges)
    }

    /// Returns how far an edge is below its expected position, or `None` if it has too few votes.
    fn drop(&self, side: usize) -> Option<i64> {
        let voters = &self.voters[side];
        if voters.len() < MIN_VOTERS {
            return None;
        }
        Some(mean_drop(voters, side, self.base))
    }

    /// Returns how far the tip is to the right of and below its expected position.
    fn tip(&self) -> Option<(i64, i64)> {
        let (left, right, tile) = (self.drop(LEFT)?, self.drop(RIGHT)?, self.base.grid.tile);
        let across =
            divide_rounding((right - left) * i64::from(tile.width), 2 * i64::from(tile.height));
        Some((across, divide_rounding(left + right, 2)))
    }

    /// Measures the edges and classifies them as [`BaseDetection::Whole`] or
    /// [`BaseDetection::Other`]. Returns `None` if too few columns lie on them.
    fn measure(&self, columns: &[Column], cropped_columns: i32) -> Option<(BaseDetection, Edges)> {
        let (base, tile_width) = (self.base, self.base.grid.tile.width);
        let (across, down) = self.tip()?;
        let offset = in_whole_pixels(across, down);

        let [first, last] = self.ends(columns, across)?;
        let span = last.x - first.x + 1;
        let left = divide_rounding(across - first.across + PIXEL / 2, PIXEL) as i32;

        let touches_side = first.x == 0 || last.x == base.canvas.width - 1;
        let max_off_canvas = (tile_width / OFF_CANVAS_DIVISOR).max(OFF_CANVAS);
        let off_canvas = if touches_side { offset.x.abs().min(max_off_canvas) } else { 0 };

        let are_firm = [LEFT, RIGHT].into_iter().all(|side| self.is_firm(side, cropped_columns));
        // A 2×3 base is as wide as a 3×2 one; only the lengths of its edges tell them apart.
        let left_error = (left - base.edges()[LEFT]).abs();
        let has_right_shape = left_error <= tile_width / 4 + off_canvas;

        let edges = Edges { offset, left, right: span - left, are_firm };
        let is_whole = are_firm && has_right_shape && matches_base_width(span, base, off_canvas);
        let detection =
            if is_whole { BaseDetection::Whole(offset) } else { BaseDetection::Other(edges) };
        Some((detection, edges))
    }

    /// Returns the first and the last column that lie on the edges. `tip` is how far the edges meet
    /// to the right of the expected tip.
    fn ends(&self, columns: &[Column], tip: i64) -> Option<[Column; 2]> {
        let tile_width = i64::from(self.base.grid.tile.width);
        let drops = [self.drop(LEFT)?, self.drop(RIGHT)?];
        let mut on_edges = columns.iter().filter(|column| {
            let side = if column.across > tip { RIGHT } else { LEFT };
            let distance = (column.residuals[side] - drops[side] * tile_width).abs();
            distance <= EDGE_TOLERANCE * tile_width
        });
        Some([*on_edges.next()?, *on_edges.next_back()?])
    }

    /// Whether at least [`FIRM_PERCENT`] of an edge's uncropped columns vote for it.
    fn is_firm(&self, side: usize, cropped_columns: i32) -> bool {
        // Each edge has lost half of the cropped columns. The counts are doubled to avoid halves.
        let possible = 2 * self.base.edges()[side] - cropped_columns;
        let votes = 2 * self.voters[side].len() as i32;
        100 * votes >= FIRM_PERCENT * possible
    }
}

/// Whether `span` columns match the base's width, with `off_canvas` pixels of extra tolerance.
fn matches_base_width(span: i32, base: Base, off_canvas: i32) -> bool {
    let wanted = base.width();
    let tolerance = (wanted / WIDTH_TOLERANCE_DIVISOR).max(WIDTH_TOLERANCE) + off_canvas;
    (wanted - tolerance..=wanted + tolerance + 2 * base.outline).contains(&span)
}

/// Returns how many columns end on the canvas's bottom edge, or 0 if an uncropped tip could account
/// for them.
fn cropped_columns(underside: &[CanvasPoint], base: Base) -> i32 {
    let Size { width, height } = base.grid.tile;
    let on_edge = underside.iter().filter(|point| point.y == base.canvas.height).count() as i32;
    // A diamond is this wide a row and a half above its tip.
    let widest_tip = 3 * width / height;
    if on_edge > widest_tip { on_edge } else { 0 }
}

/// Detects a cropped base: a flat bottom, `flat` columns wide, on the canvas's bottom edge, with
/// the stubs of both edges rising from it.
fn detect_cropped(underside: &[CanvasPoint], flat: i32, base: Base) -> Option<BaseDetection> {
    if flat == 0 {
        return None;
    }
    let Size { width, height } = base.grid.tile;
    let first = underside.iter().find(|point| point.y == base.canvas.height)?.x;
    let last = first + flat - 1;
    let is_on_stub = |point: &&CanvasPoint| {
        let outward = (first - point.x).max(point.x - last);
        let rise = base.canvas.height - point.y;
        let distance = i64::from(rise * width - outward * height).abs() * PIXEL;
        outward > 0 && rise > 0 && distance <= EDGE_TOLERANCE * i64::from(width)
    };
    let stubs = underside.iter().filter(is_on_stub).count() as i32;
    if stubs < 2 || !matches_base_width(flat + stubs, base, 0) {
        return None;
    }
    let across = (2 * first + flat - base.doubled_tip_x()) / 2;
    let lost_rows = (flat * height - 1) / (2 * width);
    Some(BaseDetection::Cropped(Offset::new(across, base.margin + lost_rows)))
}

//! Tells from a sprite's pixels which corners of its cell are raised, and by how much.
//!
//! A flat tile's outline is stretched as each slope would stretch it, and compared with the
//! sprite's. A slope may be solid, with sides down to the floor, or an overlay such as a road's
//! ramp, whose lower outline rises too. The outline of a solid one says nothing of its south-east
//! corner, so for that the edges between its top and its sides are looked for.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::{Picture, is_opaque, is_solid};
use tilekiln_runtime::{CanvasPoint, Grid, Heights};

use super::TileMask;

/// An outline may be this many pixels off, as the steps of pixel art are.
const SLACK_PX: f64 = 1.5;
/// The columns are compared in this many groups. A group counts by its median, so that a tuft of
/// grass makes no difference.
const GROUPS: usize = 8;
/// The least distance between two colours, whose channels run to 255, that is taken for an edge between two faces.
const MIN_STEP: f64 = 7.0;

/// The top and the bottom of each column of a cell's art, from left to right, in pixels below the
/// anchor. A column with nothing opaque has `None`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline(Vec<Option<[i32; 2]>>);

/// What a sprite's pixels say about its slope.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SlopeArt {
    pub outline: Outline,
    /// For the heights of the left, the bottom and the right tip, each from 0 to 2, whether an edge
    /// runs from the bottom tip to the left one, and to the right one.
    edges: [[[bool; 3]; 3]; 2],
}

/// How a sprite differs from the slope that it is said to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// It is this slope, or level.
    Corners(Heights),
    /// It has the right corners, and rises this many pixels for each block.
    Rise(i32),
    /// It is no slope, or it is not on its anchor.
    Shape,
    /// It is a ramp whose road runs across the listed one, as that of this tile does.
    Crosswise(TileMask),
    /// The top of its flat tile is this many pixels above the floor.
    FlatTileLifted(i32),
    /// It is named as a cliff, and its top is not level.
    SlopingCliff,
}

fn columns(grid: Grid) -> Range<i32> {
    -grid.tile.width / 2..grid.tile.width / 2
}

impl Outline {
    pub fn of(picture: &Picture, anchor: CanvasPoint, grid: Grid) -> Self {
        let column = |x: i32| {
            let is_drawn = |&y: &i32| is_opaque(picture.get(CanvasPoint::new(anchor.x + x, y)));
            let rows = picture.ink().bounds().rows();
            Some([
                rows.clone().find(is_drawn)? - anchor.y,
                rows.clone().rfind(is_drawn)? + 1 - anchor.y,
            ])
        };
        Self(columns(grid).map(column).collect())
    }

    /// The top and the bottom of each column of this flat tile, once it is laid on a slope that
    /// rises by `rise` pixels for each block. The sides of a slab are left out.
    fn laid_on(&self, slope: Heights, rise: i32, grid: Grid) -> Vec<Option<[f64; 2]>> {
        let (width, height) = (f64::from(grid.tile.width), f64::from(grid.tile.height));
        let column = |(x, ends): (i32, &Option<[i32; 2]>)| {
            let x = f64::from(x) + 0.5;
            let reach = height * (0.5 - x.abs() / width);
            let lifted = |y: f64| {
                let down = y.clamp(-reach, reach) / height;
                y - f64::from(rise) * slope.at(down + x / width, down - x / width)
            };
            let [top, bottom] = (*ends)?.map(f64::from);
            let bottom = bottom.min(reach + 1.0).max(top);
            // A column can only bend in the middle of the cell.
            let points = [top, 0_f64.clamp(top, bottom), bottom].map(lifted);
            Some([
                points.into_iter().fold(f64::MAX, f64::min),
                points.into_iter().fold(f64::MIN, f64::max),
            ])
        };
        columns(grid).zip(&self.0).map(column).collect()
    }

    /// How many pixels the worst part of this outline is from that of `flat` on a slope, and whether
    /// it fits better as a solid than as an overlay.
    fn distance(&self, flat: &Self, slope: Heights, rise: i32, grid: Grid) -> (f64, bool) {
        let expected = flat.laid_on(slope, rise, grid);
        let worst = |error: &dyn Fn(usize) -> Option<f64>| {
            let indices = Vec::from_iter(0..self.0.len());
            let medians = indices.chunks(self.0.len().div_ceil(GROUPS)).filter_map(|group| {
                let mut errors = Vec::from_iter(group.iter().filter_map(|&at| error(at)));
                errors.sort_by(f64::total_cmp);
                errors.get(errors.len() / 2).map(|error| error.abs())
            });
            medians.reduce(f64::max).unwrap_or(f64::MAX)
        };
        let tops = worst(&|at| Some(f64::from(self.0[at]?[0]) - expected[at]?[0]));
        let as_overlay = worst(&|at| Some(f64::from(self.0[at]?[1]) - expected[at]?[1]));
        // Sides may be of any thickness, so they need only reach the floor.
        let floor = flat.laid_on(Heights::FLOOR, rise, grid);
        let as_solid =
            worst(&|at| Some((floor[at]?[1] - 1.0 - f64::from(self.0[at]?[1])).max(0.0)));
        (tops.max(as_solid.min(as_overlay)), as_solid <= SLACK_PX)
    }

    /// The one of `rises`, in pixels for each block, with which this is most like the outline of
    /// `flat` on one of `slopes`. It is `None` if none fits.
    fn best_rise(
        &self,
        flat: &Self,
        slopes: impl Iterator<Item = Heights>,
        rises: RangeInclusive<i32>,
        grid: Grid,
    ) -> Option<i32> {
        let fits = slopes.flat_map(|slope| {
            rises.clone().map(move |rise| (self.distance(flat, slope, rise, grid).0, rise))
        });
        let (distance, rise) = fits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (distance <= SLACK_PX).then_some(rise)
    }

    /// How far the top of a column is above that of a diamond on the anchor.
    fn above_floor(&self, column: usize, grid: Grid) -> Option<f64> {
        let aside = (column as f64 + 0.5) / f64::from(grid.tile.width) - 0.5;
        Some(f64::from(grid.tile.height) * (aside.abs() - 0.5) - f64::from(self.0[column]?[0]))
    }

    /// How many pixels the top is above the floor, if this is the outline of a level tile that fills
    /// its cell.
    pub fn level_height(&self, grid: Grid) -> Option<i32> {
        let heights: Vec<f64> =
            (1..self.0.len() - 1).map(|at| self.above_floor(at, grid)).collect::<Option<_>>()?;
        let mean = heights.iter().sum::<f64>() / heights.len() as f64;
        heights.iter().all(|height| (height - mean).abs() <= SLACK_PX).then(|| mean.round() as i32)
    }

    /// How far the top is above the floor, in pixels, at the left tip, the top one and the right one.
    fn tips(&self, grid: Grid) -> [Option<f64>; 3] {
        [1, self.0.len() / 2, self.0.len() - 2].map(|at| self.above_floor(at, grid))
    }

    /// Whether one tip is higher than another by most of a block.
    pub fn is_sloping(&self, grid: Grid) -> bool {
        let tips = || self.tips(grid).into_iter().flatten();
        let difference = tips().fold(f64::MIN, f64::max) - tips().fold(f64::MAX, f64::min);
        difference > (2.0 * SLACK_PX).max(0.75 * f64::from(grid.block_px))
    }

    /// The pixels by which a level tile's top is above the floor, if that is enough to spoil a hill.
    pub fn lift(&self, grid: Grid) -> Option<i32> {
        let harmless = (2.0 * SLACK_PX).max(f64::from(grid.block_px) / 4.0);
        self.level_height(grid).filter(|&lift| f64::from(lift) > harmless)
    }

    /// The pixels by which this rises, if it is the outline of `flat` on a slope of one block.
    pub fn rise_over(&self, flat: &Self, grid: Grid) -> Option<i32> {
        let tips = self.tips(grid).into_iter().zip(flat.tips(grid));
        let highest =
            tips.filter_map(|(own, flat)| Some(own? - flat?)).fold(0.0, f64::max).round() as i32;
        if f64::from(highest) <= 2.0 * SLACK_PX {
            return None;
        }
        self.best_rise(
            flat,
            Heights::slopes().filter(|slope| slope.highest() == 1),
            highest - 1..=highest + 2,
            grid,
        )
    }
}

impl SlopeArt {
    pub fn of(picture: &Picture, anchor: CanvasPoint, grid: Grid) -> Self {
        let edges = [-1, 1].map(|side| {
            [0, 1, 2].map(|tip| {
                [0, 1, 2].map(|middle| has_edge(picture, anchor, side, [tip, middle], grid))
            })
        });
        Self { outline: Outline::of(picture, anchor, grid), edges }
    }

    /// How many of a slope's two front edges show in the pixels.
    fn edges_seen(&self, slope: Heights) -> usize {
        let [_, ne, se, sw] = slope.corners().map(usize::from);
        usize::from(self.edges[0][sw][se]) + usize::from(self.edges[1][ne][se])
    }

    /// The slopes whose outline the sprite has, level ground and a block among them, with the likeliest first.
    pub fn slopes_like(&self, flat: &Outline, grid: Grid) -> Vec<Heights> {
        let mut fitting = Vec::new();
        let block = Heights::new([1; 4]).expect("a block is level");
        for slope in [Heights::FLOOR, block].into_iter().chain(Heights::slopes()) {
            let (distance, is_solid) = self.outline.distance(flat, slope, grid.block_px, grid);
            if distance <= SLACK_PX.max(f64::from(grid.block_px) / 12.0) {
                fitting.push((slope, if is_solid { self.edges_seen(slope) } else { 2 }, distance));
            }
        }
        fitting.sort_by(|a, b| b.1.cmp(&a.1).then(a.2.total_cmp(&b.2)));
        // A slope that shows no edge is ruled out only if another does, as art may have no shading.
        // A low south-east corner may leave no side to see, so it takes both edges to rule that out.
        let Some(&(likeliest, most_edges, _)) = fitting.first() else { return Vec::new() };
        let south_east = |slope: Heights| slope.corners()[2];
        fitting.retain(|&(slope, edges, _)| {
            edges > 0 || most_edges < if south_east(slope) > south_east(likeliest) { 1 } else { 2 }
        });
        fitting.into_iter().map(|(slope, ..)| slope).collect()
    }

    /// Compares the sprite with a slope of the tile whose outline is `flat`.
    pub fn misfit(&self, flat: &Outline, slope: Heights, grid: Grid) -> Option<Misfit> {
        let fitting = self.slopes_like(flat, grid);
        if fitting.contains(&slope) {
            return None;
        } else if let Some(&other) = fitting.first() {
            return Some(Misfit::Corners(other));
        }
        let rise =
            self.outline.best_rise(flat, [slope].into_iter(), 1..=2 * grid.tile.height, grid);
        Some(rise.map_or(Misfit::Shape, Misfit::Rise))
    }
}

/// Whether the colour changes in one way all along a front edge of a cell.
/// `side` is -1 for the left edge and 1 for the right. The edge's outer and inner ends are this many
/// blocks high.
fn has_edge(
    picture: &Picture,
    anchor: CanvasPoint,
    side: i32,
    [tip, middle]: [i32; 2],
    grid: Grid,
) -> bool {
    let half_width = grid.tile.width / 2;
    let mut steps = Vec::new();
    // At the outer end, the edges of several slopes meet.
    for along in 0..half_width * 7 / 8 {
        let share = (f64::from(along) + 0.5) / f64::from(half_width);
        let y = (1.0 - share) * f64::from(grid.half_row() - middle * grid.block_px)
            - share * f64::from(tip * grid.block_px);
        let x = anchor.x + if side < 0 { -1 - along } else { along };
        let [above, below] = [-2.0, 2.0]
            .map(|down| picture.get(CanvasPoint::new(x, anchor.y + (y + down).floor() as i32)));
        if is_solid(above) && is_solid(below) {
            steps.push([0, 1, 2].map(|at| f64::from(above[at]) - f64::from(below[at])));
        }
    }
    let total = [0, 1, 2].map(|at| steps.iter().map(|step| step[at]).sum::<f64>());
    let dot = |step: &[f64; 3]| (0..3).map(|at| step[at] * total[at]).sum::<f64>();
    let agreeing = steps.iter().filter(|step| dot(step) > MIN_STEP * dot(&total).sqrt()).count();
    agreeing > half_width as usize / 4 && 4 * agreeing >= 3 * steps.len()
}

//! A box as the viewer sees it, and which of two boxes is behind.

use std::cmp::Ordering;

use super::Volume;
use crate::{Grid, Position};

/// A box's outline on screen, as its extents along three measures that are constant on a line of
/// sight. On an isometric grid these are the three directions of a hexagon's sides.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Silhouette {
    pub start: [i64; 3],
    pub end: [i64; 3],
}

impl Silhouette {
    pub fn new(grid: Grid, volume: Volume) -> Self {
        let (row, block) = (i64::from(grid.tile.height), i64::from(grid.block_px));
        let east = i64::from(grid.toward_viewer().step().0);
        let ends = |near: Position, far: Position| {
            let [x, y] = [near.x, near.y].map(i64::from);
            let lift = i64::from(far.z) * block;
            [x * row - east * lift, y * row - lift, x - east * i64::from(far.y)]
        };
        Self { start: ends(volume.min(), volume.max()), end: ends(volume.max(), volume.min()) }
    }

    /// How far the first two measures move over one cell.
    pub fn cell_span(grid: Grid) -> i64 {
        i64::from(grid.tile.height) * i64::from(Position::UNIT)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        // No short circuit: most pairs fail on a measure that can't be predicted.
        (0..3).fold(true, |all, measure| {
            all & (self.start[measure] < other.end[measure])
                & (other.start[measure] < self.end[measure])
        })
    }
}

/// `Less` if `a` is behind `b`, for boxes that overlap on screen.
///
/// A box is behind when it ends at or before the other's start on some axis. Boxes that intersect
/// are ordered as if they had been pulled apart the shortest way.
pub(crate) fn compare(grid: Grid, a: Volume, b: Volume) -> Ordering {
    let reach = |back: Volume, front: Volume| {
        let (end, start) = (back.max(), front.min());
        let past = |end: i32, start: i32| i64::from(end) - i64::from(start);
        let least = past(end.y, start.y).min(past(end.z, start.z));
        if grid.toward_viewer().step().0 > 0 { least.min(past(end.x, start.x)) } else { least }
    };
    reach(a, b).cmp(&reach(b, a))
}

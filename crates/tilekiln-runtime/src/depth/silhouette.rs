//! The exact outline that a sprite's 3D bounding box on the map has on the screen.

use super::Volume;
use crate::{Grid, Position};

/// A box's outline on the screen, which is a hexagon on an isometric grid and a rectangle on a
/// square one.
///
/// It is stored as an interval on each of three axes that lie at right angles to the line of sight.
/// Two outlines overlap exactly when all three pairs of intervals do (the separating axis test).
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Silhouette {
    start: [i64; 3],
    end: [i64; 3],
}

impl Silhouette {
    pub fn new(grid: Grid, volume: Volume) -> Self {
        Self {
            start: interval_ends(grid, volume.min(), volume.max()),
            end: interval_ends(grid, volume.max(), volume.min()),
        }
    }

    /// Whether the two share any area. Outlines that only touch do not.
    pub fn overlaps(&self, other: &Self) -> bool {
        let mut overlaps = true;
        for axis in 0..3 {
            // `&` is faster here than `&&`, whose branches could not be predicted.
            overlaps &= (self.start[axis] < other.end[axis]) & (other.start[axis] < self.end[axis]);
        }
        overlaps
    }
}

/// One end of each of a box's three intervals: the starts if `corner` is the box's corner with the
/// least `x`, `y` and `z`, and the ends if it is the one with the greatest.
///
/// Each axis is the difference of two coordinates of the map, weighted so that it does not change
/// along the line of sight. The coordinate that is subtracted comes from the `opposite` corner, as
/// that gives the extreme value.
fn interval_ends(grid: Grid, corner: Position, opposite: Position) -> [i64; 3] {
    let (east, south) = grid.toward_viewer().step();
    let (east, south) = (i64::from(east), i64::from(south));
    let (x, y) = (i64::from(corner.x), i64::from(corner.y));
    // This is how far down the screen a step to the next cell toward the viewer goes, in pixels.
    let [east_step, south_step] = grid.basis();
    let row = east * i64::from(east_step.y) + south * i64::from(south_step.y);
    let lift = i64::from(opposite.z) * i64::from(grid.block_px);
    [x * row - east * lift, y * row - south * lift, south * x - east * i64::from(opposite.y)]
}

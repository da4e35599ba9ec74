//! Orders the cells of a hill among themselves, and against the things on and behind them.
//!
//! A slope is no box. A thing on one has its own box partly under the surface, and must still be
//! drawn whole. So a cell near a thing is in front only if it hides the ground that the thing
//! stands on.

use std::cmp::Ordering;

use super::Volume;
use super::overlaps::Contact;
use crate::hills::Sight;
use crate::{Cell, Grid, Heights, Position, Shift};

/// What a box stands for, in a scene that has hills.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Footing {
    /// A thing. It has how far the ground rises above the bottom of its box at each of its
    /// [`feet`], or 0 where it does not.
    Thing([i32; 4]),
    /// A part of the ground on a cell that has these heights.
    Hill(Heights),
}

impl Default for Footing {
    fn default() -> Self {
        Self::Thing([0; 4])
    }
}

/// The points of a box's bottom at which it is seen to stand: its centre, and its left, front and
/// right corners.
pub(crate) fn feet(volume: Volume) -> [Position; 4] {
    let (min, max) = (volume.min(), volume.max() + Shift::new(-1, -1, 0));
    let centre = [min.x.midpoint(volume.max().x), min.y.midpoint(volume.max().y)];
    [centre, [min.x, max.y], [max.x, max.y], [max.x, min.y]]
        .map(|[x, y]| Position::new(x, y, min.z))
}

/// One cell of a hill.
#[derive(Clone, Copy)]
pub(super) struct Hill {
    cell: Cell,
    heights: Heights,
}

impl Hill {
    /// The cell that a box lies over.
    pub fn new(volume: Volume, heights: Heights) -> Self {
        Self { cell: volume.min().cell(), heights }
    }

    /// Orders two cells whose sprites' rectangles overlap. Cells side by side only touch, and have
    /// no order.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let (east, south) = (self.cell.x - other.cell.x, self.cell.y - other.cell.y);
        ((east - south).abs() < 2).then(|| (east + south).cmp(&0))
    }

    /// `Less` if the cell is behind a thing whose sprite's rectangle overlaps its own, `Greater` if
    /// it is in front, and `None` if the order makes no difference.
    pub fn compare_with_thing(
        self,
        volume: Volume,
        sunk: [i32; 4],
        contact: Contact,
        grid: Grid,
    ) -> Option<Ordering> {
        let mut on_ground = feet(volume);
        for (foot, sunk) in on_ground.iter_mut().zip(sunk) {
            foot.z += sunk;
        }
        let hides = |&foot: &Position| Sight::is_hidden(foot, self.cell, self.heights, grid);
        let stands_on = on_ground[0].cell();
        if stands_on.x >= self.cell.x && stands_on.y >= self.cell.y {
            // A cell can hide the part of itself that faces away. If it is a valley, though, most of
            // what shows of it is behind the thing.
            let [nw, ..] = self.heights.corners();
            let is_valley = f64::from(nw) > self.heights.at(0.0, 0.0);
            let is_hidden = stands_on == self.cell && !is_valley && hides(&on_ground[0]);
            return Some(if is_hidden { Ordering::Greater } else { Ordering::Less });
        }

        let is_higher = i32::from(self.heights.highest()) * Position::UNIT > volume.min().z;
        // The feet of a large thing are too far apart to tell whether one cell hides it.
        let size = volume.max() - volume.min();
        let reach = if size.x.max(size.y) > Position::UNIT { 0 } else { Position::UNIT };
        let gap = Position::from(self.cell) - volume.max();
        let is_near = gap.x.max(gap.y) - Position::HALF < reach;
        let hides_a_foot = || on_ground.iter().chain(&self.behind_peak(on_ground)).any(hides);
        match (is_near, is_higher) {
            (true, true) if hides_a_foot() => Some(Ordering::Greater),
            // Beside the thing's box, only art that sticks out of it is at stake.
            (true, _) => (contact == Contact::BoxesOrArt || gap.x.max(gap.y) < Position::HALF)
                .then_some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        }
    }

    /// The point of a box's two front edges that is straight behind the cell's centre, if there is
    /// one. A peak of the cell may hide it, and none of the feet.
    fn behind_peak(self, [_, left, front, right]: [Position; 4]) -> Option<Position> {
        let column = |at: Position| at.x - at.y;
        let wanted = column(self.cell.into());
        let (from, to) = if wanted < column(front) { (left, front) } else { (front, right) };
        let (part, whole) = (wanted - column(from), column(to) - column(from));
        let Shift { x, y, z } = to - from;
        (0 < part && part < whole)
            .then(|| from + Shift::new(x * part / whole, y * part / whole, z * part / whole))
    }
}

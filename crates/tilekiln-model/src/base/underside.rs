//! Detects whether art has moved between two versions of it, by comparing their undersides: the
//! lowest opaque pixel of each column.
//!
//! For each sideways step, every column of the old underside votes for the vertical step that moves
//! it onto the new underside. Pixels above the underside are ignored.
//!
//! ```text
//!  o               o                 o: the old underside
//!    o o   n   o o     n             n: the new one
//!        o   n n   n n               all columns agree on 2 right and 1 down
//!                n
//! ```

use std::cmp::Reverse;

use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasPoint, Offset};

/// How many pixels to each side a shift is searched for. The search is centred both on zero and on
/// the shift between the middles of the two undersides.
const SEARCH_RADIUS: i32 = 32;
/// The fewest columns that must agree on a shift. Fewer would fit anywhere.
const MIN_COLUMNS: usize = 4;
/// The percentage of the longer underside that a shift must match for the art to count as moved.
const MOVED_PERCENT: usize = 80;
/// The percentage of the shorter underside that must be unchanged for the art to count as in place.
/// The shorter one is used because a wider roof or a raised arm adds columns.
const IN_PLACE_PERCENT: usize = 50;
/// Art counts as moved only if this many times more columns mismatch without the shift than with
/// it. Half the columns of a 2:1 edge are unchanged when it moves 1 px sideways, so mismatches tell
/// more than matches.
const MISS_FACTOR: usize = 3;

/// The point just under each column's lowest pixel that is at least half opaque, relative to the
/// picture's anchor.
#[derive(Debug, PartialEq, Eq)]
pub struct Underside {
    /// The x of the first column.
    left: i32,
    /// For each column from `left` on, how many pixels below the anchor it ends. `None` is a gap.
    depths: Vec<Option<i32>>,
    /// The number of columns that are not gaps.
    columns: usize,
}

/// The result of comparing two undersides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    InPlace,
    Moved(Offset),
    /// The two undersides have too little in common to tell whether the art moved.
    Redrawn,
}

impl Underside {
    pub fn of(art: &Measurements, anchor: CanvasPoint) -> Self {
        Self::new(art.underside().map(|point| point - anchor))
    }

    /// Builds an underside from at most one point per column, ordered from left to right.
    pub fn new(points: impl Iterator<Item = Offset>) -> Self {
        let mut points = points.peekable();
        let left = points.peek().map_or(0, |first| first.x);
        let (mut depths, mut columns) = (Vec::new(), 0);
        for Offset { x, y } in points {
            depths.resize((x - left) as usize, None);
            depths.push(Some(y));
            columns += 1;
        }
        Self { left, depths, columns }
    }

    /// Returns how the art moved between this version and `new`.
    pub fn motion_to(&self, new: &Self) -> Motion {
        let (shorter, longer) = (self.columns.min(new.columns), self.columns.max(new.columns));
        if shorter == 0 {
            return Motion::Redrawn;
        }
        let unchanged = self.drops(new, 0).filter(|&drop| drop == 0).count();
        let min_votes = (longer * MOVED_PERCENT).div_ceil(100).max(unchanged + 1).max(MIN_COLUMNS);
        match self.best_shift(new, min_votes) {
            Some((votes, shift)) if longer - unchanged >= MISS_FACTOR * (longer - votes) => {
                Motion::Moved(shift)
            }
            _ if 100 * unchanged >= IN_PLACE_PERCENT * shorter => Motion::InPlace,
            _ => Motion::Redrawn,
        }
    }

    /// Returns the shift that most columns agree on, with their number, or `None` if no shift has
    /// `min_votes`. A tie goes to the shortest shift.
    fn best_shift(&self, new: &Self, min_votes: usize) -> Option<(usize, Offset)> {
        let between_middles = (new.left + new.right() - self.left - self.right()) / 2;
        let steps = (-SEARCH_RADIUS..=SEARCH_RADIUS)
            .chain(between_middles - SEARCH_RADIUS..=between_middles + SEARCH_RADIUS);
        let overlap =
            |step: i32| (self.right() + step).min(new.right()) - (self.left + step).max(new.left);
        steps
            .filter(|&step| overlap(step) >= min_votes as i32)
            .filter_map(|step| self.tally(new, step))
            .filter(|&(votes, _)| votes >= min_votes)
            .max_by_key(|&(votes, shift)| (votes, Reverse(shift.x.abs() + shift.y.abs())))
    }

    /// Returns the votes for the median shift among those that go `step` pixels to the right, and
    /// that shift. Returns `None` if no columns overlap.
    fn tally(&self, new: &Self, step: i32) -> Option<(usize, Offset)> {
        let mut drops = Vec::from_iter(self.drops(new, step));
        // A vertical step that has a majority of the votes must be the median.
        let middle = drops.len().checked_sub(1)? / 2;
        let median = *drops.select_nth_unstable(middle).1;
        Some((drops.iter().filter(|&&drop| drop == median).count(), Offset::new(step, median)))
    }

    /// Yields how far each column would have to move down to match the column `step` pixels to its
    /// right in `new`.
    fn drops(&self, new: &Self, step: i32) -> impl Iterator<Item = i32> {
        let lead = self.left + step - new.left;
        let old = self.depths.iter().skip((-lead).max(0) as usize);
        old.zip(new.depths.iter().skip(lead.max(0) as usize))
            .filter_map(|(old, new)| Some((*new)? - (*old)?))
    }

    /// Returns the x just past the last column.
    fn right(&self) -> i32 {
        self.left + self.depths.len() as i32
    }
}

//! Whether art has moved between two drawings of it, by the lowest opaque pixel of each column.
//!
//! Each column of the old underside votes, for each sideways step, for the vertical one that
//! carries it onto the new underside. What is drawn above has no say.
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

/// How far to each side a shift is looked for: from no shift, and from that between the middles.
const REACH: i32 = 32;
/// Fewer columns than this would fit anywhere.
const LEAST_COLUMNS: usize = 4;
/// The share of the longer underside that a shift must carry over.
const MOVED_PERCENT: usize = 80;
/// The share of the shorter one that must stay. A wider roof or a raised arm adds columns.
const IN_PLACE_PERCENT: usize = 50;
/// Staying put must miss this many times the columns that a shift does. Half the columns of a 2:1
/// edge stay as they were when it moves 1 px sideways, so the misses tell more than the hits.
const MISS_FACTOR: usize = 3;

/// The points under a drawing's columns, measured from its anchor.
#[derive(Debug, PartialEq, Eq)]
pub struct Underside {
    left: i32,
    /// For each column from `left` on, how far below the anchor it ends.
    depths: Vec<Option<i32>>,
    columns: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    InPlace,
    Moved(Offset),
    /// The two have too little in common to tell.
    Redrawn,
}

impl Underside {
    pub fn of(art: &Measurements, anchor: CanvasPoint) -> Self {
        Self::new(art.underside().map(|point| point - anchor))
    }

    /// The points must be in order, from the left.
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

    pub fn motion_to(&self, new: &Self) -> Motion {
        let (shorter, longer) = (self.columns.min(new.columns), self.columns.max(new.columns));
        if shorter == 0 {
            return Motion::Redrawn;
        }
        let staying = self.drops(new, 0).filter(|&drop| drop == 0).count();
        let least = (longer * MOVED_PERCENT).div_ceil(100).max(staying + 1).max(LEAST_COLUMNS);
        match self.best_shift(new, least) {
            Some((votes, shift)) if longer - staying >= MISS_FACTOR * (longer - votes) => {
                Motion::Moved(shift)
            }
            _ if 100 * staying >= IN_PLACE_PERCENT * shorter => Motion::InPlace,
            _ => Motion::Redrawn,
        }
    }

    /// The shift with most votes, if it has at least `least`; of equals, the shortest.
    fn best_shift(&self, new: &Self, least: usize) -> Option<(usize, Offset)> {
        let between_middles = (new.left + new.right() - self.left - self.right()) / 2;
        let steps = (-REACH..=REACH).chain(between_middles - REACH..=between_middles + REACH);
        let overlap =
            |step: i32| (self.right() + step).min(new.right()) - (self.left + step).max(new.left);
        let tally = |step: i32| {
            let mut drops = Vec::from_iter(self.drops(new, step));
            // A drop with most of the votes is their median.
            let middle = drops.len().checked_sub(1)? / 2;
            let median = *drops.select_nth_unstable(middle).1;
            Some((drops.iter().filter(|&&drop| drop == median).count(), Offset::new(step, median)))
        };
        let tallies = steps.filter(|&step| overlap(step) >= least as i32).filter_map(tally);
        tallies
            .filter(|&(votes, _)| votes >= least)
            .max_by_key(|&(votes, shift)| (votes, Reverse(shift.x.abs() + shift.y.abs())))
    }

    /// How far each column would have to drop to lie on the one `step` to its right in `new`.
    fn drops(&self, new: &Self, step: i32) -> impl Iterator<Item = i32> {
        let lead = self.left + step - new.left;
        let old = self.depths.iter().skip((-lead).max(0) as usize);
        old.zip(new.depths.iter().skip(lead.max(0) as usize))
            .filter_map(|(old, new)| Some((*new)? - (*old)?))
    }

    fn right(&self) -> i32 {
        self.left + self.depths.len() as i32
    }
}

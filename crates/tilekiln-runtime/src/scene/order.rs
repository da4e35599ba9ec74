//! A depth for each thing, greater than that of all that it covers.
//!
//! A thing keeps its depth while that lies between those of its neighbours behind and in front. If
//! there is no such gap, those in front are pushed forward, and theirs in turn, as far as they must.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::things::{Placed, ThingId, Things};
use crate::depth::Volume;
use crate::depth::silhouette::{Silhouette, compare};
use crate::{Grid, Position};

/// How far toward the viewer a thing is drawn. It stays the same for as long as the order allows.
///
/// It grows by about 1,024 with each cell, so an `f32` holds it exactly for maps of 8,192 cells a side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Depth(pub i32);

const PER_UNIT: i32 = 4;
/// The room that is left beside a depth, for the next thing that has to go between.
const GAP: i32 = 16;
/// What is flat lies under its neighbours' overhangs, even of those this many cells behind it.
const FLAT_LAG: i32 = 3;

impl Depth {
    /// The one that suits a box best when nothing is near.
    pub(super) fn natural(volume: Volume, grid: Grid) -> Self {
        let lag = if volume.min().z == volume.max().z { FLAT_LAG * Position::UNIT } else { 0 };
        Self((nearness(volume, grid) - lag).saturating_mul(PER_UNIT))
    }
}

fn nearness(volume: Volume, grid: Grid) -> i32 {
    let (min, max) = (volume.min(), volume.max());
    let (east, south) = grid.toward_viewer().step();
    east * min.x.midpoint(max.x) + south * min.y.midpoint(max.y) + min.z
}

/// What an order between two things rests on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    /// Only their art overlaps, as a tree's crown does its neighbour.
    Art,
    Boxes,
}

/// `Less` if `a` is behind `b`. `None` if they do not overlap on as firm a basis as `least`.
fn relation(
    (a_id, a): (ThingId, &Placed),
    (b_id, b): (ThingId, &Placed),
    least: Basis,
    grid: Grid,
) -> Option<Ordering> {
    let by_boxes = compare(grid, a.volume, b.volume);
    if Silhouette::new(grid, a.volume).overlaps(&Silhouette::new(grid, b.volume)) {
        return Some(by_boxes.then(a_id.cmp(&b_id)));
    }
    if least > Basis::Art || a.art.intersection(b.art).is_empty() {
        return None;
    }
    let ends_before = |back: Volume, front: Volume| {
        let (end, start) = (back.max(), front.min());
        end.y <= start.y
            || end.z <= start.z
            || grid.toward_viewer().step().0 > 0 && end.x <= start.x
    };
    let key = |id, volume: Volume| (Depth::natural(volume, grid), volume.min().x, id);
    let by_sides = ends_before(b.volume, a.volume).cmp(&ends_before(a.volume, b.volume));
    Some(by_sides.then(key(a_id, a.volume).cmp(&key(b_id, b.volume))))
}

/// Memory for the work on one thing.
#[derive(Clone, Debug, Default)]
pub struct Pushes {
    behind: Vec<(ThingId, Depth)>,
    in_front: Vec<(ThingId, Depth)>,
    /// By the depth that each had, so that none is pushed on before all that push it have been.
    waiting: BinaryHeap<Reverse<(Depth, ThingId)>>,
    pushed: Vec<ThingId>,
}

impl Things {
    fn placed(&mut self, id: ThingId) -> &mut Placed {
        self.get_mut(id)
            .and_then(|thing| thing.placed.as_mut())
            .expect("only placed things are ordered")
    }

    pub fn find_depth(&mut self, id: ThingId) {
        let mut pushes = std::mem::take(&mut self.pushes);
        // Where things cover one another in a ring, the orders that rest on art alone give way first.
        for least in [Basis::Art, Basis::Boxes] {
            let own = *self.placed(id);
            pushes.behind.clear();
            pushes.in_front.clear();
            for (other, placed) in self.neighbours(id, &own) {
                match relation((other, placed), (id, &own), least, self.grid) {
                    Some(Ordering::Less) => pushes.behind.push((other, placed.depth)),
                    Some(_) => pushes.in_front.push((other, placed.depth)),
                    None => {}
                }
            }
            let mut is_done = self.try_between(id, least, &mut pushes);
            while least == Basis::Boxes && !is_done {
                is_done = self.try_between(id, least, &mut pushes);
            }
            if is_done {
                break;
            }
        }
        self.get_mut(id).into_iter().for_each(|thing| thing.is_edited = false);
        self.pushes = pushes;
    }

    /// It fails if making room would push some of those behind, and then gives up an order or more.
    fn try_between(&mut self, id: ThingId, least: Basis, pushes: &mut Pushes) -> bool {
        let (grid, own) = (self.grid, *self.placed(id));
        let low = pushes.behind.iter().map(|(_, depth)| depth.0).max().unwrap_or(i32::MIN);
        let high = pushes.in_front.iter().map(|(_, depth)| depth.0).min().unwrap_or(i32::MAX);
        let natural = Depth::natural(own.volume, grid);
        let gap = (high.saturating_sub(low) / 2).min(GAP);
        if gap > 0 {
            let is_kept = low < own.depth.0 && own.depth.0 < high;
            self.placed(id).depth =
                if is_kept { own.depth } else { Depth(natural.0.clamp(low + gap, high - gap)) };
            return true;
        }
        let depth = Depth(low.saturating_add(GAP));
        self.push_all_past(depth, least, pushes);
        let in_ring =
            pushes.behind.iter().filter(|&&(other, _)| self.placed(other).pushed_to.is_some());
        let nearest_in_ring = in_ring.map(|&(_, depth)| depth).max();
        let is_sound = nearest_in_ring.is_none();
        // The order that gives way is one that is wrong already, or the ring would flicker.
        match nearest_in_ring {
            Some(nearest) if nearest < own.depth => {
                pushes.in_front.retain(|&(_, depth)| depth > nearest);
            }
            _ => pushes.behind.retain(|&(other, _)| self.placed(other).pushed_to.is_none()),
        }
        for other in pushes.pushed.drain(..) {
            let placed = self.placed(other);
            placed.depth = placed.pushed_to.take().filter(|_| is_sound).unwrap_or(placed.depth);
        }
        if is_sound {
            self.placed(id).depth = depth;
        }
        is_sound
    }

    /// Works out where those in front have to go. Only orders that hold now are followed, so it ends.
    fn push_all_past(
        &mut self,
        mut past: Depth,
        least: Basis,
        Pushes { in_front, waiting, pushed, .. }: &mut Pushes,
    ) {
        let direct = in_front.len();
        let mut first = 0;
        loop {
            for &(other, depth) in &in_front[first..] {
                let (placed, to) = (self.placed(other), Depth(past.0.saturating_add(GAP)));
                if placed.pushed_to.unwrap_or(depth) <= past
                    && placed.pushed_to.replace(to).is_none()
                {
                    waiting.push(Reverse((depth, other)));
                    pushed.push(other);
                }
            }
            in_front.truncate(direct);
            let Some(Reverse((depth, pusher))) = waiting.pop() else { return };
            let own = *self.placed(pusher);
            let is_in_front = |&(other, placed): &(ThingId, &Placed)| {
                placed.depth > depth
                    && relation((pusher, &own), (other, placed), least, self.grid)
                        == Some(Ordering::Less)
            };
            in_front.extend(
                self.neighbours(pusher, &own)
                    .filter(is_in_front)
                    .map(|(other, placed)| (other, placed.depth)),
            );
            (first, past) = (direct, own.pushed_to.unwrap_or(depth));
        }
    }
}

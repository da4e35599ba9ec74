//! Keeps a depth for each sprite's 3D box, greater than the depth of every box that it covers, as
//! boxes are added, moved and removed. A depth is a number to sort by, which grows forward, toward
//! the viewer. A box's neighbours are those that it or its sprite overlaps on the screen.
//!
//! A box keeps its depth while that lies between the depths of its neighbours behind and in front.
//! If no depth lies between those, the neighbours in front are pushed forward, and push their own
//! in turn. A push raises a depth, and moves nothing on the map. In a cycle, a ring of boxes that
//! each cover the next, no depths are right for every pair, so some pairs are drawn in the wrong
//! order.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::Volume;
use super::hill::Footing;
use super::overlaps::{Contact, Overlaps};
use super::value::Depth;
use crate::{Grid, ScreenRect};

/// The difference that is left between a new depth and a neighbour's, for the next box that has to
/// go between. A box whose neighbours are closer together than twice this gets less.
const GAP: i32 = 16;

/// Boxes with their depths, by key. A key is an index that the caller chooses, and is also the
/// box's key in the [`Overlaps`] that finds its neighbours.
#[derive(Clone, Debug)]
pub(crate) struct DepthTracker {
    overlaps: Overlaps,
    nodes: Vec<Node>,
    /// The keys that were inserted since the last [`DepthTracker::settle`].
    pending: Vec<usize>,
    /// The neighbours behind the box that is being given its depth.
    behind: Vec<usize>,
    /// The neighbours in front of the box that is being given its depth.
    in_front: Vec<usize>,
    pushes: PushPlan,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    depth: Depth,
    /// Whether the box is still waiting for its depth. Until it has one, its neighbours ignore it.
    is_pending: bool,
    /// The depth that the current [`PushPlan`] would give it, if the plan moves it.
    pushed_to: Option<Depth>,
}

/// The boxes that must move forward to make room for one box.
#[derive(Clone, Debug, Default)]
struct PushPlan {
    /// The key of every box that the plan moves.
    pushed: Vec<usize>,
    /// The pushed boxes that have not yet pushed their own neighbours, as depth, serial (which
    /// breaks ties) and key. The rearmost comes first, so a box pushes others only once its own new
    /// depth is final.
    queue: BinaryHeap<Reverse<(Depth, u64, usize)>>,
}

impl PushPlan {
    /// Plans to move a box in front of the depth `past`, unless it is there already.
    fn push(&mut self, key: usize, serial: u64, node: &mut Node, past: Depth) {
        if node.pushed_to.unwrap_or(node.depth) > past {
            return;
        }
        if node.pushed_to.is_none() {
            self.queue.push(Reverse((node.depth, serial, key)));
            self.pushed.push(key);
        }
        node.pushed_to = Some(Depth(past.0.saturating_add(GAP)));
    }
}

impl DepthTracker {
    pub fn new(grid: Grid) -> Self {
        Self {
            overlaps: Overlaps::new(grid),
            nodes: Vec::new(),
            pending: Vec::new(),
            behind: Vec::new(),
            in_front: Vec::new(),
            pushes: PushPlan::default(),
        }
    }

    /// The boxes, for reading them back and for searching the screen.
    pub fn boxes(&self) -> &Overlaps {
        &self.overlaps
    }

    pub fn depth(&self, key: usize) -> Depth {
        self.nodes[key].depth
    }

    /// Changes the grid, which projects the map onto the screen. Every box must then be inserted
    /// again.
    pub fn set_grid(&mut self, grid: Grid) {
        self.overlaps.grid = grid;
    }

    /// Adds or moves a box. `art` is the rectangle around its sprite on the screen, and of two
    /// boxes that tie, the one with the greater `serial` is in front. A new box starts from a depth
    /// that follows its nearness to the viewer, and a moved box from the depth that it had. Call
    /// [`DepthTracker::settle`] before any box is removed or any depth is read.
    pub fn insert(&mut self, key: usize, volume: Volume, art: ScreenRect, serial: u64) {
        if key >= self.nodes.len() {
            self.nodes.resize(key + 1, Node::default());
        }
        if !self.overlaps.contains(key) {
            let grid = self.overlaps.grid;
            self.nodes[key].depth =
                Depth::preferred(volume.moved(grid.shift_to_upright(volume)), grid);
        }
        self.nodes[key].is_pending = true;
        self.pending.push(key);
        self.overlaps.insert(key, volume, art, serial);
    }

    /// Says what a box that was just inserted stands for, in a scene that has hills.
    pub fn set_footing(&mut self, key: usize, footing: Footing) {
        self.overlaps.set_footing(key, footing);
    }

    /// Removes a box. The depths of the others stay right as they are.
    pub fn remove(&mut self, key: usize) {
        self.overlaps.remove(key);
    }

    /// Gives a depth to each box that was inserted since the last call. Such a box is pending until
    /// then, and settled afterwards.
    pub fn settle(&mut self) {
        let mut pending = std::mem::take(&mut self.pending);
        // Boxes are settled from back to front, so that few have to be pushed.
        pending.sort_unstable_by_key(|&key| (self.depth(key), self.overlaps.serial(key), key));
        for key in pending.drain(..) {
            self.assign_depth(key);
            self.nodes[key].is_pending = false;
        }
        self.pending = pending;
    }

    fn assign_depth(&mut self, key: usize) {
        self.find_neighbours(key, Contact::BoxesOrArt);
        if self.try_place_between(key, Contact::BoxesOrArt) {
            return;
        }
        // The box is part of a cycle. The least important pairs are those whose sprites overlap
        // while their boxes do not, so their order is given up first. After that, each attempt that
        // fails gives up at least one more pair.
        self.find_neighbours(key, Contact::Boxes);
        while !self.try_place_between(key, Contact::Boxes) {}
    }

    /// Fills `behind` and `in_front` with the settled boxes that overlap this one on the screen.
    /// `contact` says whether it is enough that their sprites do.
    fn find_neighbours(&mut self, key: usize, contact: Contact) {
        self.behind.clear();
        self.in_front.clear();
        let settled = self.overlaps.neighbours(key).filter(|&other| !self.nodes[other].is_pending);
        settled.for_each(|other| match self.overlaps.compare(other, key, contact) {
            Some(Ordering::Less) => self.behind.push(other),
            Some(_) => self.in_front.push(other),
            None => {}
        });
    }

    /// Gives a box a depth between the boxes in `behind` and the boxes in `in_front`, and tells
    /// whether it could. It keeps its depth if that fits, and otherwise gets as close as it can to
    /// the depth that its nearness to the viewer suggests. If there is no gap, the boxes in front
    /// are pushed.
    ///
    /// It can't if pushing the boxes in front would also push one of those behind, which means that
    /// they form a cycle. No depth changes then, but some boxes are dropped from the two lists.
    fn try_place_between(&mut self, key: usize, contact: Contact) -> bool {
        let low = self.behind.iter().map(|&other| self.depth(other).0).max().unwrap_or(i32::MIN);
        let high = self.in_front.iter().map(|&other| self.depth(other).0).min().unwrap_or(i32::MAX);
        let current = self.depth(key);
        let gap = (high.saturating_sub(low) / 2).min(GAP);
        if gap > 0 {
            if current.0 <= low || current.0 >= high {
                let preferred = Depth::preferred(self.overlaps.volume(key), self.overlaps.grid);
                self.nodes[key].depth = Depth(preferred.0.clamp(low + gap, high - gap));
            }
            return true;
        }

        let depth = Depth(low.saturating_add(GAP));
        self.plan_pushes(depth, contact);
        let pushed_behind =
            self.behind.iter().filter(|&&other| self.nodes[other].pushed_to.is_some());
        match pushed_behind.map(|&other| self.depth(other)).max() {
            None => {
                self.apply_pushes();
                self.nodes[key].depth = depth;
                true
            }
            Some(nearest_in_cycle) => {
                self.break_cycle(current, nearest_in_cycle);
                self.cancel_pushes();
                false
            }
        }
    }

    /// Plans to move all of `in_front` past a depth, along with the boxes that they push in turn.
    ///
    /// A push passes only to a box whose depth is already greater than its pusher's, so the search
    /// ends even in a cycle.
    fn plan_pushes(&mut self, past: Depth, contact: Contact) {
        let Self { overlaps, nodes, in_front, pushes, .. } = self;
        for &key in in_front.iter() {
            pushes.push(key, overlaps.serial(key), &mut nodes[key], past);
        }
        while let Some(Reverse((old_depth, _, pusher))) = pushes.queue.pop() {
            let new_depth = nodes[pusher].pushed_to.unwrap_or(old_depth);
            overlaps.neighbours(pusher).for_each(|other| {
                let node = &mut nodes[other];
                if !node.is_pending
                    && node.depth > old_depth
                    && overlaps.compare(pusher, other, contact) == Some(Ordering::Less)
                {
                    pushes.push(other, overlaps.serial(other), node, new_depth);
                }
            });
        }
    }

    fn apply_pushes(&mut self) {
        for key in self.pushes.pushed.drain(..) {
            let node = &mut self.nodes[key];
            node.depth = node.pushed_to.take().unwrap_or(node.depth);
        }
    }

    fn cancel_pushes(&mut self) {
        for key in self.pushes.pushed.drain(..) {
            self.nodes[key].pushed_to = None;
        }
    }

    /// Breaks a cycle by dropping neighbours from one side, `behind` or `in_front`. They will then
    /// be drawn in the wrong order with the box that is being given its depth. It picks the side
    /// that is drawn wrongly already, or the cycle would flicker from frame to frame.
    ///
    /// `current` is the depth of that box. `nearest_in_cycle` is the greatest depth among the boxes
    /// behind it that the plan would push.
    fn break_cycle(&mut self, current: Depth, nearest_in_cycle: Depth) {
        if nearest_in_cycle < current {
            self.in_front.retain(|&other| self.nodes[other].depth > nearest_in_cycle);
        } else {
            self.behind.retain(|&other| self.nodes[other].pushed_to.is_none());
        }
    }
}

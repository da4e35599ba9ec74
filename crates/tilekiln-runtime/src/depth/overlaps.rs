//! Which boxes overlap on the screen, and which of each such pair is behind. Both a
//! [`Sorter`](super::Sorter), which lists boxes from back to front, and a [`Scene`](crate::Scene),
//! which holds a game's placed sprites, take their draw order from here.
//!
//! A box is a sprite's 3D bounding box on the map, where `z` is up. Its outline, or silhouette, is
//! the shape that it covers on the screen. An item is a box together with its art: the rectangle
//! around its sprite on the screen.

use std::cmp::Ordering;

use super::Volume;
use super::hill::{Footing, Hill};
use super::silhouette::Silhouette;
use super::value::Depth;
use crate::spatial_hash::SpatialHash;
use crate::{Grid, ScreenRect};

/// A set of boxes by key, which can be searched by their place on the screen. Keys are indices that
/// the caller chooses, and should be small.
#[derive(Clone, Debug)]
pub(crate) struct Overlaps {
    /// The projection from the map to the screen. After it changes, every box must be inserted
    /// again.
    pub grid: Grid,
    /// The box of each key, on the [upright](Grid::upright) grid. This and the next two lists are kept apart, because a comparison reads
    /// little of each, and is faster when what it reads fits in the processor's cache.
    volumes: Vec<Volume>,
    silhouettes: Vec<Silhouette>,
    details: Vec<Details>,
    /// What each key's box stands for. It is empty until there are hills, and may be short.
    footings: Vec<Footing>,
    /// For each key, the rectangle around its box and its art.
    bounds: SpatialHash,
}

/// What is needed of a box only when its outline does not decide its order.
#[derive(Clone, Copy, Debug, Default)]
struct Details {
    art: ScreenRect,
    serial: u64,
}

/// What must overlap on the screen for two items to be given an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contact {
    /// The outlines of their boxes must overlap.
    Boxes,
    /// It is enough that their art overlaps, as when a tree's crown hangs over its neighbour.
    BoxesOrArt,
}

impl Overlaps {
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            volumes: Vec::new(),
            silhouettes: Vec::new(),
            details: Vec::new(),
            footings: Vec::new(),
            bounds: SpatialHash::new(grid, 1),
        }
    }

    /// Adds a box, or replaces the one that has this key. `art` is the rectangle around what is
    /// drawn for it, and may be empty. Of two boxes that tie, as neither lies further back, the one
    /// with the greater `serial` is in front.
    pub(super) fn insert(&mut self, key: usize, volume: Volume, art: ScreenRect, serial: u64) {
        if key >= self.volumes.len() {
            self.volumes.resize(key + 1, Volume::default());
            self.silhouettes.resize(key + 1, Silhouette::default());
            self.details.resize(key + 1, Details::default());
        }
        let mut bounds = art.union(volume.screen_bounds(self.grid));
        self.volumes[key] = volume.moved(self.grid.shift_to_upright(volume));
        if self.grid.is_hexagonal() {
            bounds = bounds.union(self.volumes[key].screen_bounds(self.grid.upright()));
        }
        self.silhouettes[key] = Silhouette::new(self.grid.upright(), self.volumes[key]);
        self.details[key] = Details { art, serial };
        self.bounds.insert(key, bounds);
    }

    /// Says what a key's box stands for. This holds until the key is removed.
    pub(super) fn set_footing(&mut self, key: usize, footing: Footing) {
        if key >= self.footings.len() {
            self.footings.resize(key + 1, Footing::default());
        }
        self.footings[key] = footing;
    }

    pub(super) fn remove(&mut self, key: usize) {
        if let Some(footing) = self.footings.get_mut(key) {
            *footing = Footing::default();
        }
        self.bounds.remove(key);
    }

    /// Removes the boxes of all keys from `len` upward.
    pub(super) fn truncate(&mut self, len: usize) {
        self.bounds.truncate(len);
        self.volumes.truncate(len);
        self.silhouettes.truncate(len);
        self.details.truncate(len);
    }

    pub(super) fn contains(&self, key: usize) -> bool {
        self.bounds.get(key).is_some()
    }

    pub fn volume(&self, key: usize) -> Volume {
        self.volumes[key]
    }

    pub fn art(&self, key: usize) -> ScreenRect {
        self.details[key].art
    }

    pub(super) fn serial(&self, key: usize) -> u64 {
        self.details[key].serial
    }

    /// The keys of the items whose box or art may reach into a rectangle.
    pub fn near(&self, rect: ScreenRect) -> impl Iterator<Item = usize> {
        self.bounds.overlapping(rect)
    }

    /// The keys of the other items that may overlap this one. [`Overlaps::compare`] tells which do.
    pub(super) fn neighbours(&self, key: usize) -> impl Iterator<Item = usize> {
        self.near(self.bounds.get(key).unwrap_or_default()).filter(move |&other| other != key)
    }

    /// `Less` if item `a` is behind item `b`, `Greater` if it is in front, and `None` if they do
    /// not overlap on the screen in the way that `contact` asks for.
    // This is the body of the hottest loop of both a sorter and a scene.
    #[inline(always)]
    pub(super) fn compare(&self, a: usize, b: usize, contact: Contact) -> Option<Ordering> {
        let is_hill = |key| matches!(self.footings.get(key), Some(Footing::Hill(_)));
        let order = if !self.footings.is_empty() && (is_hill(a) || is_hill(b)) {
            self.compare_with_hill(a, b, contact)?
        } else if self.silhouettes[a].overlaps(&self.silhouettes[b]) {
            self.compare_boxes(self.volumes[a], self.volumes[b])
        } else if contact == Contact::BoxesOrArt && self.art(a).overlaps(self.art(b)) {
            self.compare_boxes_apart(self.volumes[a], self.volumes[b])
        } else {
            return None;
        };
        Some(order.then_with(|| (self.serial(a), a).cmp(&(self.serial(b), b))))
    }

    /// Orders two items of which at least one is a part of a hill. A hill's box is only a rough one,
    /// so it is their art that must overlap.
    #[inline(never)]
    fn compare_with_hill(&self, a: usize, b: usize, contact: Contact) -> Option<Ordering> {
        if !self.art(a).overlaps(self.art(b)) {
            return None;
        }
        let hill = |key: usize, heights| Hill::new(self.volumes[key], heights);
        match [a, b].map(|key| self.footings.get(key).copied().unwrap_or_default()) {
            [Footing::Hill(of_a), Footing::Hill(of_b)] => hill(a, of_a).compare(hill(b, of_b)),
            [Footing::Hill(heights), Footing::Thing(sunk)] => {
                hill(a, heights).compare_with_thing(self.volumes[b], sunk, contact, self.grid)
            }
            [Footing::Thing(_), _] => self.compare_with_hill(b, a, contact).map(Ordering::reverse),
        }
    }

    /// Orders two boxes that overlap on the screen. Boxes that intersect are ordered as if they had
    /// been pulled apart the shortest way.
    fn compare_boxes(&self, a: Volume, b: Volume) -> Ordering {
        self.penetration(a, b).cmp(&self.penetration(b, a))
    }

    /// Orders two boxes that do not overlap on the screen. Each of them may lie behind the other on
    /// some axis, and then the one nearer to the viewer is in front.
    fn compare_boxes_apart(&self, a: Volume, b: Volume) -> Ordering {
        match (self.penetration(a, b) <= 0, self.penetration(b, a) <= 0) {
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
            _ => {
                // `preferred` grows as the centre of a box's bottom face comes nearer to the
                // viewer. It counts a box with no height as a few cells further back.
                let [a_depth, b_depth] = [a, b].map(|volume| Depth::preferred(volume, self.grid));
                (a_depth, a.min().x).cmp(&(b_depth, b.min().x))
            }
        }
    }

    /// How far `back` would have to move along one axis, away from the viewer, to lie wholly behind
    /// `front`. The result is zero or less if it lies there already. The axes are `z`, and
    /// whichever of `x` and `y` lead toward the viewer, and the shortest move counts.
    fn penetration(&self, back: Volume, front: Volume) -> i64 {
        let (end, start) = (back.max(), front.min());
        let (east, south) = self.grid.toward_viewer().step();
        let mut least = i64::from(end.z) - i64::from(start.z);
        if east > 0 {
            least = least.min(i64::from(end.x) - i64::from(start.x));
        }
        if south > 0 {
            least = least.min(i64::from(end.y) - i64::from(start.y));
        }
        least
    }
}

//! Which boxes overlap on the screen, and which of each such pair is behind. Both a
//! [`Sorter`](super::Sorter) and a [`Scene`](crate::Scene) take their order from here.

use std::cmp::Ordering;

use super::Volume;
use super::silhouette::Silhouette;
use super::value::Depth;
use crate::spatial_hash::SpatialHash;
use crate::{Grid, ScreenRect};

/// A set of boxes by key, which can be searched by their place on the screen. Keys are indices that
/// the caller chooses, and should be small.
#[derive(Clone, Debug)]
pub(crate) struct Overlaps {
    /// After a change of grid, every box must be inserted again.
    pub grid: Grid,
    items: Vec<Item>,
    /// For each key, the rectangle around its box and its art.
    bounds: SpatialHash,
}

#[derive(Clone, Copy, Debug, Default)]
struct Item {
    volume: Volume,
    silhouette: Silhouette,
    art: ScreenRect,
    serial: u64,
}

/// What must overlap on the screen for two items to be given an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contact {
    /// Their boxes must.
    Boxes,
    /// It is enough that their art does, as when a tree's crown hangs over its neighbour.
    BoxesOrArt,
}

impl Overlaps {
    pub fn new(grid: Grid) -> Self {
        Self { grid, items: Vec::new(), bounds: SpatialHash::new(grid, 1) }
    }

    /// Adds a box, or replaces the one that has this key. `art` is the rectangle around what is
    /// drawn for it, and may be empty. Of two boxes that tie, the one with the greater `serial` is
    /// in front.
    pub(super) fn insert(&mut self, key: usize, volume: Volume, art: ScreenRect, serial: u64) {
        if key >= self.items.len() {
            self.items.resize(key + 1, Item::default());
        }
        let silhouette = Silhouette::new(self.grid, volume);
        self.items[key] = Item { volume, silhouette, art, serial };
        self.bounds.insert(key, art.union(volume.screen_bounds(self.grid)));
    }

    pub(super) fn remove(&mut self, key: usize) {
        self.bounds.remove(key);
    }

    /// Removes the boxes of all keys from `len` upward.
    pub(super) fn truncate(&mut self, len: usize) {
        self.bounds.truncate(len);
        self.items.truncate(len);
    }

    pub(super) fn contains(&self, key: usize) -> bool {
        self.bounds.get(key).is_some()
    }

    pub fn volume(&self, key: usize) -> Volume {
        self.items[key].volume
    }

    pub fn art(&self, key: usize) -> ScreenRect {
        self.items[key].art
    }

    pub(super) fn serial(&self, key: usize) -> u64 {
        self.items[key].serial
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
    #[inline]
    pub(super) fn compare(&self, a: usize, b: usize, contact: Contact) -> Option<Ordering> {
        let (first, second) = (&self.items[a], &self.items[b]);
        let order = if first.silhouette.overlaps(&second.silhouette) {
            self.compare_boxes(first.volume, second.volume)
        } else if contact == Contact::BoxesOrArt && first.art.overlaps(second.art) {
            self.compare_boxes_apart(first.volume, second.volume)
        } else {
            return None;
        };
        Some(order.then_with(|| (first.serial, a).cmp(&(second.serial, b))))
    }

    /// Orders two boxes that overlap on the screen. Boxes that intersect are ordered as if they had
    /// been pulled apart the shortest way.
    fn compare_boxes(&self, a: Volume, b: Volume) -> Ordering {
        self.penetration(a, b).cmp(&self.penetration(b, a))
    }

    /// Orders two boxes that do not overlap on the screen. Each of them may lie behind the other on
    /// some axis, and then the nearer one is in front.
    fn compare_boxes_apart(&self, a: Volume, b: Volume) -> Ordering {
        match (self.penetration(a, b) <= 0, self.penetration(b, a) <= 0) {
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
            _ => {
                let [a_depth, b_depth] = [a, b].map(|volume| Depth::preferred(volume, self.grid));
                (a_depth, a.min().x).cmp(&(b_depth, b.min().x))
            }
        }
    }

    /// How far `back` would have to move along one axis, away from the viewer, to lie wholly behind
    /// `front`. The result is zero or less if it lies there already.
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

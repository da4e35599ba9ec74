//! A spatial hash: it finds the rectangles that overlap a given one, without testing all of them.
//!
//! The screen is cut into square buckets, and each rectangle has an entry in every bucket that it
//! touches. The entries are kept in a hash table of lists. Lists keep their capacity, so once they
//! have grown, moving a rectangle allocates nothing.

use crate::{Grid, ScreenPoint, ScreenRect};

/// A rectangle that touches more buckets than this is oversized, and gets no entries. Every query
/// tests it instead.
const MAX_BUCKETS_PER_RECT: usize = 256;

/// Rectangles by key. Keys are indices that the caller chooses, and should be small.
#[derive(Clone, Debug)]
pub(crate) struct SpatialHash {
    /// A bucket's side is `1 << shift` pixels.
    shift: u32,
    /// The rectangle of each key. It is empty for a key that is not in use.
    rects: Vec<ScreenRect>,
    /// The hash table, whose length is a power of two. Several buckets may share a list.
    lists: Vec<Vec<u32>>,
    /// The keys of the rectangles that touch more than [`MAX_BUCKETS_PER_RECT`] buckets.
    oversized: Vec<usize>,
}

impl SpatialHash {
    /// An empty hash whose buckets are as wide on the screen as `cells` cells of the grid, rounded
    /// down to a power of two pixels.
    pub fn new(grid: Grid, cells: i32) -> Self {
        Self {
            shift: (grid.tile.width * cells).max(1).ilog2(),
            rects: Vec::new(),
            lists: vec![Vec::new()],
            oversized: Vec::new(),
        }
    }

    /// The rectangle of a key, if the key is in use.
    pub fn get(&self, key: usize) -> Option<ScreenRect> {
        self.rects.get(key).copied().filter(|rect| !rect.is_empty())
    }

    /// Adds a rectangle, or moves the one that has this key. An empty rectangle removes the key.
    pub fn insert(&mut self, key: usize, rect: ScreenRect) {
        // Most moves are small, and leave a rectangle in the buckets that it has.
        if self.get(key).is_some_and(|old| self.buckets_under(old) == self.buckets_under(rect)) {
            self.rects[key] = rect;
            return;
        }
        self.remove(key);
        if key >= self.rects.len() {
            self.rects.resize(key + 1, ScreenRect::default());
        }
        self.rects[key] = rect;
        self.add_entries(key);
        if self.rects.len() > self.lists.len() {
            self.grow_table();
        }
    }

    /// Removes the rectangle that has this key, if there is one.
    pub fn remove(&mut self, key: usize) {
        let Some(rect) = self.get(key) else { return };
        self.rects[key] = ScreenRect::default();
        let buckets = self.buckets_under(rect);
        if buckets.size.area() > MAX_BUCKETS_PER_RECT {
            self.oversized.retain(|&other| other != key);
            return;
        }
        for bucket in buckets.pixels() {
            let list = self.list_mut(bucket);
            if let Some(index) = list.iter().rposition(|&other| other as usize == key) {
                list.swap_remove(index);
            }
        }
    }

    /// Removes the rectangles of all keys from `len` upward.
    pub fn truncate(&mut self, len: usize) {
        // The newest entries are at the ends of their lists, so they are the quickest to find.
        for key in (len..self.rects.len()).rev() {
            self.remove(key);
        }
        self.rects.truncate(len);
    }

    /// The key of each rectangle that overlaps `query`, once.
    pub fn overlapping(&self, query: ScreenRect) -> impl Iterator<Item = usize> {
        let mut buckets = self.buckets_under(query);
        let (mut oversized, mut all_keys) = (&self.oversized[..], 0..0);
        if buckets.size.area() > self.rects.len() {
            // It is quicker to test every rectangle than to visit so many buckets.
            (buckets, oversized, all_keys) = (ScreenRect::default(), &[], 0..self.rects.len());
        }
        let from_buckets = buckets.pixels().flat_map(move |bucket| self.found_in(bucket, query));
        let others = oversized.iter().copied().chain(all_keys);
        from_buckets.chain(others.filter(move |&key| self.rects[key].overlaps(query)))
    }

    /// The keys that one bucket contributes to a query. Two rectangles may share several buckets,
    /// so a key is reported only by the bucket that holds the top left corner of their overlap.
    fn found_in(&self, bucket: ScreenPoint, query: ScreenRect) -> impl Iterator<Item = usize> {
        let keys = self.lists[self.list_index(bucket)].iter().map(|&key| key as usize);
        keys.filter(move |&key| {
            let rect = self.rects[key];
            let (left, top) =
                (rect.origin.x.max(query.origin.x), rect.origin.y.max(query.origin.y));
            // `&` is faster here than `&&`, whose branches could not be predicted.
            rect.overlaps(query) & (self.bucket_at(left, top) == bucket)
        })
    }

    /// The column and row of the bucket that holds a pixel.
    fn bucket_at(&self, x: i32, y: i32) -> ScreenPoint {
        ScreenPoint::new(x >> self.shift, y >> self.shift)
    }

    /// The buckets that a rectangle touches, as a rectangle in which each "pixel" is a bucket.
    fn buckets_under(&self, rect: ScreenRect) -> ScreenRect {
        if rect.is_empty() {
            return ScreenRect::default();
        }
        let first = self.bucket_at(rect.origin.x, rect.origin.y);
        let last = self.bucket_at(rect.right() - 1, rect.bottom() - 1);
        ScreenRect::from_edges(first.x, first.y, last.x + 1, last.y + 1)
    }

    /// The index in `lists` of the list that holds a bucket's entries.
    fn list_index(&self, bucket: ScreenPoint) -> usize {
        // The multiplier is 2^32 divided by the golden ratio, which spreads the rows over the
        // table.
        let hash = (bucket.y as u32).wrapping_mul(0x9e37_79b9).wrapping_add(bucket.x as u32);
        hash as usize & (self.lists.len() - 1)
    }

    fn list_mut(&mut self, bucket: ScreenPoint) -> &mut Vec<u32> {
        let index = self.list_index(bucket);
        &mut self.lists[index]
    }

    /// Adds an entry for a key to each bucket that its rectangle touches.
    fn add_entries(&mut self, key: usize) {
        let buckets = self.buckets_under(self.rects[key]);
        if buckets.size.area() > MAX_BUCKETS_PER_RECT {
            self.oversized.push(key);
            return;
        }
        for bucket in buckets.pixels() {
            let list = self.list_mut(bucket);
            // Two of the rectangle's buckets may share a list, which must still hold the key only
            // once.
            if list.last() != Some(&(key as u32)) {
                list.push(key as u32);
            }
        }
    }

    /// Rebuilds the table with at least one list for each key, so that few buckets share a list.
    fn grow_table(&mut self) {
        self.lists = vec![Vec::new(); self.rects.len().next_power_of_two()];
        self.oversized.clear();
        for key in 0..self.rects.len() {
            self.add_entries(key);
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::Size;

    /// Mostly small rectangles, with some that are empty and some that are oversized.
    fn any_rect(rng: &mut Rng) -> ScreenRect {
        let most = if rng.u8(..10) == 0 { 900 } else { 60 };
        [rng.i32(-300..300), rng.i32(-300..300), rng.i32(0..most), rng.i32(0..most)].into()
    }

    #[test]
    fn a_query_finds_what_testing_every_rectangle_finds() {
        let rng = &mut Rng::with_seed(0);
        let mut hash = SpatialHash::new(Grid::square(Size::new(16, 16)), 1);
        let mut rects = [ScreenRect::default(); 200];
        for _ in 0..5000 {
            let key = rng.usize(..rects.len());
            match rng.u8(..200) {
                0 => {
                    hash.truncate(key);
                    rects[key..].fill(ScreenRect::default());
                }
                1..50 => {
                    hash.remove(key);
                    rects[key] = ScreenRect::default();
                }
                _ => {
                    rects[key] = any_rect(rng);
                    hash.insert(key, rects[key]);
                }
            }
            let query = any_rect(rng);
            let mut found = Vec::from_iter(hash.overlapping(query));
            found.sort_unstable();
            let wanted = (0..rects.len()).filter(|&key| !rects[key].intersection(query).is_empty());
            assert_eq!(found, Vec::from_iter(wanted));
        }
    }
}

//! Finds the rectangles that overlap another, at a cost that follows how many do.

use std::collections::HashMap;

use crate::{Grid, ScreenRect};

/// A rectangle in more buckets than this is kept apart, and tried against everything.
const MOST_BUCKETS: usize = 256;

#[derive(Clone, Debug)]
pub struct SpatialHash<T> {
    /// A bucket is `1 << shift` pixels each way.
    shift: u32,
    /// One that has been used stays, so that what moves to and fro allocates nothing.
    buckets: HashMap<[i32; 2], Vec<(T, ScreenRect)>>,
    oversized: Vec<(T, ScreenRect)>,
}

impl<T: Copy + PartialEq> SpatialHash<T> {
    /// For rectangles of about this many cells each way.
    pub fn new(grid: Grid, cells: i32) -> Self {
        Self {
            shift: (grid.tile.width * cells).max(1).ilog2(),
            buckets: HashMap::new(),
            oversized: Vec::new(),
        }
    }

    /// The buckets under a rectangle, as a rectangle of them.
    fn span(&self, rect: ScreenRect) -> ScreenRect {
        let [left, top, right, bottom] =
            [rect.origin.x, rect.origin.y, rect.right() - 1, rect.bottom() - 1]
                .map(|edge| edge >> self.shift);
        ScreenRect::from_edges(left, top, right + 1, bottom + 1)
    }

    fn each_list(&mut self, rect: ScreenRect, mut edit: impl FnMut(&mut Vec<(T, ScreenRect)>)) {
        match self.span(rect) {
            span if span.size.area() > MOST_BUCKETS => edit(&mut self.oversized),
            span => span
                .pixels()
                .for_each(|bucket| edit(self.buckets.entry(bucket.into()).or_default())),
        }
    }

    pub fn insert(&mut self, item: T, rect: ScreenRect) {
        self.each_list(rect, |list| list.push((item, rect)));
    }

    /// `rect` is the one that it was inserted with.
    pub fn remove(&mut self, item: T, rect: ScreenRect) {
        self.each_list(rect, |list| {
            if let Some(place) = list.iter().position(|(other, _)| *other == item) {
                list.swap_remove(place);
            }
        });
    }

    /// Each once, in no fixed order.
    pub fn overlapping(&self, rect: ScreenRect) -> impl Iterator<Item = T> {
        let span = self.span(rect);
        let is_vast = span.size.area() > self.buckets.len();
        let looked_up = (!is_vast).then(|| {
            span.pixels().filter_map(|bucket| self.buckets.get_key_value(&<[i32; 2]>::from(bucket)))
        });
        let buckets = looked_up
            .into_iter()
            .flatten()
            .chain(is_vast.then(|| self.buckets.iter()).into_iter().flatten());
        // Two rectangles may share several buckets. They meet in that of their overlap's top left.
        let meets_in = move |bucket: [i32; 2], other: ScreenRect| {
            let shared = rect.intersection(other);
            !shared.is_empty()
                && [shared.origin.x >> self.shift, shared.origin.y >> self.shift] == bucket
        };
        let small = buckets.flat_map(move |(&bucket, list)| {
            list.iter().filter(move |(_, other)| meets_in(bucket, *other))
        });
        small
            .chain(
                self.oversized
                    .iter()
                    .filter(move |(_, other)| !rect.intersection(*other).is_empty()),
            )
            .map(|&(item, _)| item)
    }
}

//! A grid over the screen, to find overlapping silhouettes without trying every pair.

use super::silhouette::Silhouette;
use crate::Grid;

/// The grid wraps around, so it covers any coordinates with about one bucket per silhouette.
#[derive(Clone, Debug)]
pub(super) struct Buckets {
    bucket_grid: BucketGrid,
    silhouettes: Vec<Silhouette>,
    /// Where each bucket's members start, and at the end their count.
    starts: Vec<u32>,
    members: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct BucketGrid {
    /// A bucket is `1 << shift` wide: about two cells.
    shift: u32,
    /// The buckets along each side; a power of two.
    side: i64,
}

impl BucketGrid {
    fn bucket(self, column: i64, row: i64) -> usize {
        ((row & (self.side - 1)) * self.side + (column & (self.side - 1))) as usize
    }

    fn each_under(self, silhouette: &Silhouette, mut visit: impl FnMut(usize)) {
        let [columns, rows] = [0, 1].map(|measure| {
            let first = silhouette.start[measure] >> self.shift;
            first..((silhouette.end[measure] >> self.shift) + 1).min(first + self.side)
        });
        rows.for_each(|row| columns.clone().for_each(|column| visit(self.bucket(column, row))));
    }

    /// One of the buckets that two overlapping silhouettes share, so that a pair is found once.
    fn meeting(self, a: &Silhouette, b: &Silhouette) -> usize {
        let [column, row] = [0, 1].map(|at| a.start[at].max(b.start[at]) >> self.shift);
        self.bucket(column, row)
    }
}

impl Buckets {
    pub fn new(grid: Grid) -> Self {
        let bucket_grid =
            BucketGrid { shift: Silhouette::cell_span(grid).max(1).ilog2() + 1, side: 1 };
        Self { bucket_grid, silhouettes: Vec::new(), starts: vec![0; 2], members: Vec::new() }
    }

    /// Replaces the contents, in the same memory.
    pub fn fill(&mut self, silhouettes: impl Iterator<Item = Silhouette>) {
        self.silhouettes.clear();
        self.silhouettes.extend(silhouettes);
        let side = self.silhouettes.len().isqrt().next_power_of_two();
        self.bucket_grid.side = side as i64;

        // A counting sort: each start begins at its bucket's end, and steps back as that fills.
        self.starts.clear();
        self.starts.resize(side * side + 1, 0);
        for silhouette in &self.silhouettes {
            self.bucket_grid.each_under(silhouette, |bucket| self.starts[bucket] += 1);
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.members.resize(total as usize, 0);
        for (index, silhouette) in self.silhouettes.iter().enumerate() {
            self.bucket_grid.each_under(silhouette, |bucket| {
                self.starts[bucket] -= 1;
                self.members[self.starts[bucket] as usize] = index as u32;
            });
        }
    }

    /// Gives the index of each silhouette that overlaps this one, once.
    pub fn each_overlapping(&self, silhouette: &Silhouette, mut found: impl FnMut(usize)) {
        self.bucket_grid.each_under(silhouette, |bucket| {
            for &index in
                &self.members[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
            {
                let other = &self.silhouettes[index as usize];
                if silhouette.overlaps(other)
                    & (self.bucket_grid.meeting(silhouette, other) == bucket)
                {
                    found(index as usize);
                }
            }
        });
    }
}

//! Distributes rectangles over pages: full pages first, then a last page that is as small as
//! possible.
//!
//! A bin is the area that a strategy (a packing algorithm) may fill, and a spot is an item's
//! position in it.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_runtime::{PageRect, Size};

use super::shrink::shrink;
use super::strategy::{self, Item, Spot};

/// The limits on a page's size, in the same unit as the items' sizes.
#[derive(Clone, Copy, Hash)]
pub struct PageRules {
    pub max_size: i32,
    /// How far items may overhang the right and bottom edges of a page. A negative value keeps them
    /// that far from those edges.
    pub padding: i32,
    pub power_of_two: bool,
}

/// A page's size, and the positions of the items on it.
#[derive(Clone, Serialize, Deserialize)]
pub struct PagePlan {
    pub size: Size,
    pub spots: Vec<Spot>,
}

/// Each page is filled from a sample of the unplaced items, so that the work grows linearly with
/// their number. This limits the area of the sample's smaller items, in pages.
const MAX_SAMPLE_PAGES: usize = 8;
/// The limit on the number of smaller items in a sample.
const MAX_SAMPLE_ITEMS: usize = 2000;
/// More samples are tried for a page while they have fewer items than this in total.
const EFFORT: usize = 3000;
const MAX_SAMPLES: usize = 6;

/// Packs the items, and returns at least one page. Every item must fit on a page by itself.
pub fn arrange(items: &[Item], rules: PageRules) -> Vec<PagePlan> {
    let mut waiting = Vec::from_iter(0..items.len());
    waiting.sort_by_key(|&index| Reverse(items[index].size.area()));
    let (mut pages, mut is_placed) = (Vec::new(), vec![false; items.len()]);
    while pages.is_empty() || !waiting.is_empty() {
        let mut plan = next_page(&waiting, items, rules);
        for spot in &plan.spots {
            is_placed[spot.item] = true;
        }
        waiting.retain(|&index| !is_placed[index]);
        put_in_reading_order(&mut plan.spots, items);
        pages.push(plan);
    }
    pages
}

/// Fills one page from `waiting`, the indices of the unplaced items, sorted largest first. If they
/// all fit, the page is shrunk around them.
fn next_page(waiting: &[usize], items: &[Item], rules: PageRules) -> PagePlan {
    let sample = choose_sample(waiting, items, rules.largest_bin());
    let first = fill_page(&sample, items, rules, sample.len() == waiting.len());
    if first.spots.len() == waiting.len() {
        return first;
    }
    // The strategies are greedy, so leaving some items out can lead to a much better page.
    let mut best = first;
    for step in 2..=(EFFORT / sample.len()).min(MAX_SAMPLES) {
        let kept = sample.iter().zip(1..).filter(|(_, position)| position % step != 0);
        let plan = fill_page(&Vec::from_iter(kept.map(|(&index, _)| index)), items, rules, false);
        if rank(&plan, items) < rank(&best, items) {
            best = plan;
        }
    }
    best
}

/// Chooses the items to try on a page: two pages' worth of the largest, and some of every smaller
/// size to fill their gaps.
fn choose_sample(waiting: &[usize], items: &[Item], bin: Size) -> Vec<usize> {
    let area = |&index: &usize| items[index].size.area();
    let totals = waiting.iter().scan(0, |total, index| {
        *total += area(index);
        Some(*total)
    });
    let (large, rest) =
        waiting.split_at(totals.take_while(|&total| total <= 2 * bin.area()).count());
    let pages = rest.iter().map(area).sum::<usize>() / bin.area();
    let step = 1 + (pages / MAX_SAMPLE_PAGES).max(rest.len() / MAX_SAMPLE_ITEMS);
    large.iter().chain(rest.iter().step_by(step)).copied().collect()
}

/// Returns a sort key that puts the fullest page first. A pixel counts about 1% more for each
/// doubling of its item's area, since small items are better kept for the gaps of later pages.
fn rank(plan: &PagePlan, items: &[Item]) -> (Reverse<usize>, usize) {
    let worth = |spot: &Spot| {
        let area = items[spot.item].size.area();
        area * (100 + area.ilog2() as usize)
    };
    (Reverse(plan.spots.iter().map(worth).sum()), plan.size.area())
}

/// Swaps items of equal size so that their indices run left to right and top to bottom. Items with
/// neighbouring names tend to share colours, and deflate sees only the last few rows, so the PNG is
/// smaller when they are side by side.
fn put_in_reading_order(spots: &mut [Spot], items: &[Item]) {
    let kind = |spot: &Spot| (items[spot.item].size, items[spot.item].may_turn);
    spots.sort_unstable_by_key(|spot| (kind(spot), spot.origin.y, spot.origin.x));
    for same_size in spots.chunk_by_mut(|a, b| kind(a) == kind(b)) {
        let mut indices = Vec::from_iter(same_size.iter().map(|spot| spot.item));
        indices.sort_unstable();
        for (spot, index) in same_size.iter_mut().zip(indices) {
            spot.item = index;
        }
    }
}

/// Tries each strategy on the items in `sample`, and returns the best page. If `may_be_last` and
/// they all fit, the page is also shrunk.
fn fill_page(sample: &[usize], items: &[Item], rules: PageRules, may_be_last: bool) -> PagePlan {
    let sampled = Vec::from_iter(sample.iter().map(|&index| items[index]));
    let strategies = strategy::affordable(sample.len());
    let tries: Vec<_> = strategies
        .par_iter()
        .map(|strategy| strategy.fill(rules.largest_bin(), &sampled))
        .collect();
    let plans = tries.into_iter().map(|spots| rules.plan(spots, &sampled));
    let mut best =
        plans.min_by_key(|plan| rank(plan, &sampled)).expect("some strategy is always affordable");
    if may_be_last && best.spots.len() == sample.len() {
        best = shrink(best, &sampled, rules);
    }
    for spot in &mut best.spots {
        spot.item = sample[spot.item];
    }
    best
}

impl PageRules {
    fn largest_bin(self) -> Size {
        Size::new(self.max_size + self.padding, self.max_size + self.padding)
    }

    /// Returns the smallest page that holds these spots.
    pub fn plan(self, spots: Vec<Spot>, items: &[Item]) -> PagePlan {
        let rects = spots.iter().map(|s| PageRect::new(s.origin, items[s.item].size_if(s.turned)));
        let used = rects.fold(PageRect::default(), PageRect::union);
        let side = |extent: i32| match (extent - self.padding).max(1) {
            side if self.power_of_two => (side as u32).next_power_of_two() as i32,
            side => side,
        };
        PagePlan { size: Size::new(side(used.right()), side(used.bottom())), spots }
    }
}

//! Rectangles onto pages: full pages first, then a last one that is as small as it can be.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_runtime::{PageRect, Size};

use super::shrink::shrink;
use super::strategy::{self, Item, Spot};

#[derive(Clone, Copy, Hash)]
pub struct PageRules {
    pub max_size: i32,
    /// How far items may hang over the right and bottom of a page; less than 0 to stay clear of them.
    pub padding: i32,
    pub power_of_two: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PagePlan {
    pub size: Size,
    pub spots: Vec<Spot>,
}

/// A page is filled from a sample of what waits, of at most so many pages' worth and so many items.
/// So the work grows only as their number does.
const PAGES_OFFERED: usize = 8;
const MOST_OFFERED: usize = 2000;
/// While a page's samples have fewer items than this in all, another is tried.
const EFFORT: usize = 3000;
const MOST_SAMPLES: usize = 6;

/// Gives at least one page. Every item must fit on a page by itself.
pub fn arrange(items: &[Item], rules: PageRules) -> Vec<PagePlan> {
    let mut waiting = Vec::from_iter(0..items.len());
    waiting.sort_by_key(|&index| Reverse(items[index].size.area()));
    let (mut pages, mut is_placed) = (Vec::new(), vec![false; items.len()]);
    while pages.is_empty() || !waiting.is_empty() {
        let mut plan = next_page(&waiting, items, rules);
        plan.spots.iter().for_each(|spot| is_placed[spot.item] = true);
        waiting.retain(|&index| !is_placed[index]);
        put_in_reading_order(&mut plan.spots, items);
        pages.push(plan);
    }
    pages
}

/// `waiting` starts with the largest.
fn next_page(waiting: &[usize], items: &[Item], rules: PageRules) -> PagePlan {
    let offer = offer(waiting, items, rules.largest_bin());
    let first = fill_page(&offer, items, rules, offer.len() == waiting.len());
    if first.spots.len() == waiting.len() {
        return first;
    }
    // The strategies are greedy, so with some items left out they come to quite other pages.
    let without_every = |step: usize| {
        let kept = offer.iter().zip(1..).filter(|(_, place)| place % step != 0);
        fill_page(&Vec::from_iter(kept.map(|(&index, _)| index)), items, rules, false)
    };
    let others = (2..=(EFFORT / offer.len()).min(MOST_SAMPLES)).map(without_every);
    others
        .fold(first, |best, plan| if rank(&plan, items) < rank(&best, items) { plan } else { best })
}

/// Two pages' worth of the largest items, and some of every smaller size to fill their gaps.
fn offer(waiting: &[usize], items: &[Item], bin: Size) -> Vec<usize> {
    let area = |&index: &usize| items[index].size.area();
    let totals = waiting.iter().scan(0, |total, index| {
        *total += area(index);
        Some(*total)
    });
    let (large, rest) =
        waiting.split_at(totals.take_while(|&total| total <= 2 * bin.area()).count());
    let pages = rest.iter().map(area).sum::<usize>() / bin.area();
    let step = 1 + (pages / PAGES_OFFERED).max(rest.len() / MOST_OFFERED);
    large.iter().chain(rest.iter().step_by(step)).copied().collect()
}

/// The fullest page is first. A pixel of an item that is twice as large counts about 1% more, since
/// small items are better kept for the gaps of later pages.
fn rank(plan: &PagePlan, items: &[Item]) -> (Reverse<usize>, usize) {
    let worth = |spot: &Spot| {
        let area = items[spot.item].size.area();
        area * (100 + area.ilog2() as usize)
    };
    (Reverse(plan.spots.iter().map(worth).sum()), plan.size.area())
}

/// Items of one size can swap places. Neighbours by name tend to share colours, and deflate sees
/// only the last few rows, so the page is smaller when they are side by side.
fn put_in_reading_order(spots: &mut [Spot], items: &[Item]) {
    let kind = |spot: &Spot| (items[spot.item].size, items[spot.item].may_turn);
    spots.sort_unstable_by_key(|spot| (kind(spot), spot.origin.y, spot.origin.x));
    for alike in spots.chunk_by_mut(|a, b| kind(a) == kind(b)) {
        let mut indices = Vec::from_iter(alike.iter().map(|spot| spot.item));
        indices.sort_unstable();
        alike.iter_mut().zip(indices).for_each(|(spot, index)| spot.item = index);
    }
}

fn fill_page(offer: &[usize], items: &[Item], rules: PageRules, may_be_last: bool) -> PagePlan {
    let offered = Vec::from_iter(offer.iter().map(|&index| items[index]));
    let strategies = strategy::affordable(offer.len());
    let tries: Vec<_> = strategies
        .par_iter()
        .map(|strategy| strategy.fill(rules.largest_bin(), &offered))
        .collect();
    let plans = tries.into_iter().map(|spots| rules.plan(spots, &offered));
    let mut best =
        plans.min_by_key(|plan| rank(plan, &offered)).expect("some strategy is always affordable");
    if may_be_last && best.spots.len() == offer.len() {
        best = shrink(best, &offered, rules);
    }
    best.spots.iter_mut().for_each(|spot| spot.item = offer[spot.item]);
    best
}

impl PageRules {
    fn largest_bin(self) -> Size {
        Size::new(self.max_size + self.padding, self.max_size + self.padding)
    }

    /// The smallest page that holds these spots.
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

//! Searches for the smallest page that holds a set of items. The search is limited by a count of
//! work, never by time, so that every machine finds the same page.
//!
//! A strategy is a packing algorithm, and a bin is the rectangle that it is asked to fill.

use rayon::prelude::*;
use tilekiln_runtime::Size;

use super::arrange::{PagePlan, PageRules};
use super::strategy::{self, Item};

/// The number of rounds of the binary search over page areas.
const ROUNDS: usize = 6;
/// The most page widths that a strategy tries in one round.
const MAX_WIDTHS: usize = 12;
/// The work that each strategy may do in a round, in the unit of [`strategy::Strategy::cost`].
const EFFORT: usize = 12_000;

/// Returns the smallest page found for the items. `best` must already hold all of them.
pub fn shrink(mut best: PagePlan, items: &[Item], rules: PageRules) -> PagePlan {
    let needed: usize = items.iter().map(|item| item.size.area()).sum();
    // Items may overhang two edges of the page by `padding`, so it can be smaller than their area.
    let mut too_small = needed.saturating_sub(needed.isqrt() * 2 * rules.padding.max(0) as usize);
    for round in 0..ROUNDS {
        let area = if rules.power_of_two {
            best.size.area() >> usize::from(round > 0)
        } else {
            // The first plan is far too large, and most art packs to within an eighth of its own
            // area, so the search starts near the lower bound.
            too_small.midpoint(best.size.area()).min(too_small + too_small / 16 * (round + 1))
        };
        let mut tries = Vec::new();
        for strategy in strategy::affordable(items.len()) {
            let count = (EFFORT / strategy.cost(items.len()).max(1)).min(MAX_WIDTHS);
            for bin in bins(area, count, items, rules) {
                tries.push((strategy, bin));
            }
        }
        let fills =
            tries.par_iter().with_max_len(1).map(|(strategy, bin)| strategy.fill(*bin, items));
        let complete: Vec<_> = fills.filter(|spots| spots.len() == items.len()).collect();
        let plans = complete.into_iter().map(|spots| rules.plan(spots, items));
        match plans.min_by_key(rank).filter(|plan| rank(plan) < rank(&best)) {
            Some(plan) => best = plan,
            None => too_small = area,
        }
    }
    best
}

/// Returns a sort key that puts the smallest page first, and among equals the squarest.
fn rank(plan: &PagePlan) -> (usize, i32) {
    (plan.size.area(), plan.size.width.max(plan.size.height))
}

/// Returns the bin sizes to try for a page of at most this area: up to `count` of them, or each
/// power-of-two width. No bin is too narrow or too short for an item.
fn bins(area: usize, count: usize, items: &[Item], rules: PageRules) -> Vec<Size> {
    if count == 0 {
        return Vec::new();
    }
    let min_page_side = |side: fn(Size) -> i32| {
        let shortest = |item: &Item| side(item.size).min(side(item.size_if(item.may_turn)));
        (items.iter().map(shortest).max().unwrap_or(0) - rules.padding).max(1)
    };
    let (min_width, min_height) =
        (min_page_side(|size| size.width), min_page_side(|size| size.height));
    let other_side = |side: i32| (area / side as usize).min(rules.max_size as usize) as i32;
    // A long strip would pack a little better, and be an awkward texture.
    let square = area.isqrt() as i32;
    let first =
        min_width.max((square / 2).min(other_side(min_height))).max(other_side(rules.max_size));
    let last = other_side(min_height).min((2 * square).max(first));

    let mut widths: Vec<_> = if rules.power_of_two {
        let powers = (0..=rules.max_size.ilog2()).map(|bits| 1 << bits);
        powers.filter(|width| (first..=last).contains(width)).collect()
    } else if first <= last {
        let spread = |step: i32| last - (last - first) * step / (count as i32 - 1).max(1);
        (0..count as i32).map(spread).collect()
    } else {
        Vec::new()
    };
    widths.dedup();
    let bin = |width: i32| Size::new(width + rules.padding, other_side(width) + rules.padding);
    widths.into_iter().map(bin).collect()
}

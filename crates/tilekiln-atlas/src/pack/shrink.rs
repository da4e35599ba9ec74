//! The search for the smallest page that holds some items. Its effort is a count, never a time, so
//! that every machine finds the same page.

use rayon::prelude::*;
use tilekiln_runtime::Size;

use super::arrange::{PagePlan, PageRules};
use super::strategy::{self, Item};

/// Each round halves the range of areas that is left.
const ROUNDS: usize = 6;
const MOST_WIDTHS: usize = 12;
/// What each strategy may spend in a round, in the unit of [`strategy::Strategy::cost`].
const EFFORT: usize = 12_000;

/// `best` already holds every item.
pub fn shrink(mut best: PagePlan, items: &[Item], rules: PageRules) -> PagePlan {
    let needed: usize = items.iter().map(|item| item.size.area()).sum();
    let mut too_small = needed.saturating_sub(needed.isqrt() * 2 * rules.padding.max(0) as usize);
    for round in 0..ROUNDS {
        // A first fit is far too large, and most art packs to within an eighth of its own area.
        let area = match too_small.midpoint(best.size.area()) {
            _ if rules.power_of_two => best.size.area() >> usize::from(round > 0),
            middle => middle.min(too_small + too_small / 16 * (round + 1)),
        };
        let tries: Vec<_> = (strategy::affordable(items.len()).into_iter())
            .flat_map(|strategy| {
                let count = (EFFORT / strategy.cost(items.len()).max(1)).min(MOST_WIDTHS);
                bins(area, count, items, rules).into_iter().map(move |bin| (strategy, bin))
            })
            .collect();
        let fills =
            tries.par_iter().with_max_len(1).map(|(strategy, bin)| strategy.fill(*bin, items));
        let whole: Vec<_> = fills.filter(|spots| spots.len() == items.len()).collect();
        let plans = whole.into_iter().map(|spots| rules.plan(spots, items));
        match plans.min_by_key(rank).filter(|plan| rank(plan) < rank(&best)) {
            Some(plan) => best = plan,
            None => too_small = area,
        }
    }
    best
}

/// The smallest page is best; of equals, the squarest.
fn rank(plan: &PagePlan) -> (usize, i32) {
    (plan.size.area(), plan.size.width.max(plan.size.height))
}

/// Up to `count` bins for pages of at most this area, of which none is too narrow or too low for
/// an item.
fn bins(area: usize, count: usize, items: &[Item], rules: PageRules) -> Vec<Size> {
    let least = |side: fn(Size) -> i32| {
        let shortest = |item: &Item| side(item.size).min(side(item.size_if(item.may_turn)));
        (items.iter().map(shortest).max().unwrap_or(0) - rules.padding).max(1)
    };
    let (narrowest, lowest) = (least(|size| size.width), least(|size| size.height));
    let across = |side: i32| (area / side as usize).min(rules.max_size as usize) as i32;
    // A long strip would pack a little better, and be an awkward texture.
    let square = area.isqrt() as i32;
    let first = narrowest.max((square / 2).min(across(lowest))).max(across(rules.max_size));
    let last = across(lowest).min((2 * square).max(first));

    let mut widths: Vec<_> = match rules.power_of_two {
        true => (0..=rules.max_size.ilog2())
            .map(|bits| 1 << bits)
            .filter(|w| (first..=last).contains(w))
            .collect(),
        false => {
            let spread = |step: i32| last - (last - first) * step / (count as i32 - 1).max(1);
            (0..count as i32).map(spread).filter(|_| first <= last).collect()
        }
    };
    widths.dedup();
    let bin = |width: i32| Size::new(width + rules.padding, across(width) + rules.padding);
    widths.into_iter().filter(|_| count > 0).map(bin).collect()
}

//! Packs items with ties. A tie is a set of items that should share a page, as an animation's
//! frames must for PixiJS.

use std::collections::BTreeSet;

use super::arrange::{PagePlan, PageRules, arrange};
use super::strategy::Item;

/// The indices of items that should share a page.
pub type Tie = BTreeSet<usize>;

/// Packs the items. If ordinary packing splits any tie, the items of all ties are packed again, on
/// pages apart from the untied items. A tie that is larger than a page is still split.
pub fn arrange_tied(items: &[Item], ties: &[Tie], rules: PageRules) -> Vec<PagePlan> {
    let plans = arrange(items, rules);
    let splits = |plan: &PagePlan, tie: &Tie| {
        let on_page = plan.spots.iter().filter(|spot| tie.contains(&spot.item)).count();
        0 < on_page && on_page < tie.len()
    };
    if !plans.iter().any(|plan| ties.iter().any(|tie| splits(plan, tie))) {
        return plans;
    }
    let mut plans = arrange_by_halves(items, &merge_overlapping(ties), rules);
    let tied = Tie::from_iter(ties.iter().flatten().copied());
    let loose = Vec::from_iter((0..items.len()).filter(|index| !tied.contains(index)));
    if !loose.is_empty() {
        plans.extend(arrange_some(items, &loose, rules));
    }
    plans
}

/// Joins the ties that share an item.
fn merge_overlapping(ties: &[Tie]) -> Vec<Tie> {
    let mut bundles: Vec<Tie> = Vec::new();
    for tie in ties.iter().filter(|tie| !tie.is_empty()) {
        let joined = bundles.extract_if(.., |bundle| !bundle.is_disjoint(tie));
        let bundle = joined.flatten().chain(tie.iter().copied()).collect();
        bundles.push(bundle);
    }
    bundles
}

/// Packs the bundles (merged ties), halving the list until each part fits on one page or is a
/// single bundle.
fn arrange_by_halves(items: &[Item], bundles: &[Tie], rules: PageRules) -> Vec<PagePlan> {
    let plans = arrange_some(items, &Vec::from_iter(bundles.iter().flatten().copied()), rules);
    if plans.len() == 1 || bundles.len() == 1 {
        return plans;
    }
    let halves = bundles.chunks(bundles.len().div_ceil(2));
    halves.flat_map(|half| arrange_by_halves(items, half, rules)).collect()
}

/// Packs only the `chosen` items. The returned plans still use indices into `items`.
fn arrange_some(items: &[Item], chosen: &[usize], rules: PageRules) -> Vec<PagePlan> {
    let mut plans = arrange(&Vec::from_iter(chosen.iter().map(|&index| items[index])), rules);
    for spot in plans.iter_mut().flat_map(|plan| &mut plan.spots) {
        spot.item = chosen[spot.item];
    }
    plans
}

//! Rectangles onto pages: full pages first, then a last one that is as small as it can be.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_runtime::{PageRect, Size};

use super::shrink::shrink;
use super::strategy::{self, Item, Spot};

#[derive(Clone, Copy, Hash)]
pub struct PageRules {
    pub max_size: i32,
    /// How far items may hang over the right and bottom of a page.
    pub padding: i32,
    pub power_of_two: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PagePlan {
    pub size: Size,
    pub spots: Vec<Spot>,
}

/// Gives at least one page. Every item must fit on a page by itself.
pub fn arrange(items: &[Item], rules: PageRules) -> Vec<PagePlan> {
    let mut waiting: Vec<usize> = (0..items.len()).collect();
    waiting.sort_by_key(|&index| Reverse(items[index].size.area()));
    let mut waiting = VecDeque::from(waiting);
    let mut pages = Vec::new();
    while pages.is_empty() || !waiting.is_empty() {
        let [large, small] = take_offer(&mut waiting, items, rules.largest_bin());
        let offer = [&large[..], &small].concat();
        let offered: Vec<_> = offer.iter().map(|&index| items[index]).collect();
        let mut plan = fill_page(&offered, rules, waiting.is_empty());

        let mut is_placed = vec![false; offer.len()];
        for spot in &mut plan.spots {
            is_placed[spot.item] = true;
            spot.item = offer[spot.item];
        }
        let left = |place: &usize| !is_placed[*place];
        (0..large.len()).rev().filter(left).for_each(|place| waiting.push_front(offer[place]));
        (large.len()..offer.len())
            .rev()
            .filter(left)
            .for_each(|place| waiting.push_back(offer[place]));
        put_in_reading_order(&mut plan.spots, items);
        pages.push(plan);
    }
    pages
}

/// More than a page's worth of the largest items, and some of the smallest to fill the gaps. No
/// page looks at all of them, so the work grows only as their number does.
fn take_offer(waiting: &mut VecDeque<usize>, items: &[Item], bin: Size) -> [Vec<usize>; 2] {
    let mut take = |area: usize, next: fn(&mut VecDeque<usize>) -> Option<usize>| {
        let (mut taken, mut total) = (Vec::new(), 0);
        while total < area
            && let Some(index) = next(waiting)
        {
            total += items[index].size.area();
            taken.push(index);
        }
        taken
    };
    // Large items leave large gaps, which only those of middling size can fill.
    let large = take(bin.area() * 2, VecDeque::pop_front);
    [large, take(bin.area() / 4, VecDeque::pop_back)]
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

fn fill_page(items: &[Item], rules: PageRules, may_be_last: bool) -> PagePlan {
    let bin = rules.largest_bin();
    let area_of =
        |spots: &Vec<Spot>| -> usize { spots.iter().map(|s| items[s.item].size.area()).sum() };
    let strategies = strategy::affordable(items.len());
    let tries: Vec<_> = strategies.par_iter().map(|strategy| strategy.fill(bin, items)).collect();
    let plans = tries.into_iter().map(|spots| rules.plan(spots, items));
    let best = plans.min_by_key(|plan| (Reverse(area_of(&plan.spots)), plan.size.area()));
    let best = best.expect("some strategy is always affordable");
    if may_be_last && best.spots.len() == items.len() { shrink(best, items, rules) } else { best }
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

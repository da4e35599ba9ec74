//! Rectangles onto pages: full pages first, then a last one that is as small as it can be.

use rayon::prelude::*;
use tilekiln_runtime::{PageRect, Size};

use super::strategy::{Item, Skyline, Spot, Strategy};

#[derive(Clone, Copy, Hash)]
pub struct PageRules {
    pub max_size: i32,
    /// How far items may hang over the right and bottom of a page.
    pub padding: i32,
    pub power_of_two: bool,
}

pub struct PagePlan {
    pub size: Size,
    pub spots: Vec<Spot>,
}

/// Gives at least one page. Every item must fit on a page by itself.
pub fn arrange(items: &[Item], rules: PageRules) -> Vec<PagePlan> {
    let side = rules.max_size + rules.padding;
    let mut waiting: Vec<usize> = (0..items.len()).collect();
    let mut pages = Vec::new();
    loop {
        let offered: Vec<_> = waiting.iter().map(|&index| items[index]).collect();
        let plan_for = |width| rules.plan(Skyline.fill(Size::new(width, side), &offered), &offered);
        let mut plan = plan_for(side);
        if plan.spots.len() == offered.len() {
            let narrower = (1..16).into_par_iter().map(|step| plan_for((side * step / 16).max(1)));
            let whole = narrower.filter(|plan| plan.spots.len() == offered.len());
            plan = whole.chain([plan]).min_by_key(|plan| plan.size.area()).expect("one is chained");
        }
        plan.spots.iter_mut().for_each(|spot| spot.item = waiting[spot.item]);
        let mut placed = vec![false; items.len()];
        plan.spots.iter().for_each(|spot| placed[spot.item] = true);
        waiting.retain(|&index| !placed[index]);
        pages.push(plan);
        if waiting.is_empty() {
            return pages;
        }
    }
}

impl PageRules {
    fn plan(self, spots: Vec<Spot>, items: &[Item]) -> PagePlan {
        let rects = spots.iter().map(|s| PageRect::new(s.origin, items[s.item].size_if(s.turned)));
        let used = rects.fold(PageRect::default(), PageRect::union);
        let side = |extent: i32| match (extent - self.padding).max(1) {
            side if self.power_of_two => (side as u32).next_power_of_two() as i32,
            side => side,
        };
        PagePlan { size: Size::new(side(used.right()), side(used.bottom())), spots }
    }
}

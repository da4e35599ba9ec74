//! Ways to fill one page with rectangles.

mod best_fit;
mod max_rects;
mod outline;
mod skyline;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{PagePoint, Size};

use best_fit::BestFit;
use max_rects::MaxRects;
use skyline::Skyline;

/// What one strategy may spend on a page, in the unit of [`Strategy::cost`].
const EFFORT_PER_PAGE: usize = 40_000;

const ALL: &[&dyn Strategy] = &[
    &BestFit,
    &Transposed(BestFit),
    &MaxRects::ByArea,
    &MaxRects::ByHeight,
    &Transposed(MaxRects::ByHeight),
    &Skyline,
];

/// The strategies to try on this many items. The first two are quick on any number.
pub fn affordable(items: usize) -> Vec<&'static dyn Strategy> {
    let (quick, others) = ALL.split_at(2);
    let others = others.iter().filter(|strategy| strategy.cost(items) <= EFFORT_PER_PAGE);
    quick.iter().chain(others).copied().collect()
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Item {
    pub size: Size,
    pub may_turn: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot {
    /// An index into the items.
    pub item: usize,
    pub origin: PagePoint,
    pub turned: bool,
}

pub trait Strategy: Sync {
    /// Places as many of the items in `bin` as it can.
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot>;

    /// The work of one `fill`, where 1 is what [`BestFit`] spends on an item.
    fn cost(&self, items: usize) -> usize;
}

/// A strategy with rows and columns exchanged.
struct Transposed<S>(S);

impl<S: Strategy> Strategy for Transposed<S> {
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot> {
        let items: Vec<_> =
            items.iter().map(|&item| Item { size: item.size.turned(), ..item }).collect();
        let back =
            |spot: Spot| Spot { origin: PagePoint::new(spot.origin.y, spot.origin.x), ..spot };
        self.0.fill(bin.turned(), &items).into_iter().map(back).collect()
    }

    fn cost(&self, items: usize) -> usize {
        self.0.cost(items)
    }
}

impl Item {
    /// Each way that it may lie: whether it is turned, and its size then.
    fn orientations(self) -> impl Iterator<Item = (bool, Size)> {
        let turns = self.may_turn && self.size.width != self.size.height;
        [(false, self.size)].into_iter().chain(turns.then_some((true, self.size.turned())))
    }

    pub fn size_if(self, turned: bool) -> Size {
        if turned { self.size.turned() } else { self.size }
    }
}

//! The packing algorithms, each of which fills one page with rectangles.

mod best_fit;
mod max_rects;
mod outline;
mod skyline;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{PagePoint, Size};

use best_fit::BestFit;
use max_rects::MaxRects;
use skyline::Skyline;

/// The most work that one strategy may do on a page, in the unit of [`Strategy::cost`].
const EFFORT_PER_PAGE: usize = 40_000;

const ALL: &[&dyn Strategy] = &[
    &BestFit,
    &Transposed(BestFit),
    &MaxRects::ByArea,
    &MaxRects::ByHeight,
    &Transposed(MaxRects::ByHeight),
    &Skyline,
];

/// Returns the strategies that are fast enough for this many items. The first two always are.
pub fn affordable(items: usize) -> Vec<&'static dyn Strategy> {
    let (quick, others) = ALL.split_at(2);
    let others = others.iter().filter(|strategy| strategy.cost(items) <= EFFORT_PER_PAGE);
    quick.iter().chain(others).copied().collect()
}

/// A rectangle to pack.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Item {
    pub size: Size,
    /// Whether the rectangle may be rotated by 90°.
    pub may_turn: bool,
}

/// The position that a strategy chose for an item.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot {
    /// The item's index in the list that was packed.
    pub item: usize,
    pub origin: PagePoint,
    /// Whether the item is rotated by 90°.
    pub turned: bool,
}

pub trait Strategy: Sync {
    /// Places as many of the items as possible in a rectangle of size `bin`.
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot>;

    /// Estimates the work of one `fill` of this many items. [`BestFit`] spends 1 on each item.
    fn cost(&self, items: usize) -> usize;
}

/// Runs a strategy with rows and columns exchanged.
struct Transposed<S>(S);

impl<S: Strategy> Strategy for Transposed<S> {
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot> {
        let items: Vec<_> =
            items.iter().map(|&item| Item { size: item.size.turned(), ..item }).collect();
        let transpose_back =
            |spot: Spot| Spot { origin: PagePoint::new(spot.origin.y, spot.origin.x), ..spot };
        self.0.fill(bin.turned(), &items).into_iter().map(transpose_back).collect()
    }

    fn cost(&self, items: usize) -> usize {
        self.0.cost(items)
    }
}

impl Item {
    /// Returns each allowed orientation: whether the item is rotated, and its size that way.
    fn orientations(self) -> impl Iterator<Item = (bool, Size)> {
        let turns = self.may_turn && self.size.width != self.size.height;
        [(false, self.size)].into_iter().chain(turns.then_some((true, self.size.turned())))
    }

    /// Returns the item's size, with its sides swapped if `turned`.
    pub fn size_if(self, turned: bool) -> Size {
        if turned { self.size.turned() } else { self.size }
    }
}

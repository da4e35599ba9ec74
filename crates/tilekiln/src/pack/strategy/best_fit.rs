//! Best fit: the page fills from its top, and the highest gap always takes the item that fits it
//! best. Items are looked up by size, so each costs a logarithm.

use std::collections::BTreeSet;

use tilekiln_runtime::{PagePoint, Size};

use super::{Item, Spot, Strategy};

pub struct BestFit;

/// A level stretch of the lower edge of what is placed.
#[derive(Clone, Copy)]
struct Ledge {
    origin: PagePoint,
    width: i32,
}

/// Each way that a waiting item may lie: its size, its index and whether it is turned.
struct Stock(BTreeSet<(Size, usize, bool)>);

impl Strategy for BestFit {
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot> {
        let entries = |index: usize| {
            items[index].orientations().map(move |(turned, size)| (size, index, turned))
        };
        let mut stock = Stock((0..items.len()).flat_map(entries).collect());
        let mut ledges = vec![Ledge { origin: PagePoint::new(0, 0), width: bin.width }];
        let mut spots = Vec::with_capacity(items.len());
        loop {
            let highest = ledges.iter().enumerate().min_by_key(|(_, ledge)| ledge.origin.y);
            let Some((place, &gap)) = highest.filter(|(_, ledge)| ledge.origin.y < bin.height)
            else {
                return spots;
            };
            let (top, beside) = (gap.origin.y, [place.wrapping_sub(1), place + 1]);
            let [left, right] = beside.map(|at| ledges.get(at).map_or(bin.height, |l| l.origin.y));
            let room = Size::new(gap.width, bin.height - top);

            let (width, bottom) = match stock.best_for(room, [left - top, right - top]) {
                Some((size, item, turned)) => {
                    entries(item).for_each(|entry| _ = stock.0.remove(&entry));
                    // Against the deeper neighbour, which keeps the rest of the gap open.
                    let x = gap.origin.x + if right > left { gap.width - size.width } else { 0 };
                    spots.push(Spot { item, origin: PagePoint::new(x, top), turned });
                    (size.width, top + size.height)
                }
                None => (gap.width, left.min(right)),
            };
            let mut parts = [(bottom, width), (top, gap.width - width)];
            if right > left {
                parts.reverse();
            }
            let ledge = |x, (y, width)| Ledge { origin: PagePoint::new(x, y), width };
            let parts = [ledge(gap.origin.x, parts[0]), ledge(gap.origin.x + parts[0].1, parts[1])];
            ledges.splice(place..=place, parts.into_iter().filter(|part| part.width > 0));
            ledges.dedup_by(|next, kept| {
                let is_level = next.origin.y == kept.origin.y;
                kept.width += if is_level { next.width } else { 0 };
                is_level
            });
        }
    }

    fn cost(&self, items: usize) -> usize {
        items
    }
}

impl Stock {
    /// The widest that fits. Of those, one that ends level with a neighbour, or else the tallest.
    fn best_for(&self, room: Size, neighbours: [i32; 2]) -> Option<(Size, usize, bool)> {
        let at_most = |size| self.0.range(..=(size, usize::MAX, true)).next_back().copied();
        let mut widest = at_most(room)?;
        while widest.0.height > room.height {
            widest = at_most(Size::new(widest.0.width, room.height))?;
        }
        let level = |height| {
            let size = Size::new(widest.0.width, height);
            at_most(size).filter(|entry| entry.0 == size)
        };
        let [left, right] = neighbours;
        level(left.max(right)).or_else(|| level(left.min(right))).or(Some(widest))
    }
}

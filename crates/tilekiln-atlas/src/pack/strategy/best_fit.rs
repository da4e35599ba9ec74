//! Best fit: the page fills from its top, and the highest gap always takes the item that fits it
//! best. Items are looked up by size, so each costs a logarithm.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use tilekiln_runtime::{PagePoint, PageRect, Size};

use super::outline::Outline;
use super::{Item, Spot, Strategy};

pub struct BestFit;

/// By size, each way that a waiting item may lie: its index, and whether it is turned. Tile art has
/// few sizes, so the tree stays small. No list is empty, and each is in order.
#[derive(Default)]
struct Stock(BTreeMap<Size, Vec<(usize, bool)>>);

impl Strategy for BestFit {
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot> {
        let mut stock = Stock::of(items);
        let mut outline = Outline::of_empty(bin);
        let mut spots = Vec::with_capacity(items.len());
        loop {
            let ledges = outline.ledges();
            let highest = ledges.iter().enumerate().min_by_key(|(_, ledge)| ledge.origin.y);
            let Some((place, &gap)) = highest.filter(|(_, ledge)| ledge.origin.y < bin.height)
            else {
                return spots;
            };
            let (top, beside) = (gap.origin.y, [place.wrapping_sub(1), place + 1]);
            let [left, right] = beside.map(|at| ledges.get(at).map_or(bin.height, |l| l.origin.y));
            let room = Size::new(gap.width, bin.height - top);

            let taken = match stock.best_for(room, [left - top, right - top]) {
                Some((size, item, turned)) => {
                    stock.remove(item, items[item]);
                    // Against the deeper neighbour, which keeps the rest of the gap open.
                    let x = gap.origin.x + if right > left { gap.width - size.width } else { 0 };
                    let origin = PagePoint::new(x, top);
                    spots.push(Spot { item, origin, turned });
                    PageRect::new(origin, size)
                }
                // The gap is given up, as far down as its higher neighbour.
                None => PageRect::new(gap.origin, Size::new(gap.width, left.min(right) - top)),
            };
            outline.lower_to(taken);
        }
    }

    fn cost(&self, items: usize) -> usize {
        items
    }
}

impl Stock {
    fn of(items: &[Item]) -> Self {
        let mut stock = Self::default();
        for (index, item) in items.iter().enumerate() {
            for (turned, size) in item.orientations() {
                stock.0.entry(size).or_default().push((index, turned));
            }
        }
        stock
    }

    fn remove(&mut self, index: usize, item: Item) {
        for (turned, size) in item.orientations() {
            let Entry::Occupied(mut alike) = self.0.entry(size) else { continue };
            if let Ok(place) = alike.get().binary_search(&(index, turned)) {
                alike.get_mut().remove(place);
            }
            if alike.get().is_empty() {
                alike.remove();
            }
        }
    }

    /// The widest that fits. Of those, one that ends level with a neighbour, or else the tallest.
    fn best_for(&self, room: Size, neighbours: [i32; 2]) -> Option<(Size, usize, bool)> {
        let at_most = |size| {
            let (&size, alike) = self.0.range(..=size).next_back()?;
            alike.last().map(|&(index, turned)| (size, index, turned))
        };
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

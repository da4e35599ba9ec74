//! Best-fit packing: the page fills from the top, and the highest gap always takes the item that
//! fits it best. Items are looked up by size, so each one takes logarithmic time.
//!
//! The outline is the lower edge of everything placed so far, and a ledge is one horizontal segment
//! of it. The gap to fill lies under the highest ledge.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use tilekiln_runtime::{PagePoint, PageRect, Size};

use super::outline::Outline;
use super::{Item, Spot, Strategy};

pub struct BestFit;

/// The unplaced items, keyed by their size in each allowed orientation. An entry is an item's index
/// and whether it is rotated. Every list is sorted and not empty. Tile art has few sizes, so the
/// tree stays small.
#[derive(Default)]
struct Unplaced(BTreeMap<Size, Vec<(usize, bool)>>);

impl Strategy for BestFit {
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot> {
        let mut unplaced = Unplaced::of(items);
        let mut outline = Outline::of_empty(bin);
        let mut spots = Vec::with_capacity(items.len());
        loop {
            let ledges = outline.ledges();
            let highest = ledges.iter().enumerate().min_by_key(|(_, ledge)| ledge.origin.y);
            let Some((position, &gap)) = highest.filter(|(_, ledge)| ledge.origin.y < bin.height)
            else {
                return spots;
            };
            let (top, beside) = (gap.origin.y, [position.wrapping_sub(1), position + 1]);
            let [left, right] =
                beside.map(|side| ledges.get(side).map_or(bin.height, |l| l.origin.y));
            let room = Size::new(gap.width, bin.height - top);

            let taken = match unplaced.best_for(room, [left - top, right - top]) {
                Some((size, item, turned)) => {
                    unplaced.remove(item, items[item]);
                    // Placing the item against the deeper neighbour keeps the rest of the gap open.
                    let x = gap.origin.x + if right > left { gap.width - size.width } else { 0 };
                    let origin = PagePoint::new(x, top);
                    spots.push(Spot { item, origin, turned });
                    PageRect::new(origin, size)
                }
                // Nothing fits, so the gap is left empty down to its higher neighbour.
                None => PageRect::new(gap.origin, Size::new(gap.width, left.min(right) - top)),
            };
            outline.lower_to(taken);
        }
    }

    fn cost(&self, items: usize) -> usize {
        items
    }
}

impl Unplaced {
    fn of(items: &[Item]) -> Self {
        let mut unplaced = Self::default();
        for (index, item) in items.iter().enumerate() {
            for (turned, size) in item.orientations() {
                unplaced.0.entry(size).or_default().push((index, turned));
            }
        }
        unplaced
    }

    fn remove(&mut self, index: usize, item: Item) {
        for (turned, size) in item.orientations() {
            let Entry::Occupied(mut same_size) = self.0.entry(size) else { continue };
            if let Ok(position) = same_size.get().binary_search(&(index, turned)) {
                same_size.get_mut().remove(position);
            }
            if same_size.get().is_empty() {
                same_size.remove();
            }
        }
    }

    /// Returns the size, index and rotation of the best item for `room`, or `None` if none fits.
    /// The widest item wins. Among equally wide ones, an item that ends level with a neighbour
    /// wins, and otherwise the tallest. `neighbours` are the heights that would end level with the
    /// ledges to the left and right.
    fn best_for(&self, room: Size, neighbours: [i32; 2]) -> Option<(Size, usize, bool)> {
        // Sizes are ordered by width and then by height, so this may return a narrower item that is
        // taller than `size`.
        let at_most = |size| {
            let (&size, same_size) = self.0.range(..=size).next_back()?;
            same_size.last().map(|&(index, turned)| (size, index, turned))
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

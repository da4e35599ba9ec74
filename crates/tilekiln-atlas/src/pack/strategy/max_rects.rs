//! MaxRects packing: keeps a list of all maximal free rectangles, and puts each item, biggest
//! first, in the rectangle that suits it best.

use std::cmp::Reverse;

use tilekiln_runtime::{PageRect, Size};

use super::{Item, Spot, Strategy};

pub enum MaxRects {
    /// Places the largest items first, each where it leaves the thinnest strip.
    ByArea,
    /// Places the tallest items first, each as high as it can go.
    ByHeight,
}

impl Strategy for MaxRects {
    fn fill(&self, bin: Size, items: &[Item]) -> Vec<Spot> {
        let mut queue: Vec<_> = (0..items.len()).collect();
        queue.sort_by_key(|&index| Reverse(self.priority(items[index].size)));
        let mut free = vec![PageRect::of_size(bin)];
        let thinnest = items.iter().map(|item| item.size.width.min(item.size.height)).min();

        let mut spots = Vec::new();
        let Some(thinnest) = thinnest else { return spots };
        for item in queue {
            if let Some((turned, taken)) = self.best_position(items[item], &free) {
                occupy(&mut free, taken, thinnest);
                spots.push(Spot { item, origin: taken.origin, turned });
            }
        }
        spots
    }

    fn cost(&self, items: usize) -> usize {
        items * (2 + items / 64)
    }
}

impl MaxRects {
    /// Returns whether to rotate the item and the rectangle it takes, or `None` if it fits nowhere.
    fn best_position(&self, item: Item, free: &[PageRect]) -> Option<(bool, PageRect)> {
        let options = item.orientations().filter_map(|(turned, size)| {
            let fits =
                |room: &&PageRect| size.width <= room.size.width && size.height <= room.size.height;
            let scored =
                free.iter().filter(fits).map(|room| (self.badness(*room, size), room.origin));
            let (badness, origin) = scored.min_by_key(|option| option.0)?;
            Some((badness, turned, PageRect::new(origin, size)))
        });
        let (_, turned, taken) = options.min_by_key(|option| option.0)?;
        Some((turned, taken))
    }

    /// Returns an item's sort key. Items with greater keys are placed first.
    fn priority(&self, size: Size) -> (usize, i32) {
        match self {
            Self::ByArea => (size.area(), size.height),
            Self::ByHeight => (size.height as usize, size.width),
        }
    }

    /// Scores putting an item of this size in `room`. Lower is better.
    fn badness(&self, room: PageRect, size: Size) -> (i32, i32) {
        let (across, down) = (room.size.width - size.width, room.size.height - size.height);
        match self {
            Self::ByArea => (across.min(down), across.max(down)),
            Self::ByHeight => (room.origin.y + size.height, room.origin.x),
        }
    }
}

/// Replaces each free rectangle that `taken` overlaps with what is left on its four sides. Parts
/// thinner than `thinnest`, the shortest side of any item, are dropped.
fn occupy(free: &mut Vec<PageRect>, taken: PageRect, thinnest: i32) {
    let mut parts = Vec::new();
    free.retain(|&room| {
        let [left, top, right, bottom] =
            [room.origin.x, room.origin.y, room.right(), room.bottom()];
        let is_cut = left < taken.right()
            && taken.origin.x < right
            && top < taken.bottom()
            && taken.origin.y < bottom;
        if is_cut {
            parts.extend([
                PageRect::from_edges(left, top, taken.origin.x, bottom),
                PageRect::from_edges(taken.right(), top, right, bottom),
                PageRect::from_edges(left, top, right, taken.origin.y),
                PageRect::from_edges(left, taken.bottom(), right, bottom),
            ]);
        }
        !is_cut
    });
    parts.retain(|part| part.size.width.min(part.size.height) >= thinnest);
    // Largest first, since a part can only lie within another that is at least as large.
    parts.sort_by_key(|part| Reverse(part.size.area()));
    for part in parts {
        let contains_part = |room: &PageRect| {
            room.origin.x <= part.origin.x
                && room.origin.y <= part.origin.y
                && part.right() <= room.right()
                && part.bottom() <= room.bottom()
        };
        if !free.iter().rev().any(contains_part) {
            free.push(part);
        }
    }
}

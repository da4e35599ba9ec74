//! Tracks the lower edge of everything placed so far on a page that fills from the top.

use tilekiln_runtime::{PagePoint, PageRect, Size};

/// The edge as horizontal segments, from left to right. Adjacent segments never have the same y.
pub struct Outline(Vec<Ledge>);

/// One horizontal segment of the edge.
#[derive(Clone, Copy)]
pub struct Ledge {
    pub origin: PagePoint,
    pub width: i32,
}

impl Outline {
    pub fn of_empty(bin: Size) -> Self {
        Self(vec![Ledge { origin: PagePoint::new(0, 0), width: bin.width }])
    }

    pub fn ledges(&self) -> &[Ledge] {
        &self.0
    }

    /// Moves the edge down to the bottom of `taken`, in the columns that `taken` spans.
    pub fn lower_to(&mut self, taken: PageRect) {
        let first = self.0.partition_point(|ledge| ledge.right() <= taken.origin.x);
        let end = self.0.partition_point(|ledge| ledge.origin.x < taken.right());
        let (left, right) = (self.0[first], self.0[end - 1]);
        let parts = [
            Ledge::between(left.origin.x, taken.origin.x, left.origin.y),
            Ledge::between(taken.origin.x, taken.right(), taken.bottom()),
            Ledge::between(taken.right(), right.right(), right.origin.y),
        ];
        self.0.splice(first..end, parts.into_iter().filter(|part| part.width > 0));
        // Merge neighbours that are now level.
        for index in (first.max(1)..self.0.len().min(first + parts.len() + 1)).rev() {
            if self.0[index].origin.y == self.0[index - 1].origin.y {
                self.0[index - 1].width += self.0.remove(index).width;
            }
        }
    }
}

impl Ledge {
    fn between(left: i32, right: i32, y: i32) -> Self {
        Self { origin: PagePoint::new(left, y), width: right - left }
    }

    fn right(self) -> i32 {
        self.origin.x + self.width
    }
}

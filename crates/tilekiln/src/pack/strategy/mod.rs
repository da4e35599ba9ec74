//! Ways to fill one page with rectangles.

mod skyline;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{PagePoint, Size};

pub use skyline::Skyline;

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
}

impl Item {
    pub fn size_if(self, turned: bool) -> Size {
        if turned { self.size.turned() } else { self.size }
    }
}

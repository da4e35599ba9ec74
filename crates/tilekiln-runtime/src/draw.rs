//! From a sprite and a position to the rectangles that an engine draws.

use crate::manifest::{PageId, Sprite};
use crate::{PageRect, ScreenPoint, ScreenRect};

/// One textured rectangle to draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Quad {
    /// The page to bind.
    pub page: PageId,
    /// The pixels to take from it.
    pub source: PageRect,
    /// Whether they lie on the page turned 90° clockwise, and must be turned back.
    pub rotated: bool,
    /// Where they go, upright.
    pub destination: ScreenRect,
}

impl Sprite {
    /// What to draw to put the sprite's anchor on this point.
    pub fn quad(&self, anchor: ScreenPoint) -> Quad {
        let size = if self.rotated { self.rect.size.turned() } else { self.rect.size };
        Quad {
            page: self.page,
            source: self.rect,
            rotated: self.rotated,
            destination: ScreenRect::new(anchor + (self.offset - self.anchor), size),
        }
    }
}

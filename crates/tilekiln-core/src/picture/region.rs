//! The position of a sprite on a sprite sheet.

use serde::{Deserialize, Serialize};
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

/// A rectangle of a sprite sheet, and how to restore the sprite from it.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Region {
    /// The rectangle of the sheet that holds the sprite's pixels.
    pub rect: CanvasRect,
    /// The flip that sets the pixels upright, if a packer has stored them turned.
    pub flip: Flip,
    /// The sprite's size before it was trimmed.
    pub canvas: Size,
    /// The position of the pixels' top left corner on the untrimmed canvas.
    pub offset: CanvasPoint,
}

impl Region {
    /// The `flip` for pixels that are stored a quarter turn clockwise.
    pub const STORED_CLOCKWISE: Flip = Flip { diagonal: true, horizontal: false, vertical: true };

    /// Returns the part of the sprite's canvas that is stored on the sheet.
    pub fn kept(self) -> CanvasRect {
        let size = if self.flip.diagonal { self.rect.size.turned() } else { self.rect.size };
        CanvasRect::new(self.offset, size)
    }
}

impl From<CanvasRect> for Region {
    /// Creates a region that is neither rotated nor trimmed.
    fn from(rect: CanvasRect) -> Self {
        Self { rect, flip: Flip::default(), canvas: rect.size, offset: CanvasPoint::new(0, 0) }
    }
}

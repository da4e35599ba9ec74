//! Where a sprite lies on a sheet.

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Region {
    /// Its pixels, as they lie on the sheet.
    pub rect: CanvasRect,
    /// Whether they lie turned 90° clockwise.
    pub rotated: bool,
    /// The sprite's size before it was trimmed.
    pub canvas: Size,
    /// Where on that canvas the pixels go.
    pub offset: CanvasPoint,
}

impl Region {
    /// The part of its canvas that the sheet has.
    pub fn kept(self) -> CanvasRect {
        let size = if self.rotated { self.rect.size.turned() } else { self.rect.size };
        CanvasRect::new(self.offset, size)
    }
}

impl From<CanvasRect> for Region {
    /// Neither turned nor trimmed.
    fn from(rect: CanvasRect) -> Self {
        Self { rect, rotated: false, canvas: rect.size, offset: CanvasPoint::new(0, 0) }
    }
}

//! Aseprite's slices, from its own files and from its JSON: named rectangles that may move from
//! frame to frame.

use serde::{Deserialize, Serialize};
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset};

/// Of several slices, the one with this name speaks for the whole canvas.
const ANCHOR: &str = "anchor";

#[derive(Debug, Serialize, Deserialize)]
pub struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

/// What a slice is from one frame on. All is measured on the file's canvas.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SliceKey {
    pub frame: usize,
    pub bounds: CanvasRect,
    pub pivot: Option<CanvasPoint>,
    /// The part of a nine-slice that stretches both ways.
    pub centre: Option<CanvasRect>,
}

impl Slice {
    /// The slice that gives the whole canvas its pivot and its borders, if one does.
    pub fn of_canvas(slices: &[Self]) -> Option<&Self> {
        match slices {
            [sole] => Some(sole),
            _ => slices.iter().find(|slice| slice.name.eq_ignore_ascii_case(ANCHOR)),
        }
    }

    /// Its last key at or before the frame. An empty key hides it.
    pub fn at(&self, frame: usize) -> Option<SliceKey> {
        let key = self.keys.iter().filter(|key| key.frame <= frame).max_by_key(|key| key.frame);
        key.copied().filter(|key| !key.bounds.is_empty())
    }
}

impl SliceKey {
    /// `pivot` and `centre` are from the top left of `bounds`, as Aseprite stores them.
    pub fn new(
        frame: usize,
        bounds: CanvasRect,
        pivot: Option<Offset>,
        centre: Option<CanvasRect>,
    ) -> Self {
        let on_canvas = |centre: CanvasRect| {
            CanvasRect::new(bounds.origin + (centre.origin - CanvasPoint::new(0, 0)), centre.size)
        };
        let pivot = pivot.map(|pivot| bounds.origin + pivot);
        Self { frame, bounds, pivot, centre: centre.map(on_canvas) }
    }
}

/// The borders of a nine-slice that fills `outer`.
pub fn borders_around(centre: CanvasRect, outer: CanvasRect) -> Borders {
    let Offset { x: left, y: top } = centre.origin - outer.origin;
    [left, top, outer.right() - centre.right(), outer.bottom() - centre.bottom()].into()
}

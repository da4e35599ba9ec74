//! Aseprite's slices, from its own files and from its JSON: named rectangles that may move from
//! frame to frame.

use serde::{Deserialize, Serialize};
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset};

/// When a file has several slices, the slice with this name applies to the whole canvas.
const ANCHOR: &str = "anchor";

#[derive(Debug, Serialize, Deserialize)]
pub struct Slice {
    pub name: String,
    pub keys: Vec<SliceKey>,
}

/// A slice's geometry from `frame` onwards, in the coordinates of the file's canvas.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SliceKey {
    pub frame: usize,
    pub bounds: CanvasRect,
    pub pivot: Option<CanvasPoint>,
    /// The part of a nine-slice that stretches both ways.
    pub centre: Option<CanvasRect>,
}

impl Slice {
    /// Returns the slice that gives the whole canvas its pivot and borders: the only slice, or else
    /// the slice named `anchor`.
    pub fn of_canvas(slices: &[Self]) -> Option<&Self> {
        match slices {
            [only] => Some(only),
            _ => slices.iter().find(|slice| slice.name.eq_ignore_ascii_case(ANCHOR)),
        }
    }

    /// Returns the last key at or before `frame`. `None` if there is none, or if that key is empty,
    /// which hides the slice.
    pub fn at(&self, frame: usize) -> Option<SliceKey> {
        let key = self.keys.iter().filter(|key| key.frame <= frame).max_by_key(|key| key.frame);
        key.copied().filter(|key| !key.bounds.is_empty())
    }
}

impl SliceKey {
    /// Creates a key from Aseprite's values, where `pivot` and `centre` are relative to the top
    /// left of `bounds`.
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

/// Returns the border widths of a nine-slice that fills `outer` and has this `centre`.
pub fn borders_around(centre: CanvasRect, outer: CanvasRect) -> Borders {
    let Offset { x: left, y: top } = centre.origin - outer.origin;
    [left, top, outer.right() - centre.right(), outer.bottom() - centre.bottom()].into()
}

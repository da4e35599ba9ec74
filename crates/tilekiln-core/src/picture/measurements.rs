//! Measurements of a picture, which later stages use without decoding its pixels again. A picture's
//! canvas is its full, untrimmed area. A pixel counts as "opaque" if its alpha is at least 128.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::{Picture, is_opaque};
use crate::digest::Digest;

/// The minimum alpha of a pixel in a sprite's body, as opposed to its shadow. Rendered shadows are
/// often more than half opaque, but seldom this much.
const BODY_ALPHA: u8 = 224;

/// The maximum alpha of a faint pixel, such as an eraser or a soft brush leaves behind.
pub const FAINT_ALPHA: u8 = 3;

/// Everything that the packer and the checks of a sprite's base (the diamond of floor that it
/// stands on) need to know about a picture. It depends only on the pixels, so it is cached under
/// their hash.
#[derive(Debug, Serialize, Deserialize)]
pub struct Measurements {
    /// The size of the untrimmed picture, in pixels.
    pub canvas: Size,
    /// The bounding box of the visible pixels (those with any alpha), or the whole canvas of a raw
    /// picture.
    pub ink: CanvasRect,
    /// The bounding box of the pixels whose alpha is above [`FAINT_ALPHA`]. For a raw picture (one
    /// that keeps the colour of its transparent pixels), this is the same as `ink`.
    pub core: CanvasRect,
    /// The hash of the visible pixels, regardless of their position on the canvas.
    pub pixels: Digest,
    /// The y of the first row that has an opaque pixel, if any.
    pub top: Option<i32>,
    /// Whether every pixel of the canvas is opaque.
    pub fills_canvas: bool,
    /// The range of columns from the first to the last that has a pixel too opaque to be a shadow.
    pub body: Option<Range<i32>>,
    /// For each column of `ink`, the y just below its lowest opaque pixel, or 0 if it has none.
    bottoms: Vec<u16>,
}

impl Measurements {
    pub fn of(picture: &Picture) -> Self {
        let (canvas, ink) = (picture.canvas(), picture.ink());
        let mut rows = ink.bounds().rows();
        let is_filled = |y| ink.row(y).iter().copied().all(is_opaque);
        Self {
            canvas,
            ink: ink.bounds(),
            core: if picture.is_raw() {
                ink.bounds()
            } else {
                picture.bounds_with_min_alpha(FAINT_ALPHA + 1)
            },
            pixels: picture.digest(),
            fills_canvas: ink.bounds().size == canvas && rows.clone().all(is_filled),
            top: rows.find(|&y| ink.row(y).iter().copied().any(is_opaque)),
            body: body(picture),
            bottoms: bottoms(picture),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.ink.is_empty()
    }

    /// Returns a key that identifies the whole picture: its pixels and their position on the
    /// canvas.
    pub fn key(&self) -> (Size, CanvasRect, Digest) {
        (self.canvas, self.ink, self.pixels)
    }

    /// Returns the point just below the lowest opaque pixel of each column that has one, from left
    /// to right.
    pub fn underside(&self) -> impl Iterator<Item = CanvasPoint> {
        let columns = self.ink.columns().zip(&self.bottoms);
        columns.filter(|(_, y)| **y != 0).map(|(x, &y)| CanvasPoint::new(x, y.into()))
    }
}

/// Computes [`Measurements::bottoms`], scanning upwards from the last row.
fn bottoms(picture: &Picture) -> Vec<u16> {
    let ink = picture.ink();
    let mut bottoms = vec![0; ink.bounds().columns().len()];
    let mut pending_columns = Vec::from_iter(0..bottoms.len());
    for y in ink.bounds().rows().rev() {
        let row = ink.row(y);
        for column in pending_columns.extract_if(.., |&mut column| is_opaque(row[column])) {
            bottoms[column] = y as u16 + 1;
        }
    }
    bottoms
}

/// Computes [`Measurements::body`].
fn body(picture: &Picture) -> Option<Range<i32>> {
    let bounds = picture.ink().bounds();
    let has_body =
        |&x: &i32| bounds.rows().any(|y| picture.get(CanvasPoint::new(x, y))[3] >= BODY_ALPHA);
    Some(bounds.columns().find(has_body)?..bounds.columns().rfind(has_body)? + 1)
}

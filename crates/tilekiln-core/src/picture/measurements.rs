//! What is known of a picture without its pixels.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::{Picture, is_opaque};
use crate::digest::Digest;

/// Rendered shadows are often more than half opaque, but seldom this much.
const BODY_ALPHA: u8 = 224;

/// An eraser or a soft brush leaves pixels as faint as this.
pub const FAINT_ALPHA: u8 = 3;

/// All that the base rules and the packer need of a picture. It follows from the pixels alone, so
/// it is cached with their digest.
#[derive(Debug, Serialize, Deserialize)]
pub struct Measurements {
    pub canvas: Size,
    /// The box around the visible pixels.
    pub ink: CanvasRect,
    /// The box around those that anyone could see.
    pub core: CanvasRect,
    /// Names the visible pixels, wherever they are on the canvas.
    pub pixels: Digest,
    /// The first row with an opaque pixel.
    pub top: Option<i32>,
    /// Whether every pixel of the canvas is opaque.
    pub fills_canvas: bool,
    /// The columns from the first to the last that have a pixel too dense to be a shadow's.
    pub body: Option<Range<i32>>,
    /// For each column of `ink`, the y under its lowest opaque pixel; 0 if it has none.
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
                picture.bounds_from(FAINT_ALPHA + 1)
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

    /// Names the whole picture: its pixels, and their place on its canvas.
    pub fn key(&self) -> (Size, CanvasRect, Digest) {
        (self.canvas, self.ink, self.pixels)
    }

    /// For each column with an opaque pixel, the point under its lowest one, left to right.
    pub fn underside(&self) -> impl Iterator<Item = CanvasPoint> {
        let columns = self.ink.columns().zip(&self.bottoms);
        columns.filter(|(_, y)| **y != 0).map(|(x, &y)| CanvasPoint::new(x, y.into()))
    }
}

fn bottoms(picture: &Picture) -> Vec<u16> {
    let ink = picture.ink();
    let mut bottoms = vec![0; ink.bounds().columns().len()];
    let mut open_columns = Vec::from_iter(0..bottoms.len());
    for y in ink.bounds().rows().rev() {
        let row = ink.row(y);
        for column in open_columns.extract_if(.., |&mut column| is_opaque(row[column])) {
            bottoms[column] = y as u16 + 1;
        }
    }
    bottoms
}

fn body(picture: &Picture) -> Option<Range<i32>> {
    let bounds = picture.ink().bounds();
    let has_body =
        |&x: &i32| bounds.rows().any(|y| picture.get(CanvasPoint::new(x, y))[3] >= BODY_ALPHA);
    Some(bounds.columns().find(has_body)?..bounds.columns().rfind(has_body)? + 1)
}

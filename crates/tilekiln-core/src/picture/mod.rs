//! `Picture`, a decoded image in memory, and the operations on it.

mod colour;
mod measurements;
mod raster;
mod region;
mod resample;

use std::ops::Range;

use tilekiln_runtime::manifest::Scale;
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use crate::digest::Digest;

pub use colour::{
    CLEAR, Rgb, Rgba, difference, divide_rounding, is_opaque, is_solid, is_visible, mean, multiply,
    over,
};
pub use measurements::{FAINT_ALPHA, Measurements};
pub use raster::Raster;
pub use region::Region;
pub use resample::resample;

/// What a picture's pixels mean, which decides how they are decoded and how they are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Values {
    /// Colours. They are converted to sRGB, and averaged in linear light, weighted by alpha.
    Colours,
    /// Unit vectors, as in a normal map.
    Normals,
    /// Other numbers, such as a mask. They are averaged as they are stored, weighted by alpha.
    Stored,
    /// Four independent numbers. Alpha does not weight the other three, and hides nothing.
    Raw,
}

/// A decoded image. Only its ink, the bounding box of the visible pixels, is stored; the rest of
/// its canvas (the full, untrimmed size) is transparent.
#[derive(Clone, Debug)]
pub struct Picture {
    canvas: Size,
    ink: Raster<Canvas>,
    /// Whether the colour values of transparent pixels matter. A raw picture is not trimmed.
    is_raw: bool,
}

impl Picture {
    /// Creates a picture from the pixels of a whole canvas, in row order. The colour of fully
    /// transparent pixels is dropped.
    pub fn from_pixels(canvas: Size, pixels: &[Rgba]) -> Self {
        Self::from_ink(canvas, Raster::visible_part(CanvasRect::of_size(canvas), pixels))
    }

    /// Like [`Picture::from_pixels`], but trims nothing and keeps the colour of transparent pixels.
    pub fn raw(canvas: Size, pixels: Vec<Rgba>) -> Self {
        Self { canvas, ink: Raster::new(CanvasRect::of_size(canvas), pixels), is_raw: true }
    }

    pub fn is_raw(&self) -> bool {
        self.is_raw
    }

    /// Replaces each pixel's alpha with the red channel of `alpha`. The bounding box stays the
    /// same.
    pub fn with_alpha(mut self, alpha: &Self, is_raw: bool) -> Self {
        self.ink.for_each_mut(|point, pixel| pixel[3] = alpha.get(point)[0]);
        Self { is_raw, ..self }
    }

    /// Creates a picture from `pixels` that is raw if this one is raw, and trimmed otherwise.
    fn with_pixels(&self, canvas: Size, pixels: &Raster<Canvas>) -> Self {
        let ink = if self.is_raw {
            pixels.reframed(CanvasRect::of_size(canvas))
        } else {
            pixels.trimmed()
        };
        Self { canvas, ink, is_raw: self.is_raw }
    }

    /// Returns the bounding box of the pixels that have at least this alpha. It is empty if there
    /// are none.
    pub fn bounds_with_min_alpha(&self, alpha: u8) -> CanvasRect {
        let ink = self.ink.bounds();
        let row_has_any = |y: &i32| self.ink.row(*y).iter().any(|pixel| pixel[3] >= alpha);
        let Some((top, bottom)) = ink.rows().find(row_has_any).zip(ink.rows().rfind(row_has_any))
        else {
            return CanvasRect::default();
        };
        let column_has_any =
            |&x: &i32| (top..=bottom).any(|y| self.get(CanvasPoint::new(x, y))[3] >= alpha);
        let (left, right) = ink
            .columns()
            .find(column_has_any)
            .zip(ink.columns().rfind(column_has_any))
            .unwrap_or_default();
        CanvasRect::from_edges(left, top, right + 1, bottom + 1)
    }

    pub fn from_fn(canvas: Size, pixel: impl FnMut(CanvasPoint) -> Rgba) -> Self {
        Self::from_ink(canvas, Raster::from_fn(CanvasRect::of_size(canvas), pixel).trimmed())
    }

    pub fn blank(canvas: Size) -> Self {
        Self::from_ink(canvas, Raster::default())
    }

    /// Creates a picture from its visible pixels. `ink` must be trimmed, and lie within the canvas.
    pub fn from_ink(canvas: Size, ink: Raster<Canvas>) -> Self {
        Self { canvas, ink, is_raw: false }
    }

    pub fn canvas(&self) -> Size {
        self.canvas
    }

    /// Returns the stored pixels, which cover the bounding box of the visible ones, or the whole
    /// canvas of a raw picture.
    pub fn ink(&self) -> &Raster<Canvas> {
        &self.ink
    }

    /// Returns a pixel. Any point outside the ink, even off the canvas, is transparent.
    pub fn get(&self, pixel: CanvasPoint) -> Rgba {
        self.ink.get(pixel)
    }

    /// Hashes the visible pixels, regardless of their position on the canvas. For a raw picture,
    /// hashes the whole canvas.
    pub fn digest(&self) -> Digest {
        Digest::of_rows(self.ink.bounds().size, self.ink.bytes())
    }

    /// Hashes the silhouette: which pixels are visible, regardless of their colours and their
    /// position on the canvas.
    pub fn shape(&self) -> Digest {
        let pixels = self.ink.bytes().as_chunks().0.iter();
        let mask = Vec::from_iter(pixels.map(|&pixel| u8::from(is_visible(pixel))));
        Digest::of_rows(self.ink.bounds().size, &mask)
    }

    /// Whether the silhouette has no dent or hole, like that of a plain tile or block.
    pub fn is_convex(&self) -> bool {
        /// How far the pixel steps of a slanted edge may stray from a straight line, in half
        /// pixels.
        const TOLERANCE: usize = 3;
        let mut runs = Vec::new();
        for y in self.ink.bounds().rows() {
            let row = self.ink.row(y);
            let start = row.iter().position(|&pixel| is_visible(pixel)).unwrap_or(0);
            let end = row.iter().rposition(|&pixel| is_visible(pixel)).unwrap_or(0);
            if !row[start..=end].iter().copied().all(is_visible) {
                return false;
            }
            runs.push((start, end));
        }
        // In a convex shape, no row is narrower than the mean of two rows that are equally far
        // above and below it.
        (0..runs.len()).all(|y| {
            (1..=y.min(runs.len() - 1 - y)).all(|distance| {
                let (above, middle, below) = (runs[y - distance], runs[y], runs[y + distance]);
                2 * middle.0 <= above.0 + below.0 + TOLERANCE
                    && 2 * middle.1 + TOLERANCE >= above.1 + below.1
            })
        })
    }

    /// Cuts out a region as a new picture, undoing any rotation and restoring its untrimmed canvas.
    pub fn part(&self, region: impl Into<Region>) -> Self {
        let Region { rect, flip, canvas, offset } = region.into();
        let mut ink = self.ink.reframed(rect);
        if flip != Flip::default() {
            ink = ink.flipped(flip);
        }
        self.with_pixels(canvas, &ink.placed(offset))
    }

    /// Returns the picture on a new canvas, moved by `shift`. Pixels outside that canvas are lost.
    /// The result is trimmed, and is not raw.
    pub fn moved(&self, canvas: Size, shift: Offset) -> Self {
        let placed = self.ink.clone().placed(self.ink.bounds().origin + shift);
        let kept = placed.bounds().intersection(CanvasRect::of_size(canvas));
        Self::from_ink(canvas, placed.reframed(kept).trimmed())
    }

    /// Returns a copy in which every pixel for which `keep` is false is transparent. The result is
    /// trimmed, and is not raw.
    pub fn masked(&self, keep: impl Fn(CanvasPoint) -> bool) -> Self {
        let mut ink = self.ink.clone();
        ink.for_each_mut(|point, pixel| {
            if is_visible(*pixel) && !keep(point) {
                *pixel = CLEAR;
            }
        });
        Self::from_ink(self.canvas, ink.trimmed())
    }

    /// Returns the rows from the first to the last pixel of column `x` that is at least half
    /// opaque, or `None` if it has no such pixel.
    pub fn opaque_rows(&self, x: i32) -> Option<Range<i32>> {
        let mut rows =
            self.ink.bounds().rows().filter(|&y| is_opaque(self.get(CanvasPoint::new(x, y))));
        let first = rows.next()?;
        Some(first..rows.next_back().unwrap_or(first) + 1)
    }

    /// Returns the picture flipped with its canvas.
    pub fn flipped(&self, flip: Flip) -> Self {
        let pixels = self.ink.reframed(CanvasRect::of_size(self.canvas)).flipped(flip);
        self.with_pixels(pixels.bounds().size, &pixels)
    }

    /// Returns the picture stretched to a canvas of another size.
    pub fn resized(&self, canvas: Size, values: Values) -> Self {
        let scale = |new: i32, old: i32| Scale { numerator: new as u16, denominator: old as u16 };
        let scales =
            [scale(canvas.width, self.canvas.width), scale(canvas.height, self.canvas.height)];
        let source = self.ink.reframed(CanvasRect::of_size(self.canvas));
        self.with_pixels(canvas, &resample(&source, scales, values, &|_| false))
    }

    /// Returns a copy with `colour` applied to each visible pixel. Alpha is unchanged.
    pub fn recoloured(&self, mut colour: impl FnMut(CanvasPoint, Rgb) -> Rgb) -> Self {
        let mut ink = self.ink.clone();
        ink.for_each_mut(|point, pixel| {
            if is_visible(*pixel) {
                *pixel = colour(point, Rgb::of(*pixel)).with_alpha(pixel[3]);
            }
        });
        Self { ink, ..*self }
    }
}

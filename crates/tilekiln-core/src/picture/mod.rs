//! Pixels in memory.

mod colour;
mod measurements;
mod raster;
mod region;

use std::ops::Range;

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

/// A canvas, of which only the box around the visible pixels is stored.
#[derive(Clone, Debug)]
pub struct Picture {
    canvas: Size,
    ink: Raster<Canvas>,
    /// Whether its clear pixels have colours that matter. Its box is then not trimmed.
    is_raw: bool,
}

impl Picture {
    /// Takes the rows of a whole canvas. The colour of invisible pixels is dropped.
    pub fn from_pixels(canvas: Size, pixels: &[Rgba]) -> Self {
        Self::of_ink(canvas, Raster::visible_part(CanvasRect::of_size(canvas), pixels))
    }

    /// As [`Picture::from_pixels`], but nothing is dropped.
    pub fn raw(canvas: Size, pixels: Vec<Rgba>) -> Self {
        Self { canvas, ink: Raster::new(CanvasRect::of_size(canvas), pixels), is_raw: true }
    }

    pub fn is_raw(&self) -> bool {
        self.is_raw
    }

    /// With the red of another as its alpha. Its box stays the same.
    pub fn with_alpha(mut self, alpha: &Self, is_raw: bool) -> Self {
        self.ink.for_each_mut(|at, pixel| pixel[3] = alpha.get(at)[0]);
        Self { is_raw, ..self }
    }

    /// Another picture of the same kind.
    fn with_pixels(&self, canvas: Size, pixels: &Raster<Canvas>) -> Self {
        let ink = if self.is_raw {
            pixels.reframed(CanvasRect::of_size(canvas))
        } else {
            pixels.trimmed()
        };
        Self { canvas, ink, is_raw: self.is_raw }
    }

    /// The box around the pixels that have at least this alpha.
    pub fn bounds_from(&self, alpha: u8) -> CanvasRect {
        let ink = self.ink.bounds();
        let has_any = |y: &i32| self.ink.row(*y).iter().any(|pixel| pixel[3] >= alpha);
        let Some((top, bottom)) = ink.rows().find(has_any).zip(ink.rows().rfind(has_any)) else {
            return CanvasRect::default();
        };
        let has_any =
            |&x: &i32| (top..=bottom).any(|y| self.get(CanvasPoint::new(x, y))[3] >= alpha);
        let (left, right) =
            ink.columns().find(has_any).zip(ink.columns().rfind(has_any)).unwrap_or_default();
        CanvasRect::from_edges(left, top, right + 1, bottom + 1)
    }

    pub fn from_fn(canvas: Size, pixel: impl FnMut(CanvasPoint) -> Rgba) -> Self {
        Self::of_ink(canvas, Raster::from_fn(CanvasRect::of_size(canvas), pixel).trimmed())
    }

    pub fn blank(canvas: Size) -> Self {
        Self::of_ink(canvas, Raster::default())
    }

    /// `ink` must be trimmed, and lie on the canvas.
    pub fn of_ink(canvas: Size, ink: Raster<Canvas>) -> Self {
        Self { canvas, ink, is_raw: false }
    }

    pub fn canvas(&self) -> Size {
        self.canvas
    }

    pub fn ink(&self) -> &Raster<Canvas> {
        &self.ink
    }

    pub fn get(&self, pixel: CanvasPoint) -> Rgba {
        self.ink.get(pixel)
    }

    /// Names the visible pixels, wherever they are on the canvas.
    pub fn digest(&self) -> Digest {
        Digest::of_rows(self.ink.bounds().size, self.ink.bytes())
    }

    /// Names which pixels are visible, whatever their colours and their place on the canvas.
    pub fn shape(&self) -> Digest {
        let alphas = self.ink.bytes().as_chunks().0.iter();
        let mask = Vec::from_iter(alphas.map(|&pixel| u8::from(is_visible(pixel))));
        Digest::of_rows(self.ink.bounds().size, &mask)
    }

    /// Whether its outline has no dent or hole, as that of a bare tile or a block has none.
    pub fn is_convex(&self) -> bool {
        /// The stairs of a slanting edge stray this many half pixels from its line.
        const SLACK: usize = 3;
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
        // No row is narrower than the mean of two that lie equally far above and below it.
        (0..runs.len()).all(|y| {
            (1..=y.min(runs.len() - 1 - y)).all(|distance| {
                let (above, own, below) = (runs[y - distance], runs[y], runs[y + distance]);
                2 * own.0 <= above.0 + below.0 + SLACK && 2 * own.1 + SLACK >= above.1 + below.1
            })
        })
    }

    /// A region as a picture of its own, upright and on its whole canvas.
    pub fn part(&self, region: impl Into<Region>) -> Self {
        let region @ Region { rect, canvas, offset, .. } = region.into();
        let ink = match region.rotated {
            false => self.ink.reframed(rect).placed(offset),
            true => Raster::from_fn(region.kept(), |at| {
                let step = at - offset;
                self.get(rect.origin + Offset::new(rect.size.width - 1 - step.y, step.x))
            }),
        };
        self.with_pixels(canvas, &ink)
    }

    /// The same art on another canvas, moved by `shift`. What falls off that is lost.
    pub fn moved(&self, canvas: Size, shift: Offset) -> Self {
        let placed = self.ink.clone().placed(self.ink.bounds().origin + shift);
        let kept = placed.bounds().intersection(CanvasRect::of_size(canvas));
        Self::of_ink(canvas, placed.reframed(kept).trimmed())
    }

    /// Only the pixels at which `keep` is true.
    pub fn masked(&self, keep: impl Fn(CanvasPoint) -> bool) -> Self {
        let mut ink = self.ink.clone();
        ink.for_each_mut(|at, pixel| {
            if is_visible(*pixel) && !keep(at) {
                *pixel = CLEAR;
            }
        });
        Self::of_ink(self.canvas, ink.trimmed())
    }

    /// The rows from the first to the last opaque pixel of a column.
    pub fn opaque_rows(&self, x: i32) -> Option<Range<i32>> {
        let mut rows =
            self.ink.bounds().rows().filter(|&y| is_opaque(self.get(CanvasPoint::new(x, y))));
        let first = rows.next()?;
        Some(first..rows.next_back().unwrap_or(first) + 1)
    }

    /// With left and right swapped.
    pub fn mirrored(&self) -> Self {
        let (width, ink) = (self.canvas.width, self.ink.bounds());
        let bounds = CanvasRect::new(CanvasPoint::new(width - ink.right(), ink.origin.y), ink.size);
        let ink = Raster::from_fn(bounds, |at| self.get(CanvasPoint::new(width - 1 - at.x, at.y)));
        self.with_pixels(self.canvas, &ink)
    }

    /// Changes the colour of each visible pixel, and never its alpha.
    pub fn recoloured(&self, mut colour: impl FnMut(CanvasPoint, Rgb) -> Rgb) -> Self {
        let mut ink = self.ink.clone();
        ink.for_each_mut(|at, pixel| {
            if is_visible(*pixel) {
                *pixel = colour(at, Rgb::of(*pixel)).with_alpha(pixel[3]);
            }
        });
        Self { ink, ..*self }
    }
}

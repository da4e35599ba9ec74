//! One item's pixels, made ready to be put on a picture.

use std::sync::Arc;

use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use crate::picture::{Picture, Raster, Rgb, divide_rounding, is_visible};

/// What is done to an item's pixels on the way.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Finish {
    pub rotated: bool,
    pub extrude: i32,
    /// What is taken in place of the item's region: x and y from that, a width and a height.
    pub part: Option<[i32; 4]>,
}

pub struct Patch {
    pixels: PatchPixels,
    /// The top left of the item's region, in the pixels' space.
    corner: CanvasPoint,
}

enum PatchPixels {
    AsDrawn(Arc<Picture>),
    Finished(Raster<Canvas>),
}

impl Patch {
    pub fn new(picture: Arc<Picture>, region: CanvasRect, finish: Finish) -> Self {
        let region = finish.part.map_or(region, |[x, y, width, height]| {
            CanvasRect::new(region.origin + Offset::new(x, y), Size::new(width, height))
        });
        let corner = region.origin;
        if finish == Finish::default() {
            return Self { pixels: PatchPixels::AsDrawn(picture), corner };
        }
        let (mut pixels, inner) = if finish.rotated {
            let turned = picture.ink().reframed(region).turned();
            (turned.reframed(turned.bounds().grown(finish.extrude)), turned.bounds())
        } else {
            (picture.ink().reframed(region.grown(finish.extrude)), region)
        };
        // Extrude after trimming, or the border would repeat empty pixels.
        if finish.extrude > 0 {
            bleed(&mut pixels, inner);
            extrude(&mut pixels, inner);
        }
        Self { pixels: PatchPixels::Finished(pixels), corner }
    }

    pub fn pixels(&self) -> &Raster<Canvas> {
        match &self.pixels {
            PatchPixels::AsDrawn(picture) => picture.ink(),
            PatchPixels::Finished(pixels) => pixels,
        }
    }

    /// From the top left of the item's region to that of the pixels.
    pub fn offset(&self) -> Offset {
        self.pixels().bounds().origin - self.corner
    }
}

/// Gives each clear pixel of `area` the colour of its visible neighbours. Bilinear filtering mixes
/// that colour in, and black would show as a dark fringe. There must be a border around `area`.
fn bleed(pixels: &mut Raster<Canvas>, area: CanvasRect) {
    for at in area.pixels() {
        if is_visible(pixels.get(at)) {
            continue;
        }
        let around = CanvasRect::new(at, Size::new(1, 1)).grown(1);
        let (mut sums, mut weight) = ([0; 3], 0);
        for y in around.rows() {
            for &[red, green, blue, alpha] in pixels.run(around.columns(), y) {
                weight += i64::from(alpha);
                for (sum, value) in sums.iter_mut().zip([red, green, blue]) {
                    *sum += i64::from(value) * i64::from(alpha);
                }
            }
        }
        // It stays clear, so it has no weight when its neighbours' turn comes.
        if weight > 0 {
            pixels.set(at, Rgb(sums.map(|sum| divide_rounding(sum, weight) as u8)).with_alpha(0));
        }
    }
}

/// Fills the border around `inner` with the nearest pixel of that.
fn extrude(pixels: &mut Raster<Canvas>, inner: CanvasRect) {
    let outer = pixels.bounds();
    for y in outer.rows() {
        let gap =
            if inner.rows().contains(&y) { inner.columns() } else { outer.right()..outer.right() };
        for x in (outer.origin.x..gap.start).chain(gap.end..outer.right()) {
            let nearest = CanvasPoint::new(
                x.clamp(inner.origin.x, inner.right() - 1),
                y.clamp(inner.origin.y, inner.bottom() - 1),
            );
            pixels.set(CanvasPoint::new(x, y), pixels.get(nearest));
        }
    }
}

//! A picture to make, as a list of the items on it.

use std::ops::Range;

use tilekiln_core::picture::{Raster, over};
use tilekiln_runtime::space::Page;
use tilekiln_runtime::{Offset, PagePoint, PageRect, Size};

use super::bleed::halo;
use super::painter::Painter;
use super::patch::{Finish, Patch};

/// One pixel of the third mip level.
const HALO: i32 = 8;

pub struct Composition {
    /// At full scale.
    pub size: Size,
    pub blend: Blend,
    /// Back to front.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Hash)]
pub enum Blend {
    /// Pixels are copied, with the colour of the clear ones. That is carried on across a `gap` between
    /// layers, and a little way into empty room.
    Replace { gap: Option<i32> },
    /// Pixels are composited, and only every `step`th row and column is kept.
    Over { step: i32 },
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub item: usize,
    pub finish: Finish,
    /// Where its region goes, without extrusion.
    pub rect: PageRect,
}

impl Composition {
    fn step(&self) -> i32 {
        match self.blend {
            Blend::Replace { .. } => 1,
            Blend::Over { step } => step,
        }
    }

    pub fn scaled_size(&self) -> Size {
        self.scaled(PageRect::of_size(self.size)).size
    }

    /// The rows of the finished picture that a layer touches.
    pub fn rows_of(&self, layer: &Layer) -> Range<i32> {
        self.scaled(layer.rect.grown(layer.finish.extrude + self.halos().max().unwrap_or(0))).rows()
    }

    /// How far each reaches. The nearer is painted last, so that a gap is shared fairly.
    fn halos(&self) -> impl Iterator<Item = i32> {
        let Blend::Replace { gap: Some(gap) } = self.blend else {
            return None.into_iter().flatten();
        };
        Some([HALO.max(gap), gap / 2].into_iter().filter(|&reach| reach > 0)).into_iter().flatten()
    }

    pub fn paint(&self, band: &mut Raster<Page>, layers: &[&Layer], painter: &Painter) {
        let patches = Vec::from_iter(layers.iter().map(|&layer| (layer, painter.patch(layer))));
        for reach in self.halos() {
            patches.iter().for_each(|(layer, patch)| {
                halo(band, patch.pixels(), layer.rect.origin + patch.offset(), reach);
            });
        }
        patches.into_iter().for_each(|(layer, patch)| self.paint_one(band, layer, patch));
    }

    fn paint_one(&self, band: &mut Raster<Page>, layer: &Layer, patch: &Patch) {
        let (pixels, origin) = (patch.pixels(), layer.rect.origin + patch.offset());
        match self.blend {
            Blend::Replace { .. } => band.paste(pixels, origin),
            Blend::Over { step: 1 } => band.draw(pixels, origin),
            Blend::Over { step } => {
                let area = self.scaled(PageRect::new(origin, pixels.bounds().size));
                for at in area.intersection(band.bounds()).pixels() {
                    let within: Offset = PagePoint::new(at.x * step, at.y * step) - origin;
                    band.set(at, over(pixels.get(pixels.bounds().origin + within), band.get(at)));
                }
            }
        }
    }

    /// The kept pixels of a rectangle.
    fn scaled(&self, rect: PageRect) -> PageRect {
        let edges = [rect.origin.x, rect.origin.y, rect.right(), rect.bottom()];
        let [left, top, right, bottom] =
            edges.map(|edge| (edge + self.step() - 1).div_euclid(self.step()));
        PageRect::from_edges(left, top, right, bottom)
    }
}

//! Describes a picture as a list of the items on it, and paints bands of rows from that list.
//!
//! An item is a sprite or a terrain's tile. Its region is the part of its canvas that is packed,
//! and its patch is those pixels, ready to paste.

use std::ops::Range;

use tilekiln_core::picture::{Raster, over};
use tilekiln_runtime::space::Page;
use tilekiln_runtime::{Offset, PagePoint, PageRect, Size};

use super::bleed::halo;
use super::painter::Painter;
use super::patch::{Patch, PatchOptions};

/// The least distance that edge colours are spread around a sprite, in pixels: a wider gap between
/// sprites is spread across in full. This is one pixel of mip level 3.
const HALO: i32 = 8;

pub struct Composition {
    /// The picture's size before [`Blend::Over`] scales it down.
    pub size: Size,
    pub blend: Blend,
    /// The items to draw, back to front.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Hash)]
pub enum Blend {
    /// Pixels are copied, including the colours of transparent ones. If `gap` gives the padding
    /// between layers, edge colours are also spread across it and a little way into empty space.
    Replace { gap: Option<i32> },
    /// Pixels are composited, and only every `step`th row and column is kept.
    Over { step: i32 },
}

/// One item on a picture.
#[derive(Clone, Copy)]
pub struct Layer {
    /// The index of the atlas item.
    pub item: usize,
    pub options: PatchOptions,
    /// Where the item's region goes on the picture, without extrusion.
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

    /// Returns the rows of the finished picture that a layer touches.
    pub fn rows_of(&self, layer: &Layer) -> Range<i32> {
        self.scaled(layer.rect.grown(layer.options.extrude + self.halos().max().unwrap_or(0)))
            .rows()
    }

    /// Returns the reach in pixels of each halo, a ring of transparent pixels in the edge's colours
    /// around every layer. The narrower halo is painted last, so that two neighbours each get half
    /// of the gap between them.
    fn halos(&self) -> impl Iterator<Item = i32> {
        let Blend::Replace { gap: Some(gap) } = self.blend else {
            return None.into_iter().flatten();
        };
        Some([HALO.max(gap), gap / 2].into_iter().filter(|&reach| reach > 0)).into_iter().flatten()
    }

    /// Paints these layers onto a band of the picture. `painter` must have prepared them.
    pub fn paint(&self, band: &mut Raster<Page>, layers: &[&Layer], painter: &Painter) {
        let patches = Vec::from_iter(layers.iter().map(|&layer| (layer, painter.patch(layer))));
        for reach in self.halos() {
            for (layer, patch) in &patches {
                halo(band, patch.pixels(), layer.rect.origin + patch.offset(), reach);
            }
        }
        for (layer, patch) in patches {
            self.paint_layer(band, layer, patch);
        }
    }

    fn paint_layer(&self, band: &mut Raster<Page>, layer: &Layer, patch: &Patch) {
        let (pixels, origin) = (patch.pixels(), layer.rect.origin + patch.offset());
        match self.blend {
            Blend::Replace { .. } => band.paste(pixels, origin),
            Blend::Over { step: 1 } => band.draw(pixels, origin),
            Blend::Over { step } => {
                let area = self.scaled(PageRect::new(origin, pixels.bounds().size));
                for point in area.intersection(band.bounds()).pixels() {
                    let within: Offset = PagePoint::new(point.x * step, point.y * step) - origin;
                    band.set(
                        point,
                        over(pixels.get(pixels.bounds().origin + within), band.get(point)),
                    );
                }
            }
        }
    }

    /// Converts a full-size rectangle to the pixels that it covers in the scaled-down picture.
    fn scaled(&self, rect: PageRect) -> PageRect {
        let edges = [rect.origin.x, rect.origin.y, rect.right(), rect.bottom()];
        let [left, top, right, bottom] =
            edges.map(|edge| (edge + self.step() - 1).div_euclid(self.step()));
        PageRect::from_edges(left, top, right, bottom)
    }
}

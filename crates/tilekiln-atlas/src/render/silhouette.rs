//! Run-length encodes the opaque pixels of items, so that the preview can tell what the pointer is
//! on.
//!
//! An item is a sprite or a terrain's tile, and its region is the part of its canvas that is
//! packed.

use tilekiln_core::error::Result;
use tilekiln_core::picture::is_opaque;
use tilekiln_runtime::{CanvasRect, PageRect};

use super::Renderer;
use super::composition::Layer;
use super::painter::Painter;
use super::patch::PatchOptions;

const ITEMS_AT_ONCE: usize = 64;

impl Renderer<'_> {
    /// Returns, for each item, the lengths of the runs of pixels in its region, row after row. The
    /// runs alternate between transparent and opaque, starting with transparent. A pixel counts as
    /// opaque if its alpha is at least 128.
    pub fn silhouettes(&self, items: &[usize]) -> Result<Vec<Vec<u32>>> {
        let mut painter = Painter::new(self.items, self.theme, &self.store.pixels);
        let mut silhouettes = Vec::new();
        for batch in items.chunks(ITEMS_AT_ONCE) {
            let layers = Vec::from_iter(batch.iter().map(|&item| Layer {
                item,
                options: PatchOptions::default(),
                rect: PageRect::default(),
            }));
            painter.prepare(layers.iter())?;
            for layer in &layers {
                let patch = painter.patch(layer);
                // The patch may hold only the visible pixels. `offset` leads to them from the
                // region's top left, and `get` is transparent outside them.
                let corner = patch.pixels().bounds().origin - patch.offset();
                let region = CanvasRect::new(corner, self.items[layer.item].region.size);
                silhouettes.push(run_lengths(
                    region.pixels().map(|point| is_opaque(patch.pixels().get(point))),
                ));
            }
        }
        Ok(silhouettes)
    }
}

fn run_lengths(are_opaque: impl Iterator<Item = bool>) -> Vec<u32> {
    let (mut runs, mut length) = (Vec::new(), 0);
    for is_opaque in are_opaque {
        if is_opaque != (runs.len() % 2 == 1) {
            runs.push(std::mem::take(&mut length));
        }
        length += 1;
    }
    runs.push(length);
    runs
}

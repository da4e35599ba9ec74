//! Renders the atlas pages at a given scale and in a given format.
//!
//! To stage a page is to save its file under its hash, ready to be published.

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::Raster;
use tilekiln_model::config::{AtlasSettings, Compression, is_gpu_format};
use tilekiln_runtime::manifest::{PageFormat, Scale};
use tilekiln_runtime::space::Page;
use tilekiln_runtime::{PageRect, Size};

use super::composition::{Blend, Composition, Layer};
use super::painter::Painter;
use super::patch::{PatchOptions, scaled};
use super::{PICTURES, Renderer};
use crate::pack::AtlasLayout;

/// Pages are rendered in parallel up to this many pixels in total, so that no thread waits while a
/// page is saved.
const MAX_PIXELS_IN_FLIGHT: usize = 1 << 24;

/// The format, scale and alpha mode of one copy of the pages.
#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct Rendition {
    pub format: PageFormat,
    pub scale: Scale,
    pub is_premultiplied: bool,
}

impl Rendition {
    /// Returns whether the format stores all mip levels in one file.
    pub fn holds_mipmaps(self) -> bool {
        is_gpu_format(self.format)
    }

    /// Returns this rendition with its scale halved for each mip level.
    pub fn at_level(self, level: u32) -> Self {
        Self { scale: Scale { denominator: self.scale.denominator << level, ..self.scale }, ..self }
    }
}

impl Renderer<'_> {
    /// Stages every page in one rendition, and returns the hash of each page's file.
    pub fn pages(
        &self,
        layout: &AtlasLayout,
        atlas: &AtlasSettings,
        rendition: Rendition,
    ) -> Result<Vec<Digest>> {
        let page = |page: usize| {
            let levels = if rendition.holds_mipmaps() { 0..=atlas.mipmaps } else { 0..=0 };
            let levels = Vec::from_iter(
                levels.map(|level| composition(layout, page, atlas, rendition.at_level(level))),
            );
            match (rendition.format, atlas.compression) {
                (PageFormat::Png, Compression::Fast) => self.render((page, rendition), &levels[0]),
                _ => self.render_whole(&levels, rendition),
            }
        };
        let area = |size: Size| scaled(size, rendition.scale).area();
        let largest = layout.pages.iter().map(|page| area(page.size)).max().unwrap_or(1);
        let mut contents = Vec::new();
        for batch in
            Vec::from_iter(0..layout.pages.len()).chunks((MAX_PIXELS_IN_FLIGHT / largest).max(1))
        {
            contents.extend(batch.par_iter().copied().map(page).collect::<Result<Vec<_>>>()?);
        }
        Ok(contents)
    }

    /// Stages a page with an encoder that needs all of its pixels at once, and returns the file's
    /// hash.
    fn render_whole(&self, levels: &[Composition], rendition: Rendition) -> Result<Digest> {
        let cache_keys = Vec::from_iter(
            levels.iter().map(|level| self.cache_key(level, None, level.layers.iter())),
        );
        let key = Digest::of((cache_keys, rendition, self.theme.colour_space()));
        let paint = |level: &Composition| {
            let mut painter = Painter::new(self.items, self.theme, &self.store.pixels);
            let mut pixels = Raster::clear(PageRect::of_size(level.size));
            painter.prepare(level.layers.iter())?;
            level.paint(&mut pixels, &Vec::from_iter(&level.layers), &painter);
            Ok(pixels)
        };
        self.staging.get_or_make(&self.store.memos, &PICTURES, key, || {
            let levels = levels.iter().map(paint).collect::<Result<Vec<_>>>()?;
            self.staging.put(&self.encode_whole(&levels, rendition)?)
        })
    }

    #[cfg_attr(
        not(any(feature = "best", feature = "webp", feature = "gpu")),
        expect(unused_variables)
    )]
    fn encode_whole(&self, levels: &[Raster<Page>], rendition: Rendition) -> Result<Vec<u8>> {
        match rendition.format {
            #[cfg(feature = "best")]
            PageFormat::Png => Ok(super::best_png::encode(&levels[0])),
            #[cfg(feature = "webp")]
            PageFormat::Webp => super::webp::encode(&levels[0]),
            #[cfg(feature = "gpu")]
            PageFormat::Bc7 | PageFormat::Astc => {
                super::ktx2::encode(levels, rendition, self.theme.colour_space())
            }
            _ => unreachable!("the settings refuse a format whose feature is off"),
        }
    }
}

/// Lists the sprites and tiles on one page, with their positions at the rendition's scale. Scaled
/// sizes round up, whereas positions, extrusion and padding round down.
fn composition(
    layout: &AtlasLayout,
    page: usize,
    atlas: &AtlasSettings,
    Rendition { scale, is_premultiplied, .. }: Rendition,
) -> Composition {
    let (bleeds, extrude) = (atlas.bleed && !is_premultiplied, scale.of(atlas.extrude));

    let layer = |&item: &usize| {
        let placement = layout.placements[item];
        let options = PatchOptions {
            rotated: placement.rotated,
            scale,
            extrude,
            bleeds,
            premultiplies: is_premultiplied,
            part: None,
        };
        let origin = <[i32; 2]>::from(placement.rect.origin).map(|pixels| scale.of(pixels));
        Layer {
            item,
            options,
            rect: PageRect::new(origin.into(), scaled(placement.rect.size, scale)),
        }
    };
    Composition {
        size: scaled(layout.pages[page].size, scale),
        blend: Blend::Replace { gap: bleeds.then(|| scale.of(atlas.padding)) },
        layers: layout.contents[page].iter().map(layer).collect(),
    }
}

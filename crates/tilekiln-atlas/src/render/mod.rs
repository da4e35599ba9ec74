//! The render stage draws atlas items (sprites and terrains' tiles) into image files: atlas pages,
//! and pictures for exports.
//!
//! A PNG is compressed in bands of rows. It is drawn a strip (a batch of bands) at a time, and
//! only the items on that strip are in memory.
//!
//! To stage a file is to save it under its hash, ready to be published to the output folder.
//!
//! An item's region is the part of its canvas that is packed. A composition describes a picture as
//! a list of layers, each of which is one item at one position.

#[cfg(feature = "gpu")]
mod bc7_edges;
#[cfg(feature = "best")]
mod best_png;
mod bleed;
mod composition;
#[cfg(feature = "gpu")]
mod ktx2;
mod page_files;
mod pages;
mod painter;
mod patch;
mod png;
mod silhouette;
mod stamps;
#[cfg(feature = "webp")]
mod webp;

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::{Memo, Staging, Store};
use tilekiln_runtime::manifest::Scale;
use tilekiln_runtime::{CanvasRect, PagePoint, PageRect, ScreenPoint, ScreenRect, Size};

use crate::bake::AtlasItem;
use crate::theme::Theme;
use composition::{Blend, Composition, Layer};
use painter::Painter;
use patch::PatchOptions;
use png::{Band, Bands, Checksum};

pub use page_files::{Copies, RenderedPages, render_pages, scale_suffix};
pub use pages::Rendition;
pub use png::encode_png;
pub use stamps::Stamp;

/// The longest side of a picture that image viewers and editors can be trusted to open.
pub const MAX_PICTURE_SIDE: i32 = 32_768;
/// The most bands in a strip, which comes to about 16 MB of pixels.
const BANDS_PER_STRIP: usize = 32;
/// A strip has this many bands for each thread, so that threads seldom wait at the end of a strip.
const BANDS_PER_THREAD: usize = 8;

/// Caches the hash of a picture's file, by a hash of everything that the picture depends on.
const PICTURES: Memo<Digest> = Memo::new("pictures").sharded().counted();
/// Caches the last picture encoded for each output, so that its bands can be reused.
const EARLIER: Memo<EncodedPicture> = Memo::new("bands");

/// A PNG that a build made. The next build copies from it the bands that have not changed.
#[derive(Serialize, Deserialize)]
struct EncodedPicture {
    /// The hash of the file.
    content: Digest,
    /// The byte range in the file and the checksum of each band, by the band's cache key.
    bands: HashMap<Digest, (Range<usize>, Checksum)>,
}

/// One cell of a sprite sheet.
pub struct SheetCell {
    /// The index of the atlas item that the cell shows.
    pub item: usize,
    /// The part of the item's canvas to show.
    pub part: CanvasRect,
    /// The cell's top left on the sheet.
    pub at: PagePoint,
}

/// Makes the pictures of one theme.
#[derive(Clone, Copy)]
pub struct Renderer<'a> {
    pub items: &'a [AtlasItem<'a>],
    pub theme: &'a Theme<'a>,
    pub store: &'a Store,
    pub staging: &'a Staging,
}

impl Renderer<'_> {
    /// Stages a PNG of what lies within `bounds`, and returns its hash. `drawn` gives, back to
    /// front, each item's index and the top left of its region. A picture with a side over
    /// [`MAX_PICTURE_SIDE`] is scaled down. `path` only identifies the picture from one build to
    /// the next.
    pub fn picture(
        &self,
        path: &str,
        bounds: ScreenRect,
        drawn: impl Iterator<Item = (usize, ScreenPoint)>,
    ) -> Result<Digest> {
        let layer = |(item, at): (usize, ScreenPoint)| {
            let origin = <[i32; 2]>::from(at - bounds.origin).into();
            let rect = PageRect::new(origin, self.items[item].region.size);
            Layer { item, options: PatchOptions::default(), rect }
        };
        let layers = drawn.map(layer).filter(|layer| !layer.rect.is_empty()).collect();
        let step = (bounds.size.width.max(bounds.size.height) - 1) / MAX_PICTURE_SIDE + 1;
        self.render(path, &Composition { size: bounds.size, blend: Blend::Over { step }, layers })
    }

    /// Stages a PNG of cells whose edges are repeated outward by `extrude` pixels, and returns its
    /// hash. If `extrude` is above 0, transparent pixels also take the colours of nearby visible
    /// ones.
    pub fn sheet(
        &self,
        path: &str,
        size: Size,
        extrude: i32,
        cells: impl Iterator<Item = SheetCell>,
    ) -> Result<Digest> {
        let layer = |SheetCell { item, part, at }| {
            let from_region = part.origin - self.items[item].region.origin;
            let options = PatchOptions {
                extrude,
                bleeds: extrude > 0,
                part: Some([from_region.x, from_region.y, part.size.width, part.size.height]),
                ..PatchOptions::default()
            };
            Layer { item, options, rect: PageRect::new(at, part.size) }
        };
        self.render(
            path,
            &Composition {
                size,
                blend: Blend::Replace { gap: None },
                layers: cells.map(layer).collect(),
            },
        )
    }

    /// Stages a composition as a PNG, and returns its hash. `output` identifies the picture from
    /// one build to the next. Nothing is drawn if the same picture is already staged.
    fn render(&self, output: impl Hash, composition: &Composition) -> Result<Digest> {
        let memos = &self.store.memos;
        let output = Digest::of((self.theme.name(), output));
        // Read the entry even if it is not needed, because the store drops entries nobody reads.
        let earlier = memos.get(&EARLIER, output);

        let cache_key = self.cache_key(composition, None, composition.layers.iter());
        self.staging.get_or_make(memos, &PICTURES, cache_key, || {
            let encoded = self.encode(composition, earlier)?;
            if encoded.bands.len() > 1 {
                memos.insert(&EARLIER, output, &encoded);
            }
            Ok(encoded.content)
        })
    }

    /// Returns a hash of everything that decides the pixels of a picture, or of one `band` of it.
    /// `layers` are the layers that touch that picture or band.
    fn cache_key<'b>(
        &self,
        composition: &Composition,
        band: Option<usize>,
        layers: impl Iterator<Item = &'b Layer>,
    ) -> Digest {
        let key = |layer: &Layer| {
            let item = &self.items[layer.item];
            (
                // This stands for the pixels of the item's region.
                item.appearance(self.theme),
                // Scaling keeps ground opaque, so it depends on which pixels are ground.
                (layer.options.scale != Scale::ONE).then(|| item.ground_key()),
                layer.options,
                layer.rect,
            )
        };
        Digest::of((composition.size, composition.blend, band, Vec::from_iter(layers.map(key))))
    }

    /// Paints and compresses the bands that differ from the `earlier` picture's, and stages the
    /// PNG.
    fn encode(
        &self,
        composition: &Composition,
        earlier: Option<EncodedPicture>,
    ) -> Result<EncodedPicture> {
        let bands = Bands::of(composition.scaled_size());
        let mut layers = vec![Vec::new(); bands.count()];
        for layer in &composition.layers {
            for band in bands.touching(composition.rows_of(layer)) {
                layers[band].push(layer);
            }
        }
        let cache_key =
            |band: usize| self.cache_key(composition, Some(band), layers[band].iter().copied());
        let cache_keys: Vec<_> = (0..bands.count()).into_par_iter().map(cache_key).collect();

        let mut encoded = self.unchanged_bands(&cache_keys, earlier);
        let changed = Vec::from_iter((0..bands.count()).filter(|&band| encoded[band].is_none()));
        let mut painter = Painter::new(self.items, self.theme, &self.store.pixels);
        let bands_per_strip = BANDS_PER_STRIP.min(BANDS_PER_THREAD * rayon::current_num_threads());
        for strip in changed.chunks(bands_per_strip) {
            painter.prepare(strip.iter().flat_map(|&band| &layers[band]).copied())?;
            let encode = |&band: &usize| {
                bands.encode(band, |pixels| composition.paint(pixels, &layers[band], &painter))
            };
            let made: Vec<_> = strip.par_iter().with_max_len(1).map(encode).collect();
            for (&band, made) in strip.iter().zip(made) {
                encoded[band] = Some(made);
            }
        }
        drop(painter);

        let encoded = Vec::from_iter(encoded.into_iter().flatten());
        let checksums = Vec::from_iter(encoded.iter().map(|band| band.sum));
        let (file, byte_ranges) = bands.join(encoded);
        let bands = cache_keys.into_iter().zip(byte_ranges.into_iter().zip(checksums)).collect();
        Ok(EncodedPicture { content: self.staging.put(&file)?, bands })
    }

    /// Returns, for each cache key, the matching band of the earlier picture. An entry is `None` if
    /// there is no such band, or if the earlier file is gone.
    fn unchanged_bands(
        &self,
        cache_keys: &[Digest],
        earlier: Option<EncodedPicture>,
    ) -> Vec<Option<Band>> {
        let earlier = earlier
            .filter(|earlier| {
                cache_keys.iter().any(|cache_key| earlier.bands.contains_key(cache_key))
            })
            .and_then(|earlier| Some((self.staging.get(earlier.content).ok()?, earlier.bands)));
        let band = |cache_key: &Digest| {
            let (file, bands) = earlier.as_ref()?;
            let (bytes, sum) = bands.get(cache_key)?.clone();
            Some(Band { deflated: file.get(bytes)?.to_vec(), sum })
        };
        cache_keys.iter().map(band).collect()
    }
}

//! Items become PNG files: atlas pages, and the pictures that exports ask for.
//!
//! A picture is made a strip at a time, and only the items on that strip are in memory.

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
#[cfg(feature = "scaling")]
mod resample;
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
use patch::Finish;
use png::{Band, Bands, Checksum};

pub use page_files::{Copies, RenderedPages, render_pages, scale_suffix};
pub use pages::Rendition;
pub use png::encode_png;
pub use stamps::Stamp;

/// The longest side of a picture that image viewers and editors can be trusted to open.
pub const MAX_PICTURE_SIDE: i32 = 32_768;
/// At most: about 16 MB of pixels.
const BANDS_PER_STRIP: usize = 32;
/// Enough that a thread seldom waits for the others at the end of a strip.
const BANDS_PER_THREAD: usize = 8;

/// A picture's content, by all that it follows from.
const PICTURES: Memo<Digest> = Memo::new("pictures").sharded().counted();
/// By a picture's place in the output.
const EARLIER: Memo<EncodedPicture> = Memo::new("bands");

/// What a build made for some place. The next takes from it the bands that have not changed.
#[derive(Serialize, Deserialize)]
struct EncodedPicture {
    content: Digest,
    /// By their recipes: each one's bytes in the file.
    bands: HashMap<Digest, (Range<usize>, Checksum)>,
}

/// Some part of an item's canvas, and the place of its top left.
pub struct SheetCell {
    pub item: usize,
    pub part: CanvasRect,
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
    /// A picture of what lies within `bounds`, given where each item's region is drawn. One that is
    /// over [`MAX_PICTURE_SIDE`] is scaled down.
    pub fn picture(
        &self,
        path: &str,
        bounds: ScreenRect,
        drawn: impl Iterator<Item = (usize, ScreenPoint)>,
    ) -> Result<Digest> {
        let layer = |(item, at): (usize, ScreenPoint)| {
            let origin = <[i32; 2]>::from(at - bounds.origin).into();
            let rect = PageRect::new(origin, self.items[item].region.size);
            Layer { item, finish: Finish::default(), rect }
        };
        let layers = drawn.map(layer).filter(|layer| !layer.rect.is_empty()).collect();
        let step = (bounds.size.width.max(bounds.size.height) - 1) / MAX_PICTURE_SIDE + 1;
        self.render(path, &Composition { size: bounds.size, blend: Blend::Over { step }, layers })
    }

    /// A picture of cells whose edges are repeated outward by `extrude`.
    pub fn sheet(
        &self,
        path: &str,
        size: Size,
        extrude: i32,
        cells: impl Iterator<Item = SheetCell>,
    ) -> Result<Digest> {
        let layer = |SheetCell { item, part, at }| {
            let from_region = part.origin - self.items[item].region.origin;
            let finish = Finish {
                extrude,
                bleeds: extrude > 0,
                part: Some([from_region.x, from_region.y, part.size.width, part.size.height]),
                ..Finish::default()
            };
            Layer { item, finish, rect: PageRect::new(at, part.size) }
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

    fn render(&self, place: impl Hash, composition: &Composition) -> Result<Digest> {
        let memos = &self.store.memos;
        let place = Digest::of((self.theme.name(), place));
        // Asked for even if it is not needed, or the store would drop it.
        let earlier = memos.get(&EARLIER, place);

        let recipe = self.recipe(composition, None, composition.layers.iter());
        self.staging.get_or_make(memos, &PICTURES, recipe, || {
            let encoded = self.encode(composition, earlier)?;
            if encoded.bands.len() > 1 {
                memos.insert(&EARLIER, place, &encoded);
            }
            Ok(encoded.content)
        })
    }

    /// Names the pixels of a picture, or of one of its bands, given the layers on that.
    fn recipe<'b>(
        &self,
        composition: &Composition,
        band: Option<usize>,
        layers: impl Iterator<Item = &'b Layer>,
    ) -> Digest {
        let key = |layer: &Layer| {
            let item = &self.items[layer.item];
            (
                item.appearance(self.theme),
                (layer.finish.scale != Scale::ONE).then(|| item.ground_key()),
                layer.finish,
                layer.rect,
            )
        };
        Digest::of((composition.size, composition.blend, band, Vec::from_iter(layers.map(key))))
    }

    fn encode(
        &self,
        composition: &Composition,
        earlier: Option<EncodedPicture>,
    ) -> Result<EncodedPicture> {
        let bands = Bands::of(composition.scaled_size());
        let mut layers = vec![Vec::new(); bands.count()];
        for layer in &composition.layers {
            bands.touching(composition.rows_of(layer)).for_each(|band| layers[band].push(layer));
        }
        let recipe =
            |band: usize| self.recipe(composition, Some(band), layers[band].iter().copied());
        let recipes: Vec<_> = (0..bands.count()).into_par_iter().map(recipe).collect();

        let mut encoded = self.unchanged_bands(&recipes, earlier);
        let changed = Vec::from_iter((0..bands.count()).filter(|&band| encoded[band].is_none()));
        let mut painter = Painter::new(self.items, self.theme, &self.store.pixels);
        let bands_per_strip = BANDS_PER_STRIP.min(BANDS_PER_THREAD * rayon::current_num_threads());
        for strip in changed.chunks(bands_per_strip) {
            painter.prepare(strip.iter().flat_map(|&band| &layers[band]).copied())?;
            let encode = |&band: &usize| {
                bands.encode(band, |pixels| composition.paint(pixels, &layers[band], &painter))
            };
            let made: Vec<_> = strip.par_iter().with_max_len(1).map(encode).collect();
            strip.iter().zip(made).for_each(|(&band, made)| encoded[band] = Some(made));
        }
        drop(painter);

        let encoded = Vec::from_iter(encoded.into_iter().flatten());
        let sums = Vec::from_iter(encoded.iter().map(|band| band.sum));
        let (file, places) = bands.join(encoded);
        let bands = recipes.into_iter().zip(places.into_iter().zip(sums)).collect();
        Ok(EncodedPicture { content: self.staging.put(&file)?, bands })
    }

    /// For each recipe, the band that the earlier picture has for it, if its file is still there.
    fn unchanged_bands(
        &self,
        recipes: &[Digest],
        earlier: Option<EncodedPicture>,
    ) -> Vec<Option<Band>> {
        let earlier = earlier
            .filter(|earlier| recipes.iter().any(|recipe| earlier.bands.contains_key(recipe)))
            .and_then(|earlier| Some((self.staging.get(earlier.content).ok()?, earlier.bands)));
        let band = |recipe: &Digest| {
            let (file, bands) = earlier.as_ref()?;
            let (bytes, sum) = bands.get(recipe)?.clone();
            Some(Band { deflated: file.get(bytes)?.to_vec(), sum })
        };
        recipes.iter().map(band).collect()
    }
}

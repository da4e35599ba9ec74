//! Renders a picture of more sprites than could be held in a list, such as a whole map. Each sprite
//! may be rotated, stretched or tinted.

use std::collections::HashMap;

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Raster, Rgba, is_visible, multiply, over};
use tilekiln_runtime::space::Page;
use tilekiln_runtime::{Offset, PagePoint, PageRect, ScreenRect, Size, is_in_quadrilateral};

use super::composition::Layer;
use super::painter::Painter;
use super::patch::{Patch, PatchOptions};
use super::png::Bands;
use super::{BANDS_PER_STRIP, MAX_PICTURE_SIDE, Renderer};

/// A picture with more pixels than this is scaled down.
const MAX_PIXELS: usize = 1 << 27;
/// The most pixels in a scaled-down picture. The limit is lower, since nobody inspects single
/// pixels there.
const MAX_SCALED_PIXELS: usize = 1 << 24;

/// One placed copy of an atlas item (a sprite or a terrain's tile) on the screen.
pub struct Stamp {
    /// The index of the atlas item.
    pub item: usize,
    /// Where the corners of the item's region (the packed part of its canvas) go on the screen,
    /// clockwise from its top left.
    pub corners: [[f32; 2]; 4],
    /// The corners of the part of the screen that is drawn on, if the item is cut.
    pub clip: Option<[[f32; 2]; 4]>,
    /// The multiplier for each of the item's RGBA channels, out of 255.
    pub tint: Rgba,
}

impl Renderer<'_> {
    /// Saves a PNG of the stamps within `bounds` for publishing, and returns its hash. `stamps` is
    /// called once for each strip of rows, and must yield them back to front. `items` lists every
    /// item they use. A picture that is too large is scaled down by a whole factor.
    pub fn stamped<I: Iterator<Item = Stamp>>(
        &self,
        bounds: ScreenRect,
        items: &[usize],
        stamps: impl Sync + Fn() -> I,
    ) -> Result<Digest> {
        let layers = HashMap::<_, _>::from_iter(items.iter().map(|&item| {
            (item, Layer { item, options: PatchOptions::default(), rect: PageRect::default() })
        }));
        let mut painter = Painter::new(self.items, self.theme, &self.store.pixels);
        painter.prepare(layers.values())?;
        let step = step(bounds.size);
        let bands = Bands::of(scaled(bounds.size, step));
        let on_picture = |[x, y]: [f32; 2]| {
            [f64::from(x) - f64::from(bounds.origin.x), f64::from(y) - f64::from(bounds.origin.y)]
                .map(|pixels| pixels / f64::from(step))
        };
        let encode = |strip: &[usize]| {
            let mut pixels =
                Raster::clear(bands.area(strip[0]).union(bands.area(strip[strip.len() - 1])));
            for Stamp { item, corners, clip, tint } in stamps() {
                let patch = || painter.patch(&layers[&item]);
                paint(
                    &mut pixels,
                    corners.map(on_picture),
                    clip.map(|clip| clip.map(on_picture)),
                    self.items[item].region.size,
                    patch,
                    tint,
                );
            }
            Vec::from_iter(strip.iter().map(|&band| {
                bands.encode(band, |band| band.paste(&pixels, pixels.bounds().origin))
            }))
        };
        let encoded = Vec::from_iter(0..bands.count())
            .par_chunks(BANDS_PER_STRIP)
            .flat_map_iter(encode)
            .collect();
        self.staging.put(&bands.join(encoded).0)
    }
}

fn scaled(size: Size, step: i32) -> Size {
    Size::new((size.width - 1) / step + 1, (size.height - 1) / step + 1)
}

/// Returns the smallest whole factor to scale a picture down by so that it fits the limits.
fn step(size: Size) -> i32 {
    let fits = |&step: &i32| {
        let size = scaled(size, step);
        size.width.max(size.height) <= MAX_PICTURE_SIDE
            && size.area() <= if step == 1 { MAX_PIXELS } else { MAX_SCALED_PIXELS }
    };
    (1..).find(fits).expect("one pixel always fits")
}

/// Draws a patch (an item's pixels) of this `size` stretched to `corners`, sampling at the centre
/// of each target pixel. `patch` is called only if the stamp may be visible.
fn paint<'a>(
    pixels: &mut Raster<Page>,
    corners: [[f64; 2]; 4],
    clip: Option<[[f64; 2]; 4]>,
    size: Size,
    patch: impl FnOnce() -> &'a Patch,
    tint: Rgba,
) {
    let [columns, rows] = [0, 1].map(|axis| {
        clip.unwrap_or(corners).map(|corner| corner[axis].clamp(-1.0, f64::from(MAX_PICTURE_SIDE)))
    });
    let lower_bound = |edges: [f64; 4]| edges.into_iter().fold(f64::MAX, f64::min).floor() as i32;
    let upper_bound = |edges: [f64; 4]| edges.into_iter().fold(f64::MIN, f64::max).ceil() as i32;
    let area = PageRect::from_edges(
        lower_bound(columns),
        lower_bound(rows),
        upper_bound(columns),
        upper_bound(rows),
    )
    .intersection(pixels.bounds());
    let [origin, top_right, _, bottom_left] = corners;
    let [across, down] =
        [top_right, bottom_left].map(|corner| [corner[0] - origin[0], corner[1] - origin[1]]);
    let determinant = across[0] * down[1] - across[1] * down[0];
    if area.is_empty() || determinant == 0.0 {
        return;
    }
    let patch = patch();
    let (source, [width, height]) = (patch.pixels(), [size.width, size.height].map(f64::from));
    let is_plain = (across, down, tint) == ([width, 0.0], [0.0, height], [u8::MAX; 4]);
    if is_plain && clip.is_none() {
        return pixels.draw(
            source,
            PagePoint::from(origin.map(|pixels| (pixels + 0.5).floor() as i32)) + patch.offset(),
        );
    }
    for point in area
        .pixels()
        .filter(|&point| clip.is_none_or(|clip| is_in_quadrilateral(point.into(), clip)))
    {
        let [x, y] = [f64::from(point.x) + 0.5 - origin[0], f64::from(point.y) + 0.5 - origin[1]];
        let within =
            [(x * down[1] - y * down[0]) * width, (y * across[0] - x * across[1]) * height];
        let within =
            Offset::from(within.map(|pixels| {
                (pixels / determinant).floor().clamp(-1.0, width.max(height)) as i32
            }));
        let pixel = source.get(source.bounds().origin + within - patch.offset());
        if is_visible(pixel) {
            let tinted = [0, 1, 2, 3].map(|channel| multiply(pixel[channel], tint[channel]));
            pixels.set(point, over(tinted, pixels.get(point)));
        }
    }
}

//! A picture of more sprites than could be listed, each of which may be turned, stretched or tinted.

use std::collections::HashMap;

use rayon::prelude::*;
use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Raster, Rgba, is_visible, multiply, over};
use tilekiln_runtime::space::Page;
use tilekiln_runtime::{Offset, PagePoint, PageRect, ScreenRect, Size};

use super::composition::Layer;
use super::painter::Painter;
use super::patch::{Finish, Patch};
use super::png::Bands;
use super::{BANDS_PER_STRIP, MAX_PICTURE_SIDE, Renderer};

/// A picture with more pixels than this is scaled down.
const MOST_PIXELS: usize = 1 << 27;
/// Nobody reads single pixels of a scaled one, so that is kept smaller.
const MOST_SCALED_PIXELS: usize = 1 << 24;

/// An item, wherever its region is drawn.
pub struct Stamp {
    pub item: usize,
    /// Where the region's corners go on the screen, clockwise from its top left.
    pub corners: [[f32; 2]; 4],
    /// What its channels are multiplied by, out of 255.
    pub tint: Rgba,
}

impl Renderer<'_> {
    /// `stamps` is asked again for each strip, and gives them back to front. All are among `items`.
    pub fn stamped<I: Iterator<Item = Stamp>>(
        &self,
        bounds: ScreenRect,
        items: &[usize],
        stamps: impl Sync + Fn() -> I,
    ) -> Result<Digest> {
        let layers = HashMap::<_, _>::from_iter(items.iter().map(|&item| {
            (item, Layer { item, finish: Finish::default(), rect: PageRect::default() })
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
            for Stamp { item, corners, tint } in stamps() {
                let patch = || painter.patch(&layers[&item]);
                paint(
                    &mut pixels,
                    corners.map(on_picture),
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

/// How many pixels of the screen one of the picture spans.
fn step(size: Size) -> i32 {
    let fits = |&step: &i32| {
        let size = scaled(size, step);
        size.width.max(size.height) <= MAX_PICTURE_SIDE
            && size.area() <= if step == 1 { MOST_PIXELS } else { MOST_SCALED_PIXELS }
    };
    (1..).find(fits).expect("one pixel always fits")
}

/// Each pixel takes the one of the patch that its middle falls on.
fn paint<'a>(
    pixels: &mut Raster<Page>,
    corners: [[f64; 2]; 4],
    size: Size,
    patch: impl FnOnce() -> &'a Patch,
    tint: Rgba,
) {
    let [columns, rows] = [0, 1]
        .map(|axis| corners.map(|corner| corner[axis].clamp(-1.0, f64::from(MAX_PICTURE_SIDE))));
    let least = |edges: [f64; 4]| edges.into_iter().fold(f64::MAX, f64::min).floor() as i32;
    let most = |edges: [f64; 4]| edges.into_iter().fold(f64::MIN, f64::max).ceil() as i32;
    let area = PageRect::from_edges(least(columns), least(rows), most(columns), most(rows))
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
    if is_plain {
        return pixels.draw(
            source,
            PagePoint::from(origin.map(|pixels| (pixels + 0.5).floor() as i32)) + patch.offset(),
        );
    }
    for at in area.pixels() {
        let [x, y] = [f64::from(at.x) + 0.5 - origin[0], f64::from(at.y) + 0.5 - origin[1]];
        let within =
            [(x * down[1] - y * down[0]) * width, (y * across[0] - x * across[1]) * height];
        let within =
            Offset::from(within.map(|pixels| {
                (pixels / determinant).floor().clamp(-1.0, width.max(height)) as i32
            }));
        let pixel = source.get(source.bounds().origin + within - patch.offset());
        if is_visible(pixel) {
            let tinted = [0, 1, 2, 3].map(|channel| multiply(pixel[channel], tint[channel]));
            pixels.set(at, over(tinted, pixels.get(at)));
        }
    }
}

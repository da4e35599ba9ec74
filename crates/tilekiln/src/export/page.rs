//! Atlas pages: sprites are painted in a theme, prepared for filtering, and put in their places.

use std::borrow::Cow;

use rayon::prelude::*;
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, PagePoint, PageRect};

use super::{Store, png};
use crate::bake::{Painter, Sprite};
use crate::config::Settings;
use crate::digest::Digest;
use crate::error::Result;
use crate::pack::{Layout, Placement};
use crate::picture::{Picture, Raster, Rgb, divide_rounding, is_visible};
use crate::theme::Theme;

/// The content of each page, by theme. Pages take turns, each on all threads, which keeps no more
/// than one in memory.
pub fn paint_all(
    sprites: &[Sprite],
    layout: &Layout,
    themes: &[Theme],
    settings: &Settings,
    store: &impl Store,
) -> Result<Vec<Vec<Digest>>> {
    let extrude = settings.atlas.extrude;
    let paint = |theme: usize, page: usize| {
        let size = layout.pages[page].size;
        let placed = layout.contents[page].iter().map(|&i| (&sprites[i], layout.placements[i]));
        let placed: Vec<_> = placed.collect();
        let recipe =
            placed.iter().map(|(sprite, at)| (sprite.likeness(theme), at.rect, at.rotated));
        store.put_made(Digest::of((size, extrude, recipe.collect::<Vec<_>>())), || {
            let painter =
                Painter::new(placed.iter().map(|pair| pair.0), &themes[theme], settings.grid);
            let patches: Vec<_> = (placed.par_iter())
                .map(|(sprite, at)| Patch::new(painter.paint(sprite), sprite.region, *at, extrude))
                .collect();
            Ok(png::encode(PageRect::of_size(size), |band| {
                patches.iter().for_each(|patch| band.paste(&patch.pixels, patch.origin));
            }))
        })
    };
    let pages_in = |theme| (0..layout.pages.len()).map(|page| paint(theme, page)).collect();
    (0..themes.len()).map(pages_in).collect()
}

/// One sprite's pixels as they lie on the page.
struct Patch<'a> {
    pixels: Cow<'a, Raster<Canvas>>,
    origin: PagePoint,
}

impl<'a> Patch<'a> {
    fn new(picture: Cow<'a, Picture>, region: CanvasRect, at: Placement, extrude: i32) -> Self {
        if extrude == 0 && !at.rotated {
            let origin = at.rect.origin + (picture.ink().bounds().origin - region.origin);
            let pixels = match picture {
                Cow::Borrowed(picture) => Cow::Borrowed(picture.ink()),
                Cow::Owned(picture) => Cow::Owned(picture.into_ink()),
            };
            return Self { pixels, origin };
        }
        let mut pixels = picture.ink().reframed(region);
        if at.rotated {
            pixels = pixels.turned();
        }
        // Extrude after trimming, or the border would repeat empty pixels.
        if extrude > 0 {
            pixels = extruded(&bled(&pixels), extrude);
        }
        Self {
            pixels: Cow::Owned(pixels),
            origin: at.rect.origin + Offset::new(-extrude, -extrude),
        }
    }
}

/// Gives each clear pixel the colour of its visible neighbours. Bilinear filtering mixes that
/// colour in, and black would show as a dark fringe.
fn bled(source: &Raster<Canvas>) -> Raster<Canvas> {
    let mut bled = source.clone();
    bled.for_each_mut(|at, pixel| {
        if is_visible(*pixel) {
            return;
        }
        let around = CanvasRect::new(at, [1, 1].into()).grown(1).intersection(source.bounds());
        let (mut sums, mut weight) = ([0; 3], 0);
        for y in around.rows() {
            for &[red, green, blue, alpha] in source.run(around.columns(), y) {
                weight += i64::from(alpha);
                for (sum, value) in sums.iter_mut().zip([red, green, blue]) {
                    *sum += i64::from(value) * i64::from(alpha);
                }
            }
        }
        if weight > 0 {
            *pixel = Rgb(sums.map(|sum| divide_rounding(sum, weight) as u8)).with_alpha(0);
        }
    });
    bled
}

fn extruded(source: &Raster<Canvas>, width: i32) -> Raster<Canvas> {
    let inner = source.bounds();
    let mut extruded = source.reframed(inner.grown(width));
    extruded.for_each_mut(|at, pixel| {
        if !inner.contains(at) {
            let x = at.x.clamp(inner.origin.x, inner.right() - 1);
            *pixel =
                source.get(CanvasPoint::new(x, at.y.clamp(inner.origin.y, inner.bottom() - 1)));
        }
    });
    extruded
}

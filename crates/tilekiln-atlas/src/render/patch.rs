//! A patch is one item's pixels, cropped, scaled, rotated and extruded, ready to paste on a
//! picture.
//!
//! An item is a sprite or a terrain's tile, and its region is the part of its canvas that is
//! packed.

use std::sync::Arc;

use tilekiln_core::picture::{Picture, Raster, multiply};
use tilekiln_model::config::ChannelKind;
use tilekiln_runtime::manifest::Scale;
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use super::bleed::{bleed, extrude};
use crate::bake::AtlasItem;

/// The processing that turns an item's pixels into a patch.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PatchOptions {
    pub rotated: bool,
    pub scale: Scale,
    /// How far the edges are repeated outward, in pixels after scaling.
    pub extrude: i32,
    /// Whether transparent pixels take the colours of nearby visible ones.
    pub bleeds: bool,
    pub premultiplies: bool,
    /// The rectangle to use instead of the item's region: x and y relative to the region's top
    /// left, then width and height.
    pub part: Option<[i32; 4]>,
}

pub struct Patch {
    pixels: PatchPixels,
    /// The top left of the item's region, in the coordinates of `pixels`.
    corner: CanvasPoint,
}

enum PatchPixels {
    AsDrawn(Arc<Picture>),
    Finished(Raster<Canvas>),
}

impl Patch {
    /// Processes an item's picture. `channel` is the kind of extra texture, such as a normal map,
    /// that the picture belongs to, or `None` for an ordinary theme. A raw picture, whose four
    /// values are independent data, is never premultiplied or bled.
    pub fn new(
        picture: Arc<Picture>,
        item: &AtlasItem,
        channel: Option<ChannelKind>,
        options: PatchOptions,
    ) -> Self {
        let region = options.part.map_or(item.region, |[x, y, width, height]| {
            CanvasRect::new(item.region.origin + Offset::new(x, y), Size::new(width, height))
        });
        if options == PatchOptions::default() && region.union(picture.ink().bounds()) == region {
            return Self { pixels: PatchPixels::AsDrawn(picture), corner: region.origin };
        }
        // Crop the visible pixels to the region, or pad them to it with transparent ones.
        let mut pixels = picture.ink().reframed(region);
        #[cfg(feature = "scaling")]
        if options.scale != Scale::ONE {
            use tilekiln_core::picture::{Values, resample};
            let values = match channel {
                _ if picture.is_raw() => Values::Raw,
                Some(kind) if kind.is_normal() => Values::Normals,
                _ => Values::Colours,
            };
            // Solid pixels of ground stay solid, so that no seam opens between neighbouring tiles.
            pixels =
                resample(&pixels, [options.scale; 2], values, &|point| item.is_ground_at(point));
        }
        if options.rotated {
            // A quarter turn clockwise.
            pixels = pixels.turned();
            turn_normals(&mut pixels, channel);
        }
        if options.premultiplies && !picture.is_raw() {
            pixels.for_each_mut(|_, pixel| {
                for channel in 0..3 {
                    pixel[channel] = multiply(pixel[channel], pixel[3]);
                }
            });
        } else if options.bleeds && !picture.is_raw() {
            bleed(&mut pixels);
        }
        // Extrude after trimming, or the border would repeat empty pixels.
        let corner = pixels.bounds().origin;
        Self { pixels: PatchPixels::Finished(extrude(pixels, options.extrude)), corner }
    }

    pub fn pixels(&self) -> &Raster<Canvas> {
        match &self.pixels {
            PatchPixels::AsDrawn(picture) => picture.ink(),
            PatchPixels::Finished(pixels) => pixels,
        }
    }

    /// Returns the offset from the top left of the item's region to the top left of the pixels.
    pub fn offset(&self) -> Offset {
        self.pixels().bounds().origin - self.corner
    }
}

/// Scales a size, rounding up. Resampling repeats the last source pixels to fill the extra part.
pub fn scaled(size: Size, scale: Scale) -> Size {
    Size::new(-scale.of(-size.width), -scale.of(-size.height))
}

/// Rotates the vectors of a normal map along with its pixels, so that what pointed up points right.
/// Other channels are left alone.
fn turn_normals(pixels: &mut Raster<Canvas>, channel: Option<ChannelKind>) {
    let turned: fn(u8, u8) -> [u8; 2] = match channel {
        Some(ChannelKind::Normal) => |red, green| [green, u8::MAX - red],
        Some(ChannelKind::NormalDown) => |red, green| [u8::MAX - green, red],
        _ => return,
    };
    pixels.for_each_mut(|_, pixel| {
        if pixel[3] > 0 {
            [pixel[0], pixel[1]] = turned(pixel[0], pixel[1]);
        }
    });
}

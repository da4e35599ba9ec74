//! One item's pixels, made ready to be put on a picture.

use std::sync::Arc;

use tilekiln_core::picture::{Picture, Raster, multiply};
use tilekiln_model::config::ChannelKind;
use tilekiln_runtime::manifest::Scale;
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset, Size};

use super::bleed::{bleed, extrude};
use crate::bake::AtlasItem;

/// What is done to an item's pixels on the way.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Finish {
    pub rotated: bool,
    pub scale: Scale,
    /// At that scale.
    pub extrude: i32,
    pub bleeds: bool,
    pub premultiplies: bool,
    /// What is taken in place of the item's region: x and y from that, a width and a height.
    pub part: Option<[i32; 4]>,
}

pub struct Patch {
    pixels: PatchPixels,
    /// The top left of the item's region, in the pixels' space.
    corner: CanvasPoint,
}

enum PatchPixels {
    AsDrawn(Arc<Picture>),
    Finished(Raster<Canvas>),
}

impl Patch {
    /// `channel` is what the picture is, unless it is a theme's.
    pub fn new(
        picture: Arc<Picture>,
        item: &AtlasItem,
        channel: Option<ChannelKind>,
        finish: Finish,
    ) -> Self {
        let region = finish.part.map_or(item.region, |[x, y, width, height]| {
            CanvasRect::new(item.region.origin + Offset::new(x, y), Size::new(width, height))
        });
        if finish == Finish::default() && region.union(picture.ink().bounds()) == region {
            return Self { pixels: PatchPixels::AsDrawn(picture), corner: region.origin };
        }
        let mut pixels = picture.ink().reframed(region);
        #[cfg(feature = "scaling")]
        if finish.scale != Scale::ONE {
            use super::resample::{Values, resample};
            let values = match channel {
                _ if picture.is_raw() => Values::Raw,
                Some(kind) if kind.is_normal() => Values::Normals,
                _ => Values::Colours,
            };
            pixels = resample(&pixels, finish.scale, values, |at| item.is_ground_at(at));
        }
        if finish.rotated {
            pixels = pixels.turned();
            turn_normals(&mut pixels, channel);
        }
        if finish.premultiplies && !picture.is_raw() {
            pixels.for_each_mut(|_, pixel| {
                for channel in 0..3 {
                    pixel[channel] = multiply(pixel[channel], pixel[3]);
                }
            });
        } else if finish.bleeds && !picture.is_raw() {
            bleed(&mut pixels);
        }
        // Extrude after trimming, or the border would repeat empty pixels.
        let corner = pixels.bounds().origin;
        Self { pixels: PatchPixels::Finished(extrude(pixels, finish.extrude)), corner }
    }

    pub fn pixels(&self) -> &Raster<Canvas> {
        match &self.pixels {
            PatchPixels::AsDrawn(picture) => picture.ink(),
            PatchPixels::Finished(pixels) => pixels,
        }
    }

    /// From the top left of the item's region to that of the pixels.
    pub fn offset(&self) -> Offset {
        self.pixels().bounds().origin - self.corner
    }
}

/// Rounded up: the last pixels are repeated to fill the last new one.
pub fn scaled(size: Size, scale: Scale) -> Size {
    Size::new(-scale.of(-size.width), -scale.of(-size.height))
}

/// On a page, what pointed up now points right.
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

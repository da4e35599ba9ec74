//! Draws an artwork in a channel: an extra texture with the same layout, such as a normal map.
//!
//! An artwork is a sprite or a terrain's sheet, with its original picture and any pictures for
//! channels.

use std::sync::Arc;

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{CLEAR, Picture, Rgb, Rgba, is_visible};
use tilekiln_core::store::Pixels;
use tilekiln_model::catalog::{Artwork, Drawing};
use tilekiln_model::config::ChannelKind;
use tilekiln_runtime::Offset;
use tilekiln_runtime::map::Flip;

/// The normal that points at the viewer.
const FLAT: Rgba = [128, 128, 255, 255];

#[derive(Clone, Copy, Hash)]
pub struct Channel {
    /// The channel's index in the settings.
    pub index: usize,
    pub kind: ChannelKind,
}

impl Channel {
    /// Returns the artwork's image for this channel, or `None` if it has no file for the channel.
    fn drawing(self, artwork: &Artwork) -> Option<&Drawing> {
        artwork.channels.iter().find(|(index, _)| *index == self.index).map(|(_, drawing)| drawing)
    }

    /// Returns the artwork's picture in this channel. Art with no file for the channel gets flat
    /// normals in a normal map, and is transparent in any other channel. The normals of flipped art
    /// are flipped too.
    pub fn picture(self, artwork: &Artwork, pixels: &Pixels) -> Result<Arc<Picture>> {
        let Some(Drawing { art, .. }) = self.drawing(artwork) else {
            let fill = if self.kind.is_normal() { FLAT } else { CLEAR };
            return Ok(Picture::from_fn(artwork.canvas(), |_| fill).into());
        };
        let picture = pixels.get(art)?;
        if art.flip == Flip::default() || !self.kind.is_normal() {
            return Ok(picture);
        }
        Ok(picture.recoloured(|_, normal| self.flipped_normal(normal, art.flip)).into())
    }

    /// Returns a normal as it is on a flipped picture.
    fn flipped_normal(self, Rgb([red, green, blue]): Rgb, flip: Flip) -> Rgb {
        // The vector is in 255ths, and its y points down the screen.
        let down = if self.kind == ChannelKind::NormalDown { 1 } else { -1 };
        let signed = |value: u8| 2 * i32::from(value) - 255;
        let Offset { x, y } = flip.of(Offset::new(signed(red), down * signed(green)));
        let [red, green] = [x, down * y].map(|part| ((part + 255) / 2) as u8);
        Rgb([red, green, blue])
    }

    /// Returns a picture whose colours `values` takes from this channel, and whose alpha is the
    /// original art's. Tiles are cut by alpha, so the channel's tiles then match the art's.
    pub fn picture_in_shape(
        self,
        artwork: &Artwork,
        pixels: &Pixels,
        values: fn(Rgba) -> Rgb,
    ) -> Result<Arc<Picture>> {
        let (channel, shape) = (self.picture(artwork, pixels)?, pixels.get(&artwork.original.art)?);
        let pixel = |point| {
            if is_visible(shape.get(point)) {
                values(channel.get(point)).with_alpha(shape.get(point)[3])
            } else {
                CLEAR
            }
        };
        Ok(Picture::from_fn(shape.canvas(), pixel).into())
    }

    /// Returns a hash of what [`Channel::picture`] and [`Channel::picture_in_shape`] draw, relative
    /// to the position of the original art's visible pixels.
    pub fn digest(self, artwork: &Artwork) -> Digest {
        let original = &artwork.original.measurements;
        let channel_key = self
            .drawing(artwork)
            .map(|drawing| (drawing.measurements.key(), drawing.art.flip, original.ink));
        Digest::of((self.kind, channel_key, original.pixels))
    }
}

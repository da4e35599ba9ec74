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
    /// normals in a normal map, and is transparent in any other channel. In a mirrored normal map,
    /// red is inverted so that the normals are mirrored too.
    pub fn picture(self, artwork: &Artwork, pixels: &Pixels) -> Result<Arc<Picture>> {
        let Some(Drawing { art, .. }) = self.drawing(artwork) else {
            let fill = if self.kind.is_normal() { FLAT } else { CLEAR };
            return Ok(Picture::from_fn(artwork.canvas(), |_| fill).into());
        };
        let picture = pixels.get(art)?;
        let mirror_normal = |_, Rgb([red, green, blue])| Rgb([u8::MAX - red, green, blue]);
        Ok(if art.is_mirrored && self.kind.is_normal() {
            picture.recoloured(mirror_normal).into()
        } else {
            picture
        })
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
            .map(|drawing| (drawing.measurements.key(), drawing.art.is_mirrored, original.ink));
        Digest::of((self.kind, channel_key, original.pixels))
    }
}

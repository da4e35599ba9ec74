//! What a channel draws for an artwork.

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
    /// Its place in the settings.
    pub place: usize,
    pub kind: ChannelKind,
}

impl Channel {
    fn drawing(self, artwork: &Artwork) -> Option<&Drawing> {
        artwork.channels.iter().find(|(place, _)| *place == self.place).map(|(_, drawing)| drawing)
    }

    /// Art with no file for it is flat, or else clear.
    pub fn picture(self, artwork: &Artwork, pixels: &Pixels) -> Result<Arc<Picture>> {
        let Some(Drawing { art, .. }) = self.drawing(artwork) else {
            let fill = if self.kind.is_normal() { FLAT } else { CLEAR };
            return Ok(Picture::from_fn(artwork.canvas(), |_| fill).into());
        };
        let picture = pixels.get(art)?;
        let facing_the_other_way = |_, Rgb([red, green, blue])| Rgb([u8::MAX - red, green, blue]);
        Ok(if art.is_mirrored && self.kind.is_normal() {
            picture.recoloured(facing_the_other_way).into()
        } else {
            picture
        })
    }

    /// Some of its values as colours, with the art's own alpha, so that a terrain's tiles are cut from both alike.
    pub fn picture_in_shape(
        self,
        artwork: &Artwork,
        pixels: &Pixels,
        values: fn(Rgba) -> Rgb,
    ) -> Result<Arc<Picture>> {
        let (own, shape) = (self.picture(artwork, pixels)?, pixels.get(&artwork.original.art)?);
        let pixel = |at| {
            if is_visible(shape.get(at)) {
                values(own.get(at)).with_alpha(shape.get(at)[3])
            } else {
                CLEAR
            }
        };
        Ok(Picture::from_fn(shape.canvas(), pixel).into())
    }

    /// Names the pixels of both, given where the art's own are.
    pub fn digest(self, artwork: &Artwork) -> Digest {
        let original = &artwork.original.measurements;
        let own = self
            .drawing(artwork)
            .map(|own| (own.measurements.key(), own.art.is_mirrored, original.ink));
        Digest::of((self.kind, own, original.pixels))
    }
}

//! Draws artworks and terrain tiles in each theme. A theme changes only colours: it never moves,
//! adds or removes a pixel of the art that it starts from.
//!
//! An artwork is a sprite or a terrain's sheet. Its drawings are its original picture and the
//! pictures that themes use instead. Pieces are separate sprites that a terrain is made of.

mod channel;
mod noise;
mod outline;
mod recolour;

use std::sync::Arc;

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Picture, Rgb};
use tilekiln_core::store::Pixels;
use tilekiln_model::catalog::{AnchoredArt, Artwork, Drawing, Piece, Pieces, TileSource, Variant};
use tilekiln_model::config::{ChannelKind, Outline, Settings, ThemeSettings};
use tilekiln_model::terrain::Tiles;
use tilekiln_runtime::manifest::ColourSpace;

use channel::Channel;
use noise::Noise;
use outline::Outliner;
use recolour::Recolour;

/// A theme, or a channel such as a normal map. Both are ways to draw the same art in the same
/// layout.
pub struct Theme<'a> {
    index: usize,
    name: &'a str,
    channel: Option<Channel>,
    settings: &'a ThemeSettings,
    /// The theme's colour mapping and its hash, or `None` if the theme changes no colour.
    recolour: Option<(Recolour, Digest)>,
}

/// Returns the themes that get atlas pages, the default first, followed by the channels.
pub fn resolve<'a>(settings: &'a Settings) -> Vec<Theme<'a>> {
    let mut themes = Vec::new();
    for theme in settings.themes.iter().filter(|theme| theme.bake) {
        themes.push(Theme::new(themes.len(), &theme.name, None, theme, settings));
    }
    for (index, channel) in settings.channels.iter().enumerate() {
        let (name, channel) = (&channel.name, Channel { index, kind: channel.kind });
        themes.push(Theme::new(themes.len(), name, Some(channel), &settings.themes[0], settings));
    }
    themes
}

impl<'a> Theme<'a> {
    fn new(
        index: usize,
        name: &'a str,
        channel: Option<Channel>,
        settings: &'a ThemeSettings,
        project: &Settings,
    ) -> Self {
        let recolour = settings.recolours().then(|| {
            let recolour = Recolour::new(settings, &project.palette);
            let digest = Digest::of(&recolour);
            (recolour, digest)
        });
        Self { index, name, channel, settings, recolour }
    }

    /// Returns this theme's position in the list from [`resolve`].
    pub fn index(&self) -> usize {
        self.index
    }

    pub fn name(&self) -> &str {
        self.name
    }

    pub fn colour_space(&self) -> ColourSpace {
        if self.channel().is_none_or(|kind| kind == ChannelKind::Colour) {
            ColourSpace::Srgb
        } else {
            ColourSpace::Linear
        }
    }

    /// Returns the kind of channel, or `None` if this is an ordinary theme.
    pub fn channel(&self) -> Option<ChannelKind> {
        self.channel.map(|channel| channel.kind)
    }

    /// Returns the art that this theme starts from: its replacement if it has one, or the original.
    pub fn drawing<'b>(&self, artwork: &'b Artwork) -> &'b Drawing {
        artwork.drawing_in(self.name())
    }

    /// Returns the artwork as this theme or channel draws it. Noise and outlines are not added
    /// here, since only a terrain's tiles get them.
    pub fn picture(&self, artwork: &Artwork, pixels: &Pixels) -> Result<Arc<Picture>> {
        if let Some(channel) = self.channel {
            return channel.picture(artwork, pixels);
        }
        let art = &self.drawing(artwork).art;
        let picture = art.cut_from(pixels.whole_frame(art)?);
        // Scaling comes last, since it blends colours into ones that the palette does not have.
        Ok(art.fit(match self.recolour_for(artwork) {
            Some((recolour, _)) => Arc::new(recolour.apply(&picture)),
            None => picture,
        }))
    }

    /// Returns a hash of the visible pixels of [`Theme::picture`], without drawing them.
    pub fn picture_digest(&self, artwork: &Artwork) -> Digest {
        if let Some(channel) = self.channel {
            return channel.digest(artwork);
        }
        let drawn = self.drawing(artwork).measurements.pixels;
        self.recolour_for(artwork).map_or(drawn, |(_, recolour)| Digest::of((drawn, recolour)))
    }

    /// Cuts a terrain's tiles from `source`, as this theme draws them.
    pub fn tiles(&self, source: TileSource, pixels: &Pixels) -> Result<Tiles> {
        let Some(channel) = self.channel else {
            return self.cut(source, &|artwork| self.picture(artwork, pixels));
        };
        let cut =
            |values| self.cut(source, &|artwork| channel.picture_in_shape(artwork, pixels, values));
        if channel.kind.is_normal() {
            return cut(Rgb::of);
        }
        // Tiles are cut by the art's alpha, so the channel's own alpha is cut separately, as grey.
        // `with_alpha` puts it back, and its flag marks the tiles as raw: four independent values.
        Ok(cut(Rgb::of)?
            .with_alpha(cut(|pixel| Rgb([pixel[3]; 3]))?, channel.kind == ChannelKind::Data))
    }

    /// Cuts tiles from the pictures that `picture` returns, and adds the theme's noise and outline.
    fn cut(
        &self,
        source: TileSource,
        picture: &dyn Fn(&Artwork) -> Result<Arc<Picture>>,
    ) -> Result<Tiles> {
        let (noise, outline) = self.terrain_style(source);
        let add_noise = |art: Picture| noise.as_ref().map(|noise| noise.apply(&art)).unwrap_or(art);
        match source {
            TileSource::Sheet(Variant { artwork, sheet, has_siblings, .. }) => {
                let picture = picture(artwork)?;
                let outliner = outline.map(|outline| Outliner::for_sheet(outline, sheet, &picture));
                Ok(Tiles::of_sheet(sheet, &picture, *has_siblings, |tile, art| {
                    let art = add_noise(art);
                    outliner.as_ref().map(|outliner| outliner.apply(tile, &art)).unwrap_or(art)
                }))
            }
            TileSource::Pieces { pieces: Pieces { set, pieces, .. }, frame, .. } => {
                // Put the pieces on one shared canvas, with their anchors on the same point.
                let placed = |piece: &Piece| {
                    let AnchoredArt { artwork, anchor } = piece.frame(frame);
                    Ok(add_noise(set.canvas.place(&*picture(artwork)?, *anchor)))
                };
                let pictures = pieces.iter().map(placed).collect::<Result<Vec<_>>>()?;
                // Opaque pieces, which also show the ground beneath, get no outline: their alpha
                // doesn't show where the terrain ends.
                let outliner = match outline {
                    Some(outline) if !set.is_opaque() => {
                        Some(Outliner::for_pieces(outline, set.face()))
                    }
                    _ => None,
                };
                Ok(Tiles::of_pieces(set, &pictures, |tile, art| {
                    outliner
                        .as_ref()
                        .map(|outliner| outliner.apply(tile, &art).into())
                        .unwrap_or(art)
                }))
            }
        }
    }

    /// Returns a hash of everything that [`Theme::tiles`] depends on.
    pub fn tiles_digest(&self, source: TileSource) -> Digest {
        let key =
            |artwork| (self.drawing(artwork).measurements.key(), self.picture_digest(artwork));
        let drawn = Vec::from_iter(source.artworks().into_iter().map(key));
        Digest::of((drawn, source.layout_digest(), self.terrain_style(source)))
    }

    /// Returns the noise and the outline that this theme adds to the tiles of `source`.
    fn terrain_style(&self, source: TileSource) -> (Option<Noise>, Option<Outline>) {
        if !source.settings().themed {
            return (None, None);
        }
        // The name that seeds the noise. All frames share it, or the ground would flicker.
        let grain = match source {
            TileSource::Sheet(variant) => &variant.grain,
            TileSource::Pieces { terrain, .. } => &terrain.name,
        };
        (Noise::new(grain, self.settings.noise), self.settings.outline)
    }

    /// Returns the colour mapping for an artwork, or `None` if its colours stay as they are.
    fn recolour_for(&self, artwork: &Artwork) -> Option<&(Recolour, Digest)> {
        if artwork.settings.themed { self.recolour.as_ref() } else { None }
    }
}

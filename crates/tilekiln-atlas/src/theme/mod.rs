//! How each theme draws an artwork. No theme moves, adds or removes a pixel of the art that it
//! starts from.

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
use tilekiln_model::terrain::{PieceTileset, Tiles, Tileset};
use tilekiln_runtime::manifest::ColourSpace;

use channel::Channel;
use noise::Noise;
use outline::Pen;
use recolour::Recolour;

/// A theme, or a channel, which is one more way to draw the same art.
pub struct Theme<'a> {
    index: usize,
    name: &'a str,
    channel: Option<Channel>,
    settings: &'a ThemeSettings,
    /// With its digest. `None` if the theme changes no colour.
    recolour: Option<(Recolour, Digest)>,
}

/// The themes to bake, the default first, and then the channels.
pub fn resolve<'a>(settings: &'a Settings) -> Vec<Theme<'a>> {
    let baked = settings.themes.iter().filter(|theme| theme.bake);
    let resolve = |theme: &'_ ThemeSettings| {
        let recolour = theme.recolours().then(|| Recolour::new(theme, &settings.palette))?;
        let digest = Digest::of(&recolour);
        Some((recolour, digest))
    };
    let themes = baked.map(|theme| (&theme.name, theme, None));
    let channels = settings.channels.iter().enumerate().map(|(place, channel)| {
        (&channel.name, &settings.themes[0], Some(Channel { place, kind: channel.kind }))
    });
    let theme = |(index, (name, settings, channel)): (_, (&'a String, _, _))| Theme {
        index,
        name,
        channel,
        settings,
        recolour: resolve(settings),
    };
    themes.chain(channels).enumerate().map(theme).collect()
}

impl Theme<'_> {
    /// Its place among the baked themes.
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

    /// `None` for a theme.
    pub fn channel(&self) -> Option<ChannelKind> {
        self.channel.map(|channel| channel.kind)
    }

    /// What it starts from: its own replacement, or else the original.
    pub fn drawing<'a>(&self, artwork: &'a Artwork) -> &'a Drawing {
        artwork.drawing_in(self.name())
    }

    pub fn picture(&self, artwork: &Artwork, pixels: &Pixels) -> Result<Arc<Picture>> {
        if let Some(channel) = self.channel {
            return channel.picture(artwork, pixels);
        }
        let picture = pixels.get(&self.drawing(artwork).art)?;
        Ok(match self.recolour_for(artwork) {
            Some((recolour, _)) => Arc::new(recolour.apply(&picture)),
            None => picture,
        })
    }

    /// Names the visible pixels of [`Theme::picture`] without drawing them.
    pub fn picture_digest(&self, artwork: &Artwork) -> Digest {
        if let Some(channel) = self.channel {
            return channel.digest(artwork);
        }
        let drawn = self.drawing(artwork).measurements.pixels;
        self.recolour_for(artwork).map_or(drawn, |(_, recolour)| Digest::of((drawn, recolour)))
    }

    pub fn tiles(&self, source: TileSource, pixels: &Pixels) -> Result<Tiles> {
        let Some(channel) = self.channel else {
            return self.cut(source, &|artwork| self.picture(artwork, pixels));
        };
        let cut =
            |values| self.cut(source, &|artwork| channel.picture_in_shape(artwork, pixels, values));
        if channel.kind.is_normal() {
            return cut(Rgb::of);
        }
        Ok(cut(Rgb::of)?
            .with_alpha(cut(|pixel| Rgb([pixel[3]; 3]))?, channel.kind == ChannelKind::Data))
    }

    fn cut(
        &self,
        source: TileSource,
        picture: &dyn Fn(&Artwork) -> Result<Arc<Picture>>,
    ) -> Result<Tiles> {
        let (noise, outline) = self.terrain_style(source);
        let grained = |art: Picture| noise.as_ref().map(|noise| noise.apply(&art)).unwrap_or(art);
        match source {
            TileSource::Sheet(Variant { artwork, sheet, has_siblings, .. }) => {
                let picture = picture(artwork)?;
                let pen = outline.map(|outline| Pen::for_sheet(outline, sheet, &picture));
                let tileset = Tileset::new(sheet, &picture, |tile, art| {
                    let art = grained(art);
                    pen.as_ref().map(|pen| pen.apply(tile, &art)).unwrap_or(art)
                });
                Ok(Tiles::of_sheet(tileset, *has_siblings))
            }
            TileSource::Pieces { pieces: Pieces { set, pieces, .. }, frame, .. } => {
                let placed = |piece: &Piece| {
                    let AnchoredArt { artwork, anchor } = piece.frame(frame);
                    Ok(grained(set.canvas.place(&*picture(artwork)?, *anchor)))
                };
                let pictures = pieces.iter().map(placed).collect::<Result<Vec<_>>>()?;
                // No pixel of an opaque piece says where its terrain ends.
                let pen = outline
                    .filter(|_| !set.is_opaque())
                    .map(|outline| Pen::for_pieces(outline, set.face()));
                Ok(Tiles::of_pieces(PieceTileset::new(set, &pictures, |tile, art| {
                    pen.as_ref().map(|pen| pen.apply(tile, &art).into()).unwrap_or(art)
                })))
            }
        }
    }

    /// Names all that [`Theme::tiles`] follows from.
    pub fn tiles_digest(&self, source: TileSource) -> Digest {
        let key =
            |artwork| (self.drawing(artwork).measurements.key(), self.picture_digest(artwork));
        let drawn = Vec::from_iter(source.artworks().into_iter().map(key));
        Digest::of((drawn, source.layout_digest(), self.terrain_style(source)))
    }

    fn terrain_style(&self, source: TileSource) -> (Option<Noise>, Option<Outline>) {
        if !source.settings().themed {
            return (None, None);
        }
        let grain = match source {
            TileSource::Sheet(variant) => &variant.grain,
            TileSource::Pieces { terrain, .. } => &terrain.name,
        };
        (Noise::new(grain, self.settings.noise), self.settings.outline)
    }

    fn recolour_for(&self, artwork: &Artwork) -> Option<&(Recolour, Digest)> {
        self.recolour.as_ref().filter(|_| artwork.settings.themed)
    }
}

//! How each theme draws an artwork. No theme moves, adds or removes a pixel of the art that it
//! starts from.

mod noise;
mod outline;
mod recolour;

use std::sync::Arc;

use crate::config::{Outline, Settings, ThemeSettings};
use crate::digest::Digest;
use crate::error::Result;
use crate::model::{Artwork, Drawing, Variant};
use crate::picture::Picture;
use crate::store::Pixels;
use crate::terrain::Tileset;
use noise::Noise;
use recolour::Recolour;

pub struct Theme<'a> {
    index: usize,
    settings: &'a ThemeSettings,
    /// With its digest. `None` if the theme changes no colour.
    recolour: Option<(Recolour, Digest)>,
}

/// The themes to bake, the default first.
pub fn resolve(settings: &Settings) -> Vec<Theme<'_>> {
    let baked = settings.themes.iter().filter(|theme| theme.bake);
    let resolve = |theme: &'_ ThemeSettings| {
        let recolour = theme.recolours().then(|| Recolour::new(theme, &settings.palette))?;
        let digest = Digest::of(&recolour);
        Some((recolour, digest))
    };
    let theme = |(index, settings)| Theme { index, settings, recolour: resolve(settings) };
    baked.enumerate().map(theme).collect()
}

impl Theme<'_> {
    /// Its place among the baked themes.
    pub fn index(&self) -> usize {
        self.index
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }

    /// What it starts from: its own replacement, or else the original.
    pub fn drawing<'a>(&self, artwork: &'a Artwork) -> &'a Drawing {
        artwork.drawing_in(self.name())
    }

    pub fn picture(&self, artwork: &Artwork, pixels: &Pixels) -> Result<Arc<Picture>> {
        let picture = pixels.get(&self.drawing(artwork).art)?;
        Ok(match self.recolour_for(artwork) {
            Some((recolour, _)) => Arc::new(recolour.apply(&picture)),
            None => picture,
        })
    }

    /// Names the visible pixels of [`Theme::picture`] without drawing them.
    pub fn picture_digest(&self, artwork: &Artwork) -> Digest {
        let drawn = self.drawing(artwork).measurements.pixels;
        self.recolour_for(artwork).map_or(drawn, |(_, recolour)| Digest::of((drawn, recolour)))
    }

    pub fn tileset(&self, variant: &Variant, pixels: &Pixels) -> Result<Tileset> {
        let picture = self.picture(&variant.artwork, pixels)?;
        let (noise, outline) = self.terrain_style(&variant.artwork);
        let pen = outline.map(|outline| outline::Pen::new(outline, &variant.sheet, &picture));
        Ok(Tileset::new(&variant.sheet, &picture, |tile, mut art| {
            if let Some(noise) = &noise {
                art = noise.apply(&art);
            }
            if let Some(pen) = &pen {
                art = pen.apply(tile, &art);
            }
            art
        }))
    }

    /// Names all that [`Theme::tileset`] follows from.
    pub fn tileset_digest(&self, Variant { artwork, sheet }: &Variant) -> Digest {
        let drawn = self.drawing(artwork).measurements.key();
        Digest::of((drawn, self.picture_digest(artwork), sheet, self.terrain_style(artwork)))
    }

    fn terrain_style(&self, artwork: &Artwork) -> (Option<Noise>, Option<Outline>) {
        if !artwork.settings.themed {
            return (None, None);
        }
        (Noise::new(&artwork.name, self.settings.noise), self.settings.outline)
    }

    fn recolour_for(&self, artwork: &Artwork) -> Option<&(Recolour, Digest)> {
        self.recolour.as_ref().filter(|_| artwork.settings.themed)
    }
}

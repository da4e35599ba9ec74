//! The fifth stage: how each theme draws an asset. No theme moves, adds or removes a pixel of the
//! art that it starts from.

mod noise;
mod outline;
mod recolour;

use std::borrow::Cow;

use crate::config::{Settings, ThemeSettings};
use crate::digest::Digest;
use crate::load::Asset;
use crate::picture::Picture;
use crate::terrain::{Sheet, Tileset};
use noise::Noise;
use recolour::Recolour;

pub struct Theme<'a> {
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
    baked.map(|theme| Theme { settings: theme, recolour: resolve(theme) }).collect()
}

impl Theme<'_> {
    pub fn name(&self) -> &str {
        &self.settings.name
    }

    pub fn sprite<'a>(&self, asset: &'a Asset) -> Cow<'a, Picture> {
        let picture = asset.picture_in(self.name());
        match self.recolour_for(asset) {
            Some((recolour, _)) => Cow::Owned(recolour.apply(picture)),
            None => Cow::Borrowed(picture),
        }
    }

    /// Names the pixels of [`Theme::sprite`] without drawing them.
    pub fn sprite_digest(&self, asset: &Asset) -> Digest {
        let drawn = asset.picture_in(self.name()).digest();
        self.recolour_for(asset).map_or(drawn, |(_, recolour)| Digest::of((drawn, recolour)))
    }

    pub fn tileset(&self, asset: &Asset, sheet: &Sheet) -> Tileset {
        let picture = self.sprite(asset);
        let is_themed = asset.settings().themed;
        let noise = Noise::new(&asset.name, self.settings.noise).filter(|_| is_themed);
        let outline = self.settings.outline.filter(|_| is_themed);
        let pen = outline.map(|outline| outline::Pen::new(outline, sheet, &picture));
        Tileset::new(sheet, &picture, |tile, mut art| {
            if let Some(noise) = &noise {
                art = noise.apply(&art);
            }
            if let Some(pen) = &pen {
                art = pen.apply(tile, &art);
            }
            art
        })
    }

    fn recolour_for(&self, asset: &Asset) -> Option<&(Recolour, Digest)> {
        self.recolour.as_ref().filter(|_| asset.settings().themed)
    }
}

//! Maps a picture's colours to a theme's. Colours of the palette are swapped by token (the name of
//! a ramp of shades), and all other colours are tinted.

use std::collections::BTreeMap;

use tilekiln_core::picture::{Picture, Rgb, divide_rounding};
use tilekiln_model::config::{Palette, Ramp, Shades, ThemeSettings};

#[derive(Debug, Hash)]
pub struct Recolour {
    /// The themed colour for every colour of the palette. Colours of tokens that the theme leaves
    /// alone map to themselves.
    swaps: BTreeMap<Rgb, Rgb>,
    /// The tint for colours outside the palette.
    multiply: Rgb,
    /// The saturation for colours outside the palette, in percent.
    saturation: i64,
}

impl Recolour {
    pub fn new(theme: &ThemeSettings, palette: &Palette) -> Self {
        let swaps = palette.iter().flat_map(|(token, Ramp { colours: drawn, .. })| {
            let themed = match theme.tokens.get(token) {
                Some(Shades::Ramp(ramp)) => ramp.clone(),
                Some(Shades::Middle(middle)) => derive_ramp(drawn, *middle),
                None => drawn.clone(),
            };
            drawn.iter().copied().zip(themed)
        });
        Self {
            swaps: swaps.collect(),
            multiply: theme.multiply.unwrap_or(Rgb([255; 3])),
            saturation: theme.saturation.unwrap_or(100).into(),
        }
    }

    pub fn apply(&self, picture: &Picture) -> Picture {
        // Art is mostly runs of one colour, so remembering the last result saves most lookups.
        let mut last = None;
        picture.recoloured(|_, drawn| match last {
            Some((same, themed)) if same == drawn => themed,
            _ => {
                let themed = self.colour(drawn);
                last = Some((drawn, themed));
                themed
            }
        })
    }

    /// Swaps a colour of the palette. Any other colour has its saturation changed and is then
    /// tinted, with each step clamped to 0..=255.
    fn colour(&self, drawn: Rgb) -> Rgb {
        if let Some(&swapped) = self.swaps.get(&drawn) {
            return swapped;
        }
        let grey = drawn.luma();
        let saturated =
            drawn.map(|_, value| grey + divide_rounding((value - grey) * self.saturation, 100));
        saturated
            .map(|channel, value| divide_rounding(value * i64::from(self.multiply.0[channel]), 255))
    }
}

/// Returns a ramp around `middle` with the shading of `drawn`. Shadows keep their ratio of
/// brightness, so that they never clip to black. Highlights keep their difference in brightness, so
/// that dark colours still get highlights.
fn derive_ramp(drawn: &[Rgb], middle: Rgb) -> Vec<Rgb> {
    let reference = drawn[drawn.len() / 2].luma();
    let shade = |colour: &Rgb| match colour.luma() {
        luma if luma < reference => middle.map(|_, value| divide_rounding(value * luma, reference)),
        luma => middle.map(|_, value| value + luma - reference),
    };
    drawn.iter().map(shade).collect()
}

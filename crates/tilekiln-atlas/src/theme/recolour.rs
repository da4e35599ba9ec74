//! Tokens, and tints for the colours that are in no ramp.

use std::collections::BTreeMap;

use tilekiln_core::picture::{Picture, Rgb, divide_rounding};
use tilekiln_model::config::{Palette, Ramp, Shades, ThemeSettings};

#[derive(Debug, Hash)]
pub struct Recolour {
    /// Every colour of the palette. Those of tokens that the theme leaves alone map to themselves.
    swaps: BTreeMap<Rgb, Rgb>,
    multiply: Rgb,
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
        // Art is mostly runs of one colour.
        let mut last = None;
        picture.recoloured(|_, drawn| match last {
            Some((same, themed)) if same == drawn => themed,
            _ => last.insert((drawn, self.colour(drawn))).1,
        })
    }

    fn colour(&self, drawn: Rgb) -> Rgb {
        self.swaps.get(&drawn).copied().unwrap_or_else(|| {
            let grey = drawn.luma();
            drawn.map(|_, value| grey + divide_rounding((value - grey) * self.saturation, 100)).map(
                |channel, value| divide_rounding(value * i64::from(self.multiply.0[channel]), 255),
            )
        })
    }
}

/// A ramp around `middle` with the shading of `drawn`. Shadows keep their ratio of brightness, so
/// that they never clip to black; highlights keep their difference, so that dark colours have some.
fn derive_ramp(drawn: &[Rgb], middle: Rgb) -> Vec<Rgb> {
    let reference = drawn[drawn.len() / 2].luma();
    let shade = |colour: &Rgb| match colour.luma() {
        luma if luma < reference => middle.map(|_, value| divide_rounding(value * luma, reference)),
        luma => middle.map(|_, value| value + luma - reference),
    };
    drawn.iter().map(shade).collect()
}

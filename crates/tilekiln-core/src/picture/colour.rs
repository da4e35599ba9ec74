//! Colour types and blending. All maths uses integers, so every platform writes the same bytes.

use std::fmt;

use serde::{Deserialize, Deserializer, de};

/// A pixel: red, green, blue and straight (not premultiplied) alpha.
pub type Rgba = [u8; 4];

/// A fully transparent pixel.
pub const CLEAR: Rgba = [0; 4];

/// Whether a pixel's alpha is above zero.
pub fn is_visible(pixel: Rgba) -> bool {
    pixel[3] != 0
}

/// Whether a pixel is at least half opaque, and so counts as part of a sprite's shape. Soft shadows
/// and fringes do not count.
pub fn is_opaque(pixel: Rgba) -> bool {
    pixel[3] >= 128
}

/// Whether a pixel is fully opaque.
pub fn is_solid(pixel: Rgba) -> bool {
    pixel[3] == u8::MAX
}

/// Composites `top` over `bottom`.
pub fn over(top: Rgba, bottom: Rgba) -> Rgba {
    if !is_visible(top) {
        return bottom;
    }
    if top[3] == u8::MAX || !is_visible(bottom) {
        return top;
    }
    let top_weight = i64::from(top[3]) * 255;
    let bottom_weight = i64::from(bottom[3]) * i64::from(255 - top[3]);
    let total = top_weight + bottom_weight;
    let mix = |channel: usize| {
        let sum = i64::from(top[channel]) * top_weight + i64::from(bottom[channel]) * bottom_weight;
        divide_rounding(sum, total) as u8
    };
    [mix(0), mix(1), mix(2), divide_rounding(total, 255) as u8]
}

/// Returns the mean of some pixels. The result has premultiplied alpha, so that the colour of a
/// transparent pixel has no effect. No pixels give `CLEAR`.
pub fn mean(pixels: impl Iterator<Item = Rgba>) -> Rgba {
    let (mut sums, mut count) = ([0; 4], 0);
    for [red, green, blue, alpha] in pixels {
        for (sum, value) in sums.iter_mut().zip([red, green, blue, u8::MAX]) {
            *sum += i64::from(value) * i64::from(alpha);
        }
        count += 1;
    }
    sums.map(|sum| divide_rounding(sum, 255 * count.max(1)) as u8)
}

/// Returns the largest difference between two pixels in any channel.
pub fn difference(a: Rgba, b: Rgba) -> u32 {
    (0..4).map(|channel| a[channel].abs_diff(b[channel]).into()).fold(0, u32::max)
}

/// Returns `value * factor / 255`, rounded.
pub fn multiply(value: u8, factor: u8) -> u8 {
    divide_rounding(i64::from(value) * i64::from(factor), 255) as u8
}

/// Divides by a positive number, and rounds to the nearest integer. Halves round up.
pub fn divide_rounding(numerator: i64, denominator: i64) -> i64 {
    (2 * numerator + denominator).div_euclid(2 * denominator)
}

/// A colour without alpha, written as `#rrggbb` in settings and messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rgb(pub [u8; 3]);

impl Rgb {
    pub fn of([red, green, blue, _]: Rgba) -> Self {
        Self([red, green, blue])
    }

    pub fn with_alpha(self, alpha: u8) -> Rgba {
        let [red, green, blue] = self.0;
        [red, green, blue, alpha]
    }

    /// Returns the brightness, from 0 to 255, using the Rec. 601 weights.
    pub fn luma(self) -> i64 {
        let [red, green, blue] = self.0.map(i64::from);
        divide_rounding(299 * red + 587 * green + 114 * blue, 1000)
    }

    /// Applies `change` to each channel's index and value, and clamps the results to 0..=255.
    pub fn map(self, change: impl Fn(usize, i64) -> i64) -> Self {
        Self(std::array::from_fn(|i| change(i, self.0[i].into()).clamp(0, 255) as u8))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl<'de> Deserialize<'de> for Rgb {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let digits = text.strip_prefix('#').filter(|digits| digits.len() == 6);
        let digits = digits.filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let Some(bits) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) else {
            let message =
                format!("`{text}` is not a colour: write `#` and six hex digits, as \"#b0a490\"");
            return Err(de::Error::custom(message));
        };
        let [_, red, green, blue] = bits.to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Rgb {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rgb".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}$" })
    }
}

//! The blend modes of the W3C's compositing model, rounded as Aseprite rounds them.
//!
//! Five modes need fractions. They use only the operations that IEEE 754 defines exactly, so every
//! platform gives the same bytes.

use std::array::from_fn;

use aseprite::BlendMode;
use tilekiln_core::picture::{Rgba, is_visible};

/// Red, green and blue, each from 0 to 1.
type FloatRgb = [f64; 3];

/// Composites the pixel `above` onto `below`, with a blend mode and an opacity from 0 to 255.
pub fn blend(mode: BlendMode, below: Rgba, above: Rgba, opacity: u8) -> Rgba {
    let alpha = scaled(above[3].into(), opacity.into());
    let normal = over(below, above, alpha);
    if mode == BlendMode::Normal || !is_visible(below) || above == [0; 4] {
        return normal;
    }
    // The blend mode takes effect in proportion to the alpha of the pixel below.
    let (mixed, below_alpha) = (over(below, mix(mode, below, above), alpha), i32::from(below[3]));
    lerp(lerp(normal, mixed, below_alpha), mixed, scaled(below_alpha, alpha))
}

/// Returns `value × share / 255`, rounded to the nearest integer.
pub fn scaled(value: i32, share: i32) -> i32 {
    let product = value * share + 128;
    (product + (product >> 8)) >> 8
}

/// Composites the colour of `above`, with the given alpha, onto `below` in the normal mode.
fn over(below: Rgba, above: Rgba, alpha: i32) -> Rgba {
    let total = alpha + i32::from(below[3]) - scaled(below[3].into(), alpha);
    from_fn(|channel| match (i32::from(below[channel]), i32::from(above[channel])) {
        _ if channel == 3 || total == 0 => total as u8,
        (below, above) => (below + (above - below) * alpha / total) as u8,
    })
}

/// Interpolates each channel from `from` to `to`, by `share / 255`.
fn lerp(from: Rgba, to: Rgba, share: i32) -> Rgba {
    from_fn(|i| (i32::from(from[i]) + scaled(i32::from(to[i]) - i32::from(from[i]), share)) as u8)
}

/// Applies the blend mode to two colours. The alpha of the result is not used.
fn mix(mode: BlendMode, below: Rgba, above: Rgba) -> Rgba {
    let [back, front]: [FloatRgb; 2] =
        [below, above].map(|pixel| from_fn(|i| f64::from(pixel[i]) / 255.0));
    let colour = match mode {
        BlendMode::Hue => {
            with_luminosity(with_saturation(front, saturation(back)), luminosity(back))
        }
        BlendMode::Saturation => {
            with_luminosity(with_saturation(back, saturation(front)), luminosity(back))
        }
        BlendMode::Color => with_luminosity(front, luminosity(back)),
        BlendMode::Luminosity => with_luminosity(back, luminosity(front)),
        _ => return from_fn(|i| mix_channel(mode, below[i].into(), above[i].into()) as u8),
    };
    from_fn(|i| colour.get(i).map_or(above[3], |value| (255.0 * value) as u8))
}

/// Applies a separable blend mode to one channel, with values from 0 to 255.
fn mix_channel(mode: BlendMode, below: i32, above: i32) -> i32 {
    let ratio = |part: i32, whole: i32| match part {
        0 => 0,
        _ if part >= whole => 255,
        _ => (part * 255 + whole / 2) / whole,
    };
    match mode {
        BlendMode::Multiply => scaled(below, above),
        BlendMode::Screen => below + above - scaled(below, above),
        BlendMode::HardLight if above < 128 => scaled(below, 2 * above),
        BlendMode::HardLight => mix_channel(BlendMode::Screen, below, 2 * above - 255),
        BlendMode::Overlay => mix_channel(BlendMode::HardLight, above, below),
        BlendMode::SoftLight => soft_light(f64::from(below) / 255.0, f64::from(above) / 255.0),
        BlendMode::Darken => below.min(above),
        BlendMode::Lighten => below.max(above),
        BlendMode::ColorDodge => ratio(below, 255 - above),
        BlendMode::ColorBurn => 255 - ratio(255 - below, above),
        BlendMode::Divide => ratio(below, above),
        BlendMode::Difference => (below - above).abs(),
        BlendMode::Exclusion => below + above - 2 * scaled(below, above),
        BlendMode::Addition => (below + above).min(255),
        BlendMode::Subtract => (below - above).max(0),
        _ => above,
    }
}

fn soft_light(below: f64, above: f64) -> i32 {
    let strength = 2.0 * above - 1.0;
    let change = match (above <= 0.5, below <= 0.25) {
        (true, _) => strength * below * (1.0 - below),
        (false, true) => strength * (((16.0 * below - 12.0) * below + 4.0) * below - below),
        (false, false) => strength * (below.sqrt() - below),
    };
    ((below + change) * 255.0 + 0.5) as i32
}

fn luminosity([red, green, blue]: FloatRgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn min_max([red, green, blue]: FloatRgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn saturation(colour: FloatRgb) -> f64 {
    let (min, max) = min_max(colour);
    max - min
}

/// The W3C's `SetLum`: shifts a colour to the wanted luminosity, and clips it into range.
fn with_luminosity(colour: FloatRgb, wanted: f64) -> FloatRgb {
    let lift = wanted - luminosity(colour);
    let mut colour = colour.map(|value| value + lift);
    let (grey, (min, max)) = (luminosity(colour), min_max(colour));
    if min < 0.0 {
        colour = colour.map(|value| grey + (value - grey) * grey / (grey - min));
    }
    if max > 1.0 {
        colour = colour.map(|value| grey + (value - grey) * (1.0 - grey) / (max - grey));
    }
    colour
}

/// The W3C's `SetSat`: scales a colour to the wanted saturation.
fn with_saturation(colour: FloatRgb, wanted: f64) -> FloatRgb {
    let (min, max) = min_max(colour);
    colour.map(|value| if max > min { (value - min) * wanted / (max - min) } else { 0.0 })
}

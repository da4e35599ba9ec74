//! Encodes a PNG with oxipng, which is slower than the built-in encoder and gives smaller files.

use oxipng::{BitDepth, ColorType, Options, RawImage};
use tilekiln_core::picture::Raster;
use tilekiln_runtime::space::Page;

/// The default optimisation level of `oxipng`. It is lossless, even for the colours that bleeding
/// gave to transparent pixels.
const PRESET: u8 = 2;

pub fn encode(pixels: &Raster<Page>) -> Vec<u8> {
    let [width, height] = <[i32; 2]>::from(pixels.bounds().size).map(|side| side as u32);
    let image =
        RawImage::new(width, height, ColorType::RGBA, BitDepth::Eight, pixels.bytes().to_vec());
    let file = image.and_then(|image| image.create_optimized_png(&Options::from_preset(PRESET)));
    file.expect("a raster has four bytes for each of its pixels")
}

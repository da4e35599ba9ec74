//! The formats of the `images` feature: JPEG, GIF, WebP, BMP, QOI and TGA.

#[cfg(feature = "images")]
mod decoding;

use super::ImageFormat;

/// Declares a format, from its variant in `image::ImageFormat`, its name and its extensions.
macro_rules! image_format {
    ($variant:ident, $name:literal, $extensions:expr) => {
        ImageFormat {
            name: $name,
            extensions: &$extensions,
            has_signature: |bytes| {
                image::guess_format(bytes).is_ok_and(|found| found == image::ImageFormat::$variant)
            },
            has_slices: false,
            // Saving it again would lose quality, or what else the file holds.
            why_not_rewritten: Some(concat!("is a ", $name, " file, and only PNGs are rewritten")),
            feature: Some("images"),
            #[cfg(feature = "images")]
            reader: Some(super::ImageReader {
                read_info: |bytes| decoding::read_info(bytes, image::ImageFormat::$variant),
                decode: |bytes, frames, values| {
                    decoding::decode(bytes, image::ImageFormat::$variant, frames, values)
                },
            }),
            #[cfg(not(feature = "images"))]
            reader: None,
        }
    };
}

pub const JPEG: ImageFormat = image_format!(Jpeg, "JPEG", ["jpg", "jpeg", "jfif", "jpe"]);
pub const GIF: ImageFormat = image_format!(Gif, "GIF", ["gif"]);
pub const WEBP: ImageFormat = image_format!(WebP, "WebP", ["webp"]);
pub const BMP: ImageFormat = image_format!(Bmp, "BMP", ["bmp"]);
pub const QOI: ImageFormat = image_format!(Qoi, "QOI", ["qoi"]);
/// A TGA has no signature, so this tests for the kinds of colour map and of image that there are.
pub const TGA: ImageFormat = ImageFormat {
    has_signature: |bytes| matches!(bytes, [_, 0 | 1, 1..=3 | 9..=11, ..]),
    ..image_format!(Tga, "TGA", ["tga"])
};

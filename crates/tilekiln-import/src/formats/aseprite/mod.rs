//! Reads Aseprite files. The `aseprite-io` crate parses them, and this module composites the
//! layers.

#[cfg(feature = "aseprite")]
mod blend;
#[cfg(feature = "aseprite")]
mod cel;
#[cfg(feature = "aseprite")]
mod file;
#[cfg(feature = "aseprite")]
mod render;
#[cfg(feature = "aseprite")]
mod validate;

use super::ImageFormat;

pub const FORMAT: ImageFormat = ImageFormat {
    name: "Aseprite",
    extensions: &["ase", "aseprite"],
    has_signature: |bytes| bytes.get(4..6) == Some(&[0xe0, 0xa5]),
    has_slices: true,
    why_not_rewritten: Some("is an Aseprite file"),
    feature: Some("aseprite"),
    #[cfg(feature = "aseprite")]
    reader: Some(super::ImageReader {
        read_info: file::read_info,
        decode: |bytes, frames, _| file::decode(bytes, frames),
    }),
    #[cfg(not(feature = "aseprite"))]
    reader: None,
};

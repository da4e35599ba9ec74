//! Readers for the file formats, each in its own module. No other code knows how a file is encoded.

pub mod aseprite;
mod colour_profile;
mod image_files;
#[cfg(feature = "maps")]
mod ldtk;
#[cfg(feature = "maps")]
mod map_files;
mod other_images;
pub mod png;
mod raster;
pub mod sidecar;
mod text;
#[cfg(feature = "maps")]
pub mod tiled;
mod tree;

pub use image_files::{ImageFormat, ImageReader, distrust_stamps, read_image};
#[cfg(feature = "maps")]
pub use map_files::{MapFormat, read_maps};

/// A file is read as the first of these formats that recognises its content.
const IMAGE_FORMATS: &[ImageFormat] = &[
    png::FORMAT,
    aseprite::FORMAT,
    other_images::JPEG,
    other_images::GIF,
    other_images::WEBP,
    other_images::BMP,
    other_images::QOI,
    other_images::TGA,
];

#[cfg(feature = "maps")]
const MAP_FORMATS: &[MapFormat] = &[tiled::FORMAT, ldtk::FORMAT];

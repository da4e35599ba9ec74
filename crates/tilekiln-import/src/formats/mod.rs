//! Readers for the file formats, each in its own module. No other code knows how a file is encoded.

pub mod aseprite;
mod image_files;
#[cfg(feature = "maps")]
mod map_files;
pub mod png;
pub mod sidecar;
mod text;
#[cfg(feature = "maps")]
pub mod tiled;

pub use image_files::{ImageFormat, ImageReader, distrust_stamps, read_image};
#[cfg(feature = "maps")]
pub use map_files::{MapFormat, read_map};

const IMAGE_FORMATS: &[ImageFormat] = &[png::FORMAT, aseprite::FORMAT];

#[cfg(feature = "maps")]
const MAP_FORMATS: &[MapFormat] = &[tiled::FORMAT];

//! Decoding a PNG.

use image::ImageFormat;
use tilekiln_runtime::Size;

use super::Unreadable;
use crate::picture::Picture;

pub fn decode(bytes: &[u8]) -> Result<Picture, Unreadable> {
    let image = image::load_from_memory_with_format(bytes, ImageFormat::Png)
        .map_err(|cause| Unreadable {
            cause: cause.to_string(),
            remedy: "export it again as a PNG, or restore it from version control",
        })?
        .into_rgba8();
    let canvas = Size::new(image.width() as i32, image.height() as i32);
    Ok(Picture::from_pixels(canvas, image.as_raw().as_chunks().0))
}

//! Decoding a PNG.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageFormat};
use tilekiln_runtime::Size;

use super::Unreadable;
use super::image::pixels_within_limits;
use crate::picture::Picture;

const REMEDY: &str = "export it again as a PNG, or restore it from version control";

pub fn pixels(bytes: &[u8]) -> Result<u64, Unreadable> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) | Err(_) => {}
        Ok(other) => {
            let name = format!("{other:?}").to_uppercase();
            return Err(Unreadable::new(format!("it is a {name} with the name of a PNG"), REMEDY));
        }
    }
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    let header = decoder.read_header_info().map_err(|cause| Unreadable::new(cause, REMEDY))?;
    pixels_within_limits(header.width.into(), header.height.into(), 1)
}

pub fn decode(bytes: &[u8]) -> Result<Picture, Unreadable> {
    let image = PngDecoder::new(Cursor::new(bytes)).and_then(DynamicImage::from_decoder);
    let image = image.map_err(|cause| Unreadable::new(cause, REMEDY))?.into_rgba8();
    let canvas = Size::new(image.width() as i32, image.height() as i32);
    Ok(Picture::from_pixels(canvas, image.as_raw().as_chunks().0))
}

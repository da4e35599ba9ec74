//! PNG files.

use std::io::Cursor;
use std::ops::Range;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageFormat};
use tilekiln_runtime::Size;

use super::document::{Frame, ImageInfo, canvas_within_limits};
use crate::model::Unreadable;
use crate::picture::Picture;

const REMEDY: &str = "export it again as a PNG, or restore it from version control";
const MAX_PALETTE_COLOURS: usize = 256;
/// What programs write for sRGB: 1/2.2, give or take their rounding.
const SRGB_GAMMAS: Range<f32> = 0.44..0.47;

pub fn read_info(bytes: &[u8]) -> Result<ImageInfo, Unreadable> {
    match image::guess_format(bytes) {
        Ok(ImageFormat::Png) | Err(_) => {}
        Ok(other) => {
            let name = format!("{other:?}").to_uppercase();
            return Err(damaged(format!("it is a {name} with the name of a PNG")));
        }
    }
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    let header = decoder.read_header_info().map_err(damaged)?;
    let canvas = canvas_within_limits(header.width.into(), header.height.into(), 1)?;
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let reader = decoder.read_info().map_err(damaged)?;
    let info = reader.info();
    if info.color_type == png::ColorType::Indexed {
        validate_palette(info)?;
    }
    let gamma = info.gamma().map(png::ScaledFloat::into_value);
    Ok(ImageInfo {
        canvas,
        frames: vec![Frame::default()],
        tags: Vec::new(),
        slices: Vec::new(),
        has_unread_frames: info.is_animated(),
        gamma: gamma.filter(|gamma| !SRGB_GAMMAS.contains(gamma)),
    })
}

/// The decoder panics on a palette of any other length.
fn validate_palette(info: &png::Info) -> Result<(), Unreadable> {
    let length = info.palette.as_ref().map_or(0, |palette| palette.len());
    if !length.is_multiple_of(3) || length > 3 * MAX_PALETTE_COLOURS {
        return Err(damaged(format!(
            "its palette has {length} bytes, where each of up to {MAX_PALETTE_COLOURS} colours needs 3"
        )));
    }
    Ok(())
}

pub fn decode(bytes: &[u8], _: Range<usize>) -> Result<Vec<Picture>, Unreadable> {
    let image = PngDecoder::new(Cursor::new(bytes)).and_then(DynamicImage::from_decoder);
    let image = image.map_err(damaged)?.into_rgba8();
    let canvas = Size::new(image.width() as i32, image.height() as i32);
    Ok(vec![Picture::from_pixels(canvas, image.as_raw().as_chunks().0)])
}

fn damaged(cause: impl ToString) -> Unreadable {
    Unreadable::new(cause, REMEDY)
}

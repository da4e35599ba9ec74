//! PNG files.

use std::io::Cursor;
use std::ops::Range;

use tilekiln_runtime::Size;

use super::document::{Frame, ImageInfo, canvas_within_limits};
use crate::model::Unreadable;
use crate::picture::Picture;

const REMEDY: &str = "export it again as a PNG, or restore it from version control";
const OTHER_SIGNATURES: [(&[u8], &str); 7] = [
    (b"\xff\xd8\xff", "JPEG"),
    (b"GIF8", "GIF"),
    (b"RIFF", "WEBP"),
    (b"BM", "BMP"),
    (b"II*\0", "TIFF"),
    (b"MM\0*", "TIFF"),
    (b"8BPS", "PSD"),
];
const MAX_PALETTE_COLOURS: usize = 256;
/// What programs write for sRGB: 1/2.2, give or take their rounding.
const SRGB_GAMMAS: Range<f32> = 0.44..0.47;

pub fn read_info(bytes: &[u8]) -> Result<ImageInfo, Unreadable> {
    if let Some((_, name)) =
        OTHER_SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature))
    {
        return Err(damaged(format!("it is a {name} with the name of a PNG")));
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
    let (canvas, samples) = samples(bytes).map_err(damaged)?;
    Ok(vec![Picture::from_pixels(canvas, samples.as_chunks().0)])
}

/// As [`decode`], with the colours of clear pixels.
pub fn decode_raw(bytes: &[u8], _: Range<usize>) -> Result<Vec<Picture>, Unreadable> {
    let (canvas, samples) = samples(bytes).map_err(damaged)?;
    Ok(vec![Picture::raw(canvas, samples.as_chunks().0.to_vec())])
}

/// Four to a pixel, of 8 bits each.
fn samples(bytes: &[u8]) -> Result<(Size, Vec<u8>), png::DecodingError> {
    let mut decoder =
        png::Decoder::new_with_limits(Cursor::new(bytes), png::Limits { bytes: usize::MAX });
    decoder.set_transformations(png::Transformations::EXPAND | png::Transformations::ALPHA);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let mut reader = decoder.read_info()?;
    let mut samples =
        vec![0; reader.output_buffer_size().ok_or(png::DecodingError::LimitsExceeded)?];
    let frame = reader.next_frame(&mut samples)?;
    if frame.bit_depth == png::BitDepth::Sixteen {
        samples = samples
            .as_chunks()
            .0
            .iter()
            .map(|&sample| ((u32::from(u16::from_be_bytes(sample)) + 128) / 257) as u8)
            .collect();
    }
    if frame.color_type == png::ColorType::GrayscaleAlpha {
        samples = samples
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[grey, alpha]| [grey, grey, grey, alpha])
            .collect();
    }
    Ok((Size::new(reader.info().width as i32, reader.info().height as i32), samples))
}

fn damaged(cause: impl ToString) -> Unreadable {
    Unreadable::new(cause, REMEDY)
}

//! Reads PNG files. The `image` crate decodes them. The header is read with the `png` crate, since
//! `image` does not expose the palette, which has to be validated first.

use std::io::Cursor;
use std::ops::Range;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageResult, Limits};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::Picture;
use tilekiln_runtime::Size;

use super::{ImageFormat, ImageReader};
use crate::documents::{Frame, ImageInfo, canvas_within_limits};

pub const FORMAT: ImageFormat = ImageFormat {
    name: "PNG",
    extensions: &["png"],
    has_slices: false,
    why_not_rewritten: None,
    reader: Some(ImageReader { read_info, decode, decode_raw: Some(decode_raw) }),
};

/// The memory that the decoder may take for text and colour profiles, which can be compressed.
const MAX_METADATA_BYTES: u64 = 1 << 27;
const REMEDY: &str = "export it again as a PNG, or restore it from version control";
/// The first bytes of other image formats, to recognise a file that is only named `.png`.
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
/// The gamma values that count as sRGB: 1/2.2, allowing for how programs round it.
const SRGB_GAMMAS: Range<f32> = 0.44..0.47;

fn read_info(bytes: &[u8]) -> Result<ImageInfo, Diagnostic> {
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

/// Checks that the palette holds at most 256 whole RGB entries. The decoder panics otherwise.
fn validate_palette(info: &png::Info) -> Result<(), Diagnostic> {
    let length = info.palette.as_ref().map_or(0, |palette| palette.len());
    if !length.is_multiple_of(3) || length > 3 * MAX_PALETTE_COLOURS {
        return Err(damaged(format!(
            "its palette has {length} bytes, where each of up to {MAX_PALETTE_COLOURS} colours needs 3"
        )));
    }
    Ok(())
}

/// Decodes the file's one frame, whatever range is asked for. Fully transparent pixels lose their
/// colours.
fn decode(bytes: &[u8], _: Range<usize>) -> Result<Vec<Picture>, Diagnostic> {
    let (canvas, samples) = decode_rgba(bytes).map_err(damaged)?;
    Ok(vec![Picture::from_pixels(canvas, samples.as_chunks().0)])
}

/// Like [`decode`], but transparent pixels keep their colours.
fn decode_raw(bytes: &[u8], _: Range<usize>) -> Result<Vec<Picture>, Diagnostic> {
    let (canvas, samples) = decode_rgba(bytes).map_err(damaged)?;
    Ok(vec![Picture::raw(canvas, samples.as_chunks().0.to_vec())])
}

/// Decodes the image, and returns its size and its pixels as 8-bit RGBA.
fn decode_rgba(bytes: &[u8]) -> ImageResult<(Size, Vec<u8>)> {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(MAX_METADATA_BYTES);
    let decoder = PngDecoder::with_limits(Cursor::new(bytes), limits)?;
    let pixels = DynamicImage::from_decoder(decoder)?.into_rgba8();
    Ok((Size::new(pixels.width() as i32, pixels.height() as i32), pixels.into_raw()))
}

fn damaged(cause: impl ToString) -> Diagnostic {
    Diagnostic::unreadable(cause, REMEDY)
}

//! Reads PNG files. The `image` crate decodes a still. The header is read with the `png` crate,
//! since `image` exposes neither the palette, which has to be validated, nor all the colour chunks.

mod animation;
pub mod chunks;

use std::borrow::Cow;
use std::io::Cursor;
use std::ops::Range;

use image::DynamicImage;
use image::codecs::png::PngDecoder;
use image::metadata::Orientation;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::{Picture, Values};

use super::colour_profile::Profile;
use super::raster::{MAX_METADATA_BYTES, Presentation, Timing, allocating, damaged};
use super::{ImageFormat, ImageReader};
use crate::documents::{ImageInfo, canvas_within_limits};

pub const FORMAT: ImageFormat = ImageFormat {
    name: "PNG",
    extensions: &["png", "apng"],
    has_signature: |bytes| bytes.starts_with(chunks::SIGNATURE),
    has_slices: false,
    why_not_rewritten: None,
    feature: None,
    reader: Some(ImageReader { read_info, decode }),
};

const MAX_PALETTE_COLOURS: usize = 256;

type Reader<'a> = png::Reader<Cursor<&'a [u8]>>;

fn read_info(bytes: &[u8]) -> Result<ImageInfo, Diagnostic> {
    let reader = open(bytes)?;
    let info = reader.info();
    let timing =
        if is_animated(info) { animation::timing(open(bytes)?)? } else { Timing::default() };
    presentation(info).info(info.size(), timing)
}

fn decode(bytes: &[u8], frames: Range<usize>, values: Values) -> Result<Vec<Picture>, Diagnostic> {
    let reader = open(bytes)?;
    let presentation = presentation(reader.info());
    let bytes = with_valid_transparency(bytes, reader.info());
    if is_animated(reader.info()) {
        let frames = animation::frames(open(&bytes)?, frames)?.into_iter();
        return frames.map(|frame| presentation.picture(frame.into(), values)).collect();
    }
    let decoder = PngDecoder::with_limits(Cursor::new(bytes), allocating(MAX_METADATA_BYTES));
    let still = decoder.and_then(DynamicImage::from_decoder).map_err(damaged)?;
    Ok(vec![presentation.picture(still, values)?])
}

/// Reads the chunks before the pixels, and checks them against the limits.
fn open(bytes: &[u8]) -> Result<Reader<'_>, Diagnostic> {
    let limits = png::Limits { bytes: MAX_METADATA_BYTES as usize };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(bytes), limits);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = (header.width.into(), header.height.into());
    canvas_within_limits(width, height, 1)?;
    decoder.set_ignore_text_chunk(true);
    decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
    let reader = decoder.read_info().map_err(damaged)?;
    let info = reader.info();
    if let Some(animation) = info.animation_control {
        canvas_within_limits(width, height, animation.num_frames as usize)?;
    }
    if info.color_type == png::ColorType::Indexed {
        validate_palette(info)?;
    }
    Ok(reader)
}

fn is_animated(info: &png::Info) -> bool {
    info.animation_control.is_some_and(|animation| animation.num_frames > 0)
}

/// Returns the file's orientation, and the colour space of the chunk with the highest precedence.
fn presentation(info: &png::Info) -> Presentation {
    let profile = if let Some(points) = info.coding_independent_code_points {
        Some(Profile::Cicp {
            primaries: points.color_primaries,
            transfer: points.transfer_function,
        })
    } else if let Some(profile) = &info.icc_profile {
        Some(Profile::Icc(profile.to_vec()))
    } else if let (None, Some(gamma)) = (info.srgb, info.gama_chunk) {
        let chromaticities = info.chrm_chunk.map(|points| {
            [points.white, points.red, points.green, points.blue]
                .map(|(x, y)| [x.into_scaled(), y.into_scaled()])
        });
        Some(Profile::Gamma { gamma: gamma.into_scaled(), chromaticities })
    } else {
        None
    };
    let orientation = info.exif_metadata.as_deref().and_then(Orientation::from_exif_chunk);
    Presentation { orientation: orientation.unwrap_or(Orientation::NoTransforms), profile }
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

/// Returns the file with no more alpha values than its palette has colours. Some programs write
/// more, and the decoder would then ignore them all, and make the background opaque.
fn with_valid_transparency<'a>(bytes: &'a [u8], info: &png::Info) -> Cow<'a, [u8]> {
    let (Some(palette), Some(alphas)) = (&info.palette, &info.trns) else { return bytes.into() };
    let colours = palette.len() / 3;
    if info.color_type != png::ColorType::Indexed || alphas.len() <= colours {
        return bytes.into();
    }
    let mut file = chunks::SIGNATURE.to_vec();
    for chunk in chunks::split(bytes).0 {
        match chunk.kind {
            b"tRNS" => file.extend(chunks::framed(b"tRNS", &alphas[..colours])),
            _ => file.extend(chunk.bytes),
        }
    }
    file.into()
}

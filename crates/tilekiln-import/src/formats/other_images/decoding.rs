//! Decodes stills and animations with the `image` crate. It can't count frames without drawing
//! them, so the crates beneath it do that, and a file that is over a limit is refused at once.

use std::io::Cursor;
use std::ops::Range;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{
    AnimationDecoder, DynamicImage, Frames, ImageDecoder, ImageFormat, ImageReader, ImageResult,
};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::{Picture, Values};

use crate::documents::{ImageInfo, MAX_FRAME_PIXELS, MAX_FRAMES, canvas_within_limits};
use crate::formats::colour_profile::Profile;
use crate::formats::raster::{Presentation, Timing, allocating, damaged};

/// The memory that a decoder may take: enough for four copies of the largest frame.
const MAX_DECODER_BYTES: u64 = 16 * MAX_FRAME_PIXELS;

pub fn read_info(bytes: &[u8], format: ImageFormat) -> Result<ImageInfo, Diagnostic> {
    if format == ImageFormat::Jpeg && !has_end_of_image(bytes) {
        return Err(damaged("it is a JPEG that is cut short"));
    }
    let mut decoder = open(bytes, format).map_err(damaged)?;
    let timing = match format {
        ImageFormat::Gif => gif_timing(bytes).map_err(damaged)?,
        ImageFormat::WebP => webp_timing(bytes)?,

        _ => Timing::default(),
    };
    presentation_of(&mut decoder)?.info(decoder.dimensions(), timing)
}

pub fn decode(
    bytes: &[u8],
    format: ImageFormat,
    wanted: Range<usize>,
    values: Values,
) -> Result<Vec<Picture>, Diagnostic> {
    let mut decoder = open(bytes, format).map_err(damaged)?;
    let presentation = presentation_of(&mut decoder)?;
    let Some(mut frames) = frames_of(bytes, format).map_err(damaged)? else {
        let still = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        return Ok(vec![presentation.picture(still, values)?]);
    };
    let mut pictures = Vec::new();
    // Each frame is drawn over the one before, so the earlier ones are decoded too.
    for index in 0..wanted.end {
        let frame = frames.next().ok_or_else(|| damaged("it is cut short"))?.map_err(damaged)?;
        if wanted.contains(&index) {
            pictures.push(presentation.picture(frame.into_buffer().into(), values)?);
        }
    }
    Ok(pictures)
}

fn open(bytes: &[u8], format: ImageFormat) -> ImageResult<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(allocating(MAX_DECODER_BYTES));
    reader.into_decoder()
}

/// Returns the frames of a GIF or an animated WebP, or `None` for any other file.
fn frames_of(bytes: &[u8], format: ImageFormat) -> ImageResult<Option<Frames<'_>>> {
    Ok(match format {
        ImageFormat::Gif => {
            let mut decoder = GifDecoder::new(Cursor::new(bytes))?;
            decoder.set_limits(allocating(MAX_DECODER_BYTES))?;
            Some(decoder.into_frames())
        }
        ImageFormat::WebP => {
            let decoder = WebPDecoder::new(Cursor::new(bytes))?;
            decoder.has_animation().then(|| decoder.into_frames())
        }
        _ => None,
    })
}

/// Whether a JPEG has its end marker after its last scan. The decoder would paint the missing part
/// of a half-saved file grey.
fn has_end_of_image(bytes: &[u8]) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
    last(END_OF_IMAGE) > last(START_OF_SCAN)
}

fn gif_timing(bytes: &[u8]) -> Result<Timing, gif::DecodingError> {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let mut decoder = options.read_info(bytes)?;
    let mut frame_ms = Vec::new();
    // One frame more than the limit is enough to refuse the file.
    while frame_ms.len() <= MAX_FRAMES
        && let Some(frame) = decoder.next_frame_info()?
    {
        frame_ms.push(10 * u32::from(frame.delay));
    }
    let plays = match decoder.repeat() {
        gif::Repeat::Infinite => 0,
        gif::Repeat::Finite(repeats) => usize::from(repeats) + 1,
    };
    Ok(Timing { frame_ms, plays })
}

fn webp_timing(bytes: &[u8]) -> Result<Timing, Diagnostic> {
    let header = image_webp::WebPDecoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let (width, height) = header.dimensions();
    canvas_within_limits(width.into(), height.into(), header.num_frames().max(1) as usize)?;
    let mut frame_ms = Vec::new();
    for frame in frames_of(bytes, ImageFormat::WebP).map_err(damaged)?.into_iter().flatten() {
        let (numerator, denominator) = frame.map_err(damaged)?.delay().numer_denom_ms();
        frame_ms.push(numerator / denominator);
    }
    let plays = match header.loop_count() {
        image_webp::LoopCount::Forever => 0,
        image_webp::LoopCount::Times(plays) => plays.get().into(),
    };
    Ok(Timing { frame_ms, plays })
}

fn presentation_of(decoder: &mut dyn ImageDecoder) -> Result<Presentation, Diagnostic> {
    let profile = decoder.icc_profile().map_err(damaged)?.map(Profile::Icc);
    Ok(Presentation { orientation: decoder.orientation().map_err(damaged)?, profile })
}

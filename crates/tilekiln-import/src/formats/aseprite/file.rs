//! Reads the frames, tags and slices of an Aseprite file.

use std::ops::Range;

use aseprite::{AsepriteFile, LoopDirection};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::Picture;
use tilekiln_runtime::Size;

use super::{render, validate};
use crate::documents::tags::{self, TagSpan};
use crate::documents::{Frame, ImageInfo, Slice, SliceKey};

/// The largest magnitude, in pixels, of a coordinate or size in a slice, its pivot or its centre.
const MAX_COORDINATE: i64 = 16_384;

pub fn read_info(bytes: &[u8]) -> Result<ImageInfo, Diagnostic> {
    // An empty range of frames leaves out every cel, so no cel is decompressed.
    let (file, canvas) = parse(bytes, 0..0)?;
    let slices = file.slices().iter().map(read_slice).collect::<Result<Vec<_>, _>>()?;

    // Old files have one duration in the header for all frames, and 0 in each frame.
    let speed = validate::speed(bytes)?;
    let mut frames = Vec::with_capacity(file.frames().len());
    for (index, frame) in file.frames().iter().enumerate() {
        let ms = if frame.duration_ms == 0 { speed.max(1) } else { frame.duration_ms };
        // The frame takes its pivot and borders from the only slice, or the one named `anchor`.
        frames.push(Frame::under(&slices, index, canvas, Some(ms.into())));
    }
    let spans = Vec::from_iter(file.tags().iter().map(|tag| tag_span(tag, frames.len())));
    Ok(ImageInfo {
        canvas,
        frames,
        // Expands each tag into the frames that it plays, with its direction and repeats.
        tags: tags::play(&spans)?,
        slices,
        ..ImageInfo::default()
    })
}

pub fn decode(bytes: &[u8], frames: Range<usize>) -> Result<Vec<Picture>, Diagnostic> {
    let (file, canvas) = parse(bytes, frames.clone())?;
    frames.map(|frame| render::frame(&file, frame, canvas)).collect()
}

/// Parses the file with only the cels that `frames` need, and returns it with its canvas size. The
/// bytes are first checked for damage and against the size limits, as the parser trusts them.
fn parse(bytes: &[u8], frames: Range<usize>) -> Result<(AsepriteFile, Size), Diagnostic> {
    let needed = validate::needed_chunks(bytes, frames)?;
    let file = AsepriteFile::from_reader(&needed[..]).map_err(damaged)?;
    let canvas = Size::new(file.width().into(), file.height().into());
    Ok((file, canvas))
}

pub fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    let remedy = "save it again from Aseprite, or restore it from version control";
    Diagnostic::unreadable(format!("it is damaged, or not an Aseprite file ({cause})"), remedy)
}

/// Returns the error for a `feature` that Aseprite can draw and tilekiln can't.
pub fn unsupported(feature: &str) -> Diagnostic {
    let remedy = "do without that in Aseprite, or export the file as a PNG";
    Diagnostic::unreadable(format!("it has {feature}, which tilekiln can't draw"), remedy)
}

fn read_slice(slice: &aseprite::Slice) -> Result<Slice, Diagnostic> {
    let rect = |x: i32, y: i32, width: u32, height: u32| {
        checked_coordinates([x.into(), y.into(), width.into(), height.into()])
    };
    let mut keys = Vec::new();
    for key in &slice.keys {
        let pivot = key.pivot.map(|(x, y)| checked_coordinates([x.into(), y.into()]));
        let centre = key.nine_patch.as_ref().map(|centre| {
            rect(centre.center_x, centre.center_y, centre.center_width, centre.center_height)
        });
        let bounds = rect(key.x, key.y, key.width, key.height)?;
        let (pivot, centre) = (pivot.transpose()?, centre.transpose()?);
        // `SliceKey::new` moves the pivot and the centre from the slice's coordinates to the
        // canvas's.
        keys.push(SliceKey::new(key.frame as usize, bounds, pivot, centre));
    }
    Ok(Slice { name: slice.name.clone(), keys })
}

/// Converts coordinates to a point or a rectangle, or fails if any is over the limit.
fn checked_coordinates<const N: usize, T: From<[i32; N]>>(
    numbers: [i64; N],
) -> Result<T, Diagnostic> {
    if numbers.iter().any(|number| number.abs() > MAX_COORDINATE) {
        return Err(damaged("a slice is far outside the canvas"));
    }
    Ok(numbers.map(|number| number as i32).into())
}

fn tag_span(tag: &aseprite::Tag, frame_count: usize) -> TagSpan {
    TagSpan {
        name: tag.name.clone(),
        frames: tag.from_frame..frame_count.min(tag.to_frame + 1),
        is_reversed: matches!(
            tag.direction,
            LoopDirection::Reverse | LoopDirection::PingPongReverse
        ),
        bounces: matches!(tag.direction, LoopDirection::PingPong | LoopDirection::PingPongReverse),
        repeat: tag.repeat.into(),
    }
}

//! Reads the frames, tags and slices of an Aseprite file.

use std::ops::Range;

use aseprite::{AsepriteFile, LoopDirection};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::Picture;
use tilekiln_runtime::Size;

use super::{render, validate};
use crate::documents::tags::{self, TagSpan};
use crate::documents::{Frame, ImageInfo, Slice, SliceKey};

/// How far from the canvas a slice, a pivot or a border may be.
const REACH: i64 = 16_384;

pub fn read_info(bytes: &[u8]) -> Result<ImageInfo, Diagnostic> {
    let (file, canvas) = parse(bytes, 0..0)?;
    let slices = file.slices().iter().map(slice).collect::<Result<Vec<_>, _>>()?;

    // Old files have one time for all frames, and none for each.
    let speed = validate::speed(bytes)?;
    let frame = |(index, frame): (usize, &aseprite::Frame)| {
        let ms = if frame.duration_ms == 0 { speed.max(1) } else { frame.duration_ms };
        Frame::under(&slices, index, canvas, Some(ms.into()))
    };
    let frames = Vec::from_iter(file.frames().iter().enumerate().map(frame));
    let spans = Vec::from_iter(file.tags().iter().map(|tag| span(tag, frames.len())));
    Ok(ImageInfo {
        canvas,
        frames,
        tags: tags::play(&spans)?,
        slices,
        gamma: None,
        has_unread_frames: false,
    })
}

pub fn decode(bytes: &[u8], frames: Range<usize>) -> Result<Vec<Picture>, Diagnostic> {
    let (file, canvas) = parse(bytes, frames.clone())?;
    frames.map(|frame| render::frame(&file, frame, canvas)).collect()
}

/// The file with only the cels that these frames show, and its canvas.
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

/// For what Aseprite can show, and this code can't.
pub fn refused(feature: &str) -> Diagnostic {
    let remedy = "do without that in Aseprite, or export the file as a PNG";
    Diagnostic::unreadable(format!("it has {feature}, which tilekiln can't draw"), remedy)
}

fn slice(slice: &aseprite::Slice) -> Result<Slice, Diagnostic> {
    let rect = |x: i32, y: i32, width: u32, height: u32| {
        within_reach([x.into(), y.into(), width.into(), height.into()])
    };
    let key = |key: &aseprite::SliceKey| {
        let pivot = key.pivot.map(|(x, y)| within_reach([x.into(), y.into()]));
        let centre = key.nine_patch.as_ref().map(|centre| {
            rect(centre.center_x, centre.center_y, centre.center_width, centre.center_height)
        });
        let bounds = rect(key.x, key.y, key.width, key.height)?;
        Ok(SliceKey::new(key.frame as usize, bounds, pivot.transpose()?, centre.transpose()?))
    };
    let keys = slice.keys.iter().map(key).collect::<Result<_, _>>()?;
    Ok(Slice { name: slice.name.clone(), keys })
}

fn within_reach<const N: usize, T: From<[i32; N]>>(numbers: [i64; N]) -> Result<T, Diagnostic> {
    match numbers.iter().all(|number| number.abs() <= REACH) {
        true => Ok(numbers.map(|number| number as i32).into()),
        false => Err(damaged("a slice is far outside the canvas")),
    }
}

fn span(tag: &aseprite::Tag, frame_count: usize) -> TagSpan {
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

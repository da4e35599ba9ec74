//! Aseprite files. `aseprite-io` parses them, and the picture is composed here.

mod blend;
mod cel;
mod render;
mod validate;

use std::ops::Range;

use aseprite::{AsepriteFile, LoopDirection, SliceKey};
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, Size};

use super::document::{Frame, ImageInfo, MAX_FRAMES, Tag};
use crate::model::Unreadable;
use crate::picture::Picture;

/// How far from the canvas a pivot or a border may be.
const REACH: i64 = 16_384;

pub fn read_info(bytes: &[u8]) -> Result<ImageInfo, Unreadable> {
    let (file, canvas) = parse(bytes, 0..0)?;
    let frame = |(index, frame): (usize, &aseprite::Frame)| {
        Ok(Frame {
            ms: frame.duration_ms.max(1).into(),
            pivot: keys_at(&file, index).find_map(pivot).transpose()?,
            nine_slice: keys_at(&file, index).find_map(|key| borders(key, canvas)).transpose()?,
        })
    };
    let frames: Vec<_> = file.frames().iter().enumerate().map(frame).collect::<Result<_, _>>()?;
    let tags = file.tags().iter().map(|tag| play(tag, frames.len())).collect::<Result<_, _>>()?;
    Ok(ImageInfo { canvas, frames, tags })
}

pub fn decode(bytes: &[u8], frames: Range<usize>) -> Result<Vec<Picture>, Unreadable> {
    let (file, canvas) = parse(bytes, frames.clone())?;
    frames.map(|frame| render::frame(&file, frame, canvas)).collect()
}

/// The file with only the cels that these frames show, and its canvas.
fn parse(bytes: &[u8], frames: Range<usize>) -> Result<(AsepriteFile, Size), Unreadable> {
    let needed = validate::needed_chunks(bytes, frames)?;
    let file = AsepriteFile::from_reader(&needed[..]).map_err(damaged)?;
    let canvas = Size::new(file.width().into(), file.height().into());
    Ok((file, canvas))
}

fn damaged(cause: impl std::fmt::Display) -> Unreadable {
    let remedy = "save it again from Aseprite, or restore it from version control";
    Unreadable::new(format!("it is damaged, or not an Aseprite file ({cause})"), remedy)
}

/// For what Aseprite can show, and this code can't.
fn refused(feature: &str) -> Unreadable {
    let remedy = "do without that in Aseprite, or export the file as a PNG";
    Unreadable::new(format!("it has {feature}, which tilekiln can't draw"), remedy)
}

/// Each slice's last key at or before the frame. An empty key hides its slice.
fn keys_at(file: &AsepriteFile, frame: usize) -> impl Iterator<Item = &SliceKey> {
    let keys = file.slices().iter().filter_map(move |slice| {
        slice.keys.iter().filter(|key| key.frame as usize <= frame).max_by_key(|key| key.frame)
    });
    keys.filter(|key| key.width > 0 && key.height > 0)
}

fn pivot(key: &SliceKey) -> Option<Result<CanvasPoint, Unreadable>> {
    let (x, y) = key.pivot?;
    Some(within_reach([i64::from(key.x) + i64::from(x), i64::from(key.y) + i64::from(y)]))
}

fn borders(key: &SliceKey, canvas: Size) -> Option<Result<Borders, Unreadable>> {
    let centre = key.nine_patch.as_ref()?;
    let left = i64::from(key.x) + i64::from(centre.center_x);
    let top = i64::from(key.y) + i64::from(centre.center_y);
    let right = i64::from(canvas.width) - left - i64::from(centre.center_width);
    let bottom = i64::from(canvas.height) - top - i64::from(centre.center_height);
    Some(within_reach([left, top, right, bottom]))
}

fn within_reach<const N: usize, T: From<[i32; N]>>(numbers: [i64; N]) -> Result<T, Unreadable> {
    match numbers.iter().all(|number| number.abs() <= REACH) {
        true => Ok(numbers.map(|number| number as i32).into()),
        false => Err(damaged("a slice is far outside the canvas")),
    }
}

/// A tag that repeats a set number of times is written out in full, and does not loop.
fn play(tag: &aseprite::Tag, frame_count: usize) -> Result<Tag, Unreadable> {
    let mut pass: Vec<_> = (tag.from_frame..=tag.to_frame.min(frame_count - 1)).collect();
    if pass.is_empty() {
        return Err(damaged(format!("the tag `{}` has no frames", tag.name)));
    }
    if pass.len() * usize::from(tag.repeat) > MAX_FRAMES {
        let cause = format!("the tag `{}` plays more than {MAX_FRAMES} frames", tag.name);
        return Err(Unreadable::new(cause, "lower its Repeat, or turn that off to have it loop"));
    }
    if matches!(tag.direction, LoopDirection::Reverse | LoopDirection::PingPongReverse) {
        pass.reverse();
    }
    let bounces = pass.len() > 1
        && matches!(tag.direction, LoopDirection::PingPong | LoopDirection::PingPongReverse);
    let loops = tag.repeat == 0;

    let mut frames = pass.clone();
    for _ in 1..if loops && bounces { 2 } else { tag.repeat } {
        if bounces {
            pass.reverse();
        }
        // A turning point is shown once.
        frames.extend(&pass[usize::from(bounces)..]);
    }
    frames.truncate(frames.len() - usize::from(loops && bounces));
    Ok(Tag { name: tag.name.clone(), frames, loops })
}

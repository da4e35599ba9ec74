//! What one file holds, whatever its format, and the limits on that.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::CanvasPoint;
use tilekiln_runtime::manifest::Borders;

use crate::digest::Digest;
use crate::picture::Picture;

const MAX_SIDE: u64 = 16_384;
/// Over all of a file's frames.
pub const MAX_PIXELS: u64 = 1 << 26;
pub const MAX_FRAMES: usize = 16_384;

/// What is known of a file before it is decoded.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Header {
    pub content: Digest,
    pub pixels: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Image {
    /// Never empty.
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Frame {
    pub picture: Arc<Picture>,
    pub ms: u32,
    pub pivot: Option<CanvasPoint>,
    pub nine_slice: Option<Borders>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tag {
    pub name: String,
    /// In the order of play.
    pub frames: Vec<usize>,
    pub loops: bool,
}

/// Why a file gave no picture.
#[derive(Clone, Debug)]
pub struct Unreadable {
    pub cause: String,
    pub remedy: &'static str,
}

impl Unreadable {
    pub fn new(cause: impl ToString, remedy: &'static str) -> Self {
        Self { cause: cause.to_string(), remedy }
    }
}

impl Image {
    pub fn still(picture: Picture) -> Self {
        let frame = Frame { picture: picture.into(), ms: 0, pivot: None, nine_slice: None };
        Self { frames: vec![frame], tags: Vec::new() }
    }
}

/// The pixels that a header claims, if they are within the limits.
pub fn pixels_within_limits(width: u64, height: u64, frames: usize) -> Result<u64, Unreadable> {
    let cause = if width.max(height) > MAX_SIDE {
        format!("it is {width}×{height} px, and the limit is {MAX_SIDE} px a side")
    } else if frames > MAX_FRAMES {
        format!("it has {frames} frames, and the limit is {MAX_FRAMES}")
    } else {
        match width * height * frames as u64 {
            pixels if pixels <= MAX_PIXELS => return Ok(pixels),
            pixels => format!("it holds {pixels} pixels, and the limit is {MAX_PIXELS}"),
        }
    };
    Err(Unreadable::new(cause, "split it into smaller files, or set `ignore = true` for it"))
}

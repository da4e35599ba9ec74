//! The parsed contents of an image file of any format, and the limits on its size.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilekiln_core::art::ImageFile;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::Measurements;
use tilekiln_runtime::manifest::Borders;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

use super::{Slice, Tag, borders_around};
use crate::formats::ImageFormat;

const MAX_SIDE: u64 = 16_384;
/// The most pixels in one frame, which is decoded whole.
pub const MAX_FRAME_PIXELS: u64 = 1 << 26;
/// The most pixels in all of a file's frames. A small file could otherwise take hours to decode.
pub const MAX_FILE_PIXELS: u64 = 1 << 32;
pub const MAX_FRAMES: usize = 16_384;

/// An image file that has been read and measured.
pub struct Document {
    pub file: Arc<ImageFile>,
    /// The format that the file's content has, whatever its extension says.
    pub format: &'static ImageFormat,
    pub info: ImageInfo,
    /// The measurements of each frame.
    pub measurements: Vec<Arc<Measurements>>,
}

/// Everything in an image file except its pixels.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct ImageInfo {
    pub canvas: Size,
    /// The metadata of each frame. There is always at least one.
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    /// How many times the frames are played if there are no tags, or 0 if they loop.
    pub plays: usize,
    /// Whether the file stores its pixels turned or flipped, and says how to set them upright.
    pub is_stored_turned: bool,
    /// Why the file's colour profile can't be applied, if it has one that can't.
    pub profile_fault: Option<String>,
}

/// The metadata of one frame, or of one region of a packed sprite sheet.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    /// The frame's duration in milliseconds, if the file gives one.
    pub ms: Option<u32>,
    pub pivot: Option<CanvasPoint>,
    pub nine_slice: Option<Borders>,
}

impl Frame {
    /// Creates frame `index`, with the pivot and nine-slice borders of the Aseprite slice that
    /// applies to the whole canvas, if there is one. That slice is the only one, or else the one
    /// named `anchor`. `ms` is the frame's duration.
    pub fn under(slices: &[Slice], index: usize, canvas: Size, ms: Option<u32>) -> Self {
        let key = Slice::of_canvas(slices).and_then(|slice| slice.at(index));
        let centre = key.and_then(|key| key.centre);
        Self {
            ms,
            pivot: key.and_then(|key| key.pivot),
            nine_slice: centre.map(|centre| borders_around(centre, CanvasRect::of_size(canvas))),
        }
    }
}

/// Returns the canvas size that a header states, or an error if the file is over a limit.
pub fn canvas_within_limits(width: u64, height: u64, frames: usize) -> Result<Size, Diagnostic> {
    let frame_pixels = width.saturating_mul(height);
    let file_pixels = frame_pixels.saturating_mul(frames as u64);
    let cause = if width.max(height) > MAX_SIDE {
        format!("it is {width}×{height} px, and the limit is {MAX_SIDE} px a side")
    } else if frame_pixels > MAX_FRAME_PIXELS {
        format!("its canvas has {frame_pixels} pixels, and the limit is {MAX_FRAME_PIXELS}")
    } else if frames > MAX_FRAMES {
        format!("it has {frames} frames, and the limit is {MAX_FRAMES}")
    } else if file_pixels > MAX_FILE_PIXELS {
        format!("its frames hold {file_pixels} pixels, and the limit is {MAX_FILE_PIXELS}")
    } else {
        return Ok(Size::new(width as i32, height as i32));
    };
    Err(Diagnostic::unreadable(cause, "split it into smaller files, or set `ignore = true` for it"))
}

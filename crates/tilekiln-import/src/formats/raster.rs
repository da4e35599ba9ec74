//! What the formats that the `image` crate decodes have in common: their orientation, their colour
//! profile and the timing of their frames.

use image::metadata::Orientation;
use image::{DynamicImage, Limits};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::picture::{Picture, Values};
use tilekiln_runtime::Size;

use super::colour_profile::Profile;
use crate::documents::{Frame, ImageInfo, canvas_within_limits};

/// Browsers show a frame that lasts no more than this many milliseconds for `SLOWED_FRAME_MS`.
/// Many files have no times of their own, and rely on that.
const HASTY_FRAME_MS: u32 = 10;
const SLOWED_FRAME_MS: u32 = 100;
/// The memory that a decoder may take besides the pixels, for text and profiles, which can be
/// compressed.
pub const MAX_METADATA_BYTES: u64 = 1 << 27;

/// How a file's stored pixels are to be shown.
pub struct Presentation {
    pub orientation: Orientation,
    pub profile: Option<Profile>,
}

/// The frames of an animated file.
#[derive(Default)]
pub struct Timing {
    /// The duration that the file states for each frame, in milliseconds.
    pub frame_ms: Vec<u32>,
    /// How many times the frames are played, or 0 if they loop.
    pub plays: usize,
}

impl Presentation {
    /// Describes a file whose stored pixels have this width and height. A still has an empty
    /// `timing`. Fails if the file is over a limit.
    pub fn info(
        &self,
        (width, height): (u32, u32),
        timing: Timing,
    ) -> Result<ImageInfo, Diagnostic> {
        use Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};
        let stored =
            canvas_within_limits(width.into(), height.into(), timing.frame_ms.len().max(1))?;
        if stored.area() == 0 {
            return Err(damaged(format!("it is {stored} px")));
        }
        let is_sideways =
            matches!(self.orientation, Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH);
        let timed = |&ms: &u32| Frame {
            ms: Some(if ms <= HASTY_FRAME_MS { SLOWED_FRAME_MS } else { ms }),
            ..Frame::default()
        };
        Ok(ImageInfo {
            canvas: if is_sideways { stored.turned() } else { stored },
            frames: match &timing.frame_ms[..] {
                [] | [_] => vec![Frame::default()],
                times => times.iter().map(timed).collect(),
            },
            plays: timing.plays,
            is_stored_turned: self.orientation != Orientation::NoTransforms,
            profile_fault: self.profile.as_ref().and_then(|profile| profile.conversion().err()),
            ..ImageInfo::default()
        })
    }

    /// Turns a decoded frame upright, and converts it to sRGB if its `values` are colours.
    pub fn picture(&self, mut frame: DynamicImage, values: Values) -> Result<Picture, Diagnostic> {
        frame.apply_orientation(self.orientation);
        let conversion = match &self.profile {
            // `info` has reported a profile that can't be used.
            Some(profile) if values == Values::Colours => profile.conversion().unwrap_or(None),
            _ => None,
        };
        let pixels = match conversion {
            Some(conversion) => conversion.apply(frame).map_err(damaged)?,
            None => frame.into_rgba8(),
        };
        let canvas = Size::new(pixels.width() as i32, pixels.height() as i32);
        Ok(match values {
            Values::Raw => Picture::raw(canvas, pixels.as_chunks().0.to_vec()),
            _ => Picture::from_pixels(canvas, pixels.as_chunks().0),
        })
    }
}

/// Returns the limits for a decoder that may allocate this many bytes.
pub fn allocating(bytes: u64) -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(bytes);
    limits
}

pub fn damaged(cause: impl ToString) -> Diagnostic {
    Diagnostic::unreadable(
        cause.to_string().trim_end(),
        "export it again, or restore it from version control",
    )
}

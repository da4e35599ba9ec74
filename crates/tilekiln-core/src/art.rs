//! References to the pixels in image files. They are decoded into pictures (images in memory) only
//! when needed.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use tilekiln_runtime::Size;

use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::picture::{Picture, Region, Rgb};

/// A reference to one frame of an image file, or to a region of that frame.
#[derive(Clone, Debug)]
pub struct Art {
    pub file: Arc<ImageFile>,
    pub frame: usize,
    pub region: Option<Region>,
    /// Whether the picture is flipped horizontally.
    pub is_mirrored: bool,
    /// The colour to treat as transparent, if any. Only fully opaque pixels match it.
    pub colour_key: Option<Rgb>,
}

/// An image file that has been decoded successfully, and can be decoded again on demand.
#[derive(Clone, Debug)]
pub struct ImageFile {
    pub path: PathBuf,
    /// The hash of the file's bytes.
    pub content: Digest,
    /// The size of each frame, in pixels.
    pub canvas: Size,
    /// The number of frames.
    pub frames: usize,
    pub decode: Decoder,
    /// Whether `decode` keeps the colour values of fully transparent pixels.
    pub is_raw: bool,
    /// The file's bytes, if they have not been written to disk yet.
    pub unsaved: Option<Arc<[u8]>>,
}

/// Decodes the given frames from a file's bytes, and returns one picture for each.
pub type Decoder = fn(bytes: &[u8], frames: Range<usize>) -> Result<Vec<Picture>, Diagnostic>;

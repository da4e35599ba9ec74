//! References to pixels. The store turns them into pictures when it is asked to.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use tilekiln_runtime::Size;

use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::picture::{Picture, Region, Rgb};

/// One frame of a file, or a region of it.
#[derive(Clone, Debug)]
pub struct Art {
    pub file: Arc<ImageFile>,
    pub frame: usize,
    pub region: Option<Region>,
    pub is_mirrored: bool,
    /// The colour that stands for clear.
    pub colour_key: Option<Rgb>,
}

/// A file that has been decoded once, and so can be again.
#[derive(Clone, Debug)]
pub struct ImageFile {
    pub path: PathBuf,
    pub content: Digest,
    pub canvas: Size,
    pub frames: usize,
    pub decode: Decoder,
    /// Whether that keeps the colours of clear pixels.
    pub is_raw: bool,
    /// Its bytes, if they are not on the disk yet.
    pub unsaved: Option<Arc<[u8]>>,
}

/// Gives a picture for each of these frames of a file.
pub type Decoder = fn(bytes: &[u8], frames: Range<usize>) -> Result<Vec<Picture>, Diagnostic>;

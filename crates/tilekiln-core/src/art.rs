//! References to the pixels in image files. They are decoded into pictures (images in memory) only
//! when needed.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasPoint, Size};

use crate::diagnostic::Diagnostic;
use crate::digest::Digest;
use crate::picture::{Picture, Region, Rgb, Values};

/// A reference to one frame of an image file, or to a region of that frame.
#[derive(Clone, Debug)]
pub struct Art {
    pub file: Arc<ImageFile>,
    pub frame: usize,
    pub region: Option<Region>,
    /// The size of canvas that the picture is stretched to, if it is scaled.
    pub size: Option<Size>,
    pub flip: Flip,
    /// The colour to treat as transparent, if any. Only fully opaque pixels match it.
    pub colour_key: Option<Rgb>,
}

impl Art {
    /// Applies the region, colour key, size and flip to the whole frame, in that order.
    pub fn picture_from(&self, frame: Arc<Picture>) -> Arc<Picture> {
        self.fit(self.cut_from(frame))
    }

    /// Applies the region and the colour key to the whole frame.
    pub fn cut_from(&self, frame: Arc<Picture>) -> Arc<Picture> {
        let mut picture = frame;
        if let Some(region) = self.region {
            picture = picture.part(region).into();
        }
        if let Some(key) = self.colour_key {
            picture = picture.masked(|point| picture.get(point) != key.with_alpha(u8::MAX)).into();
        }
        picture
    }

    /// Applies the size and the flip to a result of [`Art::cut_from`].
    pub fn fit(&self, mut picture: Arc<Picture>) -> Arc<Picture> {
        if let Some(size) = self.size {
            picture = picture.resized(size, self.file.values).into();
        }
        if self.flip != Flip::default() {
            picture = picture.flipped(self.flip).into();
        }
        picture
    }

    /// The size of the picture as its file stores it, before it is scaled or flipped.
    pub fn stored_size(&self) -> Size {
        self.region.map_or(self.file.canvas, |region| region.canvas)
    }

    /// Converts a point of the stored picture, such as its pivot, to the scaled one.
    pub fn scaled_point(&self, point: CanvasPoint) -> CanvasPoint {
        self.size.map_or(point, |size| stretched(point, self.stored_size(), size))
    }
}

/// Returns where a point goes when its canvas is stretched from one size to another.
pub fn stretched(point: CanvasPoint, from: Size, to: Size) -> CanvasPoint {
    let along = |at: i32, from: i32, to: i32| {
        (f64::from(at) * f64::from(to) / f64::from(from)).round() as i32
    };
    CanvasPoint::new(along(point.x, from.width, to.width), along(point.y, from.height, to.height))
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
    /// Whether the file says to turn or flip its pixels, which the decoder does.
    pub is_stored_turned: bool,
    pub decode: Decoder,
    /// The Cargo feature that its format needs, if any.
    pub feature: Option<&'static str>,
    pub values: Values,
    /// The file's bytes, if they have not been written to disk yet.
    pub unsaved: Option<Arc<[u8]>>,
}

/// Decodes the given frames from a file's bytes, and returns one picture for each.
pub type Decoder =
    fn(bytes: &[u8], frames: Range<usize>, values: Values) -> Result<Vec<Picture>, Diagnostic>;

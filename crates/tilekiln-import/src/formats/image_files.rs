//! Reads an image file of any format into a document (its parsed contents), or takes the document
//! from the cache.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilekiln_core::art::{Decoder, ImageFile};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::Digest;
use tilekiln_core::picture::{Measurements, Values};
use tilekiln_core::store::{Memo, Store, read_file};

use super::IMAGE_FORMATS;
use crate::documents::{Document, ImageInfo};
use crate::scan::FoundFile;

/// Caches a file's content hash by its path and stamp (metadata), so that an unchanged file need
/// not be read.
pub(super) const CONTENTS: Memo<Digest> = Memo::new("contents").sharded();
/// Caches an image's info and measurements (facts about its pixels, such as their bounds) by its
/// content hash and what its values mean.
const IMAGES: Memo<MeasuredImage> = Memo::new("images").sharded().counted();

/// An image format that tilekiln knows.
#[derive(Debug)]
pub struct ImageFormat {
    /// The format's name in messages.
    pub name: &'static str,
    /// The format's file extensions, in lower case and without the dot.
    pub extensions: &'static [&'static str],
    /// Tests whether a file with these bytes is in the format.
    pub has_signature: fn(&[u8]) -> bool,
    /// Whether a file can mark its own regions (the rectangles that become sprites), so that it
    /// needs no JSON or XML list of them.
    pub has_slices: bool,
    /// Why `tilekiln fix` does not edit such a file, as the rest of a sentence that starts with the
    /// file's name. `None` if the format can be rewritten.
    pub why_not_rewritten: Option<&'static str>,
    /// The Cargo feature that the format needs, if any.
    pub feature: Option<&'static str>,
    /// The functions that read the format, or `None` if its feature is off.
    pub reader: Option<ImageReader>,
}

#[derive(Debug)]
pub struct ImageReader {
    /// Reads everything but the pixels, and refuses a file with too large a canvas or too many
    /// frames.
    pub read_info: fn(&[u8]) -> Result<ImageInfo, Diagnostic>,
    pub decode: Decoder,
}

/// The cached facts about an image file: its info, and the measurements of each frame.
#[derive(Serialize, Deserialize)]
struct MeasuredImage {
    /// The index of the file's format in `IMAGE_FORMATS`.
    format: usize,
    info: ImageInfo,
    frames: Vec<Arc<Measurements>>,
}

impl ImageFormat {
    /// Finds the format that has this extension, which must be in lower case.
    pub fn with_extension(extension: &str) -> Option<&'static Self> {
        IMAGE_FORMATS.iter().find(|format| format.extensions.contains(&extension))
    }

    /// Returns the functions that read the format, or an error that names its cargo feature.
    fn reader(&self) -> Result<&ImageReader, Diagnostic> {
        self.reader.as_ref().ok_or_else(|| {
 let feature = self.feature.unwrap_or_default();
            Diagnostic::unreadable(
                format!("{} files need tilekiln's `{feature}` feature", self.name),
                format!("add `features = [\"{feature}\"]` to tilekiln under `[build-dependencies]`, or export it as a PNG"),
            )
        })
    }

    /// Lists the names of all the formats for a message, as in "PNG and Aseprite".
    pub fn all_names() -> String {
        let mut names = Vec::from_iter(IMAGE_FORMATS.iter().map(|format| format.name));
        let last = names.pop().unwrap_or_default();
        format!("{} and {last}", names.join(", "))
    }
}

impl PartialEq for ImageFormat {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// Reads and measures an image, in whichever format its content has. A file whose stamp is in the
/// cache is not read, and one whose content is there is not decoded.
pub fn read_image(
    found: &FoundFile,
    values: Values,
    store: &Store,
) -> Result<Arc<Document>, Diagnostic> {
    let is_settled = found.stamp.is_some();
    if let Some(image) = found.image.get()
        && is_settled
        && image.file.values == values
    {
        return Ok(image.clone());
    }
    let image = Arc::new(read_document(found, values, store)?);
    if is_settled {
        _ = found.image.set(image.clone());
    }
    Ok(image)
}

fn read_document(found: &FoundFile, values: Values, store: &Store) -> Result<Document, Diagnostic> {
    let cache_key = |content: Digest| Digest::of((content, values));
    let image_file = |content: Digest, format: usize, info: &ImageInfo| {
        Ok::<_, Diagnostic>(ImageFile {
            path: found.path.clone(),
            content,
            canvas: info.canvas,
            frames: info.frames.len(),
            is_stored_turned: info.is_stored_turned,
            decode: IMAGE_FORMATS[format].reader()?.decode,
            feature: IMAGE_FORMATS[format].feature,
            values,
            unsaved: found.unsaved.clone(),
        })
    };
    let document = |content: Digest, MeasuredImage { format, info, frames }| {
        let file = Arc::new(image_file(content, format, &info)?);
        Ok(Document { file, format: &IMAGE_FORMATS[format], info, measurements: frames })
    };

    let stamp = found.stamp_digest();
    if let Some(content) = stamp.and_then(|stamp| store.memos.get(&CONTENTS, stamp))
        && let Some(image) = store.memos.get(&IMAGES, cache_key(content))
    {
        return document(content, image);
    }

    let bytes = match &found.unsaved {
        Some(bytes) => bytes.to_vec(),
        None => read_file(&found.path)?,
    };
    let content = Digest::of_bytes(&bytes);
    if let Some(stamp) = stamp {
        store.memos.insert(&CONTENTS, stamp, &content);
    }
    let image = store.memos.try_get_or_make(&IMAGES, cache_key(content), || {
        let format = format_of(&bytes)?;
        let info = (IMAGE_FORMATS[format].reader()?.read_info)(&bytes)?;
        let frames = measure(&image_file(content, format, &info)?, &bytes, store)?;
        Ok::<_, Diagnostic>(MeasuredImage { format, info, frames })
    })?;
    document(content, image)
}

/// Returns the index in `IMAGE_FORMATS` of the format that a file's content has.
fn format_of(bytes: &[u8]) -> Result<usize, Diagnostic> {
    if bytes.is_empty() {
        return Err(Diagnostic::unreadable("the file is empty", "save it again"));
    }
    IMAGE_FORMATS.iter().position(|format| (format.has_signature)(bytes)).ok_or_else(|| {
        let cause = format!("whatever its name says, it is none of {}", ImageFormat::all_names());
        Diagnostic::unreadable(cause, "export it as a PNG, or restore it from version control")
    })
}

/// Forgets the cached content hashes, so that every file is read again even if its metadata has not
/// changed.
pub fn distrust_stamps(store: &Store) {
    store.memos.forget(&CONTENTS);
}

/// Decodes and measures each frame of `file`, whose content is `bytes`.
fn measure(
    file: &ImageFile,
    bytes: &[u8],
    store: &Store,
) -> Result<Vec<Arc<Measurements>>, Diagnostic> {
    let mut frames = Vec::with_capacity(file.frames);
    for frame in 0..file.frames {
        let picture = store.pixels.frame(file, frame, Some(bytes))?;
        frames.push(Arc::new(Measurements::of(&picture)));
    }
    Ok(frames)
}

//! Reads an image file of any format into a document (its parsed contents), or takes the document
//! from the cache.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tilekiln_core::art::{Decoder, ImageFile};
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::digest::Digest;
use tilekiln_core::picture::Measurements;
use tilekiln_core::store::{Memo, Store, read_file};

use super::IMAGE_FORMATS;
use crate::documents::{Document, ImageInfo};
use crate::scan::FoundFile;

/// Caches a file's content hash by its path and stamp (metadata), so that an unchanged file need
/// not be read.
pub(super) const CONTENTS: Memo<Digest> = Memo::new("contents").sharded();
/// Caches an image's info and measurements (facts about its pixels, such as their bounds) by its
/// content hash and the decoder that was used.
const IMAGES: Memo<MeasuredImage> = Memo::new("images").sharded().counted();

/// An image format that tilekiln knows.
#[derive(Debug)]
pub struct ImageFormat {
    /// The format's name in messages. In lower case, it is also the name of its cargo feature.
    pub name: &'static str,
    /// The format's file extensions, in lower case and without the dot.
    pub extensions: &'static [&'static str],
    /// Whether a file can mark its own regions (the rectangles that become sprites), so that it
    /// needs no JSON or XML list of them.
    pub has_slices: bool,
    /// Why `tilekiln fix` does not edit such a file, as the rest of a sentence that starts with the
    /// file's name. `None` if the format can be rewritten.
    pub why_not_rewritten: Option<&'static str>,
    /// The functions that read the format, or `None` if its cargo feature is off.
    pub reader: Option<ImageReader>,
}

#[derive(Debug)]
pub struct ImageReader {
    /// Reads everything but the pixels, and refuses a file with too large a canvas or too many
    /// frames.
    pub read_info: fn(&[u8]) -> Result<ImageInfo, Diagnostic>,
    pub decode: Decoder,
    /// A decoder that keeps the colours of transparent pixels, if the format stores them.
    pub decode_raw: Option<Decoder>,
}

/// The cached facts about an image file: its info, and the measurements of each frame.
#[derive(Serialize, Deserialize)]
struct MeasuredImage {
    info: ImageInfo,
    frames: Vec<Arc<Measurements>>,
}

impl ImageFormat {
    /// Finds the format that has this extension, which must be in lower case.
    pub fn with_extension(extension: &str) -> Option<&'static Self> {
        IMAGE_FORMATS.iter().find(|format| format.extensions.contains(&extension))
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

/// Reads and measures an image. A file whose stamp is in the cache is not read, and one whose
/// content is there is not decoded. With `keeps_hidden`, transparent pixels keep their colours if
/// the format has a decoder for that.
pub fn read_image(
    found: &FoundFile,
    format: &ImageFormat,
    keeps_hidden: bool,
    store: &Store,
) -> Result<Document, Diagnostic> {
    let Some(reader) = &format.reader else {
        let help = format!(
            "turn on tilekiln's `{}` feature, or export it as a PNG",
            format.name.to_lowercase()
        );
        return Err(Diagnostic::unreadable(
            format!("this build does not read {} files", format.name),
            help,
        ));
    };
    let raw_decoder = if keeps_hidden { reader.decode_raw } else { None };
    let cache_key = |content: Digest| Digest::of((content, format.name, raw_decoder.is_some()));
    let image_file = |content: Digest, info: &ImageInfo| ImageFile {
        path: found.path.clone(),
        content,
        canvas: info.canvas,
        frames: info.frames.len(),
        decode: raw_decoder.unwrap_or(reader.decode),
        is_raw: raw_decoder.is_some(),
        unsaved: found.unsaved.clone(),
    };

    let stamp = found.stamp_digest();
    if let Some(content) = stamp.and_then(|stamp| store.memos.get(&CONTENTS, stamp))
        && let Some(image) = store.memos.get(&IMAGES, cache_key(content))
    {
        return Ok(document(image_file(content, &image.info), image));
    }

    let bytes = match &found.unsaved {
        Some(bytes) => bytes.to_vec(),
        None => read_file(&found.path)?,
    };
    if bytes.is_empty() {
        return Err(Diagnostic::unreadable("the file is empty", "save it again"));
    }
    let content = Digest::of_bytes(&bytes);
    if let Some(stamp) = stamp {
        store.memos.insert(&CONTENTS, stamp, &content);
    }
    let image = store.memos.try_get_or_make(&IMAGES, cache_key(content), || {
        let info = (reader.read_info)(&bytes)?;
        measure(&image_file(content, &info), info, &bytes, store)
    })?;
    Ok(document(image_file(content, &image.info), image))
}

/// Forgets the cached content hashes, so that every file is read again even if its metadata has not
/// changed.
pub fn distrust_stamps(store: &Store) {
    store.memos.forget(&CONTENTS);
}

/// Decodes and measures each frame of `file`, whose content is `bytes`.
fn measure(
    file: &ImageFile,
    info: ImageInfo,
    bytes: &[u8],
    store: &Store,
) -> Result<MeasuredImage, Diagnostic> {
    let mut frames = Vec::with_capacity(file.frames);
    for frame in 0..file.frames {
        let picture = store.pixels.frame(file, frame, Some(bytes))?;
        frames.push(Arc::new(Measurements::of(&picture)));
    }
    Ok(MeasuredImage { info, frames })
}

fn document(file: ImageFile, image: MeasuredImage) -> Document {
    Document { file: Arc::new(file), info: image.info, measurements: image.frames, sidecar: None }
}

//! Reads an image file of any format into a document, or takes the document from the cache.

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

/// The digest of a file's content, by the file's path and stamp. It saves reading the file.
pub(super) const CONTENTS: Memo<Digest> = Memo::new("contents").sharded();
/// What an image holds, by the digest of its content and the way in which it was read.
const IMAGES: Memo<MeasuredImage> = Memo::new("images").sharded().counted();

#[derive(Debug)]
pub struct ImageFormat {
    /// The format's name in messages. In lower case, it is also the name of its cargo feature.
    pub name: &'static str,
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    /// Whether a file can mark regions of its own, so that it needs no list of regions beside it.
    pub has_slices: bool,
    /// Why `fix` leaves such a file alone, as the rest of a sentence that starts with its name.
    pub why_not_rewritten: Option<&'static str>,
    /// `None` if the format's cargo feature is off.
    pub reader: Option<ImageReader>,
}

#[derive(Debug)]
pub struct ImageReader {
    /// Reads everything but the pixels, and refuses a file that is over a limit.
    pub read_info: fn(&[u8]) -> Result<ImageInfo, Diagnostic>,
    pub decode: Decoder,
    /// A decoder that keeps the colours of transparent pixels, if the format stores those.
    pub decode_raw: Option<Decoder>,
}

#[derive(Serialize, Deserialize)]
struct MeasuredImage {
    info: ImageInfo,
    frames: Vec<Arc<Measurements>>,
}

impl ImageFormat {
    /// `extension` must be in lower case.
    pub fn with_extension(extension: &str) -> Option<&'static Self> {
        IMAGE_FORMATS.iter().find(|format| format.extensions.contains(&extension))
    }

    /// The names of all the formats, for a message: "PNG and Aseprite".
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

/// Reads and measures an image. A file that the store knows is neither read nor decoded. With
/// `keeps_hidden`, transparent pixels keep their colours.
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
    let key_of = |content: Digest| Digest::of((content, format.name, raw_decoder.is_some()));
    let file_of = |content: Digest, info: &ImageInfo| ImageFile {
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
        && let Some(image) = store.memos.get(&IMAGES, key_of(content))
    {
        return Ok(document(file_of(content, &image.info), image));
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
    let image = store.memos.try_get_or_make(&IMAGES, key_of(content), || {
        let info = (reader.read_info)(&bytes)?;
        measure(&file_of(content, &info), info, &bytes, store)
    })?;
    Ok(document(file_of(content, &image.info), image))
}

/// Has every file read again, even if its stamp is as it was.
pub fn distrust_stamps(store: &Store) {
    store.memos.forget(&CONTENTS);
}

/// Decodes and measures each frame of a file whose `bytes` are at hand.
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

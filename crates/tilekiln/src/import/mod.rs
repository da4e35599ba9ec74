//! Image files and maps become documents, and the files beside sheets become lists of regions.
//! This is the only stage that knows a file format.

#[cfg(feature = "aseprite")]
mod aseprite;
mod document;
mod png;
mod sidecar;
mod slices;
mod tags;
mod text;
#[cfg(feature = "maps")]
pub mod tiled;
mod walk;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use document::{Document, Frame, MAX_FRAMES};
pub use sidecar::{Sidecar, SidecarError, Sidecars, read_sidecar};
pub use slices::{Slice, borders_around};
pub use tags::{MAX_PLAYED_FRAMES, Tag};
pub use walk::{Format, FoundFile, walk};

use crate::digest::Digest;
use crate::model::{Decoder, ImageFile, Unreadable};
use crate::picture::Measurements;
use crate::store::{Memo, Store, read_file};
use document::ImageInfo;

/// A file's content, by its path and stamp.
const CONTENTS: Memo<Digest> = Memo::new("contents").sharded();
/// By a file's content.
const PNGS: Memo<MeasuredImage> = Memo::new("pngs").sharded().counted();
const RAW_PNGS: Memo<MeasuredImage> = Memo::new("raw-pngs").counted();
#[cfg(feature = "aseprite")]
const ASEPRITE_FILES: Memo<MeasuredImage> = Memo::new("aseprite").sharded().counted();

#[derive(Serialize, Deserialize)]
struct MeasuredImage {
    info: ImageInfo,
    frames: Vec<Arc<Measurements>>,
}

/// How to read one format.
#[derive(Clone, Copy)]
struct Reader {
    memo: &'static Memo<MeasuredImage>,
    /// Reads all but the pixels, and refuses a file that is over a limit.
    read_info: fn(&[u8]) -> Result<ImageInfo, Unreadable>,
    decode: Decoder,
    is_raw: bool,
}

/// Neither reads nor decodes a file that the store knows.
pub fn import(
    found: &FoundFile,
    keeps_hidden: bool,
    store: &Store,
) -> Result<Document, Unreadable> {
    let reader = Reader::of(found.format, keeps_hidden)?;
    let stamp = found.stamp.map(|stamp| Digest::of((found.path.as_os_str(), stamp)));
    if let Some(content) = stamp.and_then(|stamp| store.memos.get(&CONTENTS, stamp))
        && let Some(image) = store.memos.get(reader.memo, content)
    {
        return Ok(reader.document(found, content, image));
    }

    let bytes = found
        .unsaved
        .as_deref()
        .map_or_else(|| read_file(&found.path), |bytes| Ok(bytes.into()))?;
    let content = Digest::of_bytes(&bytes);
    if let Some(stamp) = stamp {
        store.memos.insert(&CONTENTS, stamp, &content);
    }
    let measure = || reader.measure(found, &bytes, content, store);
    let image = store.memos.try_get_or_make(reader.memo, content, measure)?;
    Ok(reader.document(found, content, image))
}

/// Has every file read again, even if its stamp is as it was.
pub fn distrust_stamps(store: &Store) {
    store.memos.forget(&CONTENTS);
}

impl Reader {
    fn of(format: Format, keeps_hidden: bool) -> Result<Self, Unreadable> {
        match format {
            Format::Png if keeps_hidden => Ok(Self {
                memo: &RAW_PNGS,
                read_info: png::read_info,
                decode: png::decode_raw,
                is_raw: true,
            }),
            Format::Png => Ok(Self {
                memo: &PNGS,
                read_info: png::read_info,
                decode: png::decode,
                is_raw: false,
            }),
            #[cfg(feature = "aseprite")]
            Format::Aseprite => Ok(Self {
                memo: &ASEPRITE_FILES,
                read_info: aseprite::read_info,
                decode: aseprite::decode,
                is_raw: false,
            }),
            _ => {
                let remedy = "turn on tilekiln's `aseprite` feature, or export it as a PNG";
                Err(Unreadable::new("this build does not read Aseprite files", remedy))
            }
        }
    }

    fn measure(
        self,
        found: &FoundFile,
        bytes: &[u8],
        content: Digest,
        store: &Store,
    ) -> Result<MeasuredImage, Unreadable> {
        if bytes.is_empty() {
            return Err(Unreadable::new("the file is empty", "save it again"));
        }
        let info = (self.read_info)(bytes)?;
        let file = self.file(found, content, &info);
        let measure = |frame| {
            let picture = store.pixels.frame(&file, frame, Some(bytes))?;
            Ok(Arc::new(Measurements::of(&picture)))
        };
        let frames = (0..file.frames).map(measure).collect::<Result<_, _>>()?;
        Ok(MeasuredImage { info, frames })
    }

    fn file(self, found: &FoundFile, content: Digest, info: &ImageInfo) -> ImageFile {
        ImageFile {
            path: found.path.clone(),
            content,
            canvas: info.canvas,
            frames: info.frames.len(),
            decode: self.decode,
            is_raw: self.is_raw,
            unsaved: found.unsaved.clone(),
        }
    }

    fn document(self, found: &FoundFile, content: Digest, image: MeasuredImage) -> Document {
        let file = Arc::new(self.file(found, content, &image.info));
        Document { file, info: image.info, measurements: image.frames }
    }
}

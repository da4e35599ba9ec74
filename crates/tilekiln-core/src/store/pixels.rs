//! Decodes pictures on demand, and keeps the most recently used ones within a memory budget.

use std::fs;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::budget::Budget;
use super::lock;
use crate::art::{Art, ImageFile};
use crate::diagnostic::Diagnostic;
use crate::digest::{Digest, DigestMap};
use crate::error::{Error, Result};
use crate::picture::{Picture, Rgba, Values};

const MAX_FILE_BYTES: u64 = 1 << 29;
/// The memory limit for the cache of decoded pictures.
const CACHE_BYTES: usize = 96 << 20;
/// The memory limit for the pictures being decoded at once, across all threads.
const DECODING_BYTES: usize = 64 << 20;
/// A batch up to this size skips the decoding budget: reserving would take longer than decoding.
const UNBUDGETED_BYTES: usize = 1 << 18;
/// A file's frames are decoded in batches of about this size, because each decode has to parse the
/// file again.
const BATCH_BYTES: usize = 32 << 20;

/// Some consecutive frames of a file.
type Batch = Arc<[Arc<Picture>]>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct BatchKey {
    content: Digest,
    /// One file may be read both as colours and as data.
    values: Values,
    first_frame: usize,
}

/// A thread-safe cache of decoded pictures.
pub struct Pixels {
    cache: Mutex<LruCache>,
    decoding: Budget,
}

impl Default for Pixels {
    fn default() -> Self {
        Self { cache: Mutex::default(), decoding: Budget::new(DECODING_BYTES) }
    }
}

impl Pixels {
    /// Returns the picture that `art` refers to, with its region, colour key, size and flip applied.
    ///
    /// # Errors
    ///
    /// Fails if the file has to be read again and has changed.
    pub fn get(&self, art: &Art) -> Result<Arc<Picture>> {
        Ok(art.picture_from(self.whole_frame(art)?))
    }

    /// Returns the frame that `art` is cut from. It fails as [`Pixels::get`] does.
    pub fn whole_frame(&self, art: &Art) -> Result<Arc<Picture>> {
        self.frame(&art.file, art.frame, None).map_err(|_| Error::changed(&art.file.path))
    }

    /// Returns one whole frame of a file. Pass the file's `bytes` if they are at hand, to avoid
    /// reading it again.
    pub fn frame(
        &self,
        file: &ImageFile,
        frame: usize,
        bytes: Option<&[u8]>,
    ) -> Result<Arc<Picture>, Diagnostic> {
        let frames = batch_containing(file, frame);
        let key =
            BatchKey { content: file.content, values: file.values, first_frame: frames.start };
        let slot = lock(&self.cache).slot(key);

        // Other threads that want the batch wait here, so that it is decoded once.
        let mut slot = lock(&slot);
        let batch = match &*slot {
            Some(batch) => batch,
            None => {
                let batch = self.decode(file, frames.clone(), bytes)?;
                let size = batch.iter().map(|picture| picture.ink().bytes().len()).sum();
                lock(&self.cache).record_size(key, size);
                slot.insert(batch)
            }
        };
        Ok(batch[frame - frames.start].clone())
    }

    fn decode(
        &self,
        file: &ImageFile,
        frames: Range<usize>,
        bytes: Option<&[u8]>,
    ) -> Result<Batch, Diagnostic> {
        let size = frame_bytes(file) * frames.len();
        let _reservation = (size > UNBUDGETED_BYTES).then(|| self.decoding.reserve(size));
        let pictures = match bytes.or(file.unsaved.as_deref()) {
            Some(bytes) => (file.decode)(bytes, frames, file.values)?,
            None => (file.decode)(&read_again(file)?, frames, file.values)?,
        };
        Ok(pictures.into_iter().map(Arc::new).collect())
    }
}

fn frame_bytes(file: &ImageFile) -> usize {
    file.canvas.area() * size_of::<Rgba>()
}

/// Returns the range of frames that are decoded together with `frame`.
fn batch_containing(file: &ImageFile, frame: usize) -> Range<usize> {
    let length = (BATCH_BYTES / frame_bytes(file)).max(1);
    let first = frame - frame % length;
    first..file.frames.min(first + length)
}

/// Reads the file, and fails if its hash is no longer `file.content`.
fn read_again(file: &ImageFile) -> Result<Vec<u8>, Diagnostic> {
    let bytes = read_file(&file.path)?;
    if Digest::of_bytes(&bytes) != file.content {
        return Err(Diagnostic::unreadable("it has changed since it was measured", "build again"));
    }
    Ok(bytes)
}

/// Reads an art file. Fails if the file is over the size limit, or is a Git LFS pointer.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let failure = |cause| {
        Diagnostic::unreadable(cause, "check that the file is there, and that you may read it")
    };
    let file = fs::File::open(path).map_err(failure)?;
    let length = file.metadata().map_err(failure)?.len();
    if length > MAX_FILE_BYTES {
        let cause = format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Diagnostic::unreadable(cause, "split it into smaller files"));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes).map_err(failure)?;
    if bytes.starts_with(b"version https://git-lfs") {
        let remedy = "run `git lfs pull`; in CI, check out with LFS turned on";
        return Err(Diagnostic::unreadable("it is a Git LFS pointer, not the file itself", remedy));
    }
    Ok(bytes)
}

/// Decoded batches. The least recently used are evicted first.
#[derive(Default)]
struct LruCache {
    entries: DigestMap<BatchKey, Entry>,
    /// A counter that goes up with each lookup.
    clock: u64,
    /// The total size of the decoded batches.
    bytes: usize,
}

#[derive(Default)]
struct Entry {
    /// The batch, or `None` until it is decoded.
    slot: Arc<Mutex<Option<Batch>>>,
    /// The cache's `clock` at the last lookup of this entry.
    last_used: u64,
    bytes: usize,
}

impl LruCache {
    /// Returns the slot for a batch, adding an empty one if needed, and marks it as just used.
    fn slot(&mut self, key: BatchKey) -> Arc<Mutex<Option<Batch>>> {
        self.clock += 1;
        let entry = self.entries.entry(key).or_default();
        entry.last_used = self.clock;
        entry.slot.clone()
    }

    /// Records the size of a newly decoded batch, and evicts the oldest batches to make room for
    /// it.
    fn record_size(&mut self, key: BatchKey, bytes: usize) {
        if let Some(entry) = self.entries.get_mut(&key) {
            self.bytes += bytes - std::mem::replace(&mut entry.bytes, bytes);
        }
        if self.bytes <= CACHE_BYTES {
            return;
        }
        let mut by_age =
            Vec::from_iter(self.entries.iter().map(|(&key, entry)| (entry.last_used, key)));
        by_age.sort_unstable();
        // A sheet that is larger than the budget must not be decoded again for each of its cells,
        // so the two newest batches always stay: the one being cut up, and the next.
        by_age.truncate(by_age.len().saturating_sub(2));
        for (_, oldest) in by_age {
            self.bytes -= self.entries.remove(&oldest).map_or(0, |entry| entry.bytes);
            // Free some extra room, so that the next picture does not need another sort.
            if self.bytes <= CACHE_BYTES - CACHE_BYTES / 8 {
                break;
            }
        }
    }
}

//! Results of one kind, kept between builds.

use std::collections::HashMap;
use std::convert::Infallible;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use zlib_rs::crc32::crc32;

use crate::Progress;
use crate::digest::Digest;

/// The results are spread over files by their keys, so that one edit rewrites few of them. A
/// result that a build does not ask for is dropped, which bounds the size.
pub struct Memo<T> {
    stem: Option<PathBuf>,
    /// `None` until it is first asked for something.
    shards: Vec<Mutex<Option<Shard<T>>>>,
    progress: Option<Progress>,
}

struct Shard<T> {
    /// Read from the file, and not asked for so far.
    unused: HashMap<Digest, T>,
    used: HashMap<Digest, T>,
    has_grown: bool,
}

impl<T: Clone + Send + Serialize + DeserializeOwned> Memo<T> {
    pub(super) fn new(stem: Option<PathBuf>, shards: usize, progress: Option<&Progress>) -> Self {
        let shards = (0..shards).map(|_| Mutex::new(None)).collect();
        Self { stem, shards, progress: progress.cloned() }
    }

    pub fn get_or_make(&self, key: Digest, make: impl FnOnce() -> T) -> T {
        let Ok(value) = self.try_get_or_make(key, |_| true, || Ok::<_, Infallible>(make()));
        value
    }

    /// A failure is not remembered, and a result that no longer holds is made again.
    pub fn try_get_or_make<E>(
        &self,
        key: Digest,
        still_holds: impl FnOnce(&T) -> bool,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let known = self.get(key).filter(still_holds);
        let is_reused = known.is_some();
        let value = known.map_or_else(|| make().inspect(|new| self.insert(key, new.clone())), Ok);
        self.progress.iter().for_each(|progress| progress.step(is_reused));
        value
    }

    pub fn get(&self, key: Digest) -> Option<T> {
        self.with_shard(key, |shard| {
            shard.used.extend(shard.unused.remove_entry(&key));
            shard.used.get(&key).cloned()
        })
    }

    pub fn insert(&self, key: Digest, value: T) {
        self.with_shard(key, |shard| {
            shard.used.insert(key, value);
            shard.has_grown = true;
        });
    }

    /// A memo that was asked for nothing is left as it is: its stage did not run.
    pub(super) fn save(&self) {
        let indices = 0..self.shards.len();
        if indices.clone().all(|index| self.lock(index).is_none()) {
            return;
        }
        indices.into_par_iter().for_each(|index| match (self.path(index), &*self.lock(index)) {
            (Some(path), None) => _ = fs::remove_file(path),
            (Some(path), Some(shard)) if shard.has_grown || !shard.unused.is_empty() => {
                shard.write(&path);
            }
            _ => {}
        });
    }

    fn with_shard<R>(&self, key: Digest, visit: impl FnOnce(&mut Shard<T>) -> R) -> R {
        let index = usize::from(key.0[0]) % self.shards.len();
        visit(self.lock(index).get_or_insert_with(|| Shard {
            unused: self.path(index).and_then(|path| Shard::read(&path)).unwrap_or_default(),
            used: HashMap::new(),
            has_grown: false,
        }))
    }

    fn lock(&self, index: usize) -> MutexGuard<'_, Option<Shard<T>>> {
        self.shards[index].lock().expect("no holder panics")
    }

    fn path(&self, index: usize) -> Option<PathBuf> {
        Some(self.stem.as_ref()?.with_extension(index.to_string()))
    }
}

/// A file ends with its checksum, so one that is cut off or altered reads as empty.
impl<T: Serialize + DeserializeOwned> Shard<T> {
    fn read(path: &Path) -> Option<HashMap<Digest, T>> {
        let file = fs::read(path).ok()?;
        let (bytes, checksum) = file.split_last_chunk()?;
        (crc32(0, bytes).to_le_bytes() == *checksum).then(|| postcard::from_bytes(bytes).ok())?
    }

    fn write(&self, path: &Path) {
        if let Ok(mut bytes) = postcard::to_allocvec(&self.used) {
            bytes.extend(crc32(0, &bytes).to_le_bytes());
            // Some file systems flush a file that is overwritten, and not one that is new.
            _ = fs::remove_file(path);
            _ = fs::write(path, bytes);
        }
    }
}

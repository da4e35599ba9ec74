//! The on-disk format of the result cache. Each kind of result is spread over one or more files,
//! called shards.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

use super::lock;
use crate::digest::{Digest, DigestMap};

/// The cache entries of one kind. The first byte of a key selects its shard.
pub struct Shards {
    /// The path of the shard files without their numeric extension, or `None` if nothing is saved.
    stem: Option<PathBuf>,
    shards: Vec<Shard>,
}

#[derive(Default)]
struct Shard {
    /// The entries on disk, read on first use. Threads then share them without a lock.
    stored: OnceLock<ShardFile>,
    /// The entries inserted since the file was read.
    added: Mutex<DigestMap<Digest, Arc<[u8]>>>,
}

/// The contents of a shard file. Each entry is a key, a length and that many bytes. The file ends
/// with a checksum, so that a truncated or altered file reads as empty.
#[derive(Default)]
struct ShardFile {
    bytes: Vec<u8>,
    entries: DigestMap<Digest, StoredEntry>,
}

#[derive(Default)]
struct StoredEntry {
    /// Where the entry's value is in the file's bytes.
    range: Range<usize>,
    /// Whether this run has used the entry. Unused entries are dropped on saving.
    is_used: AtomicBool,
    /// Whether this run has replaced or cleared the entry.
    is_invalidated: AtomicBool,
}

impl Shards {
    pub fn new(stem: Option<PathBuf>, count: usize) -> Self {
        let shards = (0..count).map(|_| Shard::default()).collect();
        Self { stem, shards }
    }

    /// Looks up `key`, and decodes its entry with `read`. If `read` returns `None` for an entry
    /// from disk, the entry does not count as used.
    pub fn find<T>(&self, key: Digest, read: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let (shard, file) = self.shard_of(key);
        if let Some(entry) = file.entries.get(&key)
            && !entry.is_invalidated.load(Relaxed)
        {
            let value = read(&file.bytes[entry.range.clone()])?;
            entry.is_used.store(true, Relaxed);
            return Some(value);
        }
        let added = lock(&shard.added).get(&key).cloned()?;
        read(&added)
    }

    pub fn insert(&self, key: Digest, bytes: Arc<[u8]>) {
        let (shard, file) = self.shard_of(key);
        if let Some(entry) = file.entries.get(&key) {
            entry.invalidate();
        }
        lock(&shard.added).insert(key, bytes);
    }

    pub fn clear(&self) {
        for index in 0..self.shards.len() {
            // A file that is not read here would be left on the disk by `save`.
            let (shard, file) = self.shard(index);
            for entry in file.entries.values() {
                entry.invalidate();
            }
            lock(&shard.added).clear();
        }
    }

    /// Writes the shards that have changed, keeping only the entries that this run used or added.
    pub fn save(&self) {
        self.shards.par_iter().enumerate().for_each(|(index, shard)| {
            let Some(path) = self.path(index) else { return };
            let Some(file) = shard.stored.get() else {
                _ = fs::remove_file(path);
                return;
            };
            let added = lock(&shard.added);
            let used = || file.entries.iter().filter(|(_, entry)| entry.is_used.load(Relaxed));
            if added.is_empty() && used().count() == file.entries.len() {
                return;
            }
            let kept = used().map(|(key, entry)| (key, &file.bytes[entry.range.clone()]));
            let added = added.iter().map(|(key, bytes)| (key, &**bytes));
            // Remove the file first: some file systems flush an overwritten file, but not a new
            // one.
            _ = fs::remove_file(&path);
            _ = fs::write(&path, ShardFile::encode(kept.chain(added)));
        });
    }

    /// Removes the shards in a folder, and then the folder if nothing else is in it.
    pub fn remove_all(folder: &Path) {
        let is_number = |text: &str| text.parse::<u8>().is_ok();
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if path.extension().and_then(|extension| extension.to_str()).is_some_and(is_number) {
                _ = fs::remove_file(path);
            }
        }
        _ = fs::remove_dir(folder);
    }

    fn shard_of(&self, key: Digest) -> (&Shard, &ShardFile) {
        self.shard(usize::from(key.0[0]) % self.shards.len())
    }

    /// Returns a shard and its file, which is read on first use.
    fn shard(&self, index: usize) -> (&Shard, &ShardFile) {
        let read = || ShardFile::decode(fs::read(self.path(index)?).ok()?);
        let shard = &self.shards[index];
        (shard, shard.stored.get_or_init(|| read().unwrap_or_default()))
    }

    fn path(&self, index: usize) -> Option<PathBuf> {
        Some(self.stem.as_ref()?.with_extension(index.to_string()))
    }
}

impl StoredEntry {
    fn invalidate(&self) {
        self.is_invalidated.store(true, Relaxed);
        self.is_used.store(false, Relaxed);
    }
}

impl ShardFile {
    fn encode<'a>(entries: impl Iterator<Item = (&'a Digest, &'a [u8])>) -> Vec<u8> {
        let mut file = Vec::new();
        for (key, bytes) in entries {
            file.extend_from_slice(&key.0);
            file.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
            file.extend_from_slice(bytes);
        }
        file.extend(crc32fast::hash(&file).to_le_bytes());
        file
    }

    /// Parses a shard file. Returns `None` if it is damaged.
    fn decode(bytes: Vec<u8>) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(body).to_le_bytes() != *checksum {
            return None;
        }
        let (mut entries, mut rest) = (DigestMap::default(), body);
        while let Some((key, after_key)) = rest.split_first_chunk() {
            let (length, after_length) = after_key.split_first_chunk()?;
            rest = after_length.get(u32::from_le_bytes(*length) as usize..)?;
            let range = body.len() - after_length.len()..body.len() - rest.len();
            entries.insert(Digest(*key), StoredEntry { range, ..StoredEntry::default() });
        }
        Some(Self { bytes, entries })
    }
}

//! The files of a memo.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use rayon::prelude::*;

use super::lock;
use crate::digest::{Digest, DigestMap};

/// Entries, spread over files by their keys.
pub struct Shards {
    /// The files' path without their numbers; none if they stay in memory.
    stem: Option<PathBuf>,
    shards: Vec<Shard>,
}

#[derive(Default)]
struct Shard {
    /// Read when it is first asked for something. Threads then share it without a lock.
    stored: OnceLock<ShardFile>,
    added: Mutex<DigestMap<Digest, Arc<[u8]>>>,
}

/// Each entry is its key, its length and its bytes. A checksum ends the file, so that one that is
/// cut off or altered reads as empty.
#[derive(Default)]
struct ShardFile {
    bytes: Vec<u8>,
    entries: DigestMap<Digest, StoredEntry>,
}

#[derive(Default)]
struct StoredEntry {
    place: Range<usize>,
    is_used: AtomicBool,
    is_withdrawn: AtomicBool,
}

impl Shards {
    pub fn new(stem: Option<PathBuf>, count: usize) -> Self {
        let shards = (0..count).map(|_| Shard::default()).collect();
        Self { stem, shards }
    }

    /// What `read` makes of the entry with this key. One that it makes nothing of is not kept.
    pub fn find<T>(&self, key: Digest, read: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let (shard, file) = self.shard_of(key);
        if let Some(entry) =
            file.entries.get(&key).filter(|entry| !entry.is_withdrawn.load(Relaxed))
        {
            return read(&file.bytes[entry.place.clone()])
                .inspect(|_| entry.is_used.store(true, Relaxed));
        }
        let added = lock(&shard.added).get(&key).cloned()?;
        read(&added)
    }

    pub fn insert(&self, key: Digest, bytes: Arc<[u8]>) {
        let (shard, file) = self.shard_of(key);
        file.entries.get(&key).into_iter().for_each(StoredEntry::withdraw);
        lock(&shard.added).insert(key, bytes);
    }

    pub fn clear(&self) {
        for shard in &self.shards {
            shard
                .stored
                .get_or_init(ShardFile::default)
                .entries
                .values()
                .for_each(StoredEntry::withdraw);
            lock(&shard.added).clear();
        }
    }

    /// Keeps only the entries that were used.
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
            let kept = used().map(|(key, entry)| (key, &file.bytes[entry.place.clone()]));
            let added = added.iter().map(|(key, bytes)| (key, &**bytes));
            // Some file systems flush a file that is overwritten, and not one that is new.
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
        let index = usize::from(key.0[0]) % self.shards.len();
        let read = || ShardFile::decode(fs::read(self.path(index)?).ok()?);
        let shard = &self.shards[index];
        (shard, shard.stored.get_or_init(|| read().unwrap_or_default()))
    }

    fn path(&self, index: usize) -> Option<PathBuf> {
        Some(self.stem.as_ref()?.with_extension(index.to_string()))
    }
}

impl StoredEntry {
    fn withdraw(&self) {
        self.is_withdrawn.store(true, Relaxed);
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

    fn decode(bytes: Vec<u8>) -> Option<Self> {
        let (body, checksum) = bytes.split_last_chunk()?;
        if crc32fast::hash(body).to_le_bytes() != *checksum {
            return None;
        }
        let (mut entries, mut rest) = (DigestMap::default(), body);
        while let Some((key, after_key)) = rest.split_first_chunk() {
            let (length, after_length) = after_key.split_first_chunk()?;
            rest = after_length.get(u32::from_le_bytes(*length) as usize..)?;
            let place = body.len() - after_length.len()..body.len() - rest.len();
            entries.insert(Digest(*key), StoredEntry { place, ..StoredEntry::default() });
        }
        Some(Self { bytes, entries })
    }
}

//! The files of a memo.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rayon::prelude::*;
use zlib_rs::crc32::crc32;

use super::lock;
use crate::digest::Digest;

type Entries = HashMap<Digest, Arc<[u8]>>;

/// Entries, spread over files by their keys.
pub struct Shards {
    /// The files' path without their numbers; none if they stay in memory.
    stem: Option<PathBuf>,
    /// Each is `None` until it is first asked for something.
    shards: Vec<Mutex<Option<Shard>>>,
}

#[derive(Default)]
struct Shard {
    /// Read from the file, and not asked for so far.
    unused: Entries,
    used: Entries,
    has_changed: bool,
}

impl Shards {
    pub fn new(stem: Option<PathBuf>, count: usize) -> Self {
        Self { stem, shards: (0..count).map(|_| Mutex::new(None)).collect() }
    }

    pub fn get(&self, key: Digest) -> Option<Arc<[u8]>> {
        self.with_shard(key, |shard| {
            shard.used.extend(shard.unused.remove_entry(&key));
            shard.used.get(&key).cloned()
        })
    }

    pub fn insert(&self, key: Digest, bytes: Arc<[u8]>) {
        self.with_shard(key, |shard| {
            shard.unused.remove(&key);
            shard.used.insert(key, bytes);
            shard.has_changed = true;
        });
    }

    pub fn clear(&self) {
        for shard in &self.shards {
            *lock(shard) = Some(Shard { has_changed: true, ..Shard::default() });
        }
    }

    /// Keeps only the entries that were used.
    pub fn save(&self) {
        self.shards.par_iter().enumerate().for_each(|(index, shard)| {
            let Some(path) = self.path(index) else { return };
            match &*lock(shard) {
                None => _ = fs::remove_file(path),
                Some(shard) if shard.has_changed || !shard.unused.is_empty() => {
                    // Some file systems flush a file that is overwritten, and not one that is new.
                    _ = fs::remove_file(&path);
                    _ = fs::write(&path, encode(&shard.used));
                }
                Some(_) => {}
            }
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

    fn with_shard<R>(&self, key: Digest, visit: impl FnOnce(&mut Shard) -> R) -> R {
        let index = usize::from(key.0[0]) % self.shards.len();
        let read = || {
            let stored = self.path(index).and_then(|path| decode(&fs::read(path).ok()?));
            Shard { unused: stored.unwrap_or_default(), ..Shard::default() }
        };
        visit(lock(&self.shards[index]).get_or_insert_with(read))
    }

    fn path(&self, index: usize) -> Option<PathBuf> {
        Some(self.stem.as_ref()?.with_extension(index.to_string()))
    }
}

/// Each entry is its key, its length and its bytes. A checksum ends the file, so that one that is
/// cut off or altered reads as empty.
fn encode(entries: &Entries) -> Vec<u8> {
    let mut file = Vec::new();
    for (key, bytes) in entries {
        file.extend_from_slice(&key.0);
        file.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
        file.extend_from_slice(bytes);
    }
    file.extend(crc32(0, &file).to_le_bytes());
    file
}

fn decode(file: &[u8]) -> Option<Entries> {
    let (mut rest, checksum) = file.split_last_chunk()?;
    if crc32(0, rest).to_le_bytes() != *checksum {
        return None;
    }
    let mut entries = Entries::new();
    while let Some((key, after_key)) = rest.split_first_chunk() {
        let (length, after_length) = after_key.split_first_chunk()?;
        let (bytes, after) = after_length.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        entries.insert(Digest(*key), bytes.into());
        rest = after;
    }
    Some(entries)
}

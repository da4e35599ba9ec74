//! The cache of results that is kept between builds. Each result is stored under the hash of all
//! its inputs.

use std::cmp::Reverse;
use std::convert::Infallible;
use std::io::{self, Read};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::shard::Shards;
use crate::digest::Digest;
use crate::progress::Progress;

/// How many executables keep a cache in one output folder. A debug build script, a release build
/// script and the command-line tool may all share the folder.
const PROGRAMS_KEPT: usize = 3;
/// The number of hex digits in the name of an executable's cache folder.
const PROGRAM_DIGITS: usize = 16;
/// The maximum number of kinds of result. It must exceed the number that the stages declare.
const MAX_KINDS: usize = 48;

/// Describes one kind of cached result, of type `T`. The stage that computes the result declares
/// its `Memo` as a constant.
pub struct Memo<T> {
    name: &'static str,
    /// How many files the results are spread over.
    shards: usize,
    /// Whether each result is counted in the build's progress.
    counts_as_step: bool,
    result: PhantomData<T>,
}

impl<T> Memo<T> {
    pub const fn new(name: &'static str) -> Self {
        Self { name, shards: 1, counts_as_step: false, result: PhantomData }
    }

    /// Spreads the results over several files, so that an edit rewrites only a few of them. Use
    /// this when every sprite has a result.
    pub const fn sharded(self) -> Self {
        Self { shards: 16, ..self }
    }

    /// Counts each result in the build's progress, as made or as reused.
    pub const fn counted(self) -> Self {
        Self { counts_as_step: true, ..self }
    }
}

/// The cached results of every kind. A result that a build does not ask for is dropped on saving,
/// which bounds the size of the cache.
pub struct Memos {
    /// Where the results are saved, or `None` if they stay in memory.
    folder: Option<PathBuf>,
    /// The kinds that have been used so far, by name. This is searched for every sprite, so it is a
    /// fixed array that needs no lock.
    kinds: [OnceLock<(&'static str, Shards)>; MAX_KINDS],
    progress: Progress,
}

impl Memos {
    pub fn in_memory(progress: &Progress) -> Self {
        Self {
            folder: None,
            kinds: [const { OnceLock::new() }; MAX_KINDS],
            progress: progress.clone(),
        }
    }

    /// Opens the results that this executable saved in the folder `cache`. The caller must hold
    /// that folder's lock.
    pub fn open(cache: &Path, progress: &Progress) -> Self {
        Self { folder: program_folder(&cache.join("memos")), ..Self::in_memory(progress) }
    }

    /// Writes the results to disk. A kind that was never used is left as it is, because its stage
    /// did not run.
    pub fn save(&self) {
        for (_, shards) in self.kinds.iter().filter_map(OnceLock::get) {
            shards.save();
        }
    }

    /// Returns the cached result for `key`. A hit keeps the result in the cache when it is next
    /// saved.
    pub fn get<T: DeserializeOwned>(&self, memo: &Memo<T>, key: Digest) -> Option<T> {
        self.get_if(memo, key, |_| true)
    }

    /// Like `get`, but returns `None` if `is_valid` rejects the cached result.
    pub fn get_if<T: DeserializeOwned>(
        &self,
        memo: &Memo<T>,
        key: Digest,
        is_valid: impl FnOnce(&T) -> bool,
    ) -> Option<T> {
        let read = |bytes: &[u8]| postcard::from_bytes(bytes).ok().filter(is_valid);
        let result = self.shards(memo.name, memo.shards).find(key, read)?;
        if memo.counts_as_step {
            self.progress.count_reused();
        }
        Some(result)
    }

    pub fn insert<T: Serialize>(&self, memo: &Memo<T>, key: Digest, result: &T) {
        if let Ok(bytes) = postcard::to_allocvec(result) {
            self.shards(memo.name, memo.shards).insert(key, bytes.into());
        }
        if memo.counts_as_step {
            self.progress.count_made();
        }
    }

    /// Returns the cached result for `key`, or calls `make` and caches its result.
    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        memo: &Memo<T>,
        key: Digest,
        make: impl FnOnce() -> T,
    ) -> T {
        let Ok(result) = self.try_get_or_make(memo, key, || Ok::<_, Infallible>(make()));
        result
    }

    /// Like `get_or_make`, but `make` may fail. An error is not cached.
    pub fn try_get_or_make<T: Serialize + DeserializeOwned, E>(
        &self,
        memo: &Memo<T>,
        key: Digest,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some(result) = self.get(memo, key) {
            return Ok(result);
        }
        let result = make()?;
        self.insert(memo, key, &result);
        Ok(result)
    }

    /// Discards every result of one kind.
    pub fn forget<T>(&self, memo: &Memo<T>) {
        self.shards(memo.name, memo.shards).clear();
    }

    /// Returns the entries of the kind `name`. On first use, the kind takes the first free slot.
    fn shards(&self, name: &'static str, count: usize) -> &Shards {
        let open =
            || (name, Shards::new(self.folder.as_ref().map(|folder| folder.join(name)), count));
        let mut kinds = self.kinds.iter().map(|kind| kind.get_or_init(open));
        &kinds.find(|(other, _)| *other == name).expect("there is room for every kind").1
    }
}

/// Returns this executable's cache folder under `parent`, and creates it if needed.
///
/// Each executable has its own folder. A version number is not enough to tell them apart: another
/// revision, or another deflate library, produces different bytes.
fn program_folder(parent: &Path) -> Option<PathBuf> {
    let folder = parent.join(program_name(parent)?);
    if !folder.is_dir() {
        remove_oldest_programs(parent);
        fs::create_dir_all(&folder).ok()?;
    }
    Some(folder)
}

/// Returns a name for this executable that is derived from its content, so it survives the new file
/// times of a restored CI cache. The name is saved with a hash of the executable's path, length and
/// modification time, so that it is not recomputed for every build.
fn program_name(parent: &Path) -> Option<String> {
    let (path, saved_path) = (env::current_exe().ok()?, parent.join("last-program"));
    let metadata = fs::metadata(&path).ok()?;
    let stamp = format!("{} ", Digest::of((&path, metadata.len(), metadata.modified().ok()?)));
    let saved = fs::read_to_string(&saved_path).unwrap_or_default();
    if let Some(name) = saved.strip_prefix(&stamp).filter(|name| is_program_name(name.as_bytes())) {
        return Some(name.into());
    }
    let name = format!("{:08x}{:08x}", metadata.len() as u32, checksum(&path).ok()?);
    _ = fs::create_dir_all(parent).and_then(|()| fs::write(&saved_path, stamp + &name));
    Some(name)
}

/// Returns a file's CRC-32. A SHA-256 of the executable would take a tenth of a small project's
/// build time.
fn checksum(path: &Path) -> io::Result<u32> {
    let mut file = fs::File::open(path)?;
    let (mut buffer, mut hasher) = (vec![0; 1 << 16], crc32fast::Hasher::new());
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hasher.finalize())
}

fn is_program_name(name: &[u8]) -> bool {
    name.len() == PROGRAM_DIGITS && name.iter().all(u8::is_ascii_hexdigit)
}

/// Deletes the oldest executables' cache folders, to leave room for one more.
fn remove_oldest_programs(parent: &Path) {
    let is_program = |entry: &fs::DirEntry| is_program_name(entry.file_name().as_encoded_bytes());
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut programs = Vec::from_iter(entries.filter(is_program));
    programs.sort_by_cached_key(|entry| Reverse(entry.metadata().and_then(|m| m.modified()).ok()));
    for old in programs.iter().skip(PROGRAMS_KEPT - 1) {
        Shards::remove_all(&old.path());
    }
}

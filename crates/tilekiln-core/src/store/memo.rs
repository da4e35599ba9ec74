//! Results that are kept between builds, each under the digest of all that it follows from.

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

/// A debug build script, a release one and the command may share an output folder.
const PROGRAMS_KEPT: usize = 3;
/// How many hex digits name a program's folder.
const PROGRAM_DIGITS: usize = 16;
/// More than the stages declare.
const MOST_KINDS: usize = 48;

/// One kind of result. The stage that works it out declares this as a constant.
pub struct Memo<T> {
    name: &'static str,
    shards: usize,
    counts_as_step: bool,
    result: PhantomData<T>,
}

impl<T> Memo<T> {
    pub const fn new(name: &'static str) -> Self {
        Self { name, shards: 1, counts_as_step: false, result: PhantomData }
    }

    /// For results of which each sprite has one: an edit then rewrites few of them.
    pub const fn sharded(self) -> Self {
        Self { shards: 16, ..self }
    }

    /// Has each result show in the build's progress, as made or as reused.
    pub const fn counted(self) -> Self {
        Self { counts_as_step: true, ..self }
    }
}

/// The results of every kind. One that a build does not ask for is dropped, which bounds the size.
pub struct Memos {
    folder: Option<PathBuf>,
    /// The kinds that have been asked for, by name. Every sprite looks here, so there is no lock.
    kinds: [OnceLock<(&'static str, Shards)>; MOST_KINDS],
    progress: Progress,
}

impl Memos {
    pub fn in_memory(progress: &Progress) -> Self {
        Self {
            folder: None,
            kinds: [const { OnceLock::new() }; MOST_KINDS],
            progress: progress.clone(),
        }
    }

    /// Those that this program saved in `cache`. The caller must hold that folder's lock.
    pub fn open(cache: &Path, progress: &Progress) -> Self {
        Self { folder: own_folder(&cache.join("memos")), ..Self::in_memory(progress) }
    }

    /// A kind that was asked for nothing is left as it is: its stage did not run.
    pub fn save(&self) {
        self.kinds.iter().filter_map(OnceLock::get).for_each(|(_, shards)| shards.save());
    }

    pub fn get<T: DeserializeOwned>(&self, memo: &Memo<T>, key: Digest) -> Option<T> {
        self.get_if(memo, key, |_| true)
    }

    /// As `get`, for a result that may no longer hold.
    pub fn get_if<T: DeserializeOwned>(
        &self,
        memo: &Memo<T>,
        key: Digest,
        still_holds: impl FnOnce(&T) -> bool,
    ) -> Option<T> {
        let read = |bytes: &[u8]| postcard::from_bytes(bytes).ok().filter(still_holds);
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

    pub fn get_or_make<T: Serialize + DeserializeOwned>(
        &self,
        memo: &Memo<T>,
        key: Digest,
        make: impl FnOnce() -> T,
    ) -> T {
        let Ok(result) = self.try_get_or_make(memo, key, || Ok::<_, Infallible>(make()));
        result
    }

    /// A failure is not remembered.
    pub fn try_get_or_make<T: Serialize + DeserializeOwned, E>(
        &self,
        memo: &Memo<T>,
        key: Digest,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        match self.get(memo, key) {
            Some(result) => Ok(result),
            None => make().inspect(|result| self.insert(memo, key, result)),
        }
    }

    pub fn forget<T>(&self, memo: &Memo<T>) {
        self.shards(memo.name, memo.shards).clear();
    }

    fn shards(&self, name: &'static str, count: usize) -> &Shards {
        let open =
            || (name, Shards::new(self.folder.as_ref().map(|folder| folder.join(name)), count));
        let mut kinds = self.kinds.iter().map(|kind| kind.get_or_init(open));
        &kinds.find(|(other, _)| *other == name).expect("there is room for every kind").1
    }
}

/// Each program has a folder of its own. A version number is not enough to tell them apart:
/// another revision, or another deflate library, makes other bytes.
fn own_folder(parent: &Path) -> Option<PathBuf> {
    let own = parent.join(program(parent)?);
    if !own.is_dir() {
        remove_oldest_programs(parent);
        fs::create_dir_all(&own).ok()?;
    }
    Some(own)
}

/// Names this executable by its content, which outlasts a restored cache's new file times. The name
/// is noted beside its length and time, so that it is not worked out for every build.
fn program(parent: &Path) -> Option<String> {
    let (path, note) = (env::current_exe().ok()?, parent.join("last-program"));
    let file = fs::metadata(&path).ok()?;
    let stamp = format!("{} ", Digest::of((&path, file.len(), file.modified().ok()?)));
    let noted = fs::read_to_string(&note).unwrap_or_default();
    if let Some(name) = noted.strip_prefix(&stamp).filter(|name| is_program_name(name.as_bytes())) {
        return Some(name.into());
    }
    let name = format!("{:08x}{:08x}", file.len() as u32, checksum(&path).ok()?);
    _ = fs::create_dir_all(parent).and_then(|()| fs::write(&note, stamp + &name));
    Some(name)
}

/// A digest of the executable would take a tenth of a small project's build.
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

fn remove_oldest_programs(parent: &Path) {
    let is_program = |entry: &fs::DirEntry| is_program_name(entry.file_name().as_encoded_bytes());
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut programs = Vec::from_iter(entries.filter(is_program));
    programs.sort_by_cached_key(|entry| Reverse(entry.metadata().and_then(|m| m.modified()).ok()));
    for old in programs.iter().skip(PROGRAMS_KEPT - 1) {
        Shards::remove_all(&old.path());
    }
}

//! The lock: where each picture stood against its anchor when it was accepted, and the ids that
//! editors know it by.

mod entry;
mod ids;
mod text;

use std::ops::Range;
use std::path::Path;
use std::{fs, io};

#[cfg(feature = "tools")]
pub use entry::Heights;
pub use entry::{Entry, Key, ShortDigest};
pub use ids::IdEntry;

use crate::error::{Error, Result};

#[derive(Debug, Default)]
pub struct Lock {
    /// In order of their keys. A merge may leave several with one key.
    entries: Vec<Entry>,
    /// In order of their names.
    ids: Vec<IdEntry>,
}

impl Lock {
    pub fn new(mut entries: Vec<Entry>, mut ids: Vec<IdEntry>) -> Self {
        entries.sort_by(|a, b| a.key().cmp(&b.key()));
        entries.dedup();
        ids.sort();
        ids.dedup();
        Self { entries, ids }
    }

    /// `None` if there is no such file. `shown` is its path as messages show it.
    pub fn read(path: &Path, shown: &str) -> Result<Option<Self>> {
        match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            read => text::parse(&read.map_err(Error::io("read", path))?, shown).map(Some),
        }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn ids(&self) -> &[IdEntry] {
        &self.ids
    }

    /// Where the entries with this key are.
    pub fn places_of(&self, key: Key) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.key() < key);
        start..start + self.entries[start..].iter().take_while(|entry| entry.key() == key).count()
    }

    /// Those that have the key of the one before them.
    pub fn repeated(&self) -> impl Iterator<Item = &Entry> {
        self.entries.array_windows().filter(|[a, b]| a.key() == b.key()).map(|[_, second]| second)
    }
}

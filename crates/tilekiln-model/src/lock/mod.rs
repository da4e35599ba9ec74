//! The lock file's contents: where each picture was relative to its anchor when the user ran
//! `tilekiln accept`, and the ids by which editors refer to the art.

mod entry;
mod file;
mod ids;
mod text;

use std::collections::HashSet;
use std::ops::Range;

use crate::config::IdKind;

pub use entry::{Entry, Heights, Key};
pub use file::Turn;
pub use ids::{ArtKind, IdEntry, SheetCell};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lock {
    /// The accepted pictures, sorted by key. A version control merge may leave several with one
    /// key.
    entries: Vec<Entry>,
    /// The id lines, sorted by the name of the art.
    ids: Vec<IdEntry>,
    /// The kind of ids, hashed or small, that the project began with. It is `None` until ids have
    /// been recorded together with the data that recognises their art.
    id_kind: Option<IdKind>,
}

impl Lock {
    /// Sorts the lines and removes exact duplicates.
    pub fn new(mut entries: Vec<Entry>, mut ids: Vec<IdEntry>, id_kind: Option<IdKind>) -> Self {
        entries.sort_by(|a, b| a.key().cmp(&b.key()));
        entries.dedup();
        ids.sort();
        ids.dedup();
        Self { entries, ids, id_kind }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn ids(&self) -> &[IdEntry] {
        &self.ids
    }

    pub fn id_kind(&self) -> Option<IdKind> {
        self.id_kind
    }

    /// Whether `accept` has recorded any art. A build records only ids.
    pub fn has_accepted_art(&self) -> bool {
        !self.entries.is_empty()
    }

    /// Keeps only the lines for art with one of these names. If no id line is left, the kind of ids
    /// is forgotten too.
    pub fn narrowed_to(mut self, names: &HashSet<&str>) -> Self {
        self.entries.retain(|entry| names.contains(&*entry.sprite));
        self.ids.retain(|entry| names.contains(&*entry.ids_of));
        if self.ids.is_empty() {
            self.id_kind = None;
        }
        self
    }

    /// Returns the range of [`Lock::entries`] that have this key.
    pub fn indices_of_key(&self, key: Key) -> Range<usize> {
        let start = self.entries.partition_point(|entry| entry.key() < key);
        start..start + self.entries[start..].iter().take_while(|entry| entry.key() == key).count()
    }

    /// Returns the entries that have the same key as the entry before them.
    pub fn repeated(&self) -> impl Iterator<Item = &Entry> {
        self.entries.array_windows().filter(|[a, b]| a.key() == b.key()).map(|[_, second]| second)
    }
}

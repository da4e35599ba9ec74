//! The lock: where each picture stood against its anchor when it was accepted, and the ids that
//! editors know it by.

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
    /// In order of their keys. A merge may leave several with one key.
    entries: Vec<Entry>,
    /// In order of their names.
    ids: Vec<IdEntry>,
    /// `None` until ids are recorded with all that their art is recognised by.
    id_kind: Option<IdKind>,
}

impl Lock {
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

    /// Only the lines of the art that has one of these names.
    pub fn narrowed_to(mut self, names: &HashSet<&str>) -> Self {
        self.entries.retain(|entry| names.contains(&*entry.sprite));
        self.ids.retain(|entry| names.contains(&*entry.ids_of));
        Self { id_kind: self.id_kind.filter(|_| !self.ids.is_empty()), ..self }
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

//! A manifest's list of one kind of entry, such as sprites, which can be found by name or by id.
//!
//! A table is stored as a JSON object. A reload is a switch to a newer build's manifest while the
//! game runs.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Index;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Named entries, stored as an object. An entry's id is its index in the byte order of the names,
/// except that a [reload](super::Manifest::reload) keeps the existing ids.
///
/// Indexing with an id from another manifest may panic.
///
/// ```
/// use tilekiln_runtime::SpriteId;
/// use tilekiln_runtime::manifest::Table;
///
/// let table = Table::<SpriteId, _>::from_iter([("wall".into(), 2), ("floor".into(), 0)]);
/// let wall = table.id("wall").unwrap();
/// assert_eq!((table.name(wall), table[wall]), ("wall", 2));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<Id, T> {
    entries: Vec<(String, T)>,
    /// The indices of the entries, in the order of their names.
    by_name: Vec<usize>,
    id: PhantomData<Id>,
}

impl<Id: From<usize> + Into<usize>, T> Table<Id, T> {
    /// The id of the entry with this name.
    pub fn id(&self, name: &str) -> Option<Id> {
        let found = self.by_name.binary_search_by_key(&name, |&index| &self.entries[index].0);
        Some(self.by_name[found.ok()?].into())
    }

    /// The entry with this name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.id(name).map(|id| &self[id])
    }

    /// The name of the entry with this id.
    pub fn name(&self, id: Id) -> &str {
        &self.entries[id.into()].0
    }

    /// Every entry with its id and name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Id, &str, &T)> {
        let entries = self.entries.iter().enumerate();
        entries.map(|(index, (name, entry))| (Id::from(index), name.as_str(), entry))
    }

    /// How many entries there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether the table has no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<Id, T> Table<Id, T> {
    /// Creates a table in which each entry's id is its index in `entries`.
    fn in_order(entries: Vec<(String, T)>) -> Self {
        let mut by_name = Vec::from_iter(0..entries.len());
        by_name.sort_by_key(|&index| &entries[index].0);
        Self { entries, by_name, id: PhantomData }
    }

    /// Renumbers the entries, so that each name has the id that it has in `older`. New names get
    /// the ids after those. A name that only `older` has gets the entry that `stand_in` makes from
    /// its old one.
    pub(super) fn with_ids_of(self, older: &Self, stand_in: impl Fn(&T) -> T) -> Self {
        let mut newer = BTreeMap::from_iter(self.entries);
        let mut entries = Vec::from_iter(older.entries.iter().map(|(name, old)| {
            (name.clone(), newer.remove(name).unwrap_or_else(|| stand_in(old)))
        }));
        entries.extend(newer);
        Self::in_order(entries)
    }
}

impl<Id, T> Default for Table<Id, T> {
    fn default() -> Self {
        Self::in_order(Vec::new())
    }
}

impl<Id: Into<usize>, T> Index<Id> for Table<Id, T> {
    type Output = T;
    fn index(&self, id: Id) -> &T {
        &self.entries[id.into()].1
    }
}

impl<Id, T> FromIterator<(String, T)> for Table<Id, T> {
    /// Of several entries with one name, the first is kept.
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        Self { by_name: Vec::from_iter(0..entries.len()), entries, id: PhantomData }
    }
}

impl<Id, T: Serialize> Serialize for Table<Id, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries.iter().map(|(name, entry)| (name, entry)))
    }
}

impl<'de, Id, T: Deserialize<'de>> Deserialize<'de> for Table<Id, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BTreeMap::deserialize(deserializer).map(Self::from_iter)
    }
}

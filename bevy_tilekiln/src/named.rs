//! Art by its generated constant, or by its name.

use bevy::prelude::*;
use tilekiln_runtime::manifest::Table;
use tilekiln_runtime::{MapId, SpriteId};

/// An entry of the manifest. Components take an id or a name, and make one of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Named<Id> {
    /// By a generated constant, or an id from the [`Art`](crate::Art).
    Id(Id),
    /// By its name, which needs no art to be loaded yet.
    Name(String),
}

impl<Id: Copy + From<usize> + Into<usize>> Named<Id> {
    /// It logs an error if there is no such entry.
    pub(crate) fn find<T>(&self, table: &Table<Id, T>, kind: &str) -> Option<Id> {
        let (id, name) = match self {
            Self::Id(id) => (Some(*id).filter(|&id| id.into() < table.len()), "of that id"),
            Self::Name(name) => (table.id(name), &**name),
        };
        if id.is_none() {
            error!("the manifest has no {kind} {name}");
        }
        id
    }
}

impl<Id> From<&str> for Named<Id> {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl<Id> From<String> for Named<Id> {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl From<SpriteId> for Named<SpriteId> {
    fn from(id: SpriteId) -> Self {
        Self::Id(id)
    }
}

impl From<MapId> for Named<MapId> {
    fn from(id: MapId) -> Self {
        Self::Id(id)
    }
}

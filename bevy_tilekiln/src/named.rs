//! A reference to a sprite or a map, by the constant that tilekiln generates for it or by its name.
//!
//! Sprites and maps are entries of the manifest, the file that lists all that tilekiln has built.

use bevy::prelude::*;
use tilekiln_runtime::manifest::Table;
use tilekiln_runtime::{MapId, SpriteId};

/// A reference to an entry of the manifest. The components `TileSprite` and `TileMap` take an id or
/// a name, and turn it into this.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Named<Id> {
    /// The entry's id, which is a constant that tilekiln has generated, or is looked up in the
    /// [`Art`](crate::Art) resource, which holds the loaded manifest.
    Id(Id),
    /// The entry's name, which can be used before the manifest has loaded.
    Name(String),
}

impl<Id: Copy + From<usize> + Into<usize>> Named<Id> {
    /// The entry's id in a table, if it is there.
    pub(crate) fn id_in<T>(&self, table: &Table<Id, T>) -> Option<Id> {
        match self {
            Self::Id(id) => Some(*id).filter(|&id| id.into() < table.len()),
            Self::Name(name) => table.id(name),
        }
    }

    /// Finds the entry's id in a table, which is the manifest's list of sprites or of maps. If
    /// there is no such entry, it logs an error, in which `kind` is the word for the entry:
    /// "sprite" or "map".
    pub(crate) fn find<T>(&self, table: &Table<Id, T>, kind: &str) -> Option<Id> {
        let id = self.id_in(table);
        match (id, self) {
            (None, Self::Id(_)) => error!("the manifest has no {kind} of that id"),
            (None, Self::Name(name)) => error!("the manifest has no {kind} {name}"),
            (Some(_), _) => {}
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

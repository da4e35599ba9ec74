//! The ids by which Tiled and Godot refer to sprites, terrains and variants, and the layout of the
//! exported tilesets. The resolve stage assigns the ids, and this module only looks them up. The
//! catalog is the list of all the art that the project has now.

mod collection;
mod lookup;
mod record;
mod tile_sheet;
mod variants;

pub use collection::Collection;
pub use lookup::Meaning;
pub use record::{Id, Record};
pub use tile_sheet::{SheetTile, TileSheet};
pub use variants::{Block, VariantList};

use std::collections::HashMap;

use crate::config::IdKind;
use crate::lock::ArtKind;

/// The file in the output folder that lists the ids, for programs that write maps.
pub const LISTING: &str = "ids.json";

/// A project's ids. The default value is empty, for a project that exports to no editor.
#[derive(Debug, Default)]
pub struct Ids {
    pub kind: IdKind,
    /// Whether these ids are exported to Tiled or Godot.
    pub has_editor: bool,
    /// The records of the art in the catalog, followed by the records of art that is gone.
    records: Vec<Record>,
    /// How many records at the start of `records` are for art in the catalog.
    present_count: usize,
    /// The record that each id belongs to.
    owners: HashMap<Id, Owner>,
    /// The index of each record of art in the catalog, by the art's kind and then its name.
    by_name: HashMap<ArtKind, HashMap<String, usize>>,
}

/// The record that an id belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Owner {
    /// The record's index.
    pub record: usize,
    /// Whether the lock file holds the id, so that a fresh clone is sure to give it to the same
    /// art.
    pub is_recorded: bool,
}

impl Ids {
    /// Indexes the records by name. The first `present_count` must be for art in the catalog.
    pub fn new(
        kind: IdKind,
        has_editor: bool,
        records: Vec<Record>,
        present_count: usize,
        owners: HashMap<Id, Owner>,
    ) -> Self {
        let mut by_name = HashMap::<_, HashMap<_, _>>::new();
        for (index, record) in records[..present_count].iter().enumerate() {
            by_name.entry(record.kind).or_default().insert(record.name.clone(), index);
        }
        Self { kind, has_editor, records, present_count, owners, by_name }
    }

    /// The records of the art in the catalog.
    pub fn present_records(&self) -> &[Record] {
        &self.records[..self.present_count]
    }
}

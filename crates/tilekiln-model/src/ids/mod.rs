//! The ids by which editors know sprites, terrains and variants, and the tilesets that those ids
//! point into. The resolve stage gives the ids out, and this module only answers questions on them.

mod collection;
mod lookup;
mod record;
mod tile_sheet;
mod variants;

pub use collection::Collection;
pub use lookup::Meaning;
pub use record::{Id, Record};
pub use tile_sheet::{SheetTile, TileSheet};
pub use variants::{VariantList, tile_and_block};

use std::collections::HashMap;

use crate::config::IdKind;
use crate::lock::ArtKind;

/// The file in the output folder that lists the ids, for programs that write maps.
pub const LISTING: &str = "ids.json";

/// A project's ids. The default, for a project that exports to no editor, has none.
#[derive(Debug, Default)]
pub struct Ids {
    pub kind: IdKind,
    /// Whether Tiled or Godot is given these ids.
    pub has_editor: bool,
    /// The records of the art in the catalog, followed by those of art that is gone.
    records: Vec<Record>,
    /// How many of the records are of art in the catalog.
    present: usize,
    owners: HashMap<Id, Owner>,
    /// The index of each record of art in the catalog, by the art's kind and then its name.
    by_name: HashMap<ArtKind, HashMap<String, usize>>,
}

/// The record that an id belongs to.
#[derive(Clone, Copy, Debug)]
pub struct Owner {
    /// The record's index.
    pub record: usize,
    /// Whether the lock holds the id, so that a fresh clone is sure to give it to the same art.
    pub is_recorded: bool,
}

impl Ids {
    /// The first `present` of the `records` are those of the art in the catalog.
    pub fn new(
        kind: IdKind,
        has_editor: bool,
        records: Vec<Record>,
        present: usize,
        owners: HashMap<Id, Owner>,
    ) -> Self {
        let mut by_name = HashMap::<_, HashMap<_, _>>::new();
        for (index, record) in records[..present].iter().enumerate() {
            by_name.entry(record.kind).or_default().insert(record.name.clone(), index);
        }
        Self { kind, has_editor, records, present, owners, by_name }
    }

    /// The records of the art in the catalog.
    pub fn present_records(&self) -> &[Record] {
        &self.records[..self.present]
    }
}

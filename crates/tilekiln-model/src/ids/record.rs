//! A map editor's id, and the record of the ids that one sprite, terrain or terrain variant has.

use tilekiln_core::digest::ShortDigest;

use crate::lock::{ArtKind, IdEntry, SheetCell};

/// A value that an editor stores in a map to refer to art.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Id {
    /// A sprite's tile id in Tiled.
    Tiled(u32),
    /// The id of an atlas source (one image and its tiles) in the exported Godot `TileSet`.
    Godot(u32),
    /// The name of a terrain's exported files, by which a map refers to them.
    Files(String),
    /// A variant's block of rows on its terrain's exported sheets. `list` is the name of the
    /// [`VariantList`](super::VariantList) that the variant belongs to.
    Block { list: String, block: u32 },
}

/// One piece of art and its ids, as they were last recorded.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub kind: ArtKind,
    pub name: String,
    /// The sprite's position on its sheet, if it was sliced from one.
    pub cell: Option<SheetCell>,
    /// A hash of the visible pixels, or `None` for blank art.
    pub pixels: Option<ShortDigest>,
    /// A hash of which pixels are visible, whatever their colours.
    pub shape: Option<ShortDigest>,
    /// Whether the art was deleted. Its ids are then never reused.
    pub is_retired: bool,
    /// Whether two version control branches gave these ids to different art.
    pub is_contested: bool,
    /// The ids, sorted. Art that two branches have numbered differently keeps both numbers.
    pub ids: Vec<Id>,
}

impl Id {
    /// Returns this id and any that it reserves: a terrain's Godot id also reserves the next one,
    /// for its dual-grid tileset.
    pub fn with_companions(&self, kind: ArtKind) -> impl Iterator<Item = Self> + use<> {
        let dual_set = match (self, kind) {
            (&Self::Godot(id), ArtKind::Terrain) => Some(Self::Godot(id + 1)),
            _ => None,
        };
        [self.clone()].into_iter().chain(dual_set)
    }
}

impl Record {
    /// Adds ids, keeping the list sorted and free of duplicates.
    pub fn add(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.ids.extend(ids);
        self.ids.sort();
        self.ids.dedup();
    }

    /// Returns the ids that identify the art itself. A sprite's blocks are left out, as they only
    /// say where a terrain uses it.
    pub fn own_ids(&self) -> impl Iterator<Item = &Id> {
        self.ids
            .iter()
            .filter(|id| self.kind == ArtKind::Variant || !matches!(id, Id::Block { .. }))
    }

    /// Whether two records seem to describe the same art, as after a merge: they are of one kind,
    /// and one has all of the other's [`own_ids`](Self::own_ids).
    pub fn seems_same_art_as(&self, other: &Self) -> bool {
        let is_subset = |a: &Self, b: &Self| {
            a.own_ids().next().is_some() && a.own_ids().all(|id| b.ids.contains(id))
        };
        self.kind == other.kind && (is_subset(self, other) || is_subset(other, self))
    }

    pub fn tiled_ids(&self) -> impl Iterator<Item = u32> {
        self.ids.iter().filter_map(|id| if let Id::Tiled(id) = id { Some(*id) } else { None })
    }

    pub fn godot_ids(&self) -> impl Iterator<Item = u32> {
        self.ids.iter().filter_map(|id| if let Id::Godot(id) = id { Some(*id) } else { None })
    }

    /// Returns the name of a terrain's exported files, if one is recorded.
    pub fn files(&self) -> Option<&str> {
        self.ids.iter().find_map(|id| if let Id::Files(name) = id { Some(&**name) } else { None })
    }

    /// Returns the art's blocks in the variant list named `wanted`.
    pub fn blocks_in(&self, wanted: &str) -> impl Iterator<Item = u32> {
        self.ids.iter().filter_map(move |id| match id {
            Id::Block { list, block } if list == wanted => Some(*block),
            _ => None,
        })
    }

    /// Converts the record to lines of the lock file. A line holds one id of each type, so a second
    /// id of a type goes on another line.
    pub fn lines(&self) -> Vec<IdEntry> {
        let mut lines = Vec::<IdEntry>::new();
        for id in &self.ids {
            if !lines.iter_mut().any(|line| try_add_to_line(id, line)) {
                let mut line = IdEntry {
                    ids_of: self.name.clone(),
                    kind: Some(self.kind),
                    cell: self.cell.clone(),
                    retired: self.is_retired,
                    contested: self.is_contested,
                    pixels: self.pixels,
                    shape: self.shape,
                    ..IdEntry::default()
                };
                try_add_to_line(id, &mut line);
                lines.push(line);
            }
        }
        // A reader infers these kinds: a line with `files` is a terrain's, and any other a
        // sprite's.
        for line in &mut lines {
            if self.kind == ArtKind::Sprite || line.files.is_some() {
                line.kind = None;
            }
        }
        lines
    }
}

/// Adds an id to a line. Returns `false` if the line already has a different id of that type.
fn try_add_to_line(id: &Id, line: &mut IdEntry) -> bool {
    match id {
        Id::Tiled(id) => line.tiled.get_or_insert(*id) == id,
        Id::Godot(id) => line.godot.get_or_insert(*id) == id,
        Id::Files(name) => line.files.get_or_insert_with(|| name.clone()) == name,
        Id::Block { list, block } => line.blocks.entry(list.clone()).or_insert(*block) == block,
    }
}

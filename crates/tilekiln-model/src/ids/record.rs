//! An id, and the record of the ids that one piece of art has.

use tilekiln_core::digest::ShortDigest;

use crate::lock::{ArtKind, IdEntry, SheetCell};

/// Something that an editor stores in place of the art itself.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Id {
    /// A sprite's tile id in Tiled.
    Tiled(u32),
    /// A source id in Godot.
    Godot(u32),
    /// The name of a terrain's exported files, by which a map refers to them.
    Files(String),
    /// A variant's block of rows on its terrain's exported sheets. `list` names the variants that
    /// it is one of.
    Block { list: String, block: u32 },
}

/// One piece of art, as it was when its ids were last recorded.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub kind: ArtKind,
    pub name: String,
    pub cell: Option<SheetCell>,
    pub pixels: Option<ShortDigest>,
    pub shape: Option<ShortDigest>,
    pub is_retired: bool,
    pub is_contested: bool,
    /// Sorted. Art that two branches have numbered differently keeps both numbers.
    pub ids: Vec<Id>,
}

impl Id {
    /// This id, and any other that art of this kind takes with it.
    pub fn with_companions(&self, kind: ArtKind) -> impl Iterator<Item = Self> + use<> {
        let dual_set = match (self, kind) {
            (&Self::Godot(id), ArtKind::Terrain) => Some(Self::Godot(id + 1)),
            _ => None,
        };
        [self.clone()].into_iter().chain(dual_set)
    }
}

impl Record {
    pub fn add(&mut self, ids: impl IntoIterator<Item = Id>) {
        self.ids.extend(ids);
        self.ids.sort();
        self.ids.dedup();
    }

    /// The ids that stand for the art itself. A sprite's blocks only say where it is used.
    pub fn own_ids(&self) -> impl Iterator<Item = &Id> {
        self.ids
            .iter()
            .filter(|id| self.kind == ArtKind::Variant || !matches!(id, Id::Block { .. }))
    }

    /// Whether both seem to be lines of one piece of art, as a merge leaves them.
    pub fn has_ids_of(&self, other: &Self) -> bool {
        let is_within = |a: &Self, b: &Self| {
            a.own_ids().next().is_some() && a.own_ids().all(|id| b.ids.contains(id))
        };
        self.kind == other.kind && (is_within(self, other) || is_within(other, self))
    }

    pub fn tiled_ids(&self) -> impl Iterator<Item = u32> {
        self.ids.iter().filter_map(|id| if let Id::Tiled(id) = id { Some(*id) } else { None })
    }

    pub fn godot_ids(&self) -> impl Iterator<Item = u32> {
        self.ids.iter().filter_map(|id| if let Id::Godot(id) = id { Some(*id) } else { None })
    }

    pub fn files(&self) -> Option<&str> {
        self.ids.iter().find_map(|id| if let Id::Files(name) = id { Some(&**name) } else { None })
    }

    pub fn blocks_in(&self, wanted: &str) -> impl Iterator<Item = u32> {
        self.ids.iter().filter_map(move |id| match id {
            Id::Block { list, block } if list == wanted => Some(*block),
            _ => None,
        })
    }

    /// A line has room for one id of each sort, so a second one goes on another line.
    pub fn lines(&self) -> Vec<IdEntry> {
        let mut lines = Vec::<IdEntry>::new();
        for id in &self.ids {
            if !lines.iter_mut().any(|line| put(id, line)) {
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
                put(id, &mut line);
                lines.push(line);
            }
        }
        for line in &mut lines {
            if self.kind == ArtKind::Sprite || line.files.is_some() {
                line.kind = None;
            }
        }
        lines
    }
}

/// Writes an id on a line. `false` if the line already has one of its sort.
fn put(id: &Id, line: &mut IdEntry) -> bool {
    match id {
        Id::Tiled(id) => line.tiled.get_or_insert(*id) == id,
        Id::Godot(id) => line.godot.get_or_insert(*id) == id,
        Id::Files(name) => line.files.get_or_insert_with(|| name.clone()) == name,
        Id::Block { list, block } => line.blocks.entry(list.clone()).or_insert(*block) == block,
    }
}

//! Ids and the art that has them, read from the lock's lines and written to them.

use std::collections::{BTreeMap, HashSet};

use super::painted::Painted;
use crate::config::IdKind;
use crate::lock::{ArtKind, IdEntry, Key, Lock, SheetCell, ShortDigest};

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
    /// Lines that describe the same art become one record. The live records come first.
    pub fn all_in(lock: &Lock, kind: IdKind, painted: &Painted) -> Vec<Self> {
        let mut merged = BTreeMap::<_, Self>::new();
        for line in lock.ids() {
            let key = (&line.ids_of, line.kind(), &line.cell, line.pixels, line.contested);
            let record = merged.entry(key).or_insert_with(|| Self::describing(line, lock));
            record.is_retired |= line.retired;
            record.add(ids_on(line, kind, painted));
        }
        let mut records = Vec::from_iter(merged.into_values());

        // A merge may bring back a line from before its id was withdrawn.
        let contested = records.iter().filter(|record| record.is_contested);
        let contested = HashSet::<Id>::from_iter(contested.flat_map(|record| record.ids.clone()));
        for record in records.iter_mut().filter(|record| !record.is_contested) {
            record.ids.retain(|id| !contested.contains(id));
        }
        records.sort_by_key(|record| record.is_retired);
        records
    }

    fn describing(line: &IdEntry, lock: &Lock) -> Self {
        let accepted_shape = || {
            let places = lock.places_of(Key { sprite: &line.ids_of, theme: None, tile: None });
            Some(lock.entries()[places].first()?.shape)
        };
        Self {
            kind: line.kind(),
            name: line.ids_of.clone(),
            cell: line.cell.clone(),
            pixels: line.pixels,
            shape: line.pixels.and(line.shape.or_else(accepted_shape)),
            is_retired: line.contested,
            is_contested: line.contested,
            ids: Vec::new(),
        }
    }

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

/// A stored line may have a number of the kind that the project does not use. That one counts only
/// if a map has it.
pub fn ids_on(line: &IdEntry, kind: IdKind, painted: &Painted) -> Vec<Id> {
    let (of_kind, of_other_kind) = match kind {
        IdKind::Small => (line.small, line.hashed),
        IdKind::Hashed => (line.hashed, line.small),
    };
    let mut ids = Vec::from_iter([line.tiled, of_kind].into_iter().flatten().map(Id::Tiled));
    ids.extend(of_other_kind.map(Id::Tiled).filter(|id| painted.is_on_a_map(id)));
    ids.extend(line.godot.map(Id::Godot));
    ids.extend(line.files.clone().map(Id::Files));
    for (list, &block) in &line.blocks {
        ids.push(Id::Block { list: list.clone(), block });
    }
    ids
}

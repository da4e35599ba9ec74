//! Reads the lock file's id lines into one record for each sprite, terrain or terrain sheet.

use std::collections::{BTreeMap, HashSet};

use tilekiln_model::config::IdKind;
use tilekiln_model::ids::{Id, Record};
use tilekiln_model::lock::{IdEntry, Key, Lock};

use super::painted::PaintedIds;

/// Returns the lock's records, with the retired ones (for deleted art) last. Lines that describe
/// the same art are merged into one record.
pub fn records_in(lock: &Lock, kind: IdKind, painted: &PaintedIds) -> Vec<Record> {
    let mut merged = BTreeMap::<_, Record>::new();
    for line in lock.ids() {
        let key = (&line.ids_of, line.kind(), &line.cell, line.pixels, line.contested);
        let record = merged.entry(key).or_insert_with(|| record_without_ids(line, lock));
        record.is_retired |= line.retired;
        record.add(ids_on(line, kind, painted));
    }
    let mut records = Vec::from_iter(merged.into_values());

    // A contested id is one that was withdrawn because two branches gave it to different art. A Git
    // merge may bring back a line from before the withdrawal.
    let contested = records.iter().filter(|record| record.is_contested);
    let contested = HashSet::<Id>::from_iter(contested.flat_map(|record| record.ids.clone()));
    for record in records.iter_mut().filter(|record| !record.is_contested) {
        record.ids.retain(|id| !contested.contains(id));
    }
    records.sort_by_key(|record| record.is_retired);
    records
}

/// Creates the record for a line, leaving out its ids. If the line has no shape hash (of which
/// pixels are visible), it takes the one that the lock has for the picture with the same name.
fn record_without_ids(line: &IdEntry, lock: &Lock) -> Record {
    let accepted_shape = || {
        let indices = lock.indices_of_key(Key { sprite: &line.ids_of, theme: None, tile: None });
        Some(lock.entries()[indices].first()?.shape)
    };
    Record {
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

/// Returns the ids on a line. An older line may also have a Tiled id of the kind (small or hashed)
/// that the project does not use, which counts only if a map is painted with it.
pub fn ids_on(line: &IdEntry, kind: IdKind, painted: &PaintedIds) -> Vec<Id> {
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

//! Writes `ids.json`, which lists the ids that tiles and sprites have in Tiled and Godot, for
//! programs that write maps.

use tilekiln_model::config::IdKind;
use tilekiln_model::ids::{Id, Ids};
use tilekiln_model::lock::{ArtKind, IdEntry};

/// Lists each sprite and terrain that is still in the project, leaving out a terrain's variant
/// sheets. Art that has several ids for one editor is listed with the lowest.
pub fn to_json(ids: &Ids) -> Vec<u8> {
    let mut entries = Vec::new();
    for record in ids.present_records() {
        if record.kind == ArtKind::Variant {
            continue;
        }
        let mut entry = IdEntry {
            ids_of: record.name.clone(),
            files: record.files().map(String::from),
            godot: record.godot_ids().next(),
            ..IdEntry::default()
        };
        for id in &record.ids {
            if let Id::Block { list, block } = id {
                entry.blocks.insert(list.clone(), *block);
            }
        }
        match ids.kind {
            IdKind::Small => entry.small = record.tiled_ids().next(),
            IdKind::Hashed => entry.hashed = record.tiled_ids().next(),
        }
        entries.push(entry);
    }
    serde_json::to_vec(&entries).expect("an entry's keys are all text")
}

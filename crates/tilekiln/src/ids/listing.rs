//! `ids.json`, which lists the ids for programs that write maps.

use std::fs;
use std::path::Path;

use super::Ids;
use super::numbering::LastOutput;
use super::painted::Painted;
use super::record::{Id, ids_on};
use crate::config::IdKind;
use crate::lock::{ArtKind, IdEntry};

pub const LISTING: &str = "ids.json";

impl Ids<'_> {
    /// The text of [`LISTING`], if any editor has ids.
    pub fn listing(&self) -> Option<Vec<u8>> {
        if !self.has_editor {
            return None;
        }
        let mut entries = Vec::new();
        for record in &self.records[..self.holders.all.len()] {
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
            match self.kind {
                IdKind::Small => entry.small = record.tiled_ids().next(),
                IdKind::Hashed => entry.hashed = record.tiled_ids().next(),
            }
            entries.push(entry);
        }
        Some(serde_json::to_vec(&entries).expect("an entry's keys are all text"))
    }
}

/// Until the lock holds them, only the last output knows which ids the art was exported with.
pub fn read(out: &Path, kind: IdKind, painted: &Painted) -> LastOutput {
    let json = fs::read(out.join(LISTING)).unwrap_or_default();
    let entries: Vec<IdEntry> = serde_json::from_slice(&json).unwrap_or_default();
    let sound = entries.iter().filter(|entry| entry.is_within_limits());
    sound
        .map(|entry| ((entry.kind(), entry.ids_of.clone()), ids_on(entry, kind, painted)))
        .collect()
}

//! Reads the ids listed in the previous build's output. They are needed only while a project's lock
//! file does not hold its ids yet, because its maps were painted with the exported ids.

use std::fs;
use std::path::Path;

use tilekiln_model::config::IdKind;
use tilekiln_model::ids::LISTING;
use tilekiln_model::lock::IdEntry;

use super::numbering::LastOutput;
use super::painted::PaintedIds;
use super::stored::ids_on;

/// Returns the ids listed in the output folder `out`. A missing or damaged listing gives no ids.
pub fn read(out: &Path, kind: IdKind, painted: &PaintedIds) -> LastOutput {
    let json = fs::read(out.join(LISTING)).unwrap_or_default();
    let entries: Vec<IdEntry> = serde_json::from_slice(&json).unwrap_or_default();
    let valid = entries.iter().filter(|entry| entry.is_within_limits());
    valid
        .map(|entry| ((entry.kind(), entry.ids_of.clone()), ids_on(entry, kind, painted)))
        .collect()
}

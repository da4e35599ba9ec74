//! Reads the ids that the last output lists. They are needed once, for a project whose lock does not
//! hold its ids yet, because its maps were painted with those.

use std::fs;
use std::path::Path;

use tilekiln_model::config::IdKind;
use tilekiln_model::ids::LISTING;
use tilekiln_model::lock::IdEntry;

use super::numbering::LastOutput;
use super::painted::Painted;
use super::stored::ids_on;

/// Until the lock holds them, only the last output knows which ids the art was exported with.
pub fn read(out: &Path, kind: IdKind, painted: &Painted) -> LastOutput {
    let json = fs::read(out.join(LISTING)).unwrap_or_default();
    let entries: Vec<IdEntry> = serde_json::from_slice(&json).unwrap_or_default();
    let sound = entries.iter().filter(|entry| entry.is_within_limits());
    sound
        .map(|entry| ((entry.kind(), entry.ids_of.clone()), ids_on(entry, kind, painted)))
        .collect()
}

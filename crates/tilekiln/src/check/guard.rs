//! The art that the lock does not guard, in words.

use super::{Evidence, Inspection};
use crate::base::Motion;
use crate::finding::Unaccepted;
use crate::model::Drawing;
use crate::wording::{counted, first_few};

/// The drawings that are redrawn or new, each with whether it is new.
pub fn unaccepted<'a>(inspection: &Inspection<'a>) -> Vec<(&'a Drawing, bool)> {
    if inspection.comparisons.is_empty() {
        return inspection.artwork.drawings().map(|drawing| (drawing, true)).collect();
    }
    let changed = inspection.comparisons_by_drawing().filter_map(|tiles| {
        let tile = tiles.iter().find(|tile| tile.motion == Motion::Redrawn)?;
        Some((tile.picture.drawing, tiles.iter().all(|tile| tile.accepted.is_none())))
    });
    changed.collect()
}

/// Empty if there is no lock.
pub fn list(evidence: &Evidence) -> Vec<Unaccepted> {
    let mut all = Vec::new();
    for inspection in evidence.inspections.iter().filter(|_| evidence.lock.is_some()) {
        all.extend(unaccepted(inspection).into_iter().map(|(drawing, is_new)| Unaccepted {
            sprite: inspection.artwork.name.clone(),
            file: drawing.origin.file.to_string(),
            is_new,
        }));
    }
    all
}

pub fn notes(evidence: &Evidence, unaccepted: &[Unaccepted]) -> Vec<String> {
    let mut notes = Vec::new();
    let kinds = [
        (true, "new", "`tilekiln accept --new`"),
        (false, "redrawn", "`tilekiln accept` with their names"),
    ];
    for (is_new, kind, command) in kinds {
        let of_kind = unaccepted.iter().filter(|one| one.is_new == is_new);
        let mut names = Vec::from_iter(of_kind.map(|one| &*one.sprite));
        names.dedup();
        if !names.is_empty() {
            let count = counted(names.len(), &format!("{kind} sprite"));
            notes.push(format!(
                "the lock does not guard {count} yet: {}. Run {command}",
                first_few(names.into_iter())
            ));
        }
    }
    let repeated = Vec::from_iter(evidence.lock.iter().flat_map(|lock| lock.repeated()));
    if !repeated.is_empty() {
        let names = first_few(repeated.iter().map(|entry| &*entry.sprite));
        notes.push(format!(
            "a merge has left the lock with two lines for {names}. `tilekiln accept --new` keeps those that fit the art"
        ));
    }
    notes
}

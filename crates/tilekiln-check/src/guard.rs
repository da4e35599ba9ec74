//! The art that the lock does not guard, in words.

use tilekiln_core::finding::Unaccepted;
use tilekiln_core::wording::{counted, first_few};
use tilekiln_model::base::Motion;
use tilekiln_model::catalog::Drawing;

use crate::{CheckContext, Inspection};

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

/// Every drawing that is redrawn or new, with whether it is new. Empty until some art is accepted.
pub fn unaccepted_drawings<'a>(
    context: &'a CheckContext,
) -> Vec<(&'a Inspection<'a>, &'a Drawing, bool)> {
    let mut all = Vec::new();
    if context.lock.is_none() {
        return all;
    }
    for inspection in &context.inspections {
        for (drawing, is_new) in unaccepted(inspection) {
            all.push((inspection, drawing, is_new));
        }
    }
    all
}

pub fn list(context: &CheckContext) -> Vec<Unaccepted> {
    let drawings = unaccepted_drawings(context).into_iter();
    let list = drawings.map(|(inspection, drawing, is_new)| {
        Unaccepted::new(inspection.artwork.name.clone(), drawing.origin.file.to_string(), is_new)
    });
    list.collect()
}

pub fn notes(context: &CheckContext, unaccepted: &[Unaccepted]) -> Vec<String> {
    let mut notes = Vec::new();
    let commands = &context.settings.commands;
    let accept_new = commands.plain("accept --new");
    let kinds = [
        (true, "new", format!("`{accept_new}`")),
        (false, "redrawn", format!("`{}` with their names", commands.plain("accept"))),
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
    let repeated = Vec::from_iter(context.lock.iter().flat_map(|lock| lock.repeated()));
    if !repeated.is_empty() {
        let names = first_few(repeated.iter().map(|entry| &*entry.sprite));
        notes.push(format!(
            "a merge has left the lock with two lines for {names}. `{accept_new}` keeps those that fit the art"
        ));
    }
    notes
}

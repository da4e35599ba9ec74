//! Lists the new and redrawn art, whose moves the lock can't detect until it is accepted.
//!
//! Accepting art records in the lock file where it stands relative to its anchor. An artwork is a
//! sprite or a terrain's sheet, and its drawings are its original picture and the themes'
//! replacements for it.

use tilekiln_core::finding::Unaccepted;
use tilekiln_core::wording::{counted, first_few};
use tilekiln_model::base::Motion;
use tilekiln_model::catalog::Drawing;

use crate::{CheckContext, Inspection};

/// An artwork's drawings that are new (`true`) or redrawn (`false`). A sheet's drawing is redrawn
/// if any tile is, and new only if no tile has a lock entry. Without a lock, all are new.
pub fn unaccepted<'a>(inspection: &Inspection<'a>) -> Vec<(&'a Drawing, bool)> {
    if inspection.comparisons.is_empty() {
        return inspection.artwork.drawings().map(|drawing| (drawing, true)).collect();
    }
    let mut changed = Vec::new();
    for tiles in inspection.comparisons_by_drawing() {
        // A picture with no lock entry also counts as `Redrawn`.
        if let Some(redrawn) = tiles.iter().find(|tile| tile.motion == Motion::Redrawn) {
            let is_new = tiles.iter().all(|tile| tile.accepted.is_none());
            changed.push((redrawn.picture.drawing, is_new));
        }
    }
    changed
}

/// Every drawing that is new (`true`) or redrawn (`false`). Empty until some art is accepted.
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

/// The report's list of new and redrawn drawings.
pub fn list(context: &CheckContext) -> Vec<Unaccepted> {
    let drawings = unaccepted_drawings(context).into_iter();
    let list = drawings.map(|(inspection, drawing, is_new)| {
        Unaccepted::new(inspection.artwork.name.clone(), drawing.origin.file.to_string(), is_new)
    });
    list.collect()
}

/// The report's notes on new art, redrawn art, and lock entries that a version-control merge has
/// duplicated.
pub fn notes(context: &CheckContext, unaccepted: &[Unaccepted]) -> Vec<String> {
    let mut notes = Vec::new();
    let commands = &context.settings.commands;
    let accept_new = commands.plain("accept --new");
    let kinds = [
        (true, "new", format!("`{accept_new}`")),
        (false, "redrawn", format!("`{}` with their names", commands.plain("accept"))),
    ];
    for (is_new, kind, command) in kinds {
        let of_kind = unaccepted.iter().filter(|drawing| drawing.is_new == is_new);
        let mut names = Vec::from_iter(of_kind.map(|drawing| &*drawing.sprite));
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

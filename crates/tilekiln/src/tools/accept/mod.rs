//! `tilekiln accept`: records each sprite's current position in the lock file, as approved.
//!
//! The lock file has an entry for each picture of a sprite: its original, and each theme's
//! replacement for it.

mod selector;

use std::collections::HashSet;
use std::ptr;

use rayon::prelude::*;
use serde::Serialize;
use tilekiln_check::Comparison;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Report;
use tilekiln_core::store::Store;
use tilekiln_import::IdUse;
use tilekiln_import::scan::FoundFile;
use tilekiln_model::base::Motion;
use tilekiln_model::lock::{Entry, Heights, Key, Lock};
use tilekiln_runtime::Offset;

use crate::pipeline::{Pipeline, Run};
use crate::project::Project;
use selector::Selector;

/// What [`accept`] is to record. The default is everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Globs that match sprite names or file paths. If empty, every sprite is selected.
    pub globs: Vec<String>,
    /// Whether to record only new names, and approve no change.
    pub only_new: bool,
    /// Records only this theme's replacements, or with `default` only the originals.
    pub theme: Option<String>,
}

/// What [`accept`] did. Each list has the names of sprites. A sheet's blank cells are recorded
/// too, but are not listed as new or removed.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Accepted {
    /// The lock file's path, relative to the project root.
    pub lock: String,
    /// Whether the lock file has changed, and so needs to be committed.
    pub has_changed: bool,
    /// The sprites that had no entry in the lock file.
    pub new: Vec<String>,
    /// The sprites that the lock file had under another name.
    pub renamed: Vec<String>,
    /// The sprites whose move is now approved.
    pub moved: Vec<String>,
    /// The sprites whose redrawn art is now approved.
    pub redrawn: Vec<String>,
    /// The sprites that no longer exist, and whose entries were removed.
    pub removed: Vec<String>,
    /// The result of checking the art afterwards.
    #[serde(flatten)]
    pub report: Report,
}

/// Records each selected sprite's position relative to its anchor, in the lock file beside the
/// settings. From then on, a check fails if the sprite moves.
///
/// ```no_run
/// use tilekiln::tools::{Selection, accept};
///
/// let mut selection = Selection::default();
/// selection.globs.push("props/**".into());
/// let accepted = accept(&tilekiln::Project::new("my-game"), &selection)?;
/// println!("approved the moves of {:?}", accepted.moved);
/// # Ok::<(), tilekiln::Error>(())
/// ```
///
/// # Errors
///
/// Fails if the settings are missing or invalid, a glob matches nothing, or the lock file is
/// damaged or can't be written. The lock file is then unchanged.
pub fn accept(project: &Project, selection: &Selection) -> Result<Accepted> {
    let (settings, pipeline) = (project.settings()?, Pipeline::new(project.clone())?);
    if !project.config_file().exists() {
        let message = format!(
            "there is no {} to keep the lock beside",
            project.shown(&project.config_file())
        );
        return Err(Error::usage(message).help("run `tilekiln init` first"));
    }
    let turn = project.take_turn()?;
    let (lock, accepted) = pipeline.run(&settings, |run| new_lock(run, &run.scan()?, selection))?;
    let has_changed = lock.write(&project.lock_file(), &turn)?;
    Ok(Accepted { has_changed, report: pipeline.check_again(&settings)?, ..accepted })
}

/// Returns the lock with the selection approved, and what has changed. The report is left empty.
pub(super) fn new_lock(
    run: Run,
    files: &[FoundFile],
    selection: &Selection,
) -> Result<(Lock, Accepted)> {
    let resolved = run.import_and_resolve(files, run.project.lock()?, IdUse::Record)?;
    let (old, mut context) = (&resolved.lock, run.inspect(&resolved)?);
    // `inspect` makes no comparisons until some art has been accepted.
    if context.lock.is_none() {
        context.compare_with(old, run.store)?;
    }
    let comparisons =
        Vec::from_iter(context.inspections.iter().flat_map(|inspection| &inspection.comparisons));
    let gone = gone(old, &comparisons);
    let selector = Selector::new(selection, run.art_folder(), &comparisons, &gone)?;

    let mut accepted =
        Accepted { lock: run.project.shown(&run.project.lock_file()), ..Accepted::default() };
    let updates = comparisons
        .par_iter()
        .map(|comparison| updated_entry(comparison, &selector, selection.only_new, run.store))
        .collect::<Result<Vec<_>>>()?;
    let mut entries = Vec::new();
    for (comparison, update) in comparisons.iter().zip(updates) {
        if let Some((entry, is_approved)) = update {
            accepted.count(comparison, is_approved);
            entries.push(entry);
        }
    }

    // Art that could not be loaded only seems gone, so then no entry is dropped.
    let may_drop = !selection.only_new && !resolved.may_lack_art();
    for entry in gone {
        let was_blank = entry.underside.0.is_empty();
        if !may_drop || !selector.selects_entry(entry) {
            entries.push(entry.clone());
        } else if !was_blank {
            push_once(&mut accepted.removed, &entry.sprite);
        }
    }
    // Map editor ids don't depend on what is approved, so all are recorded, whatever the selection.
    let mut lock = Lock::new(entries, old.ids().to_vec(), old.id_kind());
    if let (Some(lines), None) = (&resolved.id_lines, resolved.error_that_hides_art(run.settings)) {
        lock = lines.added_to(&lock);
    }
    Ok((lock, accepted))
}

/// Returns a picture's entry for the new lock file, and whether that approves its current state.
/// Returns `None` for a picture that has no entry and is not selected.
fn updated_entry(
    comparison: &Comparison,
    selector: &Selector,
    only_new: bool,
    store: &Store,
) -> Result<Option<(Entry, bool)>> {
    if selector.selects(comparison) && (!only_new || comparison.accepted.is_none()) {
        return Ok(Some((entry_of(comparison, store)?, true)));
    }
    let Some(entry) = comparison.accepted else { return Ok(None) };
    // The old entry takes the sprite's current name, which approves nothing.
    Ok(Some((Entry { sprite: comparison.picture.key.sprite.into(), ..entry.clone() }, false)))
}

impl Accepted {
    /// Adds the sprite to the list for its kind of change, if it has changed.
    fn count(&mut self, Comparison { picture, accepted, motion }: &Comparison, is_approved: bool) {
        let list = match (accepted, motion) {
            (None, _) if picture.art.is_blank() => return,
            (None, _) => &mut self.new,
            (_, Motion::Moved(_)) if is_approved => &mut self.moved,
            (_, Motion::Redrawn) if is_approved => &mut self.redrawn,
            (Some(entry), _) if entry.sprite != picture.key.sprite => &mut self.renamed,
            _ => return,
        };
        push_once(list, picture.key.sprite);
    }
}

/// Appends `name` unless it is already last. That is enough, as a sprite's entries are adjacent.
fn push_once(names: &mut Vec<String>, name: &str) {
    if names.last().is_none_or(|last| last != name) {
        names.push(name.to_owned());
    }
}

/// Returns the lock entries that match no current art, either by name or by pixels.
fn gone<'a>(lock: &'a Lock, comparisons: &[&Comparison]) -> Vec<&'a Entry> {
    let followed = HashSet::<_>::from_iter(
        comparisons.iter().filter_map(|comparison| comparison.accepted).map(ptr::from_ref),
    );
    let named =
        HashSet::<Key>::from_iter(comparisons.iter().map(|comparison| comparison.picture.key));
    let is_gone =
        |entry: &&Entry| !followed.contains(&ptr::from_ref(entry)) && !named.contains(&entry.key());
    lock.entries().iter().filter(is_gone).collect()
}

/// Makes the lock entry for a picture as it is now.
fn entry_of(Comparison { picture, .. }: &Comparison, store: &Store) -> Result<Entry> {
    let ink = picture.art.ink;
    // For each column of the visible art, the y just below its lowest opaque pixel, counted from
    // the art's top. A column with no opaque pixel keeps 0.
    let mut heights = vec![0; ink.size.width as usize];
    for point in picture.art.underside() {
        let Offset { x, y } = point - ink.origin;
        heights[x as usize] = y as i16;
    }
    Ok(Entry {
        sprite: picture.key.sprite.into(),
        theme: picture.key.theme.map(String::from),
        tile: picture.key.tile,
        canvas: picture.art.canvas,
        anchor: picture.anchor,
        art: ink.origin,
        off_grid: picture.misplacement.filter(|&offset| offset != Offset::ZERO),
        pixels: picture.pixels(),
        shape: picture.shape(store)?,
        underside: Heights(heights),
    })
}

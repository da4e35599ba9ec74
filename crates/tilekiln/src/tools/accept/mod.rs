//! `tilekiln accept`: records in the lock where the art stands.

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
use tilekiln_model::base::Motion;
use tilekiln_model::lock::{Entry, Heights, Key, Lock, Turn};
use tilekiln_runtime::Offset;

use crate::pipeline::{Pipeline, Run};
use crate::project::Project;
use selector::Selector;

/// What [`accept`] is to record. The default is everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Globs of sprites' names, or of their files. With none, every sprite is selected.
    pub globs: Vec<String>,
    /// Whether to record only new names, and approve no change.
    pub only_new: bool,
    /// Records only this theme's replacements, or with `default` only the originals.
    pub theme: Option<String>,
}

/// What [`accept`] did. Each list has the names of sprites.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Accepted {
    /// The lock, from the project's folder.
    pub lock: String,
    /// Those that it had no line for.
    pub new: Vec<String>,
    /// Those that it had under another name.
    pub renamed: Vec<String>,
    /// Those whose move is now approved.
    pub moved: Vec<String>,
    /// Those whose new drawing is now approved.
    pub redrawn: Vec<String>,
    /// Those that are gone, and whose lines were dropped.
    pub removed: Vec<String>,
    /// How the art fares afterwards.
    #[serde(flatten)]
    pub report: Report,
}

/// Records where each selected sprite stands against its anchor, in the lock beside the
/// settings. From then on, a check fails if it moves.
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
/// If the settings are missing or wrong, a glob matches nothing, or the lock is damaged or can't be
/// written. The lock is then as it was.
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
    let accepted = pipeline.run(&settings, |run| record(run, selection, &turn))?;
    Ok(Accepted { report: pipeline.check_again(&settings)?, ..accepted })
}

fn record(run: Run, selection: &Selection, turn: &Turn) -> Result<Accepted> {
    let resolved = run.import_and_resolve(&run.scan()?, run.project.lock()?, IdUse::Record)?;
    let (old, mut context) = (&resolved.lock, run.inspect(&resolved)?);
    if context.lock.is_none() {
        context.compare_with(old, run.store)?;
    }
    let comparisons = Vec::from_iter(context.inspections.iter().flat_map(|one| &one.comparisons));
    let gone = gone(old, &comparisons);
    let selector = Selector::new(selection, run.art_folder(), &comparisons, &gone)?;

    let mut accepted =
        Accepted { lock: run.project.shown(&run.project.lock_file()), ..Accepted::default() };
    let line = |&comparison: &&Comparison| {
        let is_selected = selector.selects(comparison);
        match comparison.accepted {
            _ if is_selected && (!selection.only_new || comparison.accepted.is_none()) => {
                entry_of(comparison, run.store).map(|entry| Some((entry, true)))
            }
            // A line follows its sprite's name, and approves nothing by that.
            kept => Ok(kept.map(|entry| {
                (Entry { sprite: comparison.picture.key.sprite.into(), ..entry.clone() }, false)
            })),
        }
    };
    let lines = comparisons.par_iter().map(line).collect::<Result<Vec<_>>>()?;
    let mut entries = Vec::new();
    for (comparison, (entry, is_approved)) in
        comparisons.iter().zip(lines).filter_map(|(one, line)| Some((one, line?)))
    {
        accepted.count(comparison, is_approved);
        entries.push(entry);
    }

    let may_drop = !selection.only_new && !resolved.may_lack_art();
    for entry in gone {
        match may_drop && selector.selects_line(entry) {
            true => push_once(&mut accepted.removed, &entry.sprite),
            false => entries.push(entry.clone()),
        }
    }
    // Ids mean the same whatever is approved, so all are recorded.
    let mut lock = Lock::new(entries, old.ids().to_vec(), old.id_kind());
    if let (Some(lines), None) = (&resolved.id_lines, resolved.error_that_hides_art(run.settings)) {
        lock = lines.added_to(&lock);
    }
    lock.write(&run.project.lock_file(), turn)?;
    Ok(accepted)
}

impl Accepted {
    fn count(&mut self, Comparison { picture, accepted, motion }: &Comparison, is_approved: bool) {
        let list = match (accepted, motion) {
            (None, _) => &mut self.new,
            (_, Motion::Moved(_)) if is_approved => &mut self.moved,
            (_, Motion::Redrawn) if is_approved => &mut self.redrawn,
            (Some(entry), _) if entry.sprite != picture.key.sprite => &mut self.renamed,
            _ => return,
        };
        push_once(list, picture.key.sprite);
    }
}

/// The lines of one sprite come one after another.
fn push_once(names: &mut Vec<String>, name: &str) {
    if names.last().is_none_or(|last| last != name) {
        names.push(name.to_owned());
    }
}

/// The lines that no picture has, by its name or by its pixels.
fn gone<'a>(lock: &'a Lock, comparisons: &[&Comparison]) -> Vec<&'a Entry> {
    let followed = HashSet::<_>::from_iter(
        comparisons.iter().filter_map(|one| one.accepted).map(ptr::from_ref),
    );
    let named = HashSet::<Key>::from_iter(comparisons.iter().map(|one| one.picture.key));
    let is_gone =
        |entry: &&Entry| !followed.contains(&ptr::from_ref(entry)) && !named.contains(&entry.key());
    lock.entries().iter().filter(is_gone).collect()
}

fn entry_of(Comparison { picture, .. }: &Comparison, store: &Store) -> Result<Entry> {
    let ink = picture.art.ink;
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

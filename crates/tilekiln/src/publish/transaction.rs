//! Changes to the output folder that all happen, or are all undone.
//!
//! The steps are written to a journal before the first is taken. Each step sets aside the file that
//! it replaces or removes. If a step fails, all are undone in reverse order; if the build is
//! killed, the next build undoes them. At the end, a file that was set aside is deleted if a build
//! wrote it, and is otherwise rescued: moved to [`RESCUED`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};

use super::files::{create_parent, duplicate, is_inside, is_present, remove_empty_parents, rename};

/// The folder that holds a subfolder for each transaction. It is outside `.cache`, because that may
/// be deleted at any time.
const TRANSACTIONS: &str = ".tilekiln-publishing";
const JOURNAL: &str = "journal";
/// The journal's name once its steps are either all taken or all undone.
const ENDED: &str = "ended";
/// The folder that rescued files are moved to, relative to the output folder.
pub const RESCUED: &str = ".cache/replaced";

/// The creation, replacement or removal of one file.
#[derive(Serialize, Deserialize)]
pub struct Step {
    /// The file's path, relative to the output folder, with `/` as the separator.
    pub path: String,
    /// The hash of the new content. `None` removes the file.
    pub new: Option<Digest>,
    /// The hash of the file that an earlier build left at this path, if any.
    pub old: Option<Digest>,
}

/// A file that no build wrote, and that was in the way.
pub struct Rescue {
    pub path: String,
    pub kept_at: PathBuf,
}

pub struct Transaction {
    output: PathBuf,
    /// The transaction's folder, relative to the output folder.
    name: String,
    steps: Vec<Step>,
}

impl Transaction {
    /// Picks an unused folder for a transaction. Nothing is written until [`Transaction::run`].
    pub fn new(output: &Path) -> Self {
        let mut names = (0..).map(|number| format!("{TRANSACTIONS}/{number}"));
        let name = names.find(|name| !is_present(&output.join(name))).expect("numbers do not end");
        Self { output: output.to_owned(), name, steps: Vec::new() }
    }

    /// Undoes the unfinished transactions of killed builds, and cleans up after finished ones.
    pub fn recover(output: &Path) -> Result<Vec<Rescue>> {
        let mut rescues = Vec::new();
        for entry in fs::read_dir(output.join(TRANSACTIONS)).into_iter().flatten().flatten() {
            let name = format!("{TRANSACTIONS}/{}", entry.file_name().display());
            let mut transaction = Self { output: output.to_owned(), name, steps: Vec::new() };
            if let Some(steps) = read_journal(&entry.path().join(JOURNAL)) {
                transaction.steps = steps;
                transaction.undo()?;
            } else {
                // An incomplete journal was still being written, so no step was taken.
                transaction.steps = read_journal(&entry.path().join(ENDED)).unwrap_or_default();
            }
            rescues.extend(transaction.clean_up());
        }
        _ = fs::remove_dir(output.join(TRANSACTIONS));
        Ok(rescues)
    }

    /// Returns a path, relative to the output folder, where this step's old file can be read while
    /// the transaction lasts.
    pub fn stand_in(&self, step: usize) -> String {
        format!("{}/{step}.png", self.name)
    }

    /// Takes all the steps, or none. `staged` has a file for each step with new content, in order.
    /// `stand_ins` has the indices of the steps whose old files must stay readable meanwhile.
    pub fn run(
        mut self,
        steps: Vec<Step>,
        staged: Vec<PathBuf>,
        stand_ins: &BTreeSet<usize>,
    ) -> Result<Vec<Rescue>> {
        self.steps = steps;
        if let Err(error) = self.write_journal() {
            self.clean_up();
            return Err(error);
        }
        if let Err(error) = self.take_steps(staged, stand_ins).and_then(|()| self.end()) {
            // If this fails too, the journal stays for the next build.
            if self.undo().is_ok() {
                self.clean_up();
            }
            return Err(error);
        }
        Ok(self.clean_up())
    }

    fn write_journal(&self) -> Result<()> {
        let path = self.file_path(JOURNAL);
        let json = serde_json::to_vec(&self.steps).expect("a journal has no maps");
        create_parent(&path)
            .and_then(|()| fs::write(&path, json))
            .map_err(Error::io("write", &path))
    }

    /// Makes the stand-ins (hard links to old files, or copies), then takes the steps in order.
    fn take_steps(&self, staged: Vec<PathBuf>, stand_ins: &BTreeSet<usize>) -> Result<()> {
        for &number in stand_ins {
            let target = self.output.join(&self.steps[number].path);
            let stand_in = self.output.join(self.stand_in(number));
            duplicate(&target, &stand_in).map_err(Error::io("read", &target))?;
        }
        let mut staged = staged.into_iter();
        for (number, step) in self.steps.iter().enumerate() {
            let (target, aside) = (self.output.join(&step.path), self.aside(number));
            match step.new.and_then(|_| staged.next()) {
                Some(new) => replace(&target, &new, &aside).map_err(Error::io("write", &target))?,
                None => {
                    ignore_not_found(rename(&target, &aside))
                        .map_err(Error::io("remove", &target))?;
                }
            }
        }
        Ok(())
    }

    /// Undoes the steps that the disk shows were taken. A file that was edited since is left alone.
    /// Then marks the transaction as ended.
    fn undo(&self) -> Result<()> {
        for (number, step) in self.steps.iter().enumerate().rev() {
            let (target, aside) = (self.output.join(&step.path), self.aside(number));
            let was_written = step.new.is_some() && Digest::of_file(&target).ok() == step.new;
            let undone = if is_present(&aside) && (was_written || !is_present(&target)) {
                create_parent(&target).and_then(|()| rename(&aside, &target))
            } else if was_written {
                fs::remove_file(&target)
            } else {
                Ok(())
            };
            undone.map_err(Error::io("restore", &target))?;
        }
        self.end()
    }

    /// Marks the transaction as ended, so that a later build does not undo it.
    fn end(&self) -> Result<()> {
        let ended = self.file_path(ENDED);
        rename(&self.file_path(JOURNAL), &ended).map_err(Error::io("write", &ended))
    }

    /// Empties the transaction's folder, and returns the rescued files. Anything that can't be
    /// moved stays there for the next build to retry.
    fn clean_up(&self) -> Vec<Rescue> {
        let disposable: Vec<_> =
            (0..self.steps.len()).into_par_iter().map(|step| self.is_disposable(step)).collect();
        let (mut rescues, mut is_clear) = (Vec::new(), true);
        for (number, step) in self.steps.iter().enumerate() {
            let (target, aside) = (self.output.join(&step.path), self.aside(number));
            is_clear &=
                ignore_not_found(fs::remove_file(self.output.join(self.stand_in(number)))).is_ok();
            if is_present(&aside) {
                if disposable[number] {
                    is_clear &= fs::remove_file(&aside).is_ok();
                } else if let Ok(rescue) = self.rescue(&aside, &step.path) {
                    rescues.push(rescue);
                } else {
                    is_clear = false;
                }
            }
            if !is_present(&target) {
                remove_empty_parents(&target, &self.output);
            }
        }
        if is_clear {
            for journal in [JOURNAL, ENDED] {
                _ = fs::remove_file(self.file_path(journal));
            }
            remove_empty_parents(&self.file_path(JOURNAL), &self.output);
        }
        rescues
    }

    /// Whether the file that a step set aside can be deleted: a build wrote it, or the same content
    /// is back at its path.
    fn is_disposable(&self, step: usize) -> bool {
        let Step { path, old, .. } = &self.steps[step];
        let content = Digest::of_file(&self.aside(step)).ok();
        content.is_some()
            && (content == *old || content == Digest::of_file(&self.output.join(path)).ok())
    }

    /// Moves a file that was set aside into [`RESCUED`], under its original `path`. Later files
    /// from the same path go in numbered subfolders.
    fn rescue(&self, aside: &Path, path: &str) -> io::Result<Rescue> {
        let folder = self.output.join(RESCUED);
        let later = (2..).map(|number| folder.join(format!("copy.{number}")).join(path));
        let is_free = |place: &PathBuf| {
            let mut parents = place.ancestors().skip(1).take_while(|&parent| parent != folder);
            !is_present(place) && parents.all(|parent| parent.is_dir() || !is_present(parent))
        };
        let kept_at =
            [folder.join(path)].into_iter().chain(later).find(is_free).expect("numbers do not end");
        create_parent(&kept_at)?;
        rename(aside, &kept_at)?;
        Ok(Rescue { path: path.to_owned(), kept_at })
    }

    /// Returns the path where this step sets aside the old file.
    fn aside(&self, step: usize) -> PathBuf {
        self.file_path(&step.to_string())
    }

    /// Returns the path of a file in the transaction's folder.
    fn file_path(&self, file: &str) -> PathBuf {
        self.output.join(&self.name).join(file)
    }
}

/// Returns `None` if the journal is missing, incomplete, or has a path outside the output folder.
fn read_journal(path: &Path) -> Option<Vec<Step>> {
    let steps: Vec<Step> = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    steps.iter().all(|step| is_inside(&step.path)).then_some(steps)
}

/// Moves `new` to `target`, keeping any old file at `aside`. An existing `target` is never missing,
/// even for a moment.
fn replace(target: &Path, new: &Path, aside: &Path) -> io::Result<()> {
    create_parent(target)?;
    ignore_not_found(duplicate(target, aside))?;
    rename(new, target)
}

fn ignore_not_found(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use tilekiln_testkit::Studio;

    use super::*;

    #[test]
    fn after_a_kill_at_any_step_the_next_build_restores_all_and_keeps_later_edits() {
        for (taken, is_edited) in (0..=4).flat_map(|taken| [(taken, false), (taken, true)]) {
            let studio = Studio::without_settings();
            studio
                .write("out/a/ours", "old")
                .write("out/theirs", "mine")
                .write("out/b/stale", "old");
            let mut wanted = studio.output();
            let step = |path: &str, new: Option<&str>, old: Option<&str>| {
                let [new, old] = [new, old].map(|text| Some(Digest::of_bytes(text?.as_bytes())));
                Step { path: path.into(), new, old }
            };
            let mut transaction = Transaction::new(&studio.path("out"));
            transaction.steps = vec![
                step("a/ours", Some("new"), Some("old")),
                step("theirs", Some("new"), None),
                step("c/added", Some("new"), None),
                step("b/stale", None, Some("old")),
            ];
            let staged = ["0", "1", "2"].map(|file| studio.write(file, "new").path(file));
            transaction.write_journal().unwrap();
            transaction.steps.truncate(taken);
            transaction.take_steps(staged.into(), &BTreeSet::new()).unwrap();
            if is_edited {
                studio.write("out/a/ours", "edited");
                wanted.insert("a/ours".into(), "edited".into());
            }

            assert!(Transaction::recover(&studio.path("out")).unwrap().is_empty());
            assert_eq!(studio.output(), wanted, "after {taken} steps");
            assert!(!studio.path("out/c").exists());
        }
    }
}

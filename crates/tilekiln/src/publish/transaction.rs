//! Changes to the output folder that all happen, or are all undone.
//!
//! The steps are written to a journal before the first is taken. Each sets aside whatever it
//! displaces. If one fails they are undone, last first; if the build is killed, the next one undoes
//! them. At the end, what was set aside is deleted if a build wrote it, and is otherwise rescued.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};

use super::files::{create_parent, duplicate, is_inside, is_present, remove_empty_parents, rename};

/// It holds a folder for each transaction. It is not in `.cache`, which may be deleted at any time.
const TRANSACTIONS: &str = ".tilekiln-publishing";
const JOURNAL: &str = "journal";
/// The journal's name once its steps are either all taken or all undone.
const ENDED: &str = "ended";
pub const RESCUED: &str = ".cache/replaced";

#[derive(Serialize, Deserialize)]
pub struct Step {
    /// From the output folder, with `/`.
    pub path: String,
    /// What is to be there. `None` removes the file.
    pub new: Option<Digest>,
    /// What a build left there, if one did.
    pub old: Option<Digest>,
}

/// A file that no build wrote, and that was in the way.
pub struct Rescue {
    pub path: String,
    pub kept_at: PathBuf,
}

pub struct Transaction {
    output: PathBuf,
    /// Its own folder, from the output folder.
    name: String,
    steps: Vec<Step>,
}

impl Transaction {
    /// Nothing is written until it is run.
    pub fn new(output: &Path) -> Self {
        let mut names = (0..).map(|number| format!("{TRANSACTIONS}/{number}"));
        let name = names.find(|name| !is_present(&output.join(name))).expect("numbers do not end");
        Self { output: output.to_owned(), name, steps: Vec::new() }
    }

    /// Finishes what killed builds left.
    pub fn recover(output: &Path) -> Result<Vec<Rescue>> {
        let mut rescues = Vec::new();
        for entry in fs::read_dir(output.join(TRANSACTIONS)).into_iter().flatten().flatten() {
            let read = |journal: &str| {
                let steps: Vec<Step> =
                    serde_json::from_slice(&fs::read(entry.path().join(journal)).ok()?).ok()?;
                steps.iter().all(|step| is_inside(&step.path)).then_some(steps)
            };
            let name = format!("{TRANSACTIONS}/{}", entry.file_name().display());
            let mut transaction = Self { output: output.to_owned(), name, steps: Vec::new() };
            if let Some(steps) = read(JOURNAL) {
                transaction.steps = steps;
                transaction.undo()?;
            } else {
                // A journal that is not whole was still being written, so no step was taken.
                transaction.steps = read(ENDED).unwrap_or_default();
            }
            rescues.extend(transaction.sweep());
        }
        _ = fs::remove_dir(output.join(TRANSACTIONS));
        Ok(rescues)
    }

    /// A path, from the output folder, at which the old file of this step can be read for as long
    /// as the transaction lasts.
    pub fn stand_in(&self, step: usize) -> String {
        format!("{}/{step}.png", self.name)
    }

    /// `staged` has a file for each step that brings one, and `stand_ins` are steps' numbers.
    pub fn run(
        mut self,
        steps: Vec<Step>,
        staged: Vec<PathBuf>,
        stand_ins: &BTreeSet<usize>,
    ) -> Result<Vec<Rescue>> {
        self.steps = steps;
        if let Err(error) = self.write_journal() {
            self.sweep();
            return Err(error);
        }
        if let Err(error) = self.take_steps(staged, stand_ins).and_then(|()| self.end()) {
            // If this fails too, the journal stays for the next build.
            if self.undo().is_ok() {
                self.sweep();
            }
            return Err(error);
        }
        Ok(self.sweep())
    }

    fn write_journal(&self) -> Result<()> {
        let path = self.own(JOURNAL);
        let json = serde_json::to_vec(&self.steps).expect("a journal has no maps");
        create_parent(&path)
            .and_then(|()| fs::write(&path, json))
            .map_err(Error::io("write", &path))
    }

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
                    unless_missing(rename(&target, &aside))
                        .map_err(Error::io("remove", &target))?;
                }
            }
        }
        Ok(())
    }

    /// How far the steps got is read from the disk. A file that someone has changed since is left.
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

    fn end(&self) -> Result<()> {
        let ended = self.own(ENDED);
        rename(&self.own(JOURNAL), &ended).map_err(Error::io("write", &ended))
    }

    /// Empties its folder. Whatever can't be moved stays there, for the next build to try again.
    fn sweep(&self) -> Vec<Rescue> {
        let spare: Vec<_> =
            (0..self.steps.len()).into_par_iter().map(|step| self.is_spare(step)).collect();
        let (mut rescues, mut is_clear) = (Vec::new(), true);
        for (number, step) in self.steps.iter().enumerate() {
            let (target, aside) = (self.output.join(&step.path), self.aside(number));
            is_clear &=
                unless_missing(fs::remove_file(self.output.join(self.stand_in(number)))).is_ok();
            if is_present(&aside) {
                is_clear &= match spare[number] {
                    true => fs::remove_file(&aside).is_ok(),
                    false => self.rescue(&aside, &step.path).map(|one| rescues.push(one)).is_ok(),
                };
            }
            if !is_present(&target) {
                remove_empty_parents(&target, &self.output);
            }
        }
        if is_clear {
            _ = [JOURNAL, ENDED].map(|journal| fs::remove_file(self.own(journal)));
            remove_empty_parents(&self.own(JOURNAL), &self.output);
        }
        rescues
    }

    /// Whether what a step set aside is a build's work, or is in its place again.
    fn is_spare(&self, step: usize) -> bool {
        let Step { path, old, .. } = &self.steps[step];
        let content = Digest::of_file(&self.aside(step)).ok();
        content.is_some()
            && (content == *old || content == Digest::of_file(&self.output.join(path)).ok())
    }

    /// The first file from some path keeps that path. Later ones go in numbered folders.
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

    fn aside(&self, step: usize) -> PathBuf {
        self.own(&step.to_string())
    }

    fn own(&self, file: &str) -> PathBuf {
        self.output.join(&self.name).join(file)
    }
}

/// There is a file at `target` throughout, if there was one.
fn replace(target: &Path, new: &Path, aside: &Path) -> io::Result<()> {
    create_parent(target)?;
    unless_missing(duplicate(target, aside))?;
    rename(new, target)
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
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

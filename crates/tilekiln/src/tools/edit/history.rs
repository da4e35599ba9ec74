//! Saves the editor's changes, and undoes them. The list of changes and the earlier contents are in
//! the output folder's cache, so they outlast the editor.
//!
//! A change is listed before its files are replaced, and each file is replaced whole. So after a
//! kill every file is as it was or as it should be, and either can be undone.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::paths::displayed;
use tilekiln_model::lock::Turn;

use super::merge::merge;
use crate::tools::write::{Scratch, create};

/// How many changes can be undone.
const MAX_STEPS: usize = 500;
const LIST: &str = "edits.json";

/// A file that the editor may write. There is no way to name any other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Editable {
    Settings,
    Lock,
    /// An image, by its path in the art folder.
    Art(String),
}

/// A file's content before and after a change. `None` is no file.
#[derive(Clone, Serialize, Deserialize)]
pub struct Replacement<Content> {
    pub file: Editable,
    pub before: Option<Content>,
    pub after: Option<Content>,
}

/// One action of the user's.
#[derive(Serialize, Deserialize)]
struct Step {
    title: String,
    files: Vec<Replacement<Digest>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Undo,
    Redo,
}

/// The steps that can be undone and those that can be redone, each with the next one last.
#[derive(Default, Serialize, Deserialize)]
struct Steps {
    done: Vec<Step>,
    undone: Vec<Step>,
}

/// What the history needs to know of the project.
pub trait Files {
    fn path_of(&self, file: &Editable) -> Result<PathBuf>;
    /// Whether the file can be read with this content, which a merge has made.
    fn is_valid(&self, file: &Editable, content: &[u8]) -> bool;
}

pub struct History {
    folder: PathBuf,
    steps: Steps,
}

/// Reads a file, or returns `None` if there is none.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(Error::io("read", path)),
    }
}

/// Converts a text's line endings to those of `model`, which an editor or Git may have changed.
fn with_endings_of(model: &[u8], text: Vec<u8>) -> Vec<u8> {
    let has_returns = model.contains(&b'\r');
    match String::from_utf8(text) {
        Ok(text) if has_returns && !text.contains('\r') => text.replace('\n', "\r\n").into(),
        Ok(text) if !has_returns => text.replace("\r\n", "\n").into(),
        Ok(text) => text.into(),
        Err(binary) => binary.into_bytes(),
    }
}

impl History {
    /// Reads the history that is kept in `folder`. A missing or damaged one is empty.
    pub fn open(folder: PathBuf) -> Self {
        let list = fs::read(folder.join(LIST)).unwrap_or_default();
        Self { steps: serde_json::from_slice(&list).unwrap_or_default(), folder }
    }

    /// Returns the title of the step that would be undone or redone.
    pub fn next(&self, way: Way) -> Option<&str> {
        let steps = if way == Way::Undo { &self.steps.done } else { &self.steps.undone };
        steps.last().map(|step| &*step.title)
    }

    /// Makes the replacements as one step. Fails, with nothing changed, unless each file is as its
    /// replacement expects.
    pub fn commit(
        mut self,
        title: &str,
        mut replacements: Vec<Replacement<Vec<u8>>>,
        files: &impl Files,
        _: &Turn,
    ) -> Result<()> {
        replacements.retain(|replacement| replacement.before != replacement.after);
        if replacements.is_empty() {
            return Ok(());
        }
        fs::create_dir_all(&self.folder).map_err(Error::io("create", &self.folder))?;
        let mut step = Step { title: title.into(), files: Vec::new() };
        for Replacement { file, before, after } in &replacements {
            let [before, after] = [before, after]
                .map(|content| content.as_deref().map(|bytes| self.keep(bytes)).transpose());
            step.files.push(Replacement { file: file.clone(), before: before?, after: after? });
        }
        self.steps.done.push(step);
        self.save()?;

        let replaced = self.replace(&replacements, files);
        if replaced.is_ok() {
            self.steps.undone.clear();
            self.steps.done.drain(..self.steps.done.len().saturating_sub(MAX_STEPS));
        } else {
            self.steps.done.pop();
        }
        self.save()?;
        self.remove_unused();
        replaced
    }

    /// Undoes or redoes one step. What has been changed elsewhere in the settings or the lock since
    /// then stays. If the step's own lines or pictures have been changed, it fails and is forgotten.
    pub fn travel(mut self, way: Way, files: &impl Files, _: &Turn) -> Result<()> {
        let Steps { done, undone } = &mut self.steps;
        let Some(step) = (if way == Way::Undo { done.pop() } else { undone.pop() }) else {
            return Ok(());
        };
        let mut replacements = Vec::new();
        for Replacement { file, before, after } in &step.files {
            let (from, to) = if way == Way::Undo { (after, before) } else { (before, after) };
            let path = files.path_of(file);
            let current = path.as_ref().map_or(Ok(None), |path| read(path))?;
            let is_text = !matches!(file, Editable::Art(_));
            let is_broken =
                is_text && current.as_ref().is_some_and(|text| !files.is_valid(file, text));
            let Some(after) =
                path.ok().and_then(|_| self.rebased(file, [*from, *to], &current, files))
            else {
                // The step is kept, since it may fit once the file is mended.
                if is_broken {
                    return Err(Error::usage(format!(
                        "“{}” must wait, because its file has an error",
                        step.title
                    ))
                    .help("mend that first"));
                }
                self.save()?;
                let message = format!(
                    "“{}” is skipped, because what it changed has been changed again elsewhere",
                    step.title
                );
                return Err(Error::usage(message));
            };
            replacements.push(Replacement { file: file.clone(), before: current, after });
        }
        self.replace(&replacements, files)?;
        let Steps { done, undone } = &mut self.steps;
        (if way == Way::Undo { undone } else { done }).push(step);
        self.save()
    }

    /// Makes the change between two kept contents to the `current` one. Returns `None` if it can't.
    fn rebased(
        &self,
        file: &Editable,
        [from, to]: [Option<Digest>; 2],
        current: &Option<Vec<u8>>,
        files: &impl Files,
    ) -> Option<Option<Vec<u8>>> {
        let load = |content: Option<Digest>| match content {
            Some(content) => {
                let bytes = fs::read(self.folder.join(content.to_string())).ok()?;
                (Digest::of_bytes(&bytes) == content).then_some(Some(bytes))
            }
            None => Some(None),
        };
        let (from, to) = (load(from)?, load(to)?);
        if *current == from || *current == to {
            return Some(to);
        }
        let current = current.as_ref()?;
        let [from, to] = [from?, to?].map(|text| with_endings_of(current, text));
        let merged = merge(&from, [current, &to])?;
        files.is_valid(file, &merged).then_some(Some(merged))
    }

    fn replace(&self, replacements: &[Replacement<Vec<u8>>], files: &impl Files) -> Result<()> {
        let scratch = Scratch::open(&self.folder)?;
        let mut staged = Vec::new();
        for Replacement { file, before, after } in replacements {
            let path = files.path_of(file)?;
            if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) {
                return Err(Error::usage(format!("{} is read-only", displayed(&path)))
                    .help("unlock it first"));
            }
            let new = before.as_ref().and(after.as_ref()).map(|bytes| scratch.stage(&path, bytes));
            staged.push((path, new.transpose()?));
        }
        // This is the last moment at which a save from another program can be seen.
        for ((path, _), replacement) in staged.iter().zip(replacements) {
            if read(path)? != replacement.before {
                return Err(Error::changed(path));
            }
        }
        for ((path, new), Replacement { before, after, .. }) in staged.into_iter().zip(replacements)
        {
            match (new, after) {
                (Some(new), _) => new.replace()?,
                (None, Some(bytes)) => _ = create(&path, bytes)?,
                (None, None) if before.is_some() => {
                    fs::remove_file(&path).map_err(Error::io("remove", &path))?;
                }
                (None, None) => {}
            }
        }
        Ok(())
    }

    /// Keeps a content under its hash.
    fn keep(&self, bytes: &[u8]) -> Result<Digest> {
        let content = Digest::of_bytes(bytes);
        if Digest::of_file(&self.folder.join(content.to_string())).ok() != Some(content) {
            self.write(&content.to_string(), bytes)?;
        }
        Ok(content)
    }

    fn save(&self) -> Result<()> {
        self.write(LIST, &serde_json::to_vec(&self.steps).expect("a history's keys are all text"))
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let (path, temporary) = (self.folder.join(name), self.folder.join("new"));
        _ = fs::remove_file(&temporary);
        fs::write(&temporary, bytes)
            .and_then(|()| fs::rename(&temporary, &path))
            .map_err(Error::io("write", &path))
    }

    fn remove_unused(&self) {
        let files = self.steps.done.iter().chain(&self.steps.undone).flat_map(|step| &step.files);
        let used =
            HashSet::<_>::from_iter(files.flat_map(|file| [file.before, file.after]).flatten());
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let content = entry.file_name().to_str().and_then(Digest::from_hex);
            if content.is_some_and(|content| !used.contains(&content)) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

//! Decides which sprites the arguments of `accept` select.

use std::collections::BTreeSet;
use std::path::MAIN_SEPARATOR;

use tilekiln_check::Comparison;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::names::{case_folded, glob_match};
use tilekiln_core::wording::did_you_mean;
use tilekiln_import::ArtFolder;
use tilekiln_model::config::DEFAULT_THEME;
use tilekiln_model::lock::{Entry, Key};

use super::Selection;

pub struct Selector<'a> {
    arguments: Vec<Argument>,
    theme: Option<&'a str>,
    folder: ArtFolder,
}

/// How an argument is interpreted. The text is normalised with [`case_folded`], so case is ignored.
enum Argument {
    Name(String),
    File(String),
    Glob(String),
}

impl<'a> Selector<'a> {
    /// Interprets the arguments. An exact sprite name or file path is taken literally, even if it
    /// has glob brackets. An argument that matches nothing is an error, so that a typo can't pass
    /// for an approval. `comparisons` has the current pictures, and `gone` the lock file's entries
    /// whose art no longer exists.
    pub fn new(
        selection: &'a Selection,
        folder: ArtFolder,
        comparisons: &[&Comparison],
        gone: &[&Entry],
    ) -> Result<Self> {
        let mut selector =
            Self { arguments: Vec::new(), theme: selection.theme.as_deref(), folder };
        if selection.globs.is_empty() {
            return Ok(selector);
        }
        let (mut names, mut files) = (BTreeSet::new(), BTreeSet::new());
        for comparison in
            comparisons.iter().filter(|comparison| selector.has_theme(comparison.picture.key))
        {
            names.insert(case_folded(comparison.picture.key.sprite));
            files.extend(selector.paths_of(comparison).map(case_folded));
        }
        names.extend(gone.iter().map(|entry| case_folded(&entry.sprite)));

        for typed in &selection.globs {
            let text = case_folded(typed.replace(MAIN_SEPARATOR, "/").trim_start_matches("./"));
            let argument = if names.contains(&text) {
                Argument::Name(text)
            } else if files.contains(&text) {
                Argument::File(text)
            } else if names.iter().chain(&files).any(|known| glob_match(&text, known)) {
                Argument::Glob(text)
            } else {
                let help = help_for(&text, &names, &files);
                return Err(Error::usage(format!("`{typed}` matches no sprite")).help(help));
            };
            selector.arguments.push(argument);
        }
        Ok(selector)
    }

    /// Whether the arguments select this picture, by its theme and by its sprite's name or its
    /// file. With no globs, only the theme counts.
    pub fn selects(&self, comparison: &Comparison) -> bool {
        self.selects_art(comparison.picture.key, &self.paths_of(comparison))
    }

    /// Whether the arguments select this entry of the lock file, whose art no longer exists.
    pub fn selects_entry(&self, entry: &Entry) -> bool {
        self.selects_art(entry.key(), &[])
    }

    fn selects_art(&self, key: Key, paths: &[&str]) -> bool {
        if !self.has_theme(key) {
            return false;
        }
        if self.arguments.is_empty() {
            return true;
        }
        let (name, paths) =
            (case_folded(key.sprite), Vec::from_iter(paths.iter().copied().map(case_folded)));
        self.arguments.iter().any(|argument| match argument {
            Argument::Name(wanted) => *wanted == name,
            Argument::File(wanted) => paths.contains(wanted),
            Argument::Glob(glob) => paths.iter().chain([&name]).any(|text| glob_match(glob, text)),
        })
    }

    fn has_theme(&self, key: Key) -> bool {
        self.theme.is_none_or(|theme| theme == key.theme.unwrap_or(DEFAULT_THEME))
    }

    /// Returns the file path of a sprite's original or of a theme's replacement for it, relative to
    /// the project root and to the art folder.
    fn paths_of<'c>(&self, comparison: &'c Comparison) -> [&'c str; 2] {
        let origin = &comparison.picture.drawing.origin;
        [&origin.file, self.folder.path_of(origin)]
    }
}

/// Suggests a correction for an argument that matches nothing.
fn help_for(text: &str, names: &BTreeSet<String>, files: &BTreeSet<String>) -> String {
    let folder = format!("{}/", text.trim_end_matches('/'));
    if names.iter().chain(files).any(|known| known.starts_with(&folder)) {
        return format!("for all that is in it, write '{folder}**'");
    }
    let otherwise = "give a sprite's name or its file; `*` stops at `/`, and `**` does not";
    did_you_mean(text, names.iter().map(String::as_str)).unwrap_or(otherwise.into())
}

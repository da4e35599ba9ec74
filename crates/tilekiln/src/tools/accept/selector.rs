//! Which sprites the arguments of `accept` mean.

use std::path::MAIN_SEPARATOR;

use crate::check::Comparison;
use crate::error::{Error, Result};
use crate::lock::Entry;
use crate::names::folded;
use crate::resolve::ArtFolder;
use crate::wording::did_you_mean;

pub struct Selector<'a> {
    /// Each as it was typed, and as it is matched.
    globs: Vec<(&'a str, String)>,
    folder: ArtFolder,
}

impl<'a> Selector<'a> {
    pub fn new(globs: &'a [String], folder: ArtFolder) -> Self {
        let plain =
            |typed: &str| folded(typed.replace(MAIN_SEPARATOR, "/").trim_start_matches("./"));
        Self { globs: globs.iter().map(|typed| (&**typed, plain(typed))).collect(), folder }
    }

    pub fn selects(&self, comparison: &Comparison) -> bool {
        self.globs.is_empty()
            || self.spellings(comparison).into_iter().any(|text| self.selects_name(text))
    }

    pub fn selects_name(&self, name: &str) -> bool {
        let name = folded(name);
        self.globs.is_empty() || self.globs.iter().any(|(_, glob)| matches(glob, &name))
    }

    /// A slip of the keyboard must not pass for an approval.
    pub fn refuse_unused(&self, comparisons: &[&Comparison], gone: &[&Entry]) -> Result<()> {
        let present = comparisons.iter().flat_map(|comparison| self.spellings(comparison));
        let all =
            Vec::from_iter(present.chain(gone.iter().map(|entry| &*entry.sprite)).map(folded));
        let Some((typed, glob)) =
            self.globs.iter().find(|(_, glob)| !all.iter().any(|text| matches(glob, text)))
        else {
            return Ok(());
        };
        let folder = format!("{}/", glob.trim_end_matches('/'));
        let help = match all.iter().any(|text| text.starts_with(&folder)) {
            true => Some(format!("for all that is in it, write '{folder}**'")),
            false => did_you_mean(typed, comparisons.iter().map(|one| one.picture.key.sprite)),
        };
        let otherwise = "give a sprite's name or its file; `*` stops at `/`, and `**` does not";
        Err(Error::usage(format!("`{typed}` matches no sprite"))
            .help(help.unwrap_or(otherwise.into())))
    }

    /// Its name, and its file from the project's folder and from that of the art.
    fn spellings<'c>(&self, Comparison { picture, .. }: &'c Comparison) -> [&'c str; 3] {
        let origin = &picture.drawing.origin;
        [picture.key.sprite, &origin.file, self.folder.path_of(origin)]
    }
}

/// A name that was pasted from a finding may have a glob's brackets in it.
fn matches(glob: &str, text: &str) -> bool {
    glob == text || fast_glob::glob_match(glob, text)
}

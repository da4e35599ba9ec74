//! The second stage: the files under `assets/` get their names and their settings.

mod name;
mod walk;

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub use name::{composed, folded, split_variant};
pub use walk::{Format, Found, walk};

use crate::Project;
use crate::cache::Stamp;
use crate::config::{AssetSettings, Settings};
use crate::error::Result;

#[derive(Debug, Default)]
pub struct Inventory {
    /// In order of their paths.
    pub sources: Vec<Source>,
    /// Images in formats that are not read.
    pub unsupported: Vec<Source>,
    /// Each glob that matched no file, with its place in the settings.
    pub unused_globs: Vec<(String, Range<usize>)>,
}

/// An image file.
#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    pub format: Format,
    pub stamp: Option<Stamp>,
    /// The path from the folder of art, with `/`.
    #[cfg(feature = "tools")]
    pub relative: String,
    /// The path as messages show it.
    pub file: String,
    /// The sprite that it draws, or replaces.
    pub name: String,
    /// For a file under `themes/`: the folder that it is in, or nothing if it is in none.
    pub theme: Option<String>,
    pub settings: Arc<AssetSettings>,
}

pub fn scan(files: Vec<Found>, project: &Project, settings: &Settings) -> Result<Inventory> {
    let assets = project.shown(&project.assets);
    let mut matcher = Matcher::new(settings);
    let mut inventory = Inventory::default();
    for Found { path, relative, format, stamp } in files {
        let composed = composed(&relative);
        let (theme, own_path) = name::split_theme(&composed);
        let theirs = matcher.settings_for(own_path)?;
        if theirs.ignore || theme.is_some() && matcher.ignores(&composed) {
            continue;
        }
        let list = match format {
            Format::Other => &mut inventory.unsupported,
            _ => &mut inventory.sources,
        };
        list.push(Source {
            path,
            format,
            stamp,
            file: if assets == "." { relative.clone() } else { format!("{assets}/{relative}") },
            name: name::split_extension(own_path).0.to_owned(),
            theme: theme.map(str::to_owned),
            settings: theirs,
            #[cfg(feature = "tools")]
            relative,
        });
    }
    Ok(Inventory { unused_globs: matcher.unused_globs(), ..inventory })
}

struct Matcher<'a> {
    settings: &'a Settings,
    /// For each glob of each section, whether it has matched a file.
    used: Vec<Vec<bool>>,
    /// Files that the same sections match share one value.
    combined: HashMap<Vec<usize>, Arc<AssetSettings>>,
}

impl<'a> Matcher<'a> {
    fn new(settings: &'a Settings) -> Self {
        let used = settings.sections.iter().map(|section| vec![false; section.globs().len()]);
        Self { settings, used: used.collect(), combined: HashMap::new() }
    }

    /// The sections that speak of this path, by their place in the settings.
    fn sections_for(&mut self, path: &str) -> Vec<usize> {
        let path = folded(path);
        // What is said of `grass.png` holds for `grass~2.png`.
        let (stem, extension) = name::split_extension(&path);
        let original = split_variant(stem).map(|(stem, _)| format!("{stem}.{extension}"));

        let mut matching = Vec::new();
        for (index, section) in self.settings.sections.iter().enumerate() {
            for (glob, used) in section.globs().iter().zip(&mut self.used[index]) {
                if glob.matches(&path) || original.as_ref().is_some_and(|path| glob.matches(path)) {
                    *used = true;
                    matching.push(index);
                }
            }
        }
        matching
    }

    fn ignores(&mut self, path: &str) -> bool {
        let matching = self.sections_for(path);
        self.settings.ignores(&matching)
    }

    fn settings_for(&mut self, path: &str) -> Result<Arc<AssetSettings>> {
        let matching = self.sections_for(path);
        Ok(match self.combined.entry(matching) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let combined = self.settings.combine(new.key())?;
                new.insert(Arc::new(combined)).clone()
            }
        })
    }

    fn unused_globs(&self) -> Vec<(String, Range<usize>)> {
        let sections = self.settings.sections.iter().zip(&self.used);
        let unused = sections.flat_map(|(section, used)| {
            let globs = section.globs().iter().zip(used).filter(|(_, used)| !**used);
            globs.map(|(glob, _)| (glob.typed.clone(), section.span()))
        });
        unused.collect()
    }
}

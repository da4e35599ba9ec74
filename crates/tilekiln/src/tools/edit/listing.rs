//! The list of the project's files, which the editor keeps up to date without walking the art folder
//! after every save.

use std::path::PathBuf;

use tilekiln_core::error::Result;
use tilekiln_core::paths::{displayed, resolved};
use tilekiln_import::scan::{Format, FoundFile};

use crate::pipeline::Run;

/// What has changed on the disk.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Changed {
    /// These files or folders, by their absolute paths.
    Paths(Vec<PathBuf>),
    /// Anything may have.
    Anything,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<FoundFile>,
    /// The art folder and the folders that were skipped in it, or `None` if a new scan is needed.
    scanned: Option<(PathBuf, Vec<PathBuf>)>,
}

impl Listing {
    /// Takes note of a change. Returns whether it may be a change to the art.
    pub fn note(&mut self, changed: &Changed, is_art: impl Fn(&PathBuf) -> bool) -> bool {
        let (Changed::Paths(paths), Some((folder, _))) = (changed, &self.scanned) else {
            self.scanned = None;
            return true;
        };
        let folder = resolved(folder);
        // A save through a link is reported under only one of the file's paths.
        let has_links = self.files.iter().any(|file| file.is_linked);
        let mut has_changed = false;
        for path in paths.iter().filter(|path| is_art(path)) {
            let relative = path.strip_prefix(&folder).map(displayed).unwrap_or_default();
            let position = self.files.partition_point(|file| file.relative < relative);
            let is_known = self.files.get(position).is_some_and(|file| file.relative == relative);
            if is_known && path.is_file() && !has_links && !path.is_symlink() {
                self.files[position].stamp = None;
            } else if is_known
                || relative.is_empty()
                || Format::of(path).is_some()
                || path.is_dir()
                || self.has_folder(&relative)
            {
                self.scanned = None;
            } else {
                continue;
            }
            has_changed = true;
        }
        has_changed
    }

    fn has_folder(&self, relative: &str) -> bool {
        let prefix = format!("{relative}/");
        let position = self.files.partition_point(|file| file.relative < prefix);
        self.files.get(position).is_some_and(|file| file.relative.starts_with(&prefix))
    }

    /// Brings the list up to date for a run.
    pub fn update(&mut self, run: Run) -> Result<()> {
        let Run { project, settings, .. } = run;
        let mut skipped = project.picture_folders(settings);
        let folder = project.art_folder(settings);
        // Only the folders that exist can have been skipped, so a new theme needs no scan.
        skipped.retain(|path| path.exists());
        skipped.extend(project.tiled_projects(settings));
        let places = Some((folder, skipped));
        if self.scanned == places {
            self.files.iter_mut().filter(|file| file.stamp.is_none()).for_each(FoundFile::restamp);
        } else {
            self.files = run.scan()?;
            self.files.sort_by(|a, b| a.relative.cmp(&b.relative));
            self.scanned = places;
        }
        Ok(())
    }

    pub fn image(&self, relative: &str) -> Option<&FoundFile> {
        let index = self.files.binary_search_by(|file| (*file.relative).cmp(relative)).ok()?;
        self.files[index].format.image().map(|_| &self.files[index])
    }
}

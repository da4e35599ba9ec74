//! Where a game keeps its art.

use std::path::{Path, PathBuf};

use tilekiln_core::paths::displayed;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_import::scan::{Format, scan};
use tilekiln_model::config::writing::{comment, quoted};
use walkdir::{DirEntry, WalkDir};

use super::draft::UNSURE;
use crate::project::{Project, USUAL_ASSETS};

/// What tools write, and what is not in the game.
const SKIPPED: [&str; 9] =
    ["build", "dist", "doc", "docs", "node_modules", "out", "screenshots", "target", "templates"];
/// A folder with this share of the pictures holds the art. The rest are icons and the like.
const MOST_PERCENT: usize = 90;

#[derive(Clone, Default)]
pub struct ArtSource {
    /// From the project's.
    pub folder: String,
    /// If the folder was searched for.
    reason: Option<String>,
}

/// The folder that was named, or `assets` if that has pictures, or else the one that has them.
pub fn find(project: &Project, is_package: bool) -> ArtSource {
    let assets = project.likely_art_folder();
    let named = ArtSource { folder: project.shown(&assets), reason: None };

    let has_pictures = || {
        scan(&assets, &[]).map_or(true, |files| files.iter().any(|file| is_picture(file.format)))
    };
    if project.assets.is_some() || assets.is_dir() && has_pictures() {
        return named;
    }
    let pictures = files_under(&project.root, is_picture);
    // A map outside the folder could not be built.
    let maps = files_under(&project.root, |format| format == Format::Map);
    let folders = pictures.iter().flat_map(|picture| picture.ancestors().skip(1));
    let counts = grouped(folders.map(|folder| (folder, ())));
    let holds_most = |(folder, held): &(&&Path, &Vec<()>)| {
        100 * held.len() >= MOST_PERCENT * pictures.len()
            && (is_package || maps.iter().all(|map| map.starts_with(folder)))
    };
    // Below a folder that holds all, a smaller one would only lose the rest.
    let deepest = counts.iter().filter(holds_most).max_by_key(|(folder, held)| {
        (!folder.as_os_str().is_empty(), held.len(), folder.components().count())
    });
    let Some((&deepest, _)) = deepest else { return named };

    // Cargo watches the whole folder, so a package can't have its own, with `target` in it.
    let tops = || commonest(pictures.iter().filter_map(|picture| picture.parent()?.iter().next()));
    let folder = match deepest.as_os_str().is_empty() && is_package {
        true => tops().first().map(|&top| Path::new(top)),
        false => Some(deepest),
    };
    let Some(folder) = folder else { return named };
    let reason = match pictures.len() - counts[folder].len() {
        0 => "It holds every picture.".into(),
        others => format!("{UNSURE} it holds all the pictures but {others}."),
    };
    let folder = if folder.as_os_str().is_empty() { ".".into() } else { displayed(folder) };
    let found = ArtSource { folder, reason: Some(reason) };
    if found.can_be_written() { found } else { named }
}

impl ArtSource {
    /// The lines for the settings, if any are needed.
    pub fn key(&self) -> String {
        if self.folder == USUAL_ASSETS || !self.can_be_written() {
            return String::new();
        }
        format!(
            "{}source = {}\n",
            self.reason.as_deref().map(comment).unwrap_or_default(),
            quoted(&self.folder)
        )
    }

    fn can_be_written(&self) -> bool {
        !self.folder.contains(|c: char| c.is_control() || c == '\\')
    }
}

/// Their paths from the folder.
fn files_under(folder: &Path, is_wanted: fn(Format) -> bool) -> Vec<PathBuf> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && (entry.depth() > 1 || !SKIPPED.contains(&&*name))
    };
    let entries = WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_searched).flatten();
    let files = entries.filter(|entry| Format::of(entry.path()).is_some_and(is_wanted));
    files.filter_map(|entry| Some(entry.path().strip_prefix(folder).ok()?.to_owned())).collect()
}

fn is_picture(format: Format) -> bool {
    format.image().is_some()
}

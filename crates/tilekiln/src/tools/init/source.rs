//! Finds the folder in which a game keeps its art.

use std::path::{Path, PathBuf};

use tilekiln_core::paths::displayed;
use tilekiln_core::tally::{commonest, grouped};
use tilekiln_import::scan::{Format, scan};
use tilekiln_model::config::writing::{comment, quoted};
use walkdir::{DirEntry, WalkDir};

use super::draft::UNSURE;
use crate::project::{Project, USUAL_ASSETS};

/// Top-level folders that are not searched, as they hold generated files or no game art.
const SKIPPED: [&str; 9] =
    ["build", "dist", "doc", "docs", "node_modules", "out", "screenshots", "target", "templates"];
/// The percentage of all images that the art folder must hold. The rest are icons and the like.
const MIN_PICTURE_PERCENT: usize = 90;

#[derive(Clone, Default)]
pub struct ArtSource {
    /// The art folder, relative to the project root.
    pub folder: String,
    /// Why the folder was chosen, if it was found by searching.
    reason: Option<String>,
}

/// Returns the folder that the user named, or else `assets` if it has images, or else a folder that
/// holds nearly all the project's images. A Cargo package (`is_package`) gets its fullest top-level
/// folder instead of its root. If the search finds nothing usable, returns `assets`.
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
        100 * held.len() >= MIN_PICTURE_PERCENT * pictures.len()
            && (is_package || maps.iter().all(|map| map.starts_with(folder)))
    };
    // Prefer more images to more depth: a subfolder that holds fewer would only lose the rest.
    let deepest = counts.iter().filter(holds_most).max_by_key(|(folder, held)| {
        (!folder.as_os_str().is_empty(), held.len(), folder.components().count())
    });
    let Some((&deepest, _)) = deepest else { return named };

    // Cargo watches the whole art folder, so a package can't use its root, which contains `target`.
    let folder = if deepest.as_os_str().is_empty() && is_package {
        let top_folders = pictures.iter().filter_map(|picture| picture.parent()?.iter().next());
        commonest(top_folders).first().map(|&top| Path::new(top))
    } else {
        Some(deepest)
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
    /// Returns the `source` line of the settings with its comment, or an empty string if the folder
    /// is the default or can't be written.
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

    /// Whether the settings can name the folder: it has no control character or backslash.
    fn can_be_written(&self) -> bool {
        !self.folder.contains(|c: char| c.is_control() || c == '\\')
    }
}

/// Returns the files of the wanted formats under `folder`, as paths relative to it. Hidden entries
/// and the `SKIPPED` folders are left out.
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

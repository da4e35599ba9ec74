//! The import stage: every file that the settings select is read into a document (its parsed
//! contents).

mod channels;
mod image_files;
mod map_use;
#[cfg(feature = "maps")]
pub mod maps;
mod sidecars;

pub use image_files::{ArtFolder, ImageSource};
pub use map_use::{MapUse, TilePart};

use std::sync::Arc;

use rayon::prelude::*;
use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::error::Result;
use tilekiln_core::store::Store;
use tilekiln_model::config::Settings;

use crate::documents::Document;
use crate::formats::read_image;
use crate::matcher::Matcher;
use crate::scan::FoundFile;

/// Caps the size of a parallel task. By default rayon splits the list into a few long tasks, and
/// one thread finishes far later than the rest.
const FILES_PER_TASK: usize = 32;

/// A project's files as they were read, for the resolve stage to turn into sprites, terrains and
/// maps.
pub struct Imported<'a> {
    /// Records which of the settings' globs have matched a file so far.
    pub(crate) matcher: Matcher<'a>,
    pub(crate) images: Vec<ImageSource<'a>>,
    /// For each of `images`, its contents or the reason why it can't be read.
    pub(crate) documents: Vec<Result<Arc<Document>, Diagnostic>>,
    #[cfg(feature = "maps")]
    pub(crate) maps: maps::MapFiles<'a>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Reads the images and maps among `files` that the settings select. A file that can't be read
/// becomes a diagnostic, and does not fail the import.
pub fn import<'a>(
    files: &'a [FoundFile],
    folder: &'a ArtFolder,
    settings: &'a Settings,
    store: &'a Store,
) -> Result<Imported<'a>> {
    // Maps come first, because their tilesets say how some of the images are cut.
    #[cfg(feature = "maps")]
    let (maps, map_uses) = maps::MapFiles::read(files, folder, settings, store);
    #[cfg(not(feature = "maps"))]
    let map_uses = map_use::MapUses::new();

    let mut matcher = Matcher::new(settings);
    let (mut images, mut diagnostics) = image_files::select(files, folder, map_uses, &mut matcher)?;
    diagnostics.extend(channels::mark(&mut images, settings));
    diagnostics.extend(sidecars::attach(&mut images, files, folder));
    let documents = images
        .par_iter()
        .with_max_len(FILES_PER_TASK)
        .map(|image| read_image(image.found, image.values(settings), store))
        .collect();
    Ok(Imported {
        matcher,
        images,
        documents,
        #[cfg(feature = "maps")]
        maps,
        diagnostics,
    })
}

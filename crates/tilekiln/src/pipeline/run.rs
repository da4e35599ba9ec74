//! [`Run`], one pass over a project's files, with the first stages of the pipeline. Tools such as
//! `fix` and `accept` also run these stages on their own.

use tilekiln_check::CheckContext;
use tilekiln_core::error::Result;
use tilekiln_core::store::Store;
use tilekiln_import::scan::{FoundFile, describe_outside, scan};
use tilekiln_import::{ArtFolder, IdOptions, IdUse, Resolved, StoredLock, import, resolve};
use tilekiln_model::config::Settings;

use crate::project::Project;

/// What every stage of one pass needs.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub project: &'a Project,
    pub settings: &'a Settings,
    pub store: &'a Store,
}

impl<'a> Run<'a> {
    /// Lists the files in the art folder, skipping the images that builds wrote, and then any Tiled
    /// projects above it.
    pub fn scan(self) -> Result<Vec<FoundFile>> {
        self.project.progress.begin("scan", 0);
        let folder = self.project.art_folder(self.settings);
        let mut files = scan(&folder, &self.project.picture_folders(self.settings))?;
        let projects = self.project.tiled_projects(self.settings).into_iter();
        files.extend(projects.filter_map(|path| describe_outside(path, &folder)));
        Ok(files)
    }

    /// Imports the files, and resolves them into the catalog: the project's sprites, terrains,
    /// animations and maps. `purpose` says whether to also return the map editor ids for the caller
    /// to record; the lock file is not written here.
    pub fn import_and_resolve(
        self,
        files: &[FoundFile],
        lock: StoredLock,
        purpose: IdUse,
    ) -> Result<Resolved> {
        let Self { project, settings, store } = self;
        project.progress.begin("load", files.len());
        let folder = self.art_folder();
        let imported = import(files, &folder, settings, store)?;
        let (lock_file, out) = (project.shown(&project.lock_file()), project.out_folder(settings));
        resolve(imported, lock, IdOptions { purpose, lock_file: &lock_file, out: &out }, store)
    }

    /// Takes the measurements of the art that the check rules need. Once some art has been
    /// accepted, also compares each picture with its entry in the lock.
    pub fn inspect(self, resolved: &'a Resolved) -> Result<CheckContext<'a>> {
        self.project.progress.begin("check", 0);
        CheckContext::gather(
            &resolved.catalog,
            &resolved.diagnostics,
            self.settings,
            &resolved.lock,
            self.store,
        )
    }

    /// Returns the art folder as findings show it: relative to the project root.
    pub fn art_folder(self) -> ArtFolder {
        ArtFolder::new(&self.project.shown(&self.project.art_folder(self.settings)))
    }
}

//! The paths that a file watcher needs in order to rebuild on every save.

use std::path::PathBuf;

use tilekiln_core::paths::resolved;

use crate::project::Project;

/// Where a build reads and writes. The paths are absolute, with links resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Places {
    /// The folder of art.
    pub assets: PathBuf,
    /// The settings file, which need not exist.
    pub config: PathBuf,
    /// The lock file of approved positions and ids, which need not exist.
    pub lock: PathBuf,
    /// The output folder, or `None` if it depends on settings that can't be read.
    pub out: Option<PathBuf>,
}

/// Finds where the project's next build will read and write.
pub fn places(project: &Project) -> Places {
    let settings = project.settings().ok();
    let from_settings = || settings.as_ref().map(|settings| project.out_folder(settings));
    let assets = match &settings {
        Some(settings) => project.art_folder(settings),
        None => project.likely_art_folder(),
    };
    Places {
        assets: resolved(&assets),
        config: resolved(&project.config_file()),
        lock: resolved(&project.lock_file()),
        out: project.out.clone().or_else(from_settings).map(|out| resolved(&out)),
    }
}

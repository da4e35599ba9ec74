//! [`Project`]: the paths of a project's art, settings, lock file and output, and its run options.
//! The lock file records each sprite's approved position, and the ids that map editors know the art
//! by.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tilekiln_core::error::{Error, ErrorKind, Result};
use tilekiln_core::paths::{displayed, normalised, relative, resolved};
use tilekiln_core::progress::Progress;
use tilekiln_import::StoredLock;
use tilekiln_import::scan::TILED_PROJECT;
use tilekiln_model::config::{self, Settings, SettingsText};
use tilekiln_model::lock::{Lock, Turn};

use crate::publish::RESCUED;

pub(crate) const CONFIG: &str = "config/tilekiln.toml";
pub(crate) const USUAL_ASSETS: &str = "assets";
const USUAL_OUT: &str = "out";
/// The name of the default settings' lock file. Other settings files have a lock named after them.
const LOCK: &str = "tilekiln.lock";

/// A folder of art with its settings.
///
/// ```no_run
/// let report = tilekiln::Project::new("my-game").build()?;
/// for finding in &report.findings {
///     eprintln!("{finding}");
/// }
/// # Ok::<(), tilekiln::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Project {
    /// The folder that findings and the settings' paths are relative to.
    pub root: PathBuf,
    /// The settings file. Without one, `config/tilekiln.toml` is read if it is there.
    pub config: Option<PathBuf>,
    /// The art folder. Without one, the settings' `source` is used, or else `assets`.
    pub assets: Option<PathBuf>,
    /// The output folder. Without one, the settings' `out` is used, or else `out`.
    pub out: Option<PathBuf>,
    /// Whether warnings are errors.
    pub deny_warnings: bool,
    /// How many threads to use. Without a number, one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// The progress of [`Project::build`], and what each stage cost.
    pub progress: Progress,
}

impl Project {
    /// Creates a project at `root`, with its files in their default places.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self {
            root: root.into(),
            config: None,
            assets: None,
            out: None,
            deny_warnings: false,
            jobs: None,
            progress: Progress::default(),
        }
    }

    /// Finds the project in `folder` or its nearest ancestor that has `config/tilekiln.toml`. If
    /// none has, the root is `folder` itself.
    pub fn around(folder: impl AsRef<Path>) -> Self {
        let folder = normalised(folder.as_ref());
        Self::new(folder.ancestors().find(|root| root.join(CONFIG).is_file()).unwrap_or(&folder))
    }

    /// Sets the art folder, overriding the settings' `source`.
    #[must_use]
    pub fn with_assets(self, folder: impl Into<PathBuf>) -> Self {
        Self { assets: Some(folder.into()), ..self }
    }

    /// Returns the art folder: the `assets` field, or else the settings' `source` or its default.
    pub(crate) fn art_folder(&self, settings: &Settings) -> PathBuf {
        self.assets.clone().unwrap_or_else(|| self.configured_art_folder(settings))
    }

    /// Returns the best guess at the art folder that can be made without reading the settings.
    #[cfg(feature = "tools")]
    pub(crate) fn likely_art_folder(&self) -> PathBuf {
        self.assets.clone().unwrap_or_else(|| self.root.join(USUAL_ASSETS))
    }

    /// Returns the settings' `source` or its default, ignoring [`Project::assets`].
    fn configured_art_folder(&self, settings: &Settings) -> PathBuf {
        self.root.join(settings.source.as_deref().unwrap_or(USUAL_ASSETS))
    }

    /// Whether the art folder is the project root and the output folder is its `out`. Such a game
    /// has nowhere else for its output, so the output is allowed inside the art.
    pub(crate) fn keeps_output_beside_art(&self, settings: &Settings) -> bool {
        let (root, out) = (resolved(&self.root), resolved(&self.out_folder(settings)));
        resolved(&self.art_folder(settings)) == root && out == root.join(USUAL_OUT)
    }

    /// Reads and validates the settings. If the default file is missing, the defaults are used,
    /// unless its lock file exists.
    pub(crate) fn settings(&self) -> Result<Settings> {
        let path = self.config_file();
        let text = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && self.config.is_none() => {
                self.refuse_lost_settings()?;
                String::new()
            }
            read => read.map_err(Error::io("read", &path))?,
        };
        self.settings_from(&text)
    }

    /// Validates `text` as if it were the settings file's.
    pub(crate) fn settings_from(&self, text: &str) -> Result<Settings> {
        let path = self.config_file();
        let mut settings =
            config::parse(SettingsText::new(self.shown(&path), text), self.deny_warnings)?;
        // The commands that messages suggest must repeat these options.
        if self.shown(&path) != CONFIG {
            settings.commands.add_option("--config", &self.shown(&path));
        }
        if let Some(assets) = &self.assets {
            settings.commands.add_option("--assets", &self.shown(assets));
        }
        tilekiln_export::validate(&settings)?;
        Ok(settings)
    }

    /// Fails if there is a lock file, which shows that the missing settings once existed. A project
    /// may have no settings, but one that lost them must not pass with nothing checked.
    pub(crate) fn refuse_lost_settings(&self) -> Result<()> {
        let lock = self.lock_file();
        if !lock.exists() {
            return Ok(());
        }
        let message =
            format!("{CONFIG} is missing, and {} shows that there was one", self.shown(&lock));
        Err(Error::new(ErrorKind::Settings, message)
            .help("restore it from version control, or write another with `tilekiln init`"))
    }

    pub(crate) fn config_file(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| self.root.join(CONFIG))
    }

    /// Returns the path of the settings' lock file: `config/ui.lock` for `config/ui.toml`.
    pub(crate) fn lock_file(&self) -> PathBuf {
        let settings = self.config_file();
        if settings.extension() == Some("toml".as_ref()) {
            settings.with_extension("lock")
        } else {
            settings.with_added_extension("lock")
        }
    }

    /// Returns the file to read the lock from. Settings of any name may have entries in
    /// `tilekiln.lock`, which is used until they have a lock file of their own.
    pub(crate) fn stored_lock_file(&self) -> PathBuf {
        let (own, shared) = (self.lock_file(), self.config_file().with_file_name(LOCK));
        if !own.exists() && shared.exists() { shared } else { own }
    }

    /// Reads the lock, which is empty if there is no such file. It is marked as shared if the file
    /// belongs to other settings, so that only the entries for this art count.
    pub(crate) fn lock(&self) -> Result<StoredLock> {
        let path = self.stored_lock_file();
        Ok(StoredLock {
            lock: Lock::read(&path, &self.shown(&path))?.unwrap_or_default(),
            is_shared: path != self.lock_file() && path.with_extension("toml").exists(),
        })
    }

    /// Waits until no other run is changing the project's lock files or art, and keeps other runs
    /// from doing so until the returned guard is dropped.
    pub(crate) fn take_turn(&self) -> Result<Turn> {
        Turn::take(&self.root)
    }

    /// Whether `--assets` overrides an existing art folder with a different one. The lock file
    /// describes the folder in the settings, not the override.
    pub(crate) fn has_stand_in_art(&self, settings: &Settings) -> bool {
        let configured = self.configured_art_folder(settings);
        configured.exists() && resolved(&configured) != resolved(&self.art_folder(settings))
    }

    /// Fails if the settings file is missing. Without settings there is no grid, so any art would
    /// pass a check.
    pub(crate) fn require_settings(&self) -> Result<()> {
        let path = self.config_file();
        if path.exists() {
            return Ok(());
        }
        let message = format!(
            "there are no settings to check by: {} is missing",
            displayed(&resolved(&path))
        );
        Err(Error::new(ErrorKind::Settings, message)
            .help("run `tilekiln init` there, or name the settings with `--config` or `--project`"))
    }

    /// Returns the output folder: the `out` field, or else the settings' `out` or its default.
    pub(crate) fn out_folder(&self, settings: &Settings) -> PathBuf {
        self.out.clone().unwrap_or_else(|| self.configured_out_folder(settings))
    }

    /// Guesses the output folder when the settings may be invalid or missing. `last` is the folder
    /// that was used last, which is the fallback if nothing names one.
    pub(crate) fn likely_out_folder(&self, last: Option<PathBuf>) -> PathBuf {
        let named = || {
            Some(
                self.root
                    .join(config::recover_out_dir(&fs::read_to_string(self.config_file()).ok()?)?),
            )
        };
        self.out.clone().or_else(named).or(last).unwrap_or_else(|| self.root.join(USUAL_OUT))
    }

    /// Returns the settings' `out` or its default, ignoring [`Project::out`].
    fn configured_out_folder(&self, settings: &Settings) -> PathBuf {
        self.root.join(settings.out.as_deref().unwrap_or(USUAL_OUT))
    }

    /// Returns the folder that gets only what a game loads, if the settings name one.
    pub(crate) fn ship_folder(&self, settings: &Settings) -> Option<PathBuf> {
        Some(self.root.join(settings.ship.as_ref()?))
    }

    /// The Tiled projects above the art folder, up to the project's root, if there are maps for them
    /// to apply to.
    pub(crate) fn tiled_projects(&self, settings: &Settings) -> Vec<PathBuf> {
        if settings.maps.is_empty() {
            return Vec::new();
        }
        let (art, root) = (normalised(&self.art_folder(settings)), normalised(&self.root));
        let above = art.ancestors().skip(1).take_while(|folder| folder.starts_with(&root));
        let folders = BTreeSet::from_iter(above.chain((!root.starts_with(&art)).then_some(&*root)));
        let entries = folders.into_iter().flat_map(fs::read_dir).flatten().flatten();
        let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
        paths.retain(|path| path.extension().is_some_and(|extension| extension == TILED_PROJECT));
        paths.sort();
        paths
    }

    /// Returns the folders that builds write images to, with symlinks resolved: one for each theme,
    /// each channel (such as normal maps) and the files that a build moved out of its way. The scan
    /// skips them.
    pub(crate) fn picture_folders(&self, settings: &Settings) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        let configured = [self.configured_out_folder(settings)];
        for out in self.out.iter().chain(&configured).chain(&self.ship_folder(settings)) {
            let names = settings
                .themes
                .iter()
                .map(|theme| &*theme.name)
                .chain(settings.channels.iter().map(|channel| &*channel.name))
                .chain([RESCUED]);
            folders.extend(names.map(|name| resolved(&out.join(name))));
        }
        if self.keeps_output_beside_art(settings) {
            folders.push(resolved(&self.out_folder(settings)));
        }
        folders
    }

    /// Fails if the output would be inside the art folder, where the next build would pack it. The
    /// exception is `out` in a project whose root is its art folder.
    pub(crate) fn refuse_output_among_art(&self, settings: &Settings) -> Result<()> {
        let (out, assets) = (self.out_folder(settings), resolved(&self.art_folder(settings)));
        let baked = settings.themes.iter().filter(|theme| theme.bake);
        let mut folders = [out.clone()].into_iter().chain(baked.map(|theme| out.join(&theme.name)));
        match folders.find(|folder| resolved(folder).starts_with(&assets)) {
            None => Ok(()),
            Some(_) if self.keeps_output_beside_art(settings) => Ok(()),
            Some(folder) => {
                let message = format!("the output folder {} is inside the art", displayed(&folder));
                Err(Error::usage(message)
                    .help("choose one outside it, or pages would be packed as sprites"))
            }
        }
    }

    /// Fails if the `ship` folder overlaps the art, where the next build would pack its pages, or the
    /// output folder, which has more than a game loads.
    pub(crate) fn refuse_misplaced_ship(&self, settings: &Settings) -> Result<()> {
        let Some(ship) = self.ship_folder(settings) else { return Ok(()) };
        let art = ("art", self.art_folder(settings), "source");
        let outs = [self.out_folder(settings), self.configured_out_folder(settings)];
        for (what, folder, key) in [art].into_iter().chain(outs.map(|out| ("output", out, "out"))) {
            let (own, other) = (resolved(&ship), resolved(&folder));
            if own.starts_with(&other) || other.starts_with(&own) {
                let (ship, folder) = (self.shown(&ship), self.shown(&folder));
                let message =
                    format!("the `ship` folder {ship} overlaps the {what} folder {folder}");
                return Err(Error::usage(message).help(format!(
                    "change `ship` or `{key}`, so that neither folder is in the other"
                )));
            }
        }
        Ok(())
    }

    /// Formats a path for messages: relative to the project root, with `/` as the separator.
    pub(crate) fn shown(&self, path: &Path) -> String {
        relative(path, &self.root)
    }
}

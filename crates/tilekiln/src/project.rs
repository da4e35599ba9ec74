//! Where a project's files are, and how to run it.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::config::{self, Settings, SettingsText};
use crate::error::{Error, ErrorKind, Result};
use crate::export;
use crate::lock::{Lock, Turn};
use crate::model::Catalog;
use crate::paths::{displayed, normalised, relative, resolved};
use crate::progress::Progress;
use crate::publish::RESCUED;

pub(crate) const CONFIG: &str = "config/tilekiln.toml";
const USUAL_OUT: &str = "out";
/// The lock of the usual settings. Other settings have a lock of their own name.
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
    /// The folder of art. While it is left as [`Project::new`] set it, the settings' `source` is used
    /// if they have one.
    pub assets: PathBuf,
    /// The output folder. Without one, the settings' `out` is used, or else `out`.
    pub out: Option<PathBuf>,
    /// Whether warnings are errors.
    pub deny_warnings: bool,
    /// How many threads to use. Without a number, one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// How far [`Project::build`] has come, and what each stage cost.
    pub progress: Progress,
    /// What `assets` is while nobody has chosen it.
    default_assets: Option<PathBuf>,
}

impl Project {
    /// The project in this folder, with its files in their usual places.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        let assets = root.join("assets");
        Self {
            root,
            config: None,
            default_assets: Some(assets.clone()),
            assets,
            out: None,
            deny_warnings: false,
            jobs: None,
            progress: Progress::default(),
        }
    }

    /// The project in the nearest folder upward that has `config/tilekiln.toml`, or else in
    /// `folder` itself.
    pub fn around(folder: impl AsRef<Path>) -> Self {
        let folder = normalised(folder.as_ref());
        Self::new(folder.ancestors().find(|root| root.join(CONFIG).is_file()).unwrap_or(&folder))
    }

    /// The project with this folder of art, whatever the settings' `source` is.
    #[must_use]
    pub fn with_assets(self, folder: impl Into<PathBuf>) -> Self {
        Self { assets: folder.into(), default_assets: None, ..self }
    }

    pub(crate) fn art_folder(&self, settings: &Settings) -> PathBuf {
        match &settings.source {
            Some(source) if !self.has_chosen_assets() => self.root.join(source),
            _ => self.assets.clone(),
        }
    }

    pub(crate) fn has_chosen_assets(&self) -> bool {
        self.default_assets.as_ref() != Some(&self.assets)
    }

    /// A game whose art lies all over its folder has nowhere else for its output.
    pub(crate) fn keeps_output_beside_art(&self, settings: &Settings) -> bool {
        let (root, out) = (resolved(&self.root), resolved(&self.out_folder(settings)));
        resolved(&self.art_folder(settings)) == root && out == root.join(USUAL_OUT)
    }

    pub(crate) fn settings(&self) -> Result<Settings> {
        let path = self.config_file();
        let text = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && self.config.is_none() => {
                self.refuse_lost_settings()?;
                String::new()
            }
            read => read.map_err(Error::io("read", &path))?,
        };
        let mut settings =
            config::parse(SettingsText::new(self.shown(&path), &text), self.deny_warnings)?;
        if self.shown(&path) != CONFIG {
            settings.commands.add_option("--config", &self.shown(&path));
        }
        if self.has_chosen_assets() {
            settings.commands.add_option("--assets", &self.shown(&self.assets));
        }
        export::validate(&settings)?;
        Ok(settings)
    }

    /// A project may have no settings. One that had them must not pass with nothing checked.
    fn refuse_lost_settings(&self) -> Result<()> {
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

    /// `config/ui.toml` has `config/ui.lock`.
    pub(crate) fn lock_file(&self) -> PathBuf {
        let settings = self.config_file();
        match settings.extension() == Some("toml".as_ref()) {
            true => settings.with_extension("lock"),
            false => settings.with_added_extension("lock"),
        }
    }

    /// The file that the lock is read from. Settings of any name may have stored their lines in
    /// `tilekiln.lock`, and those hold until they have a lock of their own.
    pub(crate) fn stored_lock_file(&self) -> PathBuf {
        let (own, shared) = (self.lock_file(), self.config_file().with_file_name(LOCK));
        if !own.exists() && shared.exists() { shared } else { own }
    }

    /// An empty lock if there is none.
    pub(crate) fn lock(&self, catalog: &Catalog) -> Result<Lock> {
        let path = self.stored_lock_file();
        let lock = Lock::read(&path, &self.shown(&path))?.unwrap_or_default();
        let is_another_s = path != self.lock_file() && path.with_extension("toml").exists();
        if !is_another_s {
            return Ok(lock);
        }
        let terrains = catalog.terrains.iter().map(|terrain| &*terrain.name);
        let names = HashSet::from_iter(catalog.artworks().map(|art| &*art.name).chain(terrains));
        Ok(lock.narrowed_to(&names))
    }

    /// Waits until no other run is changing the project's locks or its art.
    pub(crate) fn take_turn(&self) -> Result<Turn> {
        Turn::take(&self.root)
    }

    /// Whether `--assets` names other art than the settings' own, which the lock is about.
    pub(crate) fn has_stand_in_art(&self, settings: &Settings) -> bool {
        let own = self.root.join(settings.source.as_deref().unwrap_or("assets"));
        own.exists() && resolved(&own) != resolved(&self.art_folder(settings))
    }

    /// With no settings there is no grid, so a check would pass whatever the art is like.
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

    pub(crate) fn out_folder(&self, settings: &Settings) -> PathBuf {
        self.out.clone().unwrap_or_else(|| self.usual_out_folder(settings))
    }

    /// The output folder, as far as settings that may be wrong or missing tell it, and else the `last` that was used.
    pub(crate) fn likely_out_folder(&self, last: Option<PathBuf>) -> PathBuf {
        let named =
            || Some(self.root.join(config::out_in(&fs::read_to_string(self.config_file()).ok()?)?));
        self.out.clone().or_else(named).or(last).unwrap_or_else(|| self.root.join(USUAL_OUT))
    }

    fn usual_out_folder(&self, settings: &Settings) -> PathBuf {
        self.root.join(settings.out.as_deref().unwrap_or(USUAL_OUT))
    }

    /// The folders in which builds put pictures, with links resolved.
    pub(crate) fn picture_folders(&self, settings: &Settings) -> Vec<PathBuf> {
        let mut folders = Vec::new();
        for out in self.out.iter().chain([&self.usual_out_folder(settings)]) {
            let names = settings
                .themes
                .iter()
                .map(|theme| &*theme.name)
                .chain(settings.channels.iter().map(|channel| &*channel.name))
                .chain([RESCUED]);
            folders.extend(names.map(|name| resolved(&out.join(name))));
        }
        folders.extend(
            self.keeps_output_beside_art(settings).then(|| resolved(&self.out_folder(settings))),
        );
        folders
    }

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

    /// A path as messages show it: from the project's folder, with `/`.
    pub(crate) fn shown(&self, path: &Path) -> String {
        relative(path, &self.root)
    }
}

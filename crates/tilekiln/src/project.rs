//! Where a project's files are, and how to run it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::config::{self, Settings, SettingsText};
use crate::error::{Error, ErrorKind, Result};
use crate::export;
use crate::lock::Lock;
use crate::paths::{displayed, normalised, relative, resolved};
use crate::progress::Progress;
use crate::publish::RESCUED;

pub(crate) const CONFIG: &str = "config/tilekiln.toml";
const USUAL_OUT: &str = "out";
/// It lies beside the settings.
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
        let settings =
            config::parse(SettingsText::new(self.shown(&path), &text), self.deny_warnings)?;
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

    pub(crate) fn lock_file(&self) -> PathBuf {
        self.config_file().with_file_name(LOCK)
    }

    pub(crate) fn lock(&self) -> Result<Option<Lock>> {
        let path = self.lock_file();
        Lock::read(&path, &self.shown(&path))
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

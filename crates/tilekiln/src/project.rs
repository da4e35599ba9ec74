//! Where a project's files are, and how to run it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::config::{self, Settings};
use crate::error::{Error, Result};
use crate::export::REPORT;
use crate::paths::{normalised, relative};
use crate::publish::Output;
use crate::{Progress, Report, pipeline};

const CONFIG: &str = "config/tilekiln.toml";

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
    /// The folder of art.
    pub assets: PathBuf,
    /// The output folder. Without one, the settings' `out` is used, or else `out`.
    pub out: Option<PathBuf>,
    /// Whether warnings are errors.
    pub deny_warnings: bool,
    /// How many threads to use. Without a number, one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// How far [`Project::build`] has come, and what each stage cost.
    pub progress: Progress,
}

impl Project {
    /// The project in this folder, with its files in their usual places.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        let root = root.into();
        let assets = root.join("assets");
        Self {
            root,
            config: None,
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

    /// Checks the art. If [`Project::out`] is set, it writes `report.html` there.
    ///
    /// # Errors
    ///
    /// If the settings are wrong or a folder can't be read. Faults in the art are in the report.
    pub fn check(&self) -> Result<Report> {
        let settings = config::load(self)?;
        self.on_threads(|| {
            let mut output = self.out.as_ref().map(|out| Output::open(out, self)).transpose()?;
            let report = pipeline::check(self, &settings, output.as_mut())?;
            Ok(self.annotate(report, output.as_ref()))
        })
    }

    /// Checks the art and, if it has no errors, publishes the atlases and the manifest.
    ///
    /// # Errors
    ///
    /// As [`Project::check`], and if the output can't be written.
    pub fn build(&self) -> Result<Report> {
        self.build_then(&config::load(self)?, |_| Ok(()))
    }

    /// After a build without errors, `use_output` is called before any other build can start.
    pub(crate) fn build_then(
        &self,
        settings: &Settings,
        use_output: impl Send + FnOnce(&Output) -> Result<()>,
    ) -> Result<Report> {
        self.progress.restart();
        self.progress.begin("open", 0);
        let report = self.on_threads(|| {
            let mut output = Output::open(&self.out_folder(settings), self)?;
            let report = pipeline::build(self, settings, &mut output)?;
            if !report.has_errors() {
                use_output(&output)?;
            }
            Ok(self.annotate(report, Some(&output)))
        });
        self.progress.end();
        report
    }

    fn annotate(&self, mut report: Report, output: Option<&Output>) -> Report {
        report.html = output.map(|output| output.path(REPORT));
        report.notes.extend(output.and_then(Output::note));
        // A misnamed settings file must not pass for a clean check.
        if !self.config_file().exists() {
            let note = format!(
                "there is no {CONFIG}, so alignment is not checked; `tilekiln init` writes one"
            );
            report.notes.push(note);
        }
        report
    }

    pub(crate) fn config_file(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| self.root.join(CONFIG))
    }

    pub(crate) fn out_folder(&self, settings: &Settings) -> PathBuf {
        let from_settings = || self.root.join(settings.out.as_deref().unwrap_or("out"));
        self.out.clone().unwrap_or_else(from_settings)
    }

    pub(crate) fn on_threads<T: Send>(&self, work: impl Send + FnOnce() -> Result<T>) -> Result<T> {
        let threads = self.jobs.map_or(0, NonZeroUsize::get);
        match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.install(work),
            Err(cause) => Err(Error::new(format!("can't start threads: {cause}"))
                .help("ask for fewer with `--jobs`")),
        }
    }

    /// A path as messages show it: from the project's folder, with `/`.
    pub(crate) fn shown(&self, path: &Path) -> String {
        relative(path, &self.root)
    }
}

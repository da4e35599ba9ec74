//! [`Pipeline`], which checks or builds a project and owns the thread pool and the caches.
//!
//! The lock file, beside the settings, records each sprite's approved position and the ids that map
//! editors know the art by.

mod run;
mod stages;
mod unchanged;

pub(crate) use run::Run;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use rayon::{ThreadPool, ThreadPoolBuilder};
use tilekiln_core::error::{Error, ErrorKind, Result};
use tilekiln_core::finding::Report;
use tilekiln_core::store::{Memos, Store};
use tilekiln_import::formats::distrust_stamps;
use tilekiln_model::config::Settings;
use tilekiln_model::lock::Turn;
use tilekiln_web::report;

use crate::project::{CONFIG, Project};
use crate::publish::{CACHE, Output, Purpose, announce_error};

impl Project {
    /// Checks the art, and reports everything that a build would. If [`Project::out`] is set,
    /// writes `report.html` there.
    ///
    /// # Errors
    ///
    /// Fails if the settings are missing or invalid, or a folder can't be read. Problems in the art
    /// are returned in the report.
    pub fn check(&self) -> Result<Report> {
        Pipeline::new(self.clone())?.check()
    }

    /// Checks the art and, if it has no errors, publishes the atlases and the manifest. With maps,
    /// or the Tiled or the Godot export, also adds the ids of new art to the lock file.
    ///
    /// # Errors
    ///
    /// Fails if the settings are invalid, a folder can't be read, or the output or the lock file
    /// can't be written.
    pub fn build(&self) -> Result<Report> {
        Pipeline::new(self.clone())?.build()
    }
}

/// A project with its thread pool and caches. Keep one to run a project repeatedly, so that decoded
/// images are reused. Each run reads the settings and the art folder again.
pub struct Pipeline {
    project: Project,
    threads: ThreadPool,
    store: Store,
    /// Whether more builds will follow, as under `tilekiln watch`. A report or preview that is open
    /// in a browser is told, so that it knows how often to look for them.
    purpose: Purpose,
    /// The output folder according to the last settings file that was read.
    last_out: Option<PathBuf>,
}

impl Pipeline {
    /// Starts the project's threads.
    ///
    /// # Errors
    ///
    /// Fails if the operating system can't start the threads.
    pub fn new(project: Project) -> Result<Self> {
        let count = project.jobs.map_or(0, NonZeroUsize::get);
        let threads = ThreadPoolBuilder::new().num_threads(count).build().map_err(|cause| {
            let error = Error::new(ErrorKind::Io, format!("can't start threads: {cause}"));
            error.help("ask for fewer with `--jobs`").caused_by(cause)
        })?;
        Ok(Self {
            store: Store::new(&project.progress),
            threads,
            project,
            purpose: Purpose::Build,
            last_out: None,
        })
    }

    /// Tells an open report or preview that more builds will follow, as under `tilekiln watch`.
    #[cfg(feature = "tools")]
    #[must_use]
    pub fn watching(self) -> Self {
        Self { purpose: Purpose::Watch, ..self }
    }

    /// Checks the art, like [`Project::check`].
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`Project::check`].
    pub fn check(&mut self) -> Result<Report> {
        let report = self.settings().and_then(|settings| self.check_with(&settings));
        if let (Err(error), Some(out)) = (&report, &self.project.out) {
            announce_error(out, Purpose::Check, error);
        }
        report
    }

    /// Checks the art. Writes the report only if the project's own `out` is set, not just the
    /// settings'.
    fn check_with(&self, settings: &Settings) -> Result<Report> {
        self.project.require_settings()?;
        let (folder, writes_report) =
            (self.project.out_folder(settings), self.project.out.is_some());
        if writes_report || settings.out.is_some() {
            self.project.refuse_output_among_art(settings)?;
            // Fails if the folder has another program's `manifest.json`.
            Output::validate(&folder)?;
        }
        self.project.refuse_misplaced_ship(settings)?;
        self.run(settings, |run| {
            let mut output = writes_report.then(|| Output::open(&folder)).transpose()?;
            let report = run.check(output.as_mut())?;
            Ok(annotate(report, run.project, output.as_ref()))
        })
    }

    /// Builds the art, like [`Project::build`].
    ///
    /// # Errors
    ///
    /// Fails in the same cases as [`Project::build`].
    pub fn build(&mut self) -> Result<Report> {
        let report = self.settings().and_then(|settings| {
            // Ids are not recorded for art that `--assets` puts in place of the settings' folder.
            let records_ids = settings.may_have_ids() && !self.project.has_stand_in_art(&settings);
            let turn = records_ids.then(|| self.project.take_turn()).transpose()?;
            self.build_then(&settings, turn.as_ref(), |_, _| Ok(()))
        });
        report.inspect_err(|error| {
            announce_error(
                &self.project.likely_out_folder(self.last_out.clone()),
                self.purpose,
                error,
            );
        })
    }

    #[cfg(feature = "tools")]
    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    /// Checks again after a tool has changed the art or the lock file. Updates the report and the
    /// preview if the output folder has them.
    #[cfg(feature = "tools")]
    pub(crate) fn check_again(&self, settings: &Settings) -> Result<Report> {
        let folder = self.project.out_folder(settings);
        let may_have_report =
            folder.join(report::PAGE).exists() && Output::validate(&folder).is_ok();
        self.run(settings, |run| {
            let output = may_have_report.then(|| Output::open(&folder)).transpose()?;
            run.check(output.filter(|output| output.has(report::PAGE)).as_mut())
        })
    }

    /// Reads the settings. Fails if an earlier run had a settings file and it is now gone, so that
    /// the project is not silently built with the defaults.
    fn settings(&mut self) -> Result<Settings> {
        let settings = self.project.settings()?;
        let file = self.project.config_file();
        if file.exists() {
            self.last_out = Some(self.project.out_folder(&settings));
        } else if self.last_out.is_some() {
            let message = format!("{} has gone", self.project.shown(&file));
            return Err(Error::new(ErrorKind::Settings, message)
                .help("restore it, or start again to build with no settings"));
        }
        Ok(settings)
    }

    /// Builds the art and, if it has no errors, calls `use_output` with the output folder and any
    /// `ship` folder, before any other build can start.
    /// Ids are recorded only if `turn`, the guard for changing the lock file, is given.
    pub(crate) fn build_then(
        &mut self,
        settings: &Settings,
        turn: Option<&Turn>,
        use_output: impl Sync + Fn(&Output, Option<&Output>) -> Result<()>,
    ) -> Result<Report> {
        self.project.refuse_output_among_art(settings)?;
        self.project.refuse_misplaced_ship(settings)?;
        let Self { project, threads, store, purpose, .. } = self;
        let folder = project.out_folder(settings);
        // Art that `--assets` puts in place of the settings' folder is not the game's.
        let ship =
            if project.has_stand_in_art(settings) { None } else { project.ship_folder(settings) };
        let report = threads.install(|| {
            retry_if_changed(|is_retry| {
                project.progress.restart();
                project.progress.begin("open", 0);
                let mut output = Output::open(&folder)?;
                store.memos = Memos::open(&folder.join(CACHE), &project.progress);
                if is_retry {
                    distrust_stamps(store);
                }
                let mut report = Run { project, settings, store }.build(&mut output, turn)?;
                // Lets a report or preview that is open in a browser know about this build.
                output.announce(*purpose);
                if !report.has_errors() {
                    let shipped = ship.as_deref().map(|ship| output.ship(ship)).transpose()?;
                    report.notes.extend(shipped.as_ref().and_then(Output::note));
                    use_output(&output, shipped.as_ref())?;
                }
                Ok(annotate(report, project, Some(&output)))
            })
        });
        project.progress.end();
        // The cache in the output folder must not be read once that folder is unlocked.
        store.memos = Memos::in_memory(&project.progress);
        report
    }

    /// Runs `work` on the project's thread pool, and once more if it fails because a file changed
    /// meanwhile. The retry reads every file again, whatever its metadata says.
    pub(crate) fn run<T: Send>(
        &self,
        settings: &Settings,
        work: impl Sync + Fn(Run) -> Result<T>,
    ) -> Result<T> {
        let Self { project, threads, store, .. } = self;
        let result = threads.install(|| {
            retry_if_changed(|is_retry| {
                project.progress.restart();
                if is_retry {
                    distrust_stamps(store);
                }
                work(Run { project, settings, store })
            })
        });
        project.progress.end();
        result
    }
}

/// Calls `attempt(false)`, then `attempt(true)` if that failed because a file changed. Pixels are
/// read lazily, so a save in the middle of a run can spoil it.
fn retry_if_changed<T>(mut attempt: impl FnMut(bool) -> Result<T>) -> Result<T> {
    match attempt(false) {
        Err(error) if error.kind() == ErrorKind::Changed => attempt(true),
        result => result,
    }
}

/// Adds the path of the HTML report, and notes about missing settings and about unknown files that
/// publishing moved out of the way.
fn annotate(mut report: Report, project: &Project, output: Option<&Output>) -> Report {
    report.html = output.map(|output| output.path(report::PAGE));
    report.notes.extend(output.and_then(Output::note));
    // A misnamed settings file must not pass for a clean check.
    if !project.config_file().exists() {
        let note = format!(
            "there is no {CONFIG}, so alignment is not checked; `tilekiln init` writes one"
        );
        report.notes.push(note);
    }
    report
}

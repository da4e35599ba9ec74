//! `tilekiln edit` without its server: a project that stays in memory, is told what has changed on
//! the disk, and answers the requests of the editor's page.
//!
//! The editor publishes nothing, so a trial of some settings gives out no ids. It writes only the
//! settings, the lock, the art that `fix` mends, and its history of those changes.

mod change;
mod document;
mod history;
mod listing;
mod merge;
mod questions;
mod reach;
mod request;
mod sections;
mod trial;

pub use listing::Changed;
pub use request::Request;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serde_json::{Value, json};
use tilekiln_core::digest::Digest;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::Report;
use tilekiln_core::store::{DropLater, OutputFile, Staging};
use tilekiln_import::{ArtFolder, IdUse, Resolved};
use tilekiln_model::config::Settings;
use tilekiln_model::lock::Lock;
use tilekiln_web::editor::PieceTerrains;
use tilekiln_web::preview;

use super::{Places, init};
use crate::pipeline::Pipeline;
use crate::project::Project;
use crate::publish::CACHE;
use document::Document;
use history::{Editable, History, Way};
use listing::Listing;
use reach::Art;

/// A project that is open in the editor.
pub struct Editor {
    project: Project,
    pipeline: Pipeline,
    listing: Listing,
    contents: Contents,
    /// The settings and the lock as the latest run read them.
    inputs: Inputs,
    /// The latest run that finished, which stays on the screen while later ones fail.
    view: Option<View>,
    /// Why the latest run could not finish.
    error: Option<String>,
    time: u64,
}

#[derive(Default, PartialEq)]
struct Inputs {
    /// The bytes of the settings file, or `None` if there is none.
    settings: Option<Vec<u8>>,
    lock: Option<Digest>,
}

/// The results of one run.
struct View {
    settings: Settings,
    resolved: DropLater<Resolved>,
    report: Report,
    files: Vec<OutputFile>,
}

/// The pictures and data files that the page loads. They are in memory, and can be read while the
/// editor is busy.
#[derive(Clone)]
pub struct Contents(Arc<Staging>);

impl Contents {
    /// Returns the content that has this SHA-256 hash, if one of the last two runs made it.
    pub fn get(&self, hash: &str) -> Option<Vec<u8>> {
        self.0.get(Digest::from_hex(hash)?).ok()
    }
}

impl Editor {
    /// Opens a project, which need not have settings. Nothing is read until [`Editor::refresh`].
    ///
    /// # Errors
    ///
    /// Fails if the operating system can't start the threads.
    pub fn new(project: Project) -> Result<Self> {
        Ok(Self {
            pipeline: Pipeline::new(project.clone())?,
            project,
            listing: Listing::default(),
            contents: Contents(Arc::new(Staging::in_memory())),
            inputs: Inputs::default(),
            view: None,
            error: None,
            time: 0,
        })
    }

    /// Returns the HTML of the editor's page.
    pub fn page() -> String {
        tilekiln_web::editor::page()
    }

    /// Returns a handle to the files that the page loads.
    pub fn contents(&self) -> Contents {
        self.contents.clone()
    }

    /// Returns the places to watch for saves.
    pub fn places(&self) -> Places {
        if self.project.config_file().exists() {
            return super::places(&self.project);
        }
        super::places(&self.project.clone().with_assets(init::art_folder(&self.project)))
    }

    /// Runs the pipeline again, if what has changed on the disk makes a difference.
    pub fn refresh(&mut self, changed: &Changed) {
        let (config, lock) = (self.project.config_file(), self.project.stored_lock_file());
        let own =
            [&config, &self.project.lock_file()].map(|path| tilekiln_core::paths::resolved(path));
        let has_art_changed = self.listing.note(changed, |path| !own.contains(path));
        let settings = match history::read(&config) {
            Ok(settings) => settings,
            Err(error) => return self.show(Err(error)),
        };
        let inputs = Inputs { settings, lock: Digest::of_file(&lock).ok() };
        if has_art_changed || inputs != self.inputs {
            self.inputs = inputs;
            let view = self.settings_text().and_then(|text| self.build(&text));
            self.show(view);
        }
    }

    /// Returns the time of the latest run, in milliseconds since 1970. Each run has a later one.
    pub fn time(&self) -> u64 {
        self.time
    }

    /// Returns what the page shows, as `State` in `pages/editor/types.d.ts` describes it.
    pub fn state(&self) -> Value {
        let version = |path: &str| {
            let file = self.view.as_ref()?.files.iter().find(|file| file.path == path)?;
            Some(file.content.to_string())
        };
        let (history, document) = (self.history(), self.document().ok());
        let tables = change::TABLES.map(|name| {
            (name, document.as_ref().and_then(|document| document.get(&[name.into()])))
        });
        json!({
            "at": self.time,
            "purpose": "edit",
            "error": self.error,
            "versions": self.view.as_ref().map(|_| json!({"status": version(preview::STATUS), "data": version(preview::DATA)})),
            "file": self.project.shown(&self.project.config_file()),
            "has_settings": self.inputs.settings.is_some(),
            "revision": self.revision(),
            "questions": document.as_ref().map_or(0, |document| questions::find(document).len()),
            "undo": history.next(Way::Undo),
            "redo": history.next(Way::Redo),
            "settings": BTreeMap::from(tables),
            "pieces": self.view.as_ref().and_then(|view| PieceTerrains::of(&view.resolved.catalog, &view.settings)),
        })
    }

    /// Returns the text of the settings. A project that has none gets only its art folder.
    fn settings_text(&self) -> Result<String> {
        let Some(bytes) = &self.inputs.settings else {
            self.project.refuse_lost_settings()?;
            return Ok(init::source_key(&self.project));
        };
        std::io::read_to_string(&bytes[..]).map_err(Error::io("read", &self.project.config_file()))
    }

    /// Runs the pipeline under these settings, as far as the preview.
    fn build(&mut self, text: &str) -> Result<View> {
        let settings = self.project.settings_from(text)?;
        self.project.refuse_output_among_art(&settings)?;
        let (listing, staging) = (Mutex::new(&mut self.listing), &self.contents.0);
        let is_retry = AtomicBool::new(false);
        let (resolved, report, files) = self.pipeline.run(&settings, |run| {
            let mut listing = listing.lock().expect("no holder panics");
            // A second attempt means that a file has changed unnoticed.
            if is_retry.swap(true, Ordering::Relaxed) {
                listing.note(&Changed::Anything, |_| true);
            }
            listing.update(run)?;
            let resolved =
                run.import_and_resolve(&listing.files, run.project.lock()?, IdUse::Read)?;
            let (report, files) = run.show(&resolved, staging)?;
            Ok((DropLater::new(resolved), report, files))
        })?;
        Ok(View { settings, resolved, report, files })
    }

    fn show(&mut self, view: Result<View>) {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        self.time = now.max(self.time + 1);
        self.error = view.as_ref().err().map(ToString::to_string);
        let Ok(view) = view else { return };
        // A page may still be loading the files of the run before.
        let files = self.view.iter().chain([&view]).flat_map(|view| &view.files);
        let kept = HashSet::<_>::from_iter(files.map(|file| file.content));
        self.contents.0.retain(|content| kept.contains(content));
        self.view = Some(view);
    }

    /// Returns the results of the latest run, or why there are none.
    fn view(&self) -> Result<&View> {
        match (&self.view, &self.error) {
            (Some(view), None) => Ok(view),
            _ => Err(Error::usage("the project can't be read as it is")
                .help("mend what the page's status says first")),
        }
    }

    fn revision(&self) -> String {
        Digest::of_bytes(self.inputs.settings.as_deref().unwrap_or_default()).to_string()
    }

    fn document(&self) -> Result<Document> {
        Document::parse(self.settings_text()?)
    }

    fn art(&self) -> Result<Art<'_>> {
        let view = self.view()?;
        let folder = ArtFolder::new(&self.project.shown(&self.project.art_folder(&view.settings)));
        Ok(Art::new(&view.resolved.catalog, &self.listing.files, &folder))
    }

    /// Opens the history of these settings. It is read each time, since another editor may share it.
    fn history(&self) -> History {
        let name = Digest::of_bytes(self.project.shown(&self.project.config_file()).as_bytes())
            .to_string();
        History::open(
            self.project.likely_out_folder(None).join(CACHE).join("edits").join(&name[..16]),
        )
    }
}

impl history::Files for Editor {
    fn path_of(&self, file: &Editable) -> Result<PathBuf> {
        match file {
            Editable::Settings => Ok(self.project.config_file()),
            Editable::Lock => Ok(self.project.lock_file()),
            Editable::Art(path) => self
                .listing
                .image(path)
                .map(|file| file.path.clone())
                .ok_or_else(|| request::no_image(path)),
        }
    }

    fn is_valid(&self, file: &Editable, content: &[u8]) -> bool {
        match file {
            Editable::Settings => {
                str::from_utf8(content).is_ok_and(|text| self.project.settings_from(text).is_ok())
            }
            Editable::Lock => Lock::parse(content, "").is_ok(),
            Editable::Art(_) => false,
        }
    }
}

//! What the editor's page can ask for, and how each request is answered.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};
use tilekiln_core::error::{Error, ErrorKind, Result};
use tilekiln_core::picture::Values;
use tilekiln_import::IdUse;
use tilekiln_import::formats::read_image;
use tilekiln_runtime::{Size, Top};
use tilekiln_web::report;

use super::change::Change;
use super::history::{self, Editable, Replacement, Way};
use super::reach::Scope;
use super::trial::{Before, Trial};
use super::{Changed, Editor, questions, sections};
use crate::tools::{GridChoice, Selection, accept, fix, init};

/// A request from the editor's page. Deserialize it from the page's JSON.
#[derive(Debug, Deserialize)]
pub struct Request(Kind);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Kind {
    /// The findings, grouped and drawn.
    Report,
    /// The paths of the images.
    Files,
    /// The first frame of an image, whole.
    Picture(String),
    /// The keys that apply to the first sprite or file of a scope.
    Keys(Scope),
    Questions,
    /// The grid that `init` would choose.
    LikelyGrid,
    /// What these changes would do.
    Trial(Vec<Change>),
    /// `revision` is that of the settings which the page showed, so that nobody overwrites a change
    /// that they have not seen.
    Edit {
        title: String,
        revision: String,
        changes: Vec<Change>,
    },
    /// Writes a project's first settings.
    Start(Start),
    /// Mends the art in one file, which is named as findings name it.
    Fix(String),
    /// Approves where these sprites stand, in one theme or in all. With no names, records the new
    /// sprites and approves no change.
    Accept {
        sprites: Vec<String>,
        theme: Option<String>,
    },
    Undo,
    Redo,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Start {
    Isometric([u16; 2]),
    Square([u16; 2]),
    Hexagonal { tile: [u16; 2], side: u16, top: Top },
    Plain,
}

impl Editor {
    /// Answers a request. One that changes a file is answered with the new [`Editor::state`].
    ///
    /// # Errors
    ///
    /// Fails with the reason why the request is refused. No file is then changed.
    pub fn answer(&mut self, Request(request): Request) -> Result<Value> {
        match request {
            Kind::Report => return self.report(),
            Kind::Files => {
                let images = self.listing.files.iter().filter(|file| file.format.image().is_some());
                return Ok(images.map(|file| &*file.relative).collect());
            }
            Kind::Picture(path) => return self.picture(&path),
            Kind::Keys(scope) => return self.keys(&scope),
            Kind::Questions => return Ok(json!(questions::list(&self.document()?, &self.art()?))),
            Kind::LikelyGrid => {
                return Ok(json!(init::likely_grid(&self.pipeline, &self.project).ok()));
            }
            Kind::Trial(changes) => return self.trial(&changes).map(|trial| json!(trial)),
            Kind::Edit { title, revision, changes } => self.edit(&title, &revision, &changes)?,
            Kind::Start(grid) => self.start(grid)?,
            Kind::Fix(file) => self.fix(&file)?,
            Kind::Accept { sprites, theme } => self.accept(sprites, theme)?,
            Kind::Undo => self.travel(Way::Undo)?,
            Kind::Redo => self.travel(Way::Redo)?,
        }
        Ok(self.state())
    }

    fn report(&self) -> Result<Value> {
        let view = self.view()?;
        self.pipeline.run(&view.settings, |run| {
            run.examine(&view.resolved, |checked| report::data(checked, &run.store.pixels))
        })
    }

    fn picture(&self, path: &str) -> Result<Value> {
        let store = self.pipeline.store();
        let file = self.listing.image(path).ok_or_else(|| no_image(path))?;
        let frame = read_image(file, Values::Colours, store)
            .and_then(|image| store.pixels.frame(&image.file, 0, None));
        let frame = frame
            .map_err(|fault| Error::usage(format!("{path}: {}", fault.message)).help(fault.help))?;
        Ok(
            json!({"size": frame.canvas(), "url": report::data_url(&frame.ink().reframed(tilekiln_runtime::CanvasRect::of_size(frame.canvas())))}),
        )
    }

    fn keys(&self, scope: &Scope) -> Result<Value> {
        let (document, art) = (self.document()?, self.art()?);
        let reach = art.reach(&art.selector(scope, &document)?, matches!(scope, Scope::Group(_)));
        Ok(json!(
            reach
                .first()
                .map(|&member| sections::in_effect(&document, &art, member))
                .unwrap_or_default()
        ))
    }

    /// Returns the text of the settings with these changes made.
    fn changed_text(&self, changes: &[Change]) -> Result<String> {
        let mut document = self.document()?;
        let art = self.art()?;
        for change in changes {
            change.apply(&mut document, &art)?;
        }
        Ok(document.text().into())
    }

    fn trial(&self, changes: &[Change]) -> Result<Trial> {
        let (view, text) = (self.view()?, self.changed_text(changes)?);
        let (document, art) = (self.document()?, self.art()?);
        let mut reached = HashSet::new();
        for change in changes {
            if let Change::Art { scope, .. } = change {
                let members =
                    art.reach(&art.selector(scope, &document)?, matches!(scope, Scope::Group(_)));
                reached.extend(members.into_iter().filter_map(|member| art.members[member].name));
            }
        }
        let before = Before {
            text: document.text(),
            settings: &view.settings,
            catalog: &view.resolved.catalog,
            report: &view.report,
        };
        self.pipeline.run(&self.project.settings_from(&text)?, |run| {
            let resolved =
                run.import_and_resolve(&self.listing.files, run.project.lock()?, IdUse::Read)?;
            run.examine(&resolved, |after| Ok(Trial::of(&before, &text, after, &reached)))
        })
    }

    fn edit(&mut self, title: &str, revision: &str, changes: &[Change]) -> Result<()> {
        self.refresh(&Changed::Paths(Vec::new()));
        if revision != self.revision() {
            return Err(Error::new(
                ErrorKind::Changed,
                "the settings have just been changed elsewhere",
            )
            .help("look at them again, and repeat this if it is still needed"));
        }
        let text = self.changed_text(changes)?;
        self.replace_settings(title, text)
    }

    fn start(&mut self, grid: Start) -> Result<()> {
        self.refresh(&Changed::Paths(Vec::new()));
        if self.inputs.settings.is_some() {
            return Err(Error::new(ErrorKind::Changed, "the project has settings already"));
        }
        let size = |[width, height]: [u16; 2]| {
            // The settings' own parser says what is wrong with a size.
            self.project.settings_from(&format!("[grid]\ntile = [{width}, {height}]"))?;
            Ok::<_, Error>(Size::new(width.into(), height.into()))
        };
        let grid = match grid {
            Start::Isometric(tile) => GridChoice::Isometric(size(tile)?),
            Start::Square(tile) => GridChoice::Square(size(tile)?),
            Start::Hexagonal { tile, side, top } => {
                let keys = format!(
                    "shape = 'hexagonal'\ntile = {tile:?}\nside = {side}\ntop = {}",
                    json!(top)
                );
                let settings = self.project.settings_from(&format!("[grid]\n{keys}"))?;
                settings.grid.map_or(GridChoice::Plain, GridChoice::Exact)
            }
            Start::Plain => GridChoice::Plain,
        };
        let text = init::inferred_settings(&self.pipeline, &self.project, grid)?;
        self.replace_settings("Write the first settings", text)
    }

    /// Saves new settings, unless the pipeline can't run under them.
    fn replace_settings(&mut self, title: &str, text: String) -> Result<()> {
        let before = self.inputs.settings.clone();
        if before.as_deref() == Some(text.as_bytes()) {
            return Ok(());
        }
        let view = self.build(&text)?;
        let after = Some(text.into_bytes());
        let replacement = Replacement { file: Editable::Settings, before, after: after.clone() };
        self.history().commit(title, vec![replacement], self, &self.project.take_turn()?)?;
        self.inputs.settings = after;
        self.show(Ok(view));
        Ok(())
    }

    fn fix(&mut self, file: &str) -> Result<()> {
        self.refresh(&Changed::Paths(Vec::new()));
        let turn = self.project.take_turn()?;
        let mended =
            self.pipeline.run(&self.view()?.settings, |run| fix::mended_files(run, file))?;
        let replacements = mended.into_iter().map(|fix::MendedFile { path, before, after }| {
            Replacement { file: Editable::Art(path), before: Some(before), after: Some(after) }
        });
        self.history().commit(&format!("Fix {file}"), replacements.collect(), self, &turn)?;
        self.refresh(&Changed::Anything);
        Ok(())
    }

    fn accept(&mut self, sprites: Vec<String>, theme: Option<String>) -> Result<()> {
        self.refresh(&Changed::Paths(Vec::new()));
        self.project.require_settings()?;
        let title = match &sprites[..] {
            [] => "Guard the new sprites".into(),
            [name] => format!("Accept {name}"),
            _ => format!("Accept {} sprites", sprites.len()),
        };
        let turn = self.project.take_turn()?;
        let before = history::read(&self.project.lock_file())?;
        let selection = Selection { only_new: sprites.is_empty(), globs: sprites, theme };
        // The files are not listed again, so what is approved is what the page has been shown.
        let (lock, _) = self.pipeline.run(&self.view()?.settings, |run| {
            accept::new_lock(run, &self.listing.files, &selection)
        })?;
        let replacement =
            Replacement { file: Editable::Lock, before, after: Some(lock.text().into_bytes()) };
        self.history().commit(&title, vec![replacement], self, &turn)?;
        self.refresh(&Changed::Paths(Vec::new()));
        Ok(())
    }

    fn travel(&mut self, way: Way) -> Result<()> {
        let turn = self.project.take_turn()?;
        let travelled = self.history().travel(way, self, &turn);
        self.refresh(&Changed::Anything);
        travelled
    }
}

pub(super) fn no_image(path: &str) -> Error {
    Error::usage(format!("the art folder has no image `{path}`"))
}

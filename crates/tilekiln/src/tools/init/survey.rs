//! The art, as some draft of the settings has it.

use tilekiln_runtime::CanvasPoint;

use super::draft::Draft;
use crate::check::{Evidence, Role};
use crate::config::{self, SettingsText};
use crate::error::Result;
use crate::import::FoundFile;
use crate::lock::Lock;
use crate::model::{Art, Part};
use crate::picture::Measurements;
use crate::pipeline::{Pipeline, Run};
use crate::project::Project;
use crate::resolve::Resolved;

#[derive(Clone, Copy)]
pub struct Surveyor<'a> {
    pub pipeline: &'a Pipeline,
    pub project: &'a Project,
}

pub struct Survey<'a> {
    pub run: Run<'a>,
    pub files: &'a [FoundFile],
    pub evidence: &'a Evidence<'a>,
    pub sprites: Vec<Specimen<'a>>,
}

/// A sprite, as far as settings are inferred from it.
pub struct Specimen<'a> {
    pub name: &'a str,
    /// Of its file, from the folder of art.
    pub path: &'a str,
    pub part: Option<&'a Part>,
    pub source: &'a Art,
    pub art: &'a Measurements,
    /// The anchor that its file gives it.
    pub pivot: Option<CanvasPoint>,
    /// That anchor, if its base belongs around it: on a packed sheet, or on a map.
    pub placed_by: Option<CanvasPoint>,
}

impl Surveyor<'_> {
    /// A copy of the draft, with what `step` adds to it.
    pub fn revise(
        self,
        draft: &Draft,
        step: impl Sync + Fn(&Survey, &mut Draft) -> Result<()>,
    ) -> Result<Draft> {
        self.look(&draft.text(), |survey| {
            let mut revised = draft.clone();
            step(survey, &mut revised).map(|()| revised)
        })
    }

    /// What `read` makes of the art under these settings.
    pub fn look<T: Send>(
        self,
        settings: &str,
        read: impl Sync + Fn(&Survey) -> Result<T>,
    ) -> Result<T> {
        let text = SettingsText::new(self.project.shown(&self.project.config_file()), settings);
        self.pipeline.run(&config::parse(text, false)?, |run| {
            let (files, folder) = (run.scan()?, run.art_folder());
            let Resolved { catalog, problems } = run.resolve(&files)?;
            let no_lock = Lock::default();
            let evidence = run.gather(&catalog, problems, &no_lock)?;
            let sprites = evidence.inspections.iter().filter_map(|inspection| {
                let Role::Sprite(sprite) = inspection.role else { return None };
                let drawing = &sprite.artwork.original;
                Some(Specimen {
                    name: sprite.name(),
                    path: folder.path_of(&drawing.origin),
                    part: drawing.origin.part.as_ref(),
                    source: &drawing.art,
                    art: &drawing.measurements,
                    pivot: sprite.declared_anchor.filter(|_| sprite.anchor_setting.is_none()),
                    placed_by: sprite
                        .artwork
                        .settings
                        .base
                        .placed_by
                        .filter(|_| sprite.anchor_setting.is_none()),
                })
            });
            read(&Survey { run, files: &files, evidence: &evidence, sprites: sprites.collect() })
        })
    }
}

impl<'a> Specimen<'a> {
    /// Its name up to the last `/`. A sheet is the folder of its sprites.
    pub fn folder(&self) -> &'a str {
        &self.name[..self.name.rfind('/').unwrap_or(0)]
    }

    /// How far above the canvas's bottom its lowest opaque pixel ends.
    pub fn gap_below(&self) -> Option<i32> {
        Some(self.art.canvas.height - self.art.underside().map(|point| point.y).max()?)
    }
}

pub fn names<'a>(sprites: &[Specimen<'a>]) -> Vec<&'a str> {
    sprites.iter().map(|sprite| sprite.name).collect()
}

//! The art, as some draft of the settings has it.

use tilekiln_check::{CheckContext, Checked, Role, check};
use tilekiln_core::art::Art;
use tilekiln_core::error::Result;
use tilekiln_core::origin::Part;
use tilekiln_core::picture::Measurements;
use tilekiln_import::scan::FoundFile;
use tilekiln_import::{IdUse, StoredLock};
use tilekiln_model::config::Settings;
use tilekiln_runtime::CanvasPoint;

use super::draft::Draft;
use crate::pipeline::{Pipeline, Run};
use crate::project::Project;

#[derive(Clone, Copy)]
pub struct ArtProbe<'a> {
    pub pipeline: &'a Pipeline,
    pub project: &'a Project,
}

pub struct Survey<'a> {
    pub run: Run<'a>,
    pub files: &'a [FoundFile],
    pub context: &'a CheckContext<'a>,
    pub sprites: Vec<SpriteStats<'a>>,
}

/// A sprite, as far as settings are inferred from it.
pub struct SpriteStats<'a> {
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

impl ArtProbe<'_> {
    /// A copy of the draft, with what `step` adds to it.
    pub fn revise(
        self,
        draft: &Draft,
        step: impl Sync + Fn(&Survey, &mut Draft) -> Result<()>,
    ) -> Result<Draft> {
        self.look(&self.settings(draft)?, |survey| {
            let mut revised = draft.clone();
            step(survey, &mut revised).map(|()| revised)
        })
    }

    pub fn settings(self, draft: &Draft) -> Result<Settings> {
        draft.settings(self.project.shown(&self.project.config_file()))
    }

    /// What `read` makes of the art under these settings.
    pub fn look<T: Send>(
        self,
        settings: &Settings,
        read: impl Sync + Fn(&Survey) -> Result<T>,
    ) -> Result<T> {
        self.pipeline.run(settings, |run| {
            let (files, folder) = (run.scan()?, run.art_folder());
            let resolved = run.import_and_resolve(&files, StoredLock::default(), IdUse::Read)?;
            let context = run.inspect(&resolved)?;
            let sprites = context.inspections.iter().filter_map(|inspection| {
                let Role::Sprite(sprite) = inspection.role else { return None };
                let drawing = &sprite.artwork.original;
                Some(SpriteStats {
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
            read(&Survey { run, files: &files, context: &context, sprites: sprites.collect() })
        })
    }
}

impl<'a> Survey<'a> {
    /// Runs the rules on the art.
    pub fn check(&self) -> Checked<'a> {
        Checked::new(self.context, check(self.context))
    }
}

impl<'a> SpriteStats<'a> {
    /// Its name up to the last `/`. A sheet is the folder of its sprites.
    pub fn folder(&self) -> &'a str {
        &self.name[..self.name.rfind('/').unwrap_or(0)]
    }

    /// How far above the canvas's bottom its lowest opaque pixel ends.
    pub fn gap_below(&self) -> Option<i32> {
        Some(self.art.canvas.height - self.art.underside().map(|point| point.y).max()?)
    }
}

pub fn names<'a>(sprites: &[SpriteStats<'a>]) -> Vec<&'a str> {
    sprites.iter().map(|sprite| sprite.name).collect()
}

//! Loads and measures the art under draft settings, for the inference steps of `init`.

use tilekiln_check::{CheckContext, Checked, Role, check};
use tilekiln_core::art::Art;
use tilekiln_core::error::Result;
use tilekiln_core::origin::Part;
use tilekiln_core::picture::Measurements;
use tilekiln_import::scan::FoundFile;
use tilekiln_import::{IdUse, StoredLock};
use tilekiln_model::config::Settings;
use tilekiln_runtime::{CanvasPoint, Footprint};

use super::draft::Draft;
use crate::pipeline::{Pipeline, Run};
use crate::project::Project;

/// Runs the first stages of the pipeline under trial settings.
#[derive(Clone, Copy)]
pub struct ArtProbe<'a> {
    pub pipeline: &'a Pipeline,
    pub project: &'a Project,
}

/// The project's files and sprites, as loaded under one version of the settings.
pub struct Survey<'a> {
    pub run: Run<'a>,
    pub files: &'a [FoundFile],
    pub context: &'a CheckContext<'a>,
    pub sprites: Vec<SpriteStats<'a>>,
}

/// The facts about a sprite that settings are inferred from.
pub struct SpriteStats<'a> {
    pub name: &'a str,
    /// The path of the sprite's file, relative to the art folder.
    pub path: &'a str,
    /// The part of the file that the sprite comes from, such as a frame. `None` for a whole file.
    pub part: Option<&'a Part>,
    /// The handle for loading the sprite's pixels.
    pub source: &'a Art,
    /// What was measured from the pixels, such as the canvas's size and the visible bounds.
    pub art: &'a Measurements,
    /// The anchor (the point that is put on the sprite's position) that the sprite's file declares,
    /// unless the settings override it.
    pub pivot: Option<CanvasPoint>,
    /// The declared anchor, if the sprite's base (the ground it stands on) belongs around that
    /// anchor, as on a packed sheet or a map.
    pub placed_by: Option<CanvasPoint>,
    /// The footprint that the settings so far give the sprite.
    pub footprint: Footprint,
}

impl ArtProbe<'_> {
    /// Surveys the art under `draft`, and returns a copy of the draft with the changes of `step`.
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

    /// Surveys the art under these settings, and returns the result of calling `read` on it. The
    /// lock file is ignored, and `read` is called again if a file changes under it.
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
                let (pivot, placed_by) = if sprite.anchor_setting.is_none() {
                    (sprite.declared_anchor, sprite.artwork.settings.base.placed_by)
                } else {
                    (None, None)
                };
                Some(SpriteStats {
                    name: sprite.name(),
                    path: folder.path_of(&drawing.origin),
                    part: drawing.origin.part.as_ref(),
                    source: &drawing.art,
                    art: &drawing.measurements,
                    pivot,
                    placed_by,
                    footprint: sprite.artwork.settings.base.footprint,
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
    /// Returns the sprite's name up to the last `/`. A sheet counts as the folder of its sprites.
    pub fn folder(&self) -> &'a str {
        &self.name[..self.name.rfind('/').unwrap_or(0)]
    }

    /// Returns the number of rows below the lowest opaque pixel, or `None` if no pixel is opaque.
    pub fn gap_below(&self) -> Option<i32> {
        Some(self.art.canvas.height - self.art.underside().map(|point| point.y).max()?)
    }
}

pub fn names<'a>(sprites: &[SpriteStats<'a>]) -> Vec<&'a str> {
    sprites.iter().map(|sprite| sprite.name).collect()
}

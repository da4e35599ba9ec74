//! The manifest, and the files that other programs read.

mod atlas;
mod board_picture;
mod exporter;
mod godot;
mod manifest;
#[cfg(feature = "maps")]
mod maps;
mod pages;
mod phaser;
mod pixi;
mod plan;
pub mod preview;
mod property;
mod report;
mod rust;
mod tile_sheet;
mod tiled;
pub mod web;
mod web_frame;

pub use exporter::{can_refuse, constraints, problems, validate};
pub use plan::Plan;
pub use report::{REPORT, export as report};
pub use rust::generate as generate_rust;

use tilekiln_runtime::manifest::ThemePages;

use crate::bake::AtlasItem;
use crate::config::Settings;
use crate::error::Result;
use crate::finding::Report;
use crate::ids;
use crate::render::Renderer;
use crate::store::{OutputFile, Staging, Store, drop_later};
use crate::theme::Theme;
use atlas::Atlas;
use pages::PageWriter;
use preview::Scene;

pub const MANIFEST: &str = "manifest.json";
/// The art of a build that failed is kept here for the preview, apart from the last good output.
pub const DRAFT: &str = ".cache/draft/";

/// What the files of a build are made from, beside its plan.
#[derive(Clone, Copy)]
pub struct Materials<'a> {
    pub themes: &'a [Theme<'a>],
    pub report: &'a Report,
    pub settings: &'a Settings,
    pub store: &'a Store,
    pub staging: &'a Staging,
}

impl<'a> Materials<'a> {
    /// Stages every file of a build but those that tell of its findings. The plan must have no errors
    /// among its [`problems`].
    pub fn export(self, mut plan: Plan) -> Result<Vec<OutputFile>> {
        let Self { report, settings, staging, .. } = self;
        let mut files = self.pages(&mut plan, |writer, renderer| writer.write(renderer))?;
        let atlases = self.atlases(&plan);
        for atlas in &atlases {
            for (exporter, _) in exporter::chosen(settings) {
                files.extend((exporter.write)(atlas)?);
            }
        }
        if let Some(json) = plan.ids.listing() {
            files.push(staging.put_file(ids::LISTING, &json)?);
        }

        let previewed = if settings.has_preview() { &atlases[..] } else { &[] };
        let mut scenes = Vec::new();
        #[cfg(feature = "maps")]
        let maps = maps::export(&plan, previewed, self.store, staging, &mut files, &mut scenes)?;
        if let Some(atlas) = previewed.first() {
            scenes.extend(board_scenes(atlas)?);
            files.extend(preview::data(&plan, scenes, report, staging)?);
        }
        #[cfg(feature = "maps")]
        {
            plan.manifest.maps = maps;
        }
        files.push(staging.put_file(MANIFEST, &manifest::to_json(&plan.manifest))?);
        drop_later(plan.manifest);
        Ok(files)
    }

    /// Stages what the preview needs to show a plan that has errors.
    pub fn draft(self, mut plan: Plan) -> Result<Vec<OutputFile>> {
        let mut files = self.pages(&mut plan, |writer, renderer| writer.write_plain(renderer))?;
        let mut scenes = Vec::new();
        if let Some(atlas) = self.atlases(&plan).first() {
            #[cfg(feature = "maps")]
            scenes.extend(maps::scenes(atlas)?);
            scenes.extend(board_scenes(atlas)?);
        }
        files.extend(preview::data(&plan, scenes, self.report, self.staging)?);
        files.iter_mut().for_each(|file| file.path.insert_str(0, DRAFT));
        Ok(files)
    }

    /// Writes the pages of each theme and channel, and enters them in the manifest.
    fn pages(
        self,
        plan: &mut Plan,
        write: fn(&mut PageWriter, Renderer) -> Result<ThemePages>,
    ) -> Result<Vec<OutputFile>> {
        let mut writer = PageWriter::new(&plan.layout, &self.settings.atlas);
        for theme in self.themes {
            let entries = match theme.channel() {
                Some(_) => &mut plan.manifest.channels,
                None => &mut plan.manifest.themes,
            };
            entries.insert(
                theme.name().into(),
                write(&mut writer, self.renderer(&plan.items, theme))?,
            );
        }
        Ok(writer.files)
    }

    /// One for each theme.
    fn atlases(self, plan: &'a Plan) -> Vec<Atlas<'a>> {
        let themes = self.themes.iter().filter(|theme| theme.channel().is_none());
        themes.map(|theme| Atlas::new(plan, self.renderer(&plan.items, theme))).collect()
    }

    fn renderer(self, items: &'a [AtlasItem], theme: &'a Theme) -> Renderer<'a> {
        Renderer { items, theme, store: self.store, staging: self.staging }
    }
}

fn board_scenes<'a>(atlas: &Atlas<'a>) -> Result<Vec<Scene<'a>>> {
    atlas.plan.catalog.boards.iter().map(|board| Scene::of_board(board, atlas)).collect()
}

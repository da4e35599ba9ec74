//! The manifest, and the files that other programs read.

mod atlas;
mod board_picture;
mod exporter;
mod godot;
mod ids;
mod manifest;
#[cfg(feature = "maps")]
mod maps;
mod markup;
mod pages;
mod phaser;
mod pixi;
mod plan;
pub mod preview;
mod property;
mod report;
mod rust;
mod stable;
mod tile_sheet;
mod tiled;
mod web_frame;

pub use exporter::{can_refuse, constraints, problems, validate};
pub use ids::Ids;
pub use plan::Plan;
pub use report::{REPORT, export as report};
pub use rust::generate as generate_rust;

use crate::config::{Export, Settings};
use crate::error::Result;
use crate::finding::Report;
use crate::render::Renderer;
use crate::store::{OutputFile, Staging, Store, drop_later};
use crate::theme::Theme;
use atlas::Atlas;
use pages::PageWriter;

pub const MANIFEST: &str = "manifest.json";

/// Stages every file of a build but the report. The plan must have no errors among its [`problems`].
pub fn export(
    mut plan: Plan,
    themes: &[Theme],
    report: &Report,
    settings: &Settings,
    store: &Store,
    staging: &Staging,
) -> Result<Vec<OutputFile>> {
    let mut writer = PageWriter::new(&plan.layout, &settings.atlas);
    for theme in themes {
        let entries = if theme.channel().is_some() {
            &mut plan.manifest.channels
        } else {
            &mut plan.manifest.themes
        };
        entries.insert(
            theme.name().into(),
            writer.write(Renderer { items: &plan.items, theme, store, staging })?,
        );
    }
    let (mut files, themes) =
        (writer.files, themes.iter().filter(|theme| theme.channel().is_none()));
    let atlases =
        Vec::from_iter(themes.map(|theme| {
            Atlas::new(&plan, Renderer { items: &plan.items, theme, store, staging })
        }));
    for atlas in &atlases {
        for (exporter, _) in exporter::chosen(settings) {
            files.extend((exporter.write)(atlas)?);
        }
    }
    if let Some(json) = plan.ids.json() {
        files.push(staging.put_file(ids::IDS, &json)?);
    }
    let has_preview = settings.exports.contains_key(&Export::Preview);
    #[cfg(feature = "maps")]
    {
        let pictured = if has_preview { &atlases[..] } else { &[] };
        plan.manifest.maps = maps::export(&plan, pictured, store, staging, &mut files)?;
    }
    if has_preview {
        files.extend(preview::export(&plan.manifest, report, staging)?);
    }
    files.push(staging.put_file(MANIFEST, &manifest::to_json(&plan.manifest))?);
    drop_later(plan.manifest);
    Ok(files)
}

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

use std::collections::HashMap;

use tilekiln_runtime::Manifest;
use tilekiln_runtime::manifest::PageFile;

pub use exporter::{can_refuse, constraints, problems, validate};
pub use ids::Ids;
pub use plan::Plan;
pub use report::{REPORT, export as report};
pub use rust::generate as generate_rust;

use crate::config::{Export, Settings};
use crate::digest::Digest;
use crate::error::Result;
use crate::finding::Report;
use crate::render::Renderer;
use crate::store::{OutputFile, Staging, Store, drop_later};
use crate::theme::Theme;
use atlas::Atlas;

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
    let pages = |theme| {
        Renderer { items: &plan.items, theme, store, staging }
            .pages(&plan.layout, settings.atlas.extrude)
    };
    let pages = themes.iter().map(pages).collect::<Result<Vec<_>>>()?;
    let mut files = name_pages(&mut plan.manifest, themes, &pages);
    let atlases =
        Vec::from_iter(themes.iter().map(|theme| {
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

/// Gives each theme's pages their files. A page that is the same in several themes has one file,
/// in the folder of the first.
fn name_pages(
    manifest: &mut Manifest,
    themes: &[Theme],
    contents: &[Vec<Digest>],
) -> Vec<OutputFile> {
    let groups = manifest.pages.chunk_by(|a, b| a.atlas == b.atlas);
    let numbered = groups.flat_map(|group| group.iter().enumerate());
    let names: Vec<_> =
        numbered.map(|(number, page)| format!("{}-{number}.png", page.atlas)).collect();

    let mut paths = HashMap::new();
    let mut files = Vec::new();
    for (theme, contents) in themes.iter().zip(contents) {
        let entry = manifest.themes.entry(theme.name().to_owned()).or_default();
        for (name, &content) in names.iter().zip(contents) {
            let path = paths.entry((name, content)).or_insert_with(|| {
                let path = format!("{}/{name}", theme.name());
                files.push(OutputFile { path: path.clone(), content });
                path
            });
            let mut page = PageFile::default();
            page.file.clone_from(path);
            page.sha256 = content.to_string();
            entry.pages.push(page);
        }
    }
    files
}

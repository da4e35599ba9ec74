//! The export stage of the tilekiln pipeline: the manifest, the baked maps, and the files that
//! editors and engines read.
//!
//! This crate is internal, and may change in any release. Programs should depend on `tilekiln`.

mod atlas;
mod context;
mod exporter;
mod godot;
mod id_listing;
mod manifest;
mod maps;
mod phaser;
mod pixi;
mod property;
mod rules;
mod rust;
mod tile_sheet;
mod tiled;
mod web_frame;

pub use atlas::Atlas;
pub use context::ExportContext;
pub use exporter::{can_refuse, constraints, diagnose, export_names, validate};
pub use maps::named_maps;
pub use rust::generate as generate_rust;

use tilekiln_atlas::render::Renderer;
use tilekiln_core::error::Result;
use tilekiln_core::store::{OutputFile, Staging, Store};
use tilekiln_model::ids::LISTING;

use exporter::Exporter;

pub const MANIFEST: &str = "manifest.json";

const EXPORTERS: &[Exporter] =
    &[tiled::EXPORTER, godot::EXPORTER, pixi::EXPORTER, phaser::EXPORTER];

/// Writes to the staging folder the baked maps (in the runtime's JSON format), each export for each
/// theme, and the manifest. The context must have its atlas pages, and [`diagnose`] must have found
/// no error.
pub fn export(
    context: &mut ExportContext,
    renderers: &[Renderer],
    store: &Store,
    staging: &Staging,
) -> Result<Vec<OutputFile>> {
    let mut files = Vec::new();
    context.manifest.maps = maps::bake(context.catalog, store, staging, &mut files)?;
    for atlas in Atlas::of_each_theme(context, renderers) {
        for exporter in exporter::chosen(context.settings) {
            files.extend((exporter.write)(&atlas)?);
        }
    }
    // `ids.json` is written only for a project that exports to Tiled or Godot.
    if context.catalog.ids.has_editor {
        files.push(staging.put_file(LISTING, &id_listing::to_json(&context.catalog.ids))?);
    }
    files.push(staging.put_file(MANIFEST, &manifest::to_json(&context.manifest))?);
    Ok(files)
}

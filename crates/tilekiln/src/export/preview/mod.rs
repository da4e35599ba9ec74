//! `preview.html`, and the files that tell it about each run.

mod chunks;
mod scene;
mod sprites;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value, json};
use tilekiln_runtime::{Cell, Manifest, MapSize, TerrainMap};

pub use scene::Scene;
#[cfg(feature = "maps")]
pub use {
    chunks::Placed,
    scene::{Drawing, Faults},
};

use super::Plan;
use super::web::{Page, data_script};
use crate::config::DEFAULT_THEME;
use crate::error::Result;
use crate::finding::Report;
use crate::store::{OutputFile, Staging};

pub const PAGE: &str = "preview.html";
pub const DATA: &str = "preview.data.js";
pub const STATUS: &str = "preview.status.js";

/// The preview lists this many findings, and leaves the rest to the report.
const MOST_FINDINGS: usize = 100;
/// The map that terrains are painted on.
const SANDBOX: MapSize = MapSize::new(12, 12);

const SCRIPT: &str = concat!(
    include_str!("script/geometry.js"),
    include_str!("script/art.js"),
    include_str!("script/drawing.js"),
    include_str!("script/animation.js"),
    include_str!("script/controls.js"),
    include_str!("script/gestures.js"),
    include_str!("script/viewport.js"),
    include_str!("script/chunks.js"),
    include_str!("script/scenes.js"),
    include_str!("script/depths.js"),
    include_str!("script/painting.js"),
    include_str!("script/sandbox.js"),
    include_str!("script/pages.js"),
    include_str!("script/gallery.js"),
    include_str!("script/player.js"),
    include_str!("script/settings.js"),
    include_str!("script/setup.js"),
    include_str!("script/status.js"),
    include_str!("script/main.js"),
);

/// The page, and what a run found.
pub fn status(report: &Report, staging: &Staging) -> Result<[OutputFile; 2]> {
    let page = Page {
        title: "tilekiln preview",
        style: include_str!("style.css"),
        body: include_str!("body.html"),
        script: SCRIPT,
    };
    let mut findings = Vec::from_iter(&report.findings);
    findings.sort_by_key(|finding| Reverse(finding.level));
    let mut counts = BTreeMap::<_, usize>::new();
    findings.iter().for_each(|finding| *counts.entry(finding.level).or_default() += 1);
    findings.truncate(MOST_FINDINGS);
    let status = json!({"counts": counts, "findings": findings});
    Ok([
        staging.put_file(PAGE, page.html().as_bytes())?,
        staging.put_file(STATUS, &data_script(&status))?,
    ])
}

/// The art of a plan whose pages are written, and the files that its scenes are drawn from.
pub fn data(
    plan: &Plan,
    mut scenes: Vec<Scene>,
    report: &Report,
    staging: &Staging,
) -> Result<Vec<OutputFile>> {
    let manifest = &plan.manifest;
    scenes.iter_mut().for_each(|scene| scene.mark(report));
    let files = BTreeMap::from_iter(
        scenes.iter().flat_map(Scene::files).map(|file| (file.path.clone(), file)),
    );
    let grid = manifest.grid.map(|grid| {
        let steps = [Cell::new(1, 0), Cell::new(0, 1)].map(|cell| grid.cell_to_screen(cell));
        json!({"steps": steps, "block_px": grid.block_px})
    });
    let rest = json!({
        "grid": grid,
        "pages": sprites::pages(manifest),
        "looks": looks(manifest),
        "animations": manifest.animations,
        "facings": manifest.facings,
        "tiling": TerrainMap::new(manifest, SANDBOX).tables(manifest),
    });
    let data =
        staging.put_file(DATA, &data_script(&(rest, sprites::Sprites::of(plan), &scenes)))?;
    Ok(files.into_values().chain([data]).collect())
}

/// The themes, and then the channels.
fn looks(manifest: &Manifest) -> Vec<Value> {
    let mut themes = Vec::from_iter(&manifest.themes);
    themes.sort_by_key(|(name, _)| *name != DEFAULT_THEME);
    let looks = themes.into_iter().chain(&manifest.channels).map(|(name, look)| {
        json!({"name": name, "is_channel": manifest.channels.contains_key(name), "pages": look.pages})
    });
    looks.collect()
}

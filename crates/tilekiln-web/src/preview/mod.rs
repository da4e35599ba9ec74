//! Writes `preview.html`, and the data files that it loads after each run of the pipeline.
//!
//! A board is a small map that is written in the settings. A scene is the data from which the page
//! shows a map or a board. To stage a file is to save it under its hash, ready to be published.

mod board;
mod chunks;
mod map;
mod scene;
mod sprites;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tilekiln_core::error::Result;
use tilekiln_core::finding::Report;
use tilekiln_core::store::{OutputFile, Staging};
use tilekiln_export::{Atlas, named_maps};
use tilekiln_model::catalog::{Map, MapContent};
use tilekiln_model::config::DEFAULT_THEME;
use tilekiln_runtime::{Cell, Grid, Manifest, MapSize, ScreenRect, TerrainMap};

use crate::page::{Page, data_script};
use map::MapDrawer;
use scene::Scene;

/// The folder in which a failed build keeps its art for the preview, so that the last good output
/// is left alone.
pub const DRAFT: &str = ".cache/draft/";
pub const PAGE: &str = "preview.html";
/// The file that describes the art.
pub const DATA: &str = "preview.data.js";
/// The file that holds the latest run's findings.
pub const STATUS: &str = "preview.status.js";

/// The output folder for the data files that are named by their hash.
const FOLDER: &str = "preview.files";

/// The most findings that the preview lists. The rest are left to the report.
const MAX_FINDINGS: usize = 100;
/// The size in cells of the scratch map on which the user can paint terrains.
const SANDBOX: MapSize = MapSize::new(12, 12);

/// A build writes a whole picture only for a map or a board of at most this many pixels. Pictures of
/// larger ones would take most of the output folder, and the preview does not need them.
const MAX_PICTURE_PIXELS: usize = 1 << 22;

const SCRIPT: &str = include_str!("../../pages/bundle/preview.js");

pub fn page(staging: &Staging) -> Result<OutputFile> {
    let page = Page {
        title: "tilekiln preview",
        style: include_str!("../../pages/preview/style.css"),
        body: include_str!("../../pages/preview/body.html"),
        script: SCRIPT,
    };
    staging.put_file(PAGE, page.html().as_bytes())
}

/// Stages the status file, with the report's counts and its most severe findings.
pub fn status(report: &Report, staging: &Staging) -> Result<OutputFile> {
    let mut findings = Vec::from_iter(&report.findings);
    findings.sort_by_key(|finding| Reverse(finding.level));
    let mut counts = BTreeMap::<_, usize>::new();
    for finding in &findings {
        *counts.entry(finding.level).or_default() += 1;
    }
    findings.truncate(MAX_FINDINGS);
    let status = json!({"counts": counts, "findings": findings});
    staging.put_file(STATUS, &data_script(&status))
}

/// Stages the preview's data file, and the files that maps and boards are drawn from. `atlases`
/// must hold an atlas for each theme. If `with_pictures` is set, each small map and board also
/// gets a whole picture in each theme.
pub fn art(atlases: &[Atlas], report: &Report, with_pictures: bool) -> Result<Vec<OutputFile>> {
    let first = &atlases[0];
    let gets_picture =
        |bounds: ScreenRect| with_pictures && bounds.size.area() <= MAX_PICTURE_PIXELS;
    let (mut files, mut scenes) = (Vec::new(), Vec::new());
    for (map, layers) in named_maps(first.context.catalog) {
        let drawer = MapDrawer::new(map, layers, first.context);
        let has_picture = gets_picture(drawer.bounds());
        if has_picture {
            for atlas in atlases {
                files.push(drawer.picture(atlas)?);
            }
        }
        scenes.push(drawer.scene(first, has_picture)?);
    }
    for map in &first.context.catalog.maps {
        let MapContent::Stacks(stacks) = &map.content else { continue };
        let has_picture = gets_picture(first.manifest.boards[&map.name].bounds);
        if has_picture {
            for atlas in atlases {
                files.push(board::picture(map, atlas)?);
            }
        }
        scenes.push(board::scene(map, stacks, first, has_picture)?);
    }
    files.extend(data(first, scenes, report)?);
    Ok(files)
}

/// Stages a picture of a whole map or board, whatever its size.
pub fn picture(map: &Map, atlas: &Atlas) -> Result<OutputFile> {
    match map.layers() {
        Some(layers) => MapDrawer::new(map, layers, atlas.context).picture(atlas),
        None => board::picture(map, atlas),
    }
}

/// Stages the preview's main data file. Returns it after the files that it names.
fn data(atlas: &Atlas, mut scenes: Vec<Scene>, report: &Report) -> Result<Vec<OutputFile>> {
    let (manifest, staging) = (atlas.manifest, atlas.renderer.staging);
    let (table, pages) = rayon::join(
        || sprites::table(atlas.context, &atlas.renderer.store.memos, staging),
        || sprites::pages(manifest),
    );
    let table = table?;
    for scene in &mut scenes {
        scene.mark_faults(report);
    }
    let contents =
        BTreeSet::from_iter(scenes.iter().flat_map(Scene::contents).chain(table.iter().copied()));
    let files = contents
        .into_iter()
        .map(|content| OutputFile { path: format!("{FOLDER}/{content}.js"), content });
    let table = Vec::from_iter(table.iter().map(ToString::to_string));
    let general = json!({
        "grid": manifest.grid.map(describe_grid),
        "pages": pages,
        "looks": looks(manifest),
        "animations": manifest.animations,
        "facings": manifest.facings,
        // The lookup tables with which the page chooses tiles for the scratch map.
        "tiling": TerrainMap::new(manifest, SANDBOX).tables(manifest),
    });
    let data = staging.put_file(DATA, &data_script(&(general, table, &scenes)))?;
    Ok(files.chain([data]).collect())
}

/// Lists the themes, with the default first, and then the channels (such as normal maps), each with
/// its atlas pages.
fn looks(manifest: &Manifest) -> Vec<Value> {
    let mut themes = Vec::from_iter(&manifest.themes);
    themes.sort_by_key(|(name, _)| *name != DEFAULT_THEME);
    let looks = themes.into_iter().chain(&manifest.channels).map(|(name, look)| {
        json!({"name": name, "is_channel": manifest.channels.contains_key(name), "pages": look.pages})
    });
    looks.collect()
}

/// What the page needs to know of a grid.
fn describe_grid(grid: Grid) -> Value {
    // Two steps are whole pixels even if the tile has an odd side.
    let steps = [Cell::new(2, 0), Cell::new(0, 2)]
        .map(|cell| grid.cell_to_screen(cell))
        .map(|point| [point.x, point.y].map(|pixels| f64::from(pixels) / 2.0));
    let hexagon = grid.is_hexagonal().then(|| Vec::from_iter(grid.outline()));
    json!({"steps": steps, "block_px": grid.block_px, "hexagon": hexagon})
}

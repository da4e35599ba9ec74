//! `preview.html`, and the two scripts that tell it about each build.
//!
//! A page on the disk can't fetch files, but it can load scripts. So it follows the builds with no
//! server: it keeps loading the small status, and loads the data when that names a new build.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tilekiln_runtime::manifest::Board;
use tilekiln_runtime::{Manifest, MapSize, TerrainMap, Tiling};

use super::board_picture::BoardDrawing;
use super::stable;
use crate::error::{Error, Result};
use crate::finding::Report;
use crate::store::{OutputFile, Staging};

pub const PAGE: &str = "preview.html";
const DATA: &str = "preview.data.js";
const STATUS: &str = "preview.status.js";

const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("script/elements.js"),
    include_str!("script/art.js"),
    include_str!("script/animation.js"),
    include_str!("script/maps.js"),
    include_str!("script/boards.js"),
    include_str!("script/sandbox.js"),
    include_str!("script/pages.js"),
    include_str!("script/sprites.js"),
    include_str!("script/main.js"),
);

/// The status comes last, so that what it announces is already there.
pub fn export(manifest: &Manifest, report: &Report, staging: &Staging) -> Result<[OutputFile; 3]> {
    let drawings = manifest.boards.iter().map(|(name, board)| (name, drawing(manifest, board)));
    let map = TerrainMap::new(manifest, MapSize::default());
    let passes = manifest.terrains.iter().map(|(id, name, _)| {
        (name, json!({"blob": map.pass(id, Tiling::Blob), "dual": map.pass(id, Tiling::Dual)}))
    });
    let (drawings, passes) = (BTreeMap::from_iter(drawings), BTreeMap::from_iter(passes));
    let maps =
        BTreeMap::from_iter(manifest.maps.iter().map(|(_, name, _)| (name, picture_path(name))));
    let data = json!({"manifest": manifest, "maps": maps, "drawings": drawings, "passes": passes});
    let data = call(DATA, "receiveData", &data, staging)?;
    let status = json!({"build": data.content.to_string(), "findings": report.findings});
    Ok([page(staging)?, data, call(STATUS, "receiveStatus", &status, staging)?])
}

/// That of a map's picture, from its theme's folder.
pub fn picture_path(map: &str) -> String {
    format!("maps/{}", stable::path(map, ".png"))
}

/// Says why a build failed. The data stays that of the last good one.
pub fn failure(cause: Result<&Report, &Error>, staging: &Staging) -> Result<[OutputFile; 2]> {
    let status = match cause {
        Ok(report) => json!({"findings": report.findings}),
        Err(error) => json!({"findings": [], "error": error.to_string()}),
    };
    Ok([page(staging)?, call(STATUS, "receiveStatus", &status, staging)?])
}

fn page(staging: &Staging) -> Result<OutputFile> {
    let html =
        format!(include_str!("page.html"), style = include_str!("style.css"), script = SCRIPT);
    staging.put_file(PAGE, html.as_bytes())
}

fn drawing(manifest: &Manifest, board: &Board) -> Value {
    let BoardDrawing { bounds, quads } = BoardDrawing::of(manifest, board);
    let anchored = quads.iter().map(|&(id, quad)| {
        let sprite = &manifest.sprites[id];
        (manifest.sprites.name(id), quad.destination.origin + (sprite.anchor - sprite.offset))
    });
    json!({"bounds": bounds, "sprites": Vec::from_iter(anchored)})
}

/// The value goes as a string of JSON: in an object literal, a sprite named `__proto__` is lost.
fn call(path: &str, function: &str, value: &Value, staging: &Staging) -> Result<OutputFile> {
    let text = Value::from(value.to_string());
    staging.put_file(path, format!("{function}(JSON.parse({text}));\n").as_bytes())
}

//! Recognises the files of tilekiln's own Tiled export by their paths alone, so that a map which
//! uses them can be read in a fresh clone, before they exist.

use tilekiln_model::config::Settings;
use tilekiln_runtime::Tiling;

use crate::documents::{ExportedTileset, SpriteTileset};

/// Returns the exported tileset that `path` is the file or an image of. `None` for any other path.
pub fn tileset_at(path: &str, settings: &Settings) -> Option<ExportedTileset> {
    let path = format!("/{path}");
    let (_, file) = settings
        .themes
        .iter()
        .find_map(|theme| path.split_once(&format!("/{}/tiled/", theme.name)))?;
    if let Some(sheet) = file.strip_prefix("tiles/").or(file.strip_prefix("extruded/")) {
        // Dots in a terrain's name are escaped, so the first dot ends the name.
        let (stem, kind) = sheet.split_once('.')?;
        let tiling = if kind.starts_with("blob.") {
            Tiling::Blob
        } else if kind.starts_with("dual.") {
            Tiling::Dual
        } else {
            return None;
        };
        return Some(ExportedTileset::Terrain(stem.into(), tiling));
    }
    let tileset = match file.split_once('/').map_or(file, |(folder, _)| folder) {
        "stamps" | "stamps.tsx" => SpriteTileset::Padded,
        "sprites" | "objects.tsx" => SpriteTileset::Plain,
        "sprites.tsx" => SpriteTileset::Main,
        _ => return None,
    };
    Some(ExportedTileset::Sprites(tileset))
}

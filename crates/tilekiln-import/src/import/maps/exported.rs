//! The files of the Tiled export are known by their paths, so that a fresh clone needs none of them.

use tilekiln_model::config::Settings;
use tilekiln_runtime::Tiling;

use crate::documents::{ExportedTileset, SpriteTileset};

/// The tileset that a path names, or has an image of.
pub fn tileset_at(path: &str, settings: &Settings) -> Option<ExportedTileset> {
    let path = format!("/{path}");
    let (_, file) = settings
        .themes
        .iter()
        .find_map(|theme| path.split_once(&format!("/{}/tiled/", theme.name)))?;
    if let Some(sheet) = file.strip_prefix("tiles/").or(file.strip_prefix("extruded/")) {
        // The dots in a terrain's own name are escaped.
        let (stem, kind) = sheet.split_once('.')?;
        let tiling = [("blob.", Tiling::Blob), ("dual.", Tiling::Dual)]
            .into_iter()
            .find(|(word, _)| kind.starts_with(word))?
            .1;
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

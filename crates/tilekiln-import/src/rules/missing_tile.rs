//! `missing-tile`: a map uses a file, a tile or an exported id (a tile's id in tilekiln's Tiled
//! export) that is not there.
//!
//! The messages about tiles are noun phrases. The caller puts the cell and the layer before them.
//! A diagnostic marked `presuming_all_art` is dropped while an error, such as an unreadable file,
//! may be hiding the art that it misses.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::commands::Commands;

const RESTORE: &str = "restore it, or replace it in Tiled";

/// Reports a missing file. `kind` is "image", "tileset" or "template", and `path` is as written in
/// the map.
pub fn file_gone(kind: &str, path: &str) -> Diagnostic {
    Diagnostic::new(
        Rule::MissingTile,
        format!("the {kind} `{path}` is gone"),
        "restore it, or choose another in the map's editor",
    )
}

/// Like [`file_gone`], for a path that leads out of the art folder.
pub fn file_outside(kind: &str, path: &str) -> Diagnostic {
    let help = "move it in, or set `source` to a folder that holds it too";
    Diagnostic::new(
        Rule::MissingTile,
        format!("the {kind} `{path}` is outside the folder of art"),
        help,
    )
}

pub fn image_not_read(path: &str) -> Diagnostic {
    Diagnostic::new(
        Rule::MissingTile,
        format!("the image `{path}` is in a format that is not read"),
        "save it as a PNG, and choose that in Tiled",
    )
}

pub fn in_no_tileset(id: u32) -> Diagnostic {
    Diagnostic::new(Rule::MissingTile, format!("tile {id}, which is in no tileset"), RESTORE)
}

pub fn tile_gone(id: u32, tileset: &str) -> Diagnostic {
    Diagnostic::new(
        Rule::MissingTile,
        format!("tile {id} of the tileset `{tileset}`, which is gone"),
        RESTORE,
    )
}

/// Reports a tile of an exported terrain whose tiles are now all blank.
pub fn blank_terrain(stem: &str) -> Diagnostic {
    Diagnostic::new(Rule::MissingTile, format!("a tile of `{stem}`, which draws nothing"), RESTORE)
        .presuming_all_art()
}

/// Reports an exported terrain tile whose sprite, `piece`, now fills a different slot (arrangement
/// of neighbours) of the terrain, or none. `painted` describes the tile.
pub fn former_piece(painted: &str, piece: &str) -> Diagnostic {
    Diagnostic::new(
        Rule::MissingTile,
        format!("{painted}, but `{piece}` is no longer listed for that tile"),
        RESTORE,
    )
    .presuming_all_art()
}

/// Reports the exported id of art that was deleted.
pub fn deleted(name: &str, commands: &Commands) -> Diagnostic {
    let command = commands.with_names("ids move", &[name, "NEW"]);
    let help = format!("{RESTORE}; if other art is to take its place, run `{command}`");
    Diagnostic::new(Rule::MissingTile, format!("`{name}`, which is gone"), help).presuming_all_art()
}

/// Like [`deleted`], when new art has taken the name since.
pub fn deleted_and_name_reused(name: &str, commands: &Commands) -> Diagnostic {
    let command = commands.with_names("ids move", &[name, name]);
    let help = format!(
        "if the new `{name}` is to take its place, run `{command}`; if not, replace it in Tiled"
    );
    Diagnostic::new(Rule::MissingTile, format!("the `{name}` that was deleted"), help)
        .presuming_all_art()
}

/// Reports an id that two Git branches gave to different art. `painted` describes it, as in "the id
/// 7".
pub fn contested_id(painted: &str) -> Diagnostic {
    Diagnostic::new(
        Rule::MissingTile,
        format!("{painted}, which two branches gave to different art"),
        "paint it again in Tiled",
    )
    .presuming_all_art()
}

/// Reports an id that no art has. `painted` describes it, as in "the id 7".
pub fn unknown_id(painted: &str) -> Diagnostic {
    let help = "restore the art or the lock that had it, or replace it in Tiled";
    Diagnostic::new(Rule::MissingTile, format!("{painted}, which no art has"), help)
        .presuming_all_art()
}

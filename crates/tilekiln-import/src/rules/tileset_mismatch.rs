//! `tileset-mismatch`: a tileset's numbering or cutting of its image differs from how the image is
//! cut now.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_runtime::Offset;

/// Reports an image whose column count has changed since the tileset was saved. Tiles are numbered
/// row by row, so the ids now refer to different tiles.
pub fn other_columns(image: &str, columns: i32, saved_columns: i32) -> Diagnostic {
    let message = format!(
        "`{image}` has {columns} columns of tiles, and had {saved_columns} when this was saved"
    );
    let help = "open each map that uses it in Tiled, let that adjust the tiles, and save them and the tileset";
    Diagnostic::new(Rule::TilesetMismatch, message, help)
}

/// Reports a tile whose image the settings ignore or cut differently. The message is a noun phrase,
/// which the caller prefixes with the cell and the layer.
pub fn cut_differently(image: &Origin) -> Diagnostic {
    let help = "a map's images need no `slice`, `regions` or `terrain`: narrow the `match` that gives this one such a key";
    Diagnostic::new(
        Rule::TilesetMismatch,
        format!("a tile of {image}, which the settings ignore or cut in another way"),
        help,
    )
}

/// Like [`cut_differently`], for an image that has a `scale`.
pub fn scaled(image: &Origin) -> Diagnostic {
    Diagnostic::new(
        Rule::TilesetMismatch,
        format!("a tile of {image}, which the settings scale and Tiled does not"),
        "narrow the `match` that gives this image a `scale`",
    )
}

/// Like [`cut_differently`], for an image whose file has an orientation.
pub fn turned(image: &Origin) -> Diagnostic {
    Diagnostic::new(
        Rule::TilesetMismatch,
        format!("a tile of {image}, whose EXIF data asks for a turn that Tiled does not make"),
        "save the image again without an orientation",
    )
}

/// Reports a tile of a map's hills whose anchor is drawn this far from the centre of its cell.
pub fn off_cell(sprite: &str, Offset { x, y }: Offset) -> Diagnostic {
    Diagnostic::new(
        Rule::TilesetMismatch,
        format!(
            "the map has slopes, and draws `{sprite}` ({x}, {y}) px from where the game draws its terrain"
        ),
        format!("in Tiled, add ({}, {}) to the Drawing Offset of its tileset", -x, -y),
    )
}

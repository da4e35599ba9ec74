//! `tileset-mismatch`: a tileset numbers or cuts its image otherwise than the image is now cut.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;

/// Tiles are numbered row by row, so with another number of columns each id means another tile.
pub fn other_columns(image: &str, columns: i32, saved_columns: i32) -> Diagnostic {
    let message = format!(
        "`{image}` has {columns} columns of tiles, and had {saved_columns} when this was saved"
    );
    let help = "open each map that uses it in Tiled, let that adjust the tiles, and save them and the tileset";
    Diagnostic::new(Rule::TilesetMismatch, message, help)
}

/// The message is a noun phrase. The caller puts the cell and the layer before it.
pub fn cut_otherwise(image: &Origin) -> Diagnostic {
    let help = "a map's images need no `slice`, `regions` or `terrain`: narrow the `match` that gives this one such a key";
    Diagnostic::new(
        Rule::TilesetMismatch,
        format!("a tile of {image}, which the settings ignore or cut in another way"),
        help,
    )
}

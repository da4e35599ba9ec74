//! A picture of each board, drawn as a game would draw it from the manifest.

use tilekiln_runtime::ScreenRect;
use tilekiln_runtime::manifest::Board;

use super::Atlas;
use super::exporter::Exporter;
use crate::error::Result;
use crate::store::OutputFile;

pub const EXPORTER: Exporter = Exporter {
    reader: "the preview",
    draws_rotated_sprites: true,
    needs_each_animation_on_one_page: false,
    refusals: None,
    write,
};

/// That of a board's picture, from its theme's folder.
pub fn path(board: &str) -> String {
    format!("boards/{board}.png")
}

fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let manifest = atlas.manifest;
    let picture = |(name, board): (&String, &Board)| {
        let drawn =
            Vec::from_iter(manifest.board_sprites(board).into_iter().filter_map(|placed| {
                let quad = manifest.grid?.quad(&manifest.sprites[placed.sprite], placed.position());
                Some((placed.sprite, quad.destination))
            }));
        let bounds = drawn.iter().map(|&(_, rect)| rect).fold(board.bounds, ScreenRect::union);
        atlas.picture(
            &path(name),
            bounds,
            drawn.into_iter().map(|(sprite, rect)| (sprite, rect.origin)),
        )
    };
    manifest.boards.iter().map(picture).collect()
}

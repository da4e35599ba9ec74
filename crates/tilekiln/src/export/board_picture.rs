//! A picture of each board, drawn as a game would draw it from the manifest.

use tilekiln_runtime::manifest::Board;
use tilekiln_runtime::{Manifest, Quad, ScreenRect, SpriteId};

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

fn write(atlas: &Atlas) -> Result<Vec<OutputFile>> {
    let picture = |(name, board)| {
        let BoardDrawing { bounds, quads } = BoardDrawing::of(atlas.manifest, board);
        let sprites = quads.into_iter().map(|(sprite, quad)| (sprite, quad.destination.origin));
        atlas.picture(&format!("boards/{name}.png"), bounds, sprites)
    };
    atlas.manifest.boards.iter().map(picture).collect()
}

pub struct BoardDrawing {
    pub bounds: ScreenRect,
    /// Back to front.
    pub quads: Vec<(SpriteId, Quad)>,
}

impl BoardDrawing {
    pub fn of(manifest: &Manifest, board: &Board) -> Self {
        let quads =
            Vec::from_iter(manifest.board_sprites(board).into_iter().filter_map(|placed| {
                let quad = manifest.grid?.quad(&manifest.sprites[placed.sprite], placed.position());
                Some((placed.sprite, quad))
            }));
        let drawn = quads.iter().map(|(_, quad)| quad.destination);
        Self { bounds: drawn.fold(board.bounds, ScreenRect::union), quads }
    }
}

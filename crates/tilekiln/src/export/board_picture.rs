//! A picture of each board, drawn as a game would draw it: from the pages and the manifest alone.

use tilekiln_runtime::manifest::Board;
use tilekiln_runtime::{Manifest, Quad, ScreenRect};

use super::{Atlas, File, Store};
use crate::error::Result;

pub fn export(atlas: &Atlas<impl Store>) -> Result<Vec<File>> {
    let picture = |(name, board)| {
        let Drawing { bounds, quads } = Drawing::of(atlas.manifest, board);
        atlas.picture(&format!("boards/{name}.png"), bounds, &quads)
    };
    atlas.manifest.boards.iter().map(picture).collect()
}

pub struct Drawing {
    pub bounds: ScreenRect,
    /// Back to front.
    pub quads: Vec<Quad>,
}

impl Drawing {
    pub fn of(manifest: &Manifest, board: &Board) -> Self {
        let quads =
            Vec::from_iter(manifest.board_sprites(board).into_iter().filter_map(|placed| {
                Some(manifest.grid?.quad(&manifest.sprites[placed.sprite], placed.position()))
            }));
        let bounds =
            quads.iter().map(|quad| quad.destination).fold(board.bounds, ScreenRect::union);
        Self { bounds, quads }
    }
}

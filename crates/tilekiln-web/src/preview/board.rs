//! Draws a board for the preview, as a game would draw it from the manifest. A board is a map that
//! is written in the settings file, as rows of symbols that stand for stacks of sprites.

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_export::Atlas;
use tilekiln_model::catalog::{Map, Stacks};
use tilekiln_runtime::{Cell, Grid, ScreenRect, Style};

use super::chunks::Placed;
use super::scene::{BoardCells, Drawing, Faults, Scene};

/// Renders a picture of the whole board in one theme. The picture covers the board's floor and
/// every sprite that reaches beyond it.
pub fn picture(map: &Map, atlas: &Atlas) -> Result<OutputFile> {
    let (manifest, grid) = (atlas.manifest, grid(atlas));
    let board = &manifest.boards[&map.name];
    let (mut drawn, mut bounds) = (Vec::new(), board.bounds);
    for placed in manifest.board_sprites(board) {
        let rect = grid.quad(&manifest.sprites[placed.sprite], placed.position()).destination;
        bounds = ScreenRect::union(bounds, rect);
        drawn.push((placed.sprite, rect.origin));
    }
    atlas.picture(&picture_path(map), bounds, drawn)
}

/// Builds the board's scene (the data from which the preview shows it), and writes the scene's
/// files to the staging folder.
pub fn scene<'a>(map: &'a Map, stacks: &'a Stacks, atlas: &Atlas<'a>) -> Result<Scene<'a>> {
    let (manifest, grid) = (atlas.manifest, grid(atlas));
    let board = &manifest.boards[&map.name];
    let sprites = manifest.board_sprites(board);
    let placed = sprites.iter().map(|placed| {
        let sprite = &manifest.sprites[placed.sprite];
        let bounds = grid.quad(sprite, placed.position()).destination;
        let anchor = <[i32; 2]>::from(bounds.origin + (sprite.anchor - sprite.offset));
        Placed {
            sprite: placed.sprite,
            animation: None,
            style: Style::default(),
            layer: 0,
            anchor: anchor.map(|pixels| pixels as f32),
            bounds,
            // A dual-grid tile may lie on a corner just past the board's last cell.
            cell: Cell::new(
                placed.cell.x.min(board.size.width - 1),
                placed.cell.y.min(board.size.height - 1),
            ),
        }
    });
    let key = Digest::of(Vec::from_iter(
        sprites.iter().map(|placed| (manifest.sprites.name(placed.sprite), placed.position())),
    ));
    let ids = sprites.iter().map(|placed| placed.sprite).collect();
    let row = |y| (0..board.size.width).map(|x| stacks.symbols[Cell::new(x, y)]).collect();
    Ok(Scene {
        name: &map.name,
        file: &map.origin.file,
        origin: map.first_cell(),
        size: map.size(),
        layers: Vec::new(),
        picture: picture_path(map),
        drawing: Drawing::of(atlas, key, ids, board.bounds, || Ok(placed))?,
        board: Some(BoardCells {
            cap: map.max_occlusion,
            legend: &stacks.legend,
            rows: (0..board.size.height).map(row).collect(),
            heights: &board.heights,
            depths: &board.depth,
            row_lines: &stacks.row_lines,
        }),
        faults: Faults::default(),
    })
}

/// Returns the path of a board's picture, relative to its theme's folder.
fn picture_path(map: &Map) -> String {
    format!("boards/{}.png", map.name)
}

fn grid(atlas: &Atlas) -> Grid {
    atlas.manifest.grid.expect("the settings refuse a board with no grid")
}

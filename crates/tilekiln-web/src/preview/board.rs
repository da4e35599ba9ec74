//! Draws a board for the preview, as a game would draw it from the manifest. A board is a map that
//! is written in the settings file, as rows of symbols that stand for stacks of sprites.

use std::collections::BTreeSet;

use tilekiln_core::digest::Digest;
use tilekiln_core::error::Result;
use tilekiln_core::store::OutputFile;
use tilekiln_export::Atlas;
use tilekiln_model::catalog::{Map, Stacks};
use tilekiln_runtime::{Cell, ScreenRect};

use super::chunks::Placed;
use super::scene::{BoardCells, Drawing, Faults, Scene};

/// Renders a picture of the whole board in one theme. The picture covers the board's floor and
/// every sprite that reaches beyond it.
pub fn picture(map: &Map, atlas: &Atlas) -> Result<OutputFile> {
    let (manifest, path) = (atlas.manifest, picture_path(map));
    let board = &manifest.boards[&map.name];
    let sprites = Vec::from_iter(manifest.drawn_board(board).into_iter().map(|(_, drawn)| drawn));
    let bounds =
        sprites.iter().map(|drawn| drawn.bounds(manifest)).fold(board.bounds, ScreenRect::union);
    if !board.has_hills(manifest) {
        // Plain sprites are composed by bands, of which only those that have changed are painted.
        return atlas.picture(
            &path,
            bounds,
            sprites.iter().map(|drawn| (drawn.sprite, drawn.bounds(manifest).origin)),
        );
    }
    let items =
        BTreeSet::from_iter(sprites.iter().map(|drawn| atlas.context.item_index(drawn.sprite)));
    let stamps = || sprites.iter().map(|&drawn| atlas.stamp(drawn));
    let content = atlas.renderer.stamped(bounds, &Vec::from_iter(items), stamps)?;
    Ok(OutputFile { path: atlas.in_theme_folder(&path), content })
}

/// Builds the board's scene (the data from which the preview shows it), and writes the scene's
/// files to the staging folder.
pub fn scene<'a>(
    map: &'a Map,
    stacks: &'a Stacks,
    atlas: &Atlas<'a>,
    has_picture: bool,
) -> Result<Scene<'a>> {
    let manifest = atlas.manifest;
    let board = &manifest.boards[&map.name];
    let sprites = manifest.drawn_board(board);
    let placed = sprites.iter().map(|&(cell, drawn)| Placed {
        drawn,
        animation: None,
        layer: 0,
        bounds: drawn.bounds(manifest),
        // A dual-grid tile may lie on a corner just past the board's last cell.
        cell: Cell::new(
            cell.x.clamp(0, board.size.width - 1),
            cell.y.clamp(0, board.size.height - 1),
        ),
    });
    let key = Digest::of(Vec::from_iter(sprites.iter().map(|&(cell, drawn)| {
        let [across, down] = drawn.style.axes;
        let vectors = [drawn.anchor, across, down].map(|vector| vector.map(f32::to_bits));
        (manifest.sprites.name(drawn.sprite), cell, vectors, drawn.style.tint, drawn.outline)
    })));
    let ids = sprites.iter().map(|(_, drawn)| drawn.sprite).collect();
    let row = |y| (0..board.size.width).map(|x| stacks.symbols[Cell::new(x, y)]).collect();
    Ok(Scene {
        name: &map.name,
        file: &map.origin.file,
        origin: map.first_cell(),
        size: map.size(),
        grid: None,
        layers: Vec::new(),
        picture: has_picture.then(|| picture_path(map)),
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

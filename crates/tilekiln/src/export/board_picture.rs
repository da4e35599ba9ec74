//! A picture of each board, drawn as a game would draw it: from the pages and the manifest alone.

use std::collections::HashMap;

use tilekiln_runtime::manifest::Board;
use tilekiln_runtime::{CanvasRect, Manifest, Quad, ScreenRect};

use super::{File, Store, png};
use crate::digest::Digest;
use crate::error::{Error, Result};
use crate::load::decode_png;

const MAX_SIDE: i32 = 32_768;

pub fn draw_all(
    manifest: &Manifest,
    theme: &str,
    pages: &[Digest],
    store: &impl Store,
) -> Result<Vec<File>> {
    let draw_board = |(name, board): (&String, &Board)| {
        let quads = quads(manifest, board);
        let bounds =
            quads.iter().map(|quad| quad.destination).fold(board.bounds, ScreenRect::union);
        if bounds.size.width.max(bounds.size.height) > MAX_SIDE {
            let message = format!("a picture of board `{name}` would be {} px", bounds.size);
            let help = format!(
                "keep it within {MAX_SIDE} px each way, or take \"preview\" out of `exports`"
            );
            return Err(Error::new(message).help(help));
        }
        let recipe = Digest::of((bounds, &quads, pages));
        let content = store.put_made(recipe, || draw(bounds, &quads, pages, store))?;
        Ok(File { path: format!("{theme}/boards/{name}.png"), content })
    };
    manifest.boards.iter().map(draw_board).collect()
}

fn quads(manifest: &Manifest, board: &Board) -> Vec<Quad> {
    let Some(grid) = manifest.grid else { return Vec::new() };
    let sprites = manifest.board_sprites(board).into_iter();
    sprites.map(|placed| grid.quad(&manifest.sprites[placed.sprite], placed.position())).collect()
}

fn draw(
    bounds: ScreenRect,
    quads: &[Quad],
    pages: &[Digest],
    store: &impl Store,
) -> Result<Vec<u8>> {
    let mut cut_outs = HashMap::new();
    for (index, &content) in pages.iter().enumerate() {
        let mut on_page = quads.iter().filter(|quad| usize::from(quad.page) == index).peekable();
        if on_page.peek().is_none() {
            continue;
        }
        let page = decode_png(&store.get(content)?).map_err(|fault| {
            Error::new(format!("can't read a page back: {}", fault.cause)).help("build again")
        })?;
        for quad in on_page {
            cut_outs.entry((quad.page, quad.source)).or_insert_with(|| {
                let pixels = page.ink().reframed(CanvasRect::from(<[i32; 4]>::from(quad.source)));
                if quad.rotated { pixels.turned().turned().turned() } else { pixels }
            });
        }
    }
    Ok(png::encode(bounds, |band| {
        let area = band.bounds();
        for quad in quads.iter().filter(|quad| !quad.destination.intersection(area).is_empty()) {
            band.draw(&cut_outs[&(quad.page, quad.source)], quad.destination.origin);
        }
    }))
}

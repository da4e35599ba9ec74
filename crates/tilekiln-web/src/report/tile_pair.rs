//! Draws a flawed terrain tile beside the tile that it should match, for a figure in the report.

use tilekiln_check::{FlawedTile, ShownTile};
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Picture, Raster};
use tilekiln_core::store::Pixels;
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset};

/// Returns the picture of the pair, and the flawed tile's bounding box within it. If the flaw names
/// no neighbour, the picture shows the one tile.
pub fn draw(flawed: &FlawedTile, pixels: &Pixels) -> Result<(Picture, CanvasRect)> {
    let mut tiles = vec![place_tile(&flawed.tile, Offset::ZERO, pixels)?];
    let flawed_bounds = tiles[0].0;
    if let Some(beside) = &flawed.beside {
        let is_in_front = beside.shift.y > 0 || beside.shift.y == 0 && beside.shift.x > 0;
        tiles.insert(usize::from(is_in_front), place_tile(&beside.tile, beside.shift, pixels)?);
    }
    let bounds = tiles.iter().map(|(bounds, _)| *bounds).fold(flawed_bounds, CanvasRect::union);
    let mut pair = Raster::clear(bounds);
    for (_, ink) in &tiles {
        pair.draw(ink, ink.bounds().origin);
    }
    let picture = Picture::from_ink(bounds.size, pair.placed(CanvasPoint::new(0, 0)).trimmed());
    let flawed_origin = CanvasPoint::new(0, 0) + (flawed_bounds.origin - bounds.origin);
    Ok((picture, CanvasRect::new(flawed_origin, flawed_bounds.size)))
}

/// Moves a tile so that its anchor is `shift` from the origin, and returns its bounding box and its
/// pixels. The box of a blank tile is its whole canvas.
fn place_tile(
    tile: &ShownTile,
    shift: Offset,
    pixels: &Pixels,
) -> Result<(CanvasRect, Raster<Canvas>)> {
    let art = pixels.get(&tile.art)?;
    let shift = shift + (CanvasPoint::new(0, 0) - tile.anchor);
    let ink = art.ink().clone().placed(art.ink().bounds().origin + shift);
    let canvas = CanvasRect::new(CanvasPoint::new(0, 0) + shift, art.canvas());
    let bounds = if ink.bounds().is_empty() { canvas } else { ink.bounds() };
    Ok((bounds, ink))
}

//! A flawed tile beside the one that it should meet.

use tilekiln_check::{FlawedTile, ShownTile};
use tilekiln_core::error::Result;
use tilekiln_core::picture::{Picture, Raster};
use tilekiln_core::store::Pixels;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Offset};

/// The picture, and the box around the flawed tile in it.
pub fn draw(flawed: &FlawedTile, pixels: &Pixels) -> Result<(Picture, CanvasRect)> {
    let placed = |tile: &ShownTile, shift: Offset| {
        let art = pixels.get(&tile.art)?;
        let shift = shift + (CanvasPoint::new(0, 0) - tile.anchor);
        let ink = art.ink().clone().placed(art.ink().bounds().origin + shift);
        let canvas = CanvasRect::new(CanvasPoint::new(0, 0) + shift, art.canvas());
        Result::<_>::Ok((if ink.bounds().is_empty() { canvas } else { ink.bounds() }, ink))
    };
    let mut tiles = vec![placed(&flawed.tile, Offset::ZERO)?];
    let own = tiles[0].0;
    if let Some(beside) = &flawed.beside {
        let is_in_front = beside.shift.y > 0 || beside.shift.y == 0 && beside.shift.x > 0;
        tiles.insert(usize::from(is_in_front), placed(&beside.tile, beside.shift)?);
    }
    let bounds = tiles.iter().map(|(bounds, _)| *bounds).fold(own, CanvasRect::union);
    let mut pair = Raster::clear(bounds);
    tiles.iter().for_each(|(_, ink)| pair.draw(ink, ink.bounds().origin));
    let picture = Picture::of_ink(bounds.size, pair.placed(CanvasPoint::new(0, 0)).trimmed());
    Ok((picture, CanvasRect::new(CanvasPoint::new(0, 0) + (own.origin - bounds.origin), own.size)))
}

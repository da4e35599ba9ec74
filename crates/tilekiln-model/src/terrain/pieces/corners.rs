//! Blob tiles from display tiles.
//!
//! A display tile draws its border partly outside the terrain's cells. So a blob tile is what the
//! display tiles draw on its own cell, and on the parts of empty cells that are nearest to it.

use std::array;

use tilekiln_core::picture::{CLEAR, Picture, Rgba, is_solid};
use tilekiln_runtime::{CanvasPoint, Cell, MapSize, Offset};

use crate::terrain::{Face, TileMask};

const OWN: Cell = Cell::new(0, 0);
/// A pixel that differs from the ground beneath by the first is bare, and by the second terrain.
const BARE_TO_TERRAIN: [u32; 2] = [4, 16];

/// The range of colours that opaque display tiles show where they have no terrain.
pub struct Ground {
    least: Rgba,
    most: Rgba,
}

impl Ground {
    /// It is taken from the corners that are farthest from any terrain.
    pub fn of<'a>(tiles: impl Iterator<Item = (TileMask, &'a Picture)>, ground: &Face) -> Self {
        let mut range = Self { least: [u8::MAX; 4], most: CLEAR };
        for (tile, art) in tiles.filter(|(tile, _)| tile.bits().count_ones() == 1) {
            for at in art
                .ink()
                .bounds()
                .pixels()
                .filter(|&at| ground.contains(at) && is_solid(art.get(at)))
            {
                let point = ground.map_point(at);
                let is_far = tile.holds(ground.quarter(at).opposite().cell_at_hub());
                if is_far && 4 * point.east.abs().min(point.south.abs()) > 3 * ground.half() {
                    range.least =
                        array::from_fn(|channel| range.least[channel].min(art.get(at)[channel]));
                    range.most =
                        array::from_fn(|channel| range.most[channel].max(art.get(at)[channel]));
                }
            }
        }
        range
    }

    fn distance(&self, pixel: Rgba) -> u32 {
        let beyond = |at: usize| {
            self.least[at].saturating_sub(pixel[at]).max(pixel[at].saturating_sub(self.most[at]))
        };
        (0..3).map(beyond).fold(0, u8::max).into()
    }
}

/// For see-through display tiles. `whole` is what the four of them draw.
pub fn with_border(tile: TileMask, whole: &Picture, face: &Face) -> Picture {
    whole.masked(|at| {
        // A side goes with the cell that it hangs from.
        let mut above = (0..=face.sides).map(|rise| face.cell_at(tile, at + Offset::new(0, -rise)));
        above.find(|&cell| tile.holds(cell)).unwrap_or_else(|| nearest(tile, at, face)) == OWN
    })
}

/// For opaque display tiles that have no terrain beneath.
pub fn with_ground(tile: TileMask, whole: &Picture, face: &Face) -> Picture {
    whole.masked(|at| {
        let cell = face.cell_at(tile, at);
        // The mask can't tell whether a diagonal cell is empty, so that is not covered.
        let may_be_held = !tile.holds(Cell::new(cell.x, 0)) || !tile.holds(Cell::new(0, cell.y));
        let is_diagonal = cell.x != 0 && cell.y != 0;
        is_near(at, face) && nearest(tile, at, face) == OWN && !(is_diagonal && may_be_held)
    })
}

/// For opaque display tiles over a terrain, which is drawn first.
///
/// A mask knows a corner only if both its sides are held. At any other it has to guess, so there
/// the tile leaves out its bare ground, which could hide terrain that a neighbour has drawn.
pub fn over_ground(tile: TileMask, whole: &Picture, ground: &Ground, face: &Face) -> Picture {
    Picture::from_fn(face.canvas, |at| {
        let point = face.map_point(at);
        let corner =
            Cell::new(if point.east > 0 { 1 } else { -1 }, if point.south > 0 { 1 } else { -1 });
        let is_known = tile.holds(Cell::new(corner.x, 0)) && tile.holds(Cell::new(0, corner.y));
        let (mut pixel, is_own) = (whole.get(at), || nearest(tile, at, face) == OWN);
        match is_known {
            _ if !is_near(at, face) => CLEAR,
            true if !tile.holds(corner) || is_own() => pixel,
            // No neighbour's border reaches the middle of a cell.
            false if 2 * point.east.abs().max(point.south.abs()) < face.half() => pixel,
            false if is_own() => {
                let [none, all] = BARE_TO_TERRAIN;
                let share = ground.distance(pixel).clamp(none, all) - none;
                pixel[3] = (u32::from(pixel[3]) * share / (all - none)) as u8;
                pixel
            }
            _ => CLEAR,
        }
    })
}

/// Whether a pixel is on one of the four display tiles' faces.
fn is_near(pixel: CanvasPoint, face: &Face) -> bool {
    let point = face.map_point(pixel);
    point.east.abs().max(point.south.abs()) < 2 * face.half()
}

/// The held cell that a pixel is on, or else nearest to.
fn nearest(tile: TileMask, pixel: CanvasPoint, face: &Face) -> Cell {
    let under = face.cell_at(tile, pixel);
    if tile.holds(under) {
        return under;
    }
    let (point, half) = (face.map_point(pixel), face.half());
    let gap = |along: i64, cell: i32| ((along - 2 * half * i64::from(cell)).abs() - half).max(0);
    let distance = |cell: &Cell| gap(point.east, cell.x).pow(2) + gap(point.south, cell.y).pow(2);
    let around = MapSize::new(3, 3).rows().map(|cell| cell.step(-1, -1));
    around.filter(|&cell| tile.holds(cell)).min_by_key(distance).unwrap_or(OWN)
}

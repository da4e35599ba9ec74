//! Builds blob tiles, which lie on cells, from dual-grid ("display") tiles, which lie on the
//! corners where four cells meet. Dual-grid tiles are "opaque" if they also paint the ground around
//! their terrain.
//!
//! A dual-grid tile draws its border partly outside the terrain's cells. So a blob tile is what the
//! dual-grid tiles draw on its own cell, and on the parts of empty cells that are nearest to it.

use std::array;

use tilekiln_core::picture::{CLEAR, Picture, Rgba, is_solid};
use tilekiln_runtime::{CanvasPoint, Cell, MapSize, Offset};

use crate::terrain::{Face, TileMask};

/// The cell that the blob tile lies on.
const OWN_CELL: Cell = Cell::new(0, 0);
/// Two colour distances from the ground beneath. A pixel is bare ground up to the first, and
/// terrain from the second on. Between them it fades in.
const BARE_TO_TERRAIN: [u32; 2] = [4, 16];

/// The range of colours that opaque dual-grid tiles show where they have no terrain.
pub struct Ground {
    low: Rgba,
    high: Rgba,
}

impl Ground {
    /// Samples the ground's colours from the tiles that have terrain in only one corner, at the
    /// opposite corner.
    pub fn of<'a>(tiles: impl Iterator<Item = (TileMask, &'a Picture)>, ground: &Face) -> Self {
        let mut range = Self { low: [u8::MAX; 4], high: CLEAR };
        for (tile, art) in tiles.filter(|(tile, _)| tile.bits().count_ones() == 1) {
            for point in art.ink().bounds().pixels() {
                if !ground.contains(point) || !is_solid(art.get(point)) {
                    continue;
                }
                let map_point = ground.map_point(point);
                // Whether the terrain is in the quarter that is diagonally opposite this pixel's.
                let is_far = tile.holds(ground.quarter(point).opposite().cell_at_hub());
                // `half` is half a cell, so this takes only the outer quarter of it on both axes.
                if is_far && 4 * map_point.east.abs().min(map_point.south.abs()) > 3 * ground.half()
                {
                    range.low =
                        array::from_fn(|channel| range.low[channel].min(art.get(point)[channel]));
                    range.high =
                        array::from_fn(|channel| range.high[channel].max(art.get(point)[channel]));
                }
            }
        }
        range
    }

    /// Returns how far a pixel is outside the range, in whichever of red, green and blue is
    /// farthest.
    fn distance(&self, pixel: Rgba) -> u32 {
        let beyond = |channel: usize| {
            let below = self.low[channel].saturating_sub(pixel[channel]);
            let above = pixel[channel].saturating_sub(self.high[channel]);
            below.max(above)
        };
        (0..3).map(beyond).fold(0, u8::max).into()
    }
}

/// Cuts a blob tile from dual-grid tiles that are transparent around their terrain. `whole` is the
/// four dual-grid tiles drawn together.
pub fn with_border(tile: TileMask, whole: &Picture, face: &Face) -> Picture {
    whole.masked(|point| {
        // The side of a raised tile goes with the cell that it hangs from.
        let mut above =
            (0..=face.sides).map(|rise| face.cell_at(tile, point + Offset::new(0, -rise)));
        above
            .find(|&cell| tile.holds(cell))
            .unwrap_or_else(|| nearest_terrain_cell(tile, point, face))
            == OWN_CELL
    })
}

/// Cuts a blob tile from opaque dual-grid tiles that have no terrain beneath them.
pub fn with_ground(tile: TileMask, whole: &Picture, face: &Face) -> Picture {
    whole.masked(|point| {
        let cell = face.cell_at(tile, point);
        // Unless both side cells have the terrain, the mask can't tell whether the diagonal cell is
        // empty, so that cell is not covered.
        let may_be_held = !tile.holds(Cell::new(cell.x, 0)) || !tile.holds(Cell::new(0, cell.y));
        let is_diagonal = cell.x != 0 && cell.y != 0;
        is_on_display_tiles(point, face)
            && nearest_terrain_cell(tile, point, face) == OWN_CELL
            && !(is_diagonal && may_be_held)
    })
}

/// Cuts a blob tile from opaque dual-grid tiles that lie over another terrain, which is drawn
/// first.
///
/// A blob mask records a diagonal cell only if both side cells next to it have the terrain. At any
/// other corner the tile leaves out its bare ground, which could hide terrain that a neighbour has
/// drawn.
pub fn over_ground(tile: TileMask, whole: &Picture, ground: &Ground, face: &Face) -> Picture {
    Picture::from_fn(face.canvas, |point| {
        let map_point = face.map_point(point);
        let corner = Cell::new(
            if map_point.east > 0 { 1 } else { -1 },
            if map_point.south > 0 { 1 } else { -1 },
        );
        let is_known = tile.holds(Cell::new(corner.x, 0)) && tile.holds(Cell::new(0, corner.y));
        if !is_on_display_tiles(point, face) {
            return CLEAR;
        }
        let mut pixel = whole.get(point);
        let is_own = || nearest_terrain_cell(tile, point, face) == OWN_CELL;
        if is_known {
            return if !tile.holds(corner) || is_own() { pixel } else { CLEAR };
        }
        // No neighbour's border reaches the middle of a cell.
        if 2 * map_point.east.abs().max(map_point.south.abs()) < face.half() {
            return pixel;
        }
        if !is_own() {
            return CLEAR;
        }
        let [bare, terrain] = BARE_TO_TERRAIN;
        let share = ground.distance(pixel).clamp(bare, terrain) - bare;
        pixel[3] = (u32::from(pixel[3]) * share / (terrain - bare)) as u8;
        pixel
    })
}

/// Whether a pixel is on one of the four dual-grid tiles' faces, which together reach one cell from
/// the blob tile's centre along each axis of the map.
fn is_on_display_tiles(pixel: CanvasPoint, face: &Face) -> bool {
    let map_point = face.map_point(pixel);
    map_point.east.abs().max(map_point.south.abs()) < 2 * face.half()
}

/// Returns the cell with terrain that a pixel is on, or else the nearest such cell.
fn nearest_terrain_cell(tile: TileMask, pixel: CanvasPoint, face: &Face) -> Cell {
    let under = face.cell_at(tile, pixel);
    if tile.holds(under) {
        return under;
    }
    let (map_point, half) = (face.map_point(pixel), face.half());
    let gap = |along: i64, cell: i32| ((along - 2 * half * i64::from(cell)).abs() - half).max(0);
    let distance =
        |cell: &Cell| gap(map_point.east, cell.x).pow(2) + gap(map_point.south, cell.y).pow(2);
    let around = MapSize::new(3, 3).rows().map(|cell| cell.step(-1, -1));
    around.filter(|&cell| tile.holds(cell)).min_by_key(distance).unwrap_or(OWN_CELL)
}

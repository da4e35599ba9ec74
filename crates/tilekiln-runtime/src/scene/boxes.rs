//! Estimates the 3D box that a sprite takes up on the map, from the size of its art, which is its
//! image without the transparent margins.
//!
//! A sprite's footprint is the cells that it stands on, and its floor is the level at which it
//! stands. Its declared height is the one in the manifest, the file in which tilekiln describes the
//! sprites that it has built.

use crate::depth::Volume;
use crate::manifest::Sprite;
use crate::{Cell, Footprint, Grid, Heights, Position, ScreenPoint, Shift};

/// The box of a sprite that stands at a position.
///
/// A box that the project's settings file gives the sprite is used as it is, and a fully
/// transparent sprite has its footprint and its declared height. Otherwise the box stands on the
/// sprite's footprint, or on a square as wide as the art if that is narrower than a cell, and has
/// the sprite's declared height. It is raised to the top of the art, unless the sprite has a
/// `height_px` (an exact height in pixels, from the settings) or the art counts as flat. The box of
/// a slab, which is a flat tile with sides that hang below the floor, reaches down as far as those
/// sides do.
pub fn fit_to_art(sprite: &Sprite, at: Position, grid: Grid) -> Volume {
    // This is the box that the manifest states: by default, the footprint and `block_height`, which
    // is a height in blocks, the grid's unit of height.
    let declared = sprite.volume(at);
    // This is the rectangle of the art, relative to its anchor: the point of the sprite that is put
    // on its position.
    let art = sprite.quad(ScreenPoint::new(0, 0)).destination;
    if sprite.ground.is_some() || art.is_empty() {
        return declared;
    }

    let art_width = 2 * art.right().max(-art.origin.x) * Position::UNIT / grid.tile.width;
    // The widest row of a diamond-shaped isometric tile may be a little short of the grid's tile
    // width, and still fill the cell.
    let is_narrow = sprite.footprint == Footprint::ONE && art_width < Position::UNIT * 7 / 8;
    let floor = if is_narrow {
        Volume::standing(at, art_width.max(1), 0)
    } else {
        Volume::new(declared.min(), Position { z: at.z, ..declared.max() })
    };

    // These are the pixels by which the art reaches above and below the floor's outline on the
    // screen.
    let (floor_size, [east, south]) = (floor.max() - floor.min(), grid.basis());
    let half_floor_px = if grid.is_hexagonal() {
        floor_size.y * grid.tile.height / (2 * Position::UNIT)
    } else {
        (floor_size.x * east.y + floor_size.y * south.y) / (2 * Position::UNIT)
    };
    let (above_px, below_px) = (-art.origin.y - half_floor_px, art.bottom() - half_floor_px);

    let is_flat = above_px <= 0 || (!is_narrow && is_slight(above_px, grid));
    let mut height = (declared.max().z - at.z).max(0);
    if !is_flat && sprite.height_px.is_none() {
        height = height.max(grid.pixels_to_z(above_px));
    }
    let is_slab = height == 0 && !is_narrow && !is_slight(below_px, grid);
    let thickness = if is_slab { grid.pixels_to_z(below_px) } else { 0 };
    Volume::new(floor.min() + Shift::new(0, 0, -thickness), floor.max() + Shift::new(0, 0, height))
}

/// The box around a cell's surface, and the block under it.
pub fn of_hill(cell: Cell, heights: Heights) -> Volume {
    let (bottom, top) = (i32::from(heights.lowest()) - 1, i32::from(heights.highest()));
    Volume::standing(Position::on(cell, bottom), Position::UNIT, (top - bottom) * Position::UNIT)
}

/// Whether an overhang, which is how far art reaches above or below its floor's outline, is under a
/// quarter of a tile's height. A ground tile with no more than that, such as tufts of grass, still
/// counts as flat.
fn is_slight(overhang_px: i32, grid: Grid) -> bool {
    4 * overhang_px < grid.tile.height
}

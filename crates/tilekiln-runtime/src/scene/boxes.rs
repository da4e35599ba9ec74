//! The box around a sprite's art, and the rectangle around a box.

use crate::depth::Volume;
use crate::manifest::Sprite;
use crate::{Footprint, Grid, Position, ScreenPoint, Shift};

/// Ground that fills its cell may rise by less than this share of a tile, as tufts of grass do.
const FLAT_SHARE: i32 = 4;

/// What the settings say of a box holds. Art that is narrower than its cell gets a square as wide as
/// itself, and all art a box as high as itself. A flat slab reaches down as far as its sides do.
pub fn fit_to_art(sprite: &Sprite, at: Position, grid: Grid) -> Volume {
    let (declared, art) = (sprite.volume(at), sprite.quad(ScreenPoint::new(0, 0)).destination);
    if sprite.ground.is_some() || art.is_empty() {
        return declared;
    }
    let side = 2 * art.right().max(-art.origin.x) * Position::UNIT / grid.tile.width;
    // A diamond's widest row may be a little short of its tile.
    let is_narrow = sprite.footprint == Footprint::ONE && side < Position::UNIT * 7 / 8;
    let floor = if is_narrow {
        Volume::standing(at, side.max(1), 0)
    } else {
        Volume::new(declared.min(), Position { z: at.z, ..declared.max() })
    };
    let Shift { x, y, .. } = floor.max() - floor.min();
    let [east, south] = grid.basis();
    let half_depth = (x * east.y + y * south.y) / (2 * Position::UNIT);
    let (rise, drop) = (-art.origin.y - half_depth, art.bottom() - half_depth);
    let is_flat = rise <= 0 || !is_narrow && FLAT_SHARE * rise < grid.tile.height;
    let of_art = if is_flat || sprite.height_px.is_some() { 0 } else { grid.pixels_to_z(rise) };
    let height = of_art.max(declared.max().z - at.z);
    let below = if height == 0 && !is_narrow && FLAT_SHARE * drop >= grid.tile.height {
        grid.pixels_to_z(drop)
    } else {
        0
    };
    Volume::new(floor.min() + Shift::new(0, 0, -below), floor.max() + Shift::new(0, 0, height))
}

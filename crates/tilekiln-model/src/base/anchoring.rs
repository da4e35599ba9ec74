//! Works out a sprite's anchor and height from its settings and its base (its floor diamond). A
//! block is the unit of stacking height, `Grid::block_px` pixels on the screen.

use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasPoint, Grid};

use super::{Base, BaseSettings};

/// Art that rises above its whole blocks by less than a tile's height divided by this, as tufts of
/// grass do, gets no `box_height` for it.
const FLAT_RISE_DIVISOR: i32 = 4;

/// Where a sprite sits on its cell, and how tall it is.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Anchoring {
    /// The point of the canvas that is placed on the cell.
    pub anchor: CanvasPoint,
    /// The height in whole blocks, for stacking.
    pub block_height: i32,
    /// The height of the sprite's box for depth sorting, in 256ths of a block. `None` if the box is
    /// just `block_height` blocks high.
    pub box_height: Option<i32>,
}

impl Anchoring {
    pub fn new(anchor: CanvasPoint, block_height: i32) -> Self {
        Self { anchor, block_height, box_height: None }
    }

    /// Works out the anchor and height. An undeclared anchor is the centre of the base that the
    /// settings expect, raised by `thickness`, or the canvas's centre if there is no base. An
    /// undeclared height is `height_px`, or else how far the art rises above its base, rounded down
    /// to blocks. With neither, it is 0.
    pub fn of(
        art: &Measurements,
        declared_anchor: Option<CanvasPoint>,
        settings: &BaseSettings,
        grid: Option<Grid>,
    ) -> Self {
        let base = Base::of(art.canvas, settings, grid);
        let anchor = match (declared_anchor, base) {
            (Some(anchor), _) => anchor,
            (None, Some(base)) => base.anchor(settings.thickness),
            (None, None) => grid
                .and_then(|grid| super::hexagon::anchor(art.canvas, settings, grid))
                .unwrap_or(CanvasPoint::new(art.canvas.width / 2, art.canvas.height / 2)),
        };
        // Only a prop with a `box` or a wall with a `side` has this: the part of the footprint that
        // it covers.
        let ground = settings.ground_taken();
        let rise = base.map(|base| base.rise(art, anchor, ground));
        let blocks =
            settings.height_px.or(rise).zip(grid).map(|(pixels, grid)| pixels / grid.block_px);
        let block_height = settings.block_height.or(blocks).unwrap_or(0);
        let is_past_blocks = |&rise: &i32| {
            grid.is_some_and(|grid| {
                FLAT_RISE_DIVISOR * (rise - block_height * grid.block_px) >= grid.tile.height
            })
        };
        let box_pixels = match (ground, settings.block_height) {
            (Some(_), None) => settings.height_px.or(rise),
            (Some(_), Some(_)) => settings.height_px,
            (None, _) => settings.height_px.or(rise.filter(is_past_blocks)),
        };
        Self {
            anchor,
            block_height,
            box_height: box_pixels.zip(grid).map(|(pixels, grid)| grid.pixels_to_z(pixels)),
        }
    }
}

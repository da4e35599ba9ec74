//! The anchor and the height of a sprite.

use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasPoint, Grid};

use super::{Base, BaseSettings};

/// Art may rise past its blocks by less than this share of a tile, as tufts of grass do.
const FLAT_SHARE: i32 = 4;

/// The point of a picture that goes on its cell, and how high the picture stacks.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Anchoring {
    pub anchor: CanvasPoint,
    pub block_height: i32,
    /// The height of its box for the depth order, where whole blocks would be too coarse.
    pub box_height: Option<i32>,
}

impl Anchoring {
    pub fn new(anchor: CanvasPoint, block_height: i32) -> Self {
        Self { anchor, block_height, box_height: None }
    }

    /// What is not declared follows from the base, or from the canvas if there is no base.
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
            (None, None) => CanvasPoint::new(art.canvas.width / 2, art.canvas.height / 2),
        };
        let ground = settings.ground_taken();
        let rise = base.map(|base| base.rise(art, anchor, ground));
        let blocks =
            settings.height_px.or(rise).zip(grid).map(|(pixels, grid)| pixels / grid.block_px);
        let block_height = settings.block_height.or(blocks).unwrap_or(0);
        let is_past_blocks = |&rise: &i32| {
            grid.is_some_and(|grid| {
                FLAT_SHARE * (rise - block_height * grid.block_px) >= grid.tile.height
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

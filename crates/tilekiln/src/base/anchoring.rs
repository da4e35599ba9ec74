//! The anchor and the height of a sprite.

use tilekiln_runtime::{CanvasPoint, Grid};

use super::{Base, BaseSettings};
use crate::picture::Measurements;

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
        let box_pixels = match (ground, settings.block_height) {
            (Some(_), None) => settings.height_px.or(rise),
            _ => settings.height_px,
        };
        Self {
            anchor,
            block_height: settings.block_height.or(blocks).unwrap_or(0),
            box_height: box_pixels.zip(grid).map(|(pixels, grid)| grid.pixels_to_z(pixels)),
        }
    }
}

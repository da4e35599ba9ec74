//! The anchor and the height of a sprite.

use tilekiln_runtime::{CanvasPoint, Grid};

use super::{Base, BaseSettings};
use crate::picture::Measurements;

/// The point of a picture that goes on its cell, and how high the picture stacks.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Anchoring {
    pub anchor: CanvasPoint,
    pub block_height: i32,
}

impl Anchoring {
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
        let measured_height = base.map_or(0, |base| base.rise(art, anchor) / base.grid.block_px);
        Self { anchor, block_height: settings.block_height.unwrap_or(measured_height) }
    }
}

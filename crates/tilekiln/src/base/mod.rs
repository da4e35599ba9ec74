//! The base: the diamond of floor that isometric art stands on. Where it belongs on a canvas, how
//! it is found in the pixels, and the anchor and height that follow from it.

mod anchoring;
mod detection;
mod settings;

use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Offset, Shape, Size};

pub use anchoring::Anchoring;
pub use detection::{BaseDetection, Edges};
pub use settings::{BaseMode, BaseSettings};

use crate::picture::Measurements;

/// Where the base belongs on a canvas: centred, its bottom tip `margin` above the bottom.
///
/// ```text
/// ┌───────────────┐
/// │       ·       │
/// │    ·     ·    │
/// │ ·     +     · │   + is the centre
/// │    ·     ·    │
/// │       ·       │   the tip
/// │               │   the margin
/// └───────────────┘
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub grid: Grid,
    pub canvas: Size,
    pub footprint: Footprint,
    pub margin: i32,
    /// Pixels drawn outside the base.
    pub outline: i32,
}

impl Base {
    /// `None` for art that has no base: off the grid, or on a square one.
    pub fn of(canvas: Size, settings: &BaseSettings, grid: Option<Grid>) -> Option<Self> {
        let grid = grid.filter(|_| Self::exists(settings, grid))?;
        Some(Self::on(grid, canvas, settings))
    }

    /// Whether art with these settings has a base.
    pub fn exists(settings: &BaseSettings, grid: Option<Grid>) -> bool {
        settings.mode != BaseMode::None && grid.is_some_and(|grid| grid.shape == Shape::Isometric)
    }

    pub fn on(grid: Grid, canvas: Size, settings: &BaseSettings) -> Self {
        let BaseSettings { footprint, margin, outline, .. } = *settings;
        Self { grid, canvas, footprint, margin, outline }
    }

    /// With no margin or outline.
    #[cfg(any(test, feature = "tools"))]
    pub fn bare(grid: Grid, canvas: Size, footprint: Footprint) -> Self {
        Self { grid, canvas, footprint, margin: 0, outline: 0 }
    }

    /// How wide its lower left and lower right edges are.
    pub fn edges(self) -> [i32; 2] {
        [self.footprint.x, self.footprint.y].map(|cells| cells * self.grid.tile.width / 2)
    }

    /// The bottom tip.
    pub fn tip(self) -> CanvasPoint {
        let [left, right] = self.edges();
        CanvasPoint::new((self.canvas.width + left - right) / 2, self.bottom())
    }

    pub fn size(self) -> Size {
        self.grid.bounds([self.footprint.x, self.footprint.y].into()).size
    }

    /// The y of the bottom tip.
    pub fn bottom(self) -> i32 {
        self.canvas.height - self.margin
    }

    /// How many rows the canvas needs at its top to put the base on its half-row grid.
    pub fn rows_short_of_grid(self) -> i32 {
        (-self.bottom()).rem_euclid(self.grid.half_row())
    }

    pub fn centre(self) -> CanvasPoint {
        CanvasPoint::new(self.canvas.width / 2, self.bottom() - (self.size().height + 1) / 2)
    }

    /// The anchor of art that is `thickness` deep below its walking surface.
    pub fn anchor(self, thickness: Option<i32>) -> CanvasPoint {
        self.centre() + Offset::new(0, -thickness.unwrap_or(0))
    }

    /// How many pixels the art rises above the top tip of a base centred on `anchor`.
    pub fn rise(self, art: &Measurements, anchor: CanvasPoint) -> i32 {
        let tip = anchor.y - self.size().height / 2;
        art.top.map_or(0, |top| (tip - top - self.outline).max(0))
    }
}

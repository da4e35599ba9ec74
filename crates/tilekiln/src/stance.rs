//! How a sprite stands on the grid: where its base belongs, its anchor and its height.

use tilekiln_runtime::{CanvasPoint, Footprint, Grid, Offset, Shape, Size};

use crate::config::{AssetSettings, BaseMode};
use crate::picture::Picture;

/// Where the base diamond belongs on a canvas: centred, its bottom tip `margin` above the bottom.
#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub grid: Grid,
    pub canvas: Size,
    pub footprint: Footprint,
    pub margin: i32,
    /// Pixels drawn outside it.
    pub outline: i32,
}

impl Base {
    /// `None` for art that has no base: off the grid, or on a square one.
    pub fn of(canvas: Size, settings: &AssetSettings, grid: Option<Grid>) -> Option<Self> {
        let grid = grid.filter(|grid| grid.shape == Shape::Isometric)?;
        (settings.base != BaseMode::None).then(|| Self::on(grid, canvas, settings))
    }

    pub fn on(grid: Grid, canvas: Size, settings: &AssetSettings) -> Self {
        let AssetSettings { footprint, margin, outline, .. } = *settings;
        Self { grid, canvas, footprint, margin, outline }
    }

    /// With no margin or outline.
    #[cfg(feature = "tools")]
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
    pub fn rise(self, picture: &Picture, anchor: CanvasPoint) -> i32 {
        let tip = anchor.y - self.size().height / 2;
        picture.top().map_or(0, |top| (tip - top - self.outline).max(0))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stance {
    pub anchor: CanvasPoint,
    pub block_height: i32,
}

impl Stance {
    /// For a sprite. A terrain's comes from its [`Sheet`](crate::terrain::Sheet).
    pub fn of(picture: &Picture, settings: &AssetSettings, grid: Option<Grid>) -> Self {
        let canvas = picture.canvas();
        let base = Base::of(canvas, settings, grid);
        let anchor = settings.anchor.unwrap_or_else(|| match base {
            Some(base) => base.anchor(settings.thickness),
            None => CanvasPoint::new(canvas.width / 2, canvas.height / 2),
        });
        let measured = || base.map_or(0, |base| base.rise(picture, anchor) / base.grid.block_px);
        Self { anchor, block_height: settings.block_height.unwrap_or_else(measured) }
    }
}

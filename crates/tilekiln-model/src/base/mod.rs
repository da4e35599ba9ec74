//! The base: the diamond of floor that isometric art stands on. Where it belongs on a canvas, how
//! it is found in the pixels, and the anchor and height that follow from it.

mod anchoring;
mod column;
mod detection;
mod footprint;
mod settings;
mod tile_size;
mod underside;
mod wall;

pub use anchoring::Anchoring;
pub use column::in_whole_pixels;
pub use detection::{BaseDetection, Edges};
pub use footprint::{footprint_by_outline, footprint_of_canvas, standing_columns};
pub use settings::{BaseMode, BaseSettings};
pub use tile_size::infer_grid;
pub use underside::{Motion, Underside};

use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, GroundBox, Offset, Position, Size};

/// Where the base belongs on a canvas: centred, its bottom tip `margin` above the bottom. An anchor
/// may place it elsewhere.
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
    /// The part of the footprint whose edges show.
    pub ground: GroundBox,
    /// Twice the x of its centre, which may be in the middle of a pixel.
    pub axis: i32,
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
        settings.mode != BaseMode::None && grid.is_some_and(Grid::has_bases)
    }

    pub fn on(grid: Grid, canvas: Size, settings: &BaseSettings) -> Self {
        let BaseSettings { footprint, margin, outline, .. } = *settings;
        let centred = Self { margin, outline, ..Self::bare(grid, canvas, footprint) };
        let Some(anchor) = settings.placed_by else { return centred };
        let lift = centred.anchor(settings.thickness).y - anchor.y;
        Self { axis: 2 * anchor.x, margin: margin + lift, ..centred }
    }

    /// With no margin or outline.
    pub fn bare(grid: Grid, canvas: Size, footprint: Footprint) -> Self {
        Self {
            grid,
            canvas,
            footprint,
            ground: footprint.into(),
            axis: canvas.width,
            margin: 0,
            outline: 0,
        }
    }

    /// How wide its lower left and lower right edges are.
    pub fn edges(self) -> [i32; 2] {
        let GroundBox { west, north, east, south } = self.ground;
        [east - west, south - north]
            .map(|length| length * self.grid.tile.width / (2 * Position::UNIT))
    }

    /// From the left tip of its ground to the right one.
    pub fn width(self) -> i32 {
        self.edges().iter().sum()
    }

    pub fn fills_footprint(self) -> bool {
        self.ground == self.footprint.into()
    }

    /// From the footprint's bottom tip to that of its ground, in pixels times [`Position::UNIT`].
    fn inset(self) -> Offset {
        let whole = GroundBox::from(self.footprint);
        let (east, south) = (self.ground.east - whole.east, self.ground.south - whole.south);
        Offset::new(
            (east - south) * (self.grid.tile.width / 2),
            (east + south) * self.grid.half_row(),
        )
    }

    /// The bottom tip of its ground.
    pub fn tip(self) -> CanvasPoint {
        let Offset { x, y } = self.inset();
        CanvasPoint::new(
            self.doubled_tip_x() / 2 + x / Position::UNIT,
            self.bottom() + y / Position::UNIT,
        )
    }

    /// Twice the x of the footprint's bottom tip.
    fn doubled_tip_x(self) -> i32 {
        self.axis + (self.footprint.x - self.footprint.y) * (self.grid.tile.width / 2)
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
        CanvasPoint::new(self.axis / 2, self.bottom() - (self.size().height + 1) / 2)
    }

    /// The anchor of art that is `thickness` deep below its walking surface.
    pub fn anchor(self, thickness: Option<i32>) -> CanvasPoint {
        self.centre() + Offset::new(0, -thickness.unwrap_or(0))
    }

    /// How many pixels the art rises above the top tip of the ground that it takes, given its anchor.
    pub fn rise(self, art: &Measurements, anchor: CanvasPoint, ground: Option<GroundBox>) -> i32 {
        let set_back = ground.map_or(0, |ground| ground.west + ground.north);
        let tip =
            anchor.y - self.size().height / 2 + set_back * self.grid.half_row() / Position::UNIT;
        art.top.map_or(0, |top| (tip - top - self.outline).max(0))
    }
}

//! A sprite's base: the diamond of floor that isometric art stands on. This module works out where
//! the base belongs on a canvas, finds it in the pixels, and derives the anchor and height. A "tip"
//! is a corner of the diamond, and the footprint is the rectangle of cells that the sprite
//! occupies.

mod anchoring;
mod column;
mod detection;
mod footprint;
pub mod hexagon;
mod settings;
mod tile_size;
mod underside;
mod wall;

pub use anchoring::Anchoring;
pub use column::in_whole_pixels;
pub use detection::{BaseDetection, Edges};
pub use footprint::{
    footprint_by_outline, footprint_of_canvas, has_room_for_base, standing_columns,
};
pub use settings::{BaseMode, BaseSettings};
pub use tile_size::infer_grid;
pub use underside::{Motion, Underside};

use tilekiln_core::picture::Measurements;
use tilekiln_runtime::{CanvasPoint, Footprint, Grid, GroundBox, Offset, Position, Size};

/// The expected position of a base on a canvas: centred, with its bottom tip `margin` pixels above
/// the bottom. [`BaseSettings::placed_by`] may put the base elsewhere.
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
    /// The size of the base, in cells.
    pub footprint: Footprint,
    /// The part of the footprint that the art covers, and whose edges are therefore drawn.
    pub ground: GroundBox,
    /// Twice the x of the base's centre. It is doubled because the centre may be mid-pixel.
    pub axis: i32,
    /// The distance from the footprint's bottom tip to the bottom of the canvas, in pixels.
    pub margin: i32,
    /// The width of any outline that is drawn outside the base, in pixels.
    pub outline: i32,
}

impl Base {
    /// Returns the expected base, or `None` if the art is not on a grid that has bases.
    pub fn of(canvas: Size, settings: &BaseSettings, grid: Option<Grid>) -> Option<Self> {
        if !Self::exists(settings, grid) {
            return None;
        }
        Some(Self::on(grid?, canvas, settings))
    }

    /// Whether art with these settings has a base.
    pub fn exists(settings: &BaseSettings, grid: Option<Grid>) -> bool {
        settings.mode != BaseMode::None && grid.is_some_and(Grid::has_bases)
    }

    /// Places a base on the canvas as the settings say, whatever their `mode` is. With `placed_by`,
    /// the base is moved so that its anchor is on that point.
    pub fn on(grid: Grid, canvas: Size, settings: &BaseSettings) -> Self {
        let BaseSettings { footprint, margin, outline, .. } = *settings;
        let centred = Self { margin, outline, ..Self::bare(grid, canvas, footprint) };
        let Some(anchor) = settings.placed_by else { return centred };
        let lift = centred.anchor(settings.thickness).y - anchor.y;
        Self { axis: 2 * anchor.x, margin: margin + lift, ..centred }
    }

    /// Returns a centred base with no margin or outline.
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

    /// Returns the widths of the lower left and lower right edges, in pixels.
    pub fn edges(self) -> [i32; 2] {
        let GroundBox { west, north, east, south } = self.ground;
        [east - west, south - north]
            .map(|length| length * self.grid.tile.width / (2 * Position::UNIT))
    }

    /// Returns the distance from the left tip of `ground` to its right tip, in pixels.
    pub fn width(self) -> i32 {
        self.edges().iter().sum()
    }

    pub fn fills_footprint(self) -> bool {
        self.ground == self.footprint.into()
    }

    /// Returns the offset from the footprint's bottom tip to the bottom tip of `ground`, in pixels
    /// times [`Position::UNIT`].
    fn inset(self) -> Offset {
        let whole = GroundBox::from(self.footprint);
        let (east, south) = (self.ground.east - whole.east, self.ground.south - whole.south);
        Offset::new(
            (east - south) * (self.grid.tile.width / 2),
            (east + south) * self.grid.half_row(),
        )
    }

    /// Returns the bottom tip of `ground`.
    pub fn tip(self) -> CanvasPoint {
        let Offset { x, y } = self.inset();
        CanvasPoint::new(
            self.doubled_tip_x() / 2 + x / Position::UNIT,
            self.bottom() + y / Position::UNIT,
        )
    }

    /// Returns twice the x of the footprint's bottom tip.
    fn doubled_tip_x(self) -> i32 {
        self.axis + (self.footprint.x - self.footprint.y) * (self.grid.tile.width / 2)
    }

    /// Returns the size of the footprint's bounding box, in pixels.
    pub fn size(self) -> Size {
        self.grid.bounds([self.footprint.x, self.footprint.y].into()).size
    }

    /// Returns the y of the footprint's bottom tip.
    pub fn bottom(self) -> i32 {
        self.canvas.height - self.margin
    }

    /// Returns how many rows must be added at the top of the canvas to make the y of the bottom tip
    /// a multiple of half a tile's height.
    pub fn rows_short_of_grid(self) -> i32 {
        (-self.bottom()).rem_euclid(self.grid.half_row())
    }

    pub fn centre(self) -> CanvasPoint {
        CanvasPoint::new(self.axis / 2, self.bottom() - (self.size().height + 1) / 2)
    }

    /// Returns the anchor of art that extends `thickness` pixels below its walking surface.
    pub fn anchor(self, thickness: Option<i32>) -> CanvasPoint {
        self.centre() + Offset::new(0, -thickness.unwrap_or(0))
    }

    /// Returns how many pixels the art's opaque pixels rise above the top tip of `ground`, or of
    /// the whole footprint if `ground` is `None`. The footprint is centred on `anchor`, the outline
    /// is not counted, and the result is never negative.
    pub fn rise(self, art: &Measurements, anchor: CanvasPoint, ground: Option<GroundBox>) -> i32 {
        let set_back = ground.map_or(0, |ground| ground.west + ground.north);
        let tip =
            anchor.y - self.size().height / 2 + set_back * self.grid.half_row() / Position::UNIT;
        art.top.map_or(0, |top| (tip - top - self.outline).max(0))
    }
}

//! Positions each sprite in its tile of a Tiled "collection of images" tileset.
//!
//! Tiled aligns all tiles by their bottom left corner. So for tile layers, the sprites are padded
//! until they share an anchor. That padding grows with new art, while a placed object keeps the
//! size that it was given, so objects use a second, unpadded collection.

use tilekiln_runtime::{CanvasPoint, CanvasRect, Grid, Offset, ScreenPoint, ScreenRect};

use crate::base::BaseMode;
use crate::catalog::{Catalog, Sprite};

/// The layout of the padded or the plain (unpadded) collection.
#[derive(Clone, Copy)]
pub struct Collection {
    grid: Option<Grid>,
    pub is_padded: bool,
    /// Where the bottom left of each tile is drawn, relative to the centre of its cell.
    pub bottom_left: ScreenPoint,
}

impl Collection {
    /// Returns the collection in which each tile is a sprite's canvas, with no padding.
    pub fn plain(grid: Option<Grid>) -> Self {
        let tile = grid.map(|grid| grid.tile).unwrap_or_default();
        Self {
            grid,
            is_padded: false,
            bottom_left: ScreenPoint::new(-tile.width / 2, tile.height / 2),
        }
    }

    /// Returns the collection in which every sprite is padded to stand on its cell.
    pub fn padded(catalog: &Catalog, grid: Grid) -> Self {
        let mut padded = Self { is_padded: true, ..Self::plain(Some(grid)) };
        for sprite in catalog.sprites_by_name().into_values() {
            let Some(centre) = padded.cell_centre_on_canvas(sprite) else { continue };
            padded.bottom_left.x = padded.bottom_left.x.min(-centre.x);
            padded.bottom_left.y =
                padded.bottom_left.y.max(sprite.artwork.canvas().height - centre.y);
        }
        padded
    }

    /// Returns the point of a sprite's canvas that goes on the centre of its footprint's cell with
    /// the least x and y, or `None` if the sprite is not padded. A sprite that is not on the grid
    /// (`base = "none"`) never is.
    fn cell_centre_on_canvas(self, sprite: &Sprite) -> Option<CanvasPoint> {
        let base = &sprite.artwork.settings.base;
        if !self.is_padded || base.mode == BaseMode::None {
            return None;
        }
        // The anchor goes on the footprint's centre, so step back from there to its first cell.
        Some(sprite.anchoring(self.grid).anchor - self.grid?.footprint_centre(base.footprint))
    }

    /// Returns the part of a sprite's canvas that its tile shows. With padding, it extends beyond
    /// the canvas.
    pub fn part_of(self, sprite: &Sprite) -> CanvasRect {
        let size = sprite.artwork.canvas();
        let Some(centre) = self.cell_centre_on_canvas(sprite) else {
            return CanvasRect::of_size(size);
        };
        CanvasRect::from_edges(
            centre.x + self.bottom_left.x,
            0,
            size.width,
            centre.y + self.bottom_left.y,
        )
    }

    /// Returns where Tiled draws a sprite's tile, relative to the centre of its cell.
    pub fn frame_of(self, sprite: &Sprite) -> ScreenRect {
        let size = self.part_of(sprite).size;
        ScreenRect::new(self.bottom_left - Offset::new(0, size.height), size)
    }
}

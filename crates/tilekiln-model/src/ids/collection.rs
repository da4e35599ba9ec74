//! Where each sprite lies in its tile of a Tiled collection of images.
//!
//! Tiled puts the bottom left of every tile in one place. So for use on tile layers, all the sprites
//! are padded until they share an anchor. That padding grows with new art, while an object keeps the
//! size that it was given, so there is also a plain collection for objects.

use tilekiln_runtime::{CanvasPoint, CanvasRect, Grid, Offset, ScreenPoint, ScreenRect};

use crate::base::BaseMode;
use crate::catalog::{Catalog, Sprite};

#[derive(Clone, Copy)]
pub struct Collection {
    grid: Option<Grid>,
    pub is_padded: bool,
    /// Where the bottom left of each tile is drawn, relative to the centre of its cell.
    pub bottom_left: ScreenPoint,
}

impl Collection {
    /// The collection in which each tile is a sprite's own canvas.
    pub fn plain(grid: Option<Grid>) -> Self {
        let tile = grid.map(|grid| grid.tile).unwrap_or_default();
        Self {
            grid,
            is_padded: false,
            bottom_left: ScreenPoint::new(-tile.width / 2, tile.height / 2),
        }
    }

    /// The collection in which each sprite stands on its cell.
    pub fn padded(catalog: &Catalog, grid: Grid) -> Self {
        let mut padded = Self { is_padded: true, ..Self::plain(Some(grid)) };
        for sprite in catalog.sprites_by_name().into_values() {
            let Some(centre) = padded.over_cell(sprite) else { continue };
            padded.bottom_left.x = padded.bottom_left.x.min(-centre.x);
            padded.bottom_left.y =
                padded.bottom_left.y.max(sprite.artwork.canvas().height - centre.y);
        }
        padded
    }

    /// The point of a sprite's canvas that goes on the centre of its smallest cell. It is `None` if
    /// the sprite is not padded.
    fn over_cell(self, sprite: &Sprite) -> Option<CanvasPoint> {
        let base = &sprite.artwork.settings.base;
        if !self.is_padded || base.mode == BaseMode::None {
            return None;
        }
        Some(sprite.anchoring(self.grid).anchor - self.grid?.footprint_centre(base.footprint))
    }

    /// The part of a sprite's canvas that its tile shows. Padding makes it reach beyond the canvas.
    pub fn part_of(self, sprite: &Sprite) -> CanvasRect {
        let size = sprite.artwork.canvas();
        let Some(centre) = self.over_cell(sprite) else { return CanvasRect::of_size(size) };
        CanvasRect::from_edges(
            centre.x + self.bottom_left.x,
            0,
            size.width,
            centre.y + self.bottom_left.y,
        )
    }

    /// Where Tiled draws a sprite's tile, relative to the centre of its cell.
    pub fn frame_of(self, sprite: &Sprite) -> ScreenRect {
        let size = self.part_of(sprite).size;
        ScreenRect::new(self.bottom_left - Offset::new(0, size.height), size)
    }
}

//! What the maps say of an image, which stands in for settings.

use std::collections::HashMap;

use tilekiln_core::picture::{Region, Rgb};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Offset, Size};

/// By the images' paths from the folder of art.
pub type MapUses<'a> = HashMap<&'a str, MapUse>;

#[derive(Default)]
pub struct MapUse {
    /// Whether any map shows it in one piece.
    pub is_whole: bool,
    /// The tiles that are parts of it.
    pub parts: Vec<TilePart>,
    /// From a tile's bottom left to the centre of its cell, by its rectangle unless it is the whole.
    /// An image layer's picture is no tile.
    pub to_cell: HashMap<Option<CanvasRect>, Offset>,
    pub colour_key: Option<Rgb>,
}

pub struct TilePart {
    pub name: String,
    pub rect: CanvasRect,
    /// Its column and its row, if it is cut by the grid that numbers the image's tiles.
    pub cell: Option<Cell>,
}

impl MapUse {
    pub fn has_tiles(&self) -> bool {
        !self.to_cell.is_empty()
    }

    /// The point of a tile that Tiled puts on the centre of its cell.
    pub fn anchor_of(&self, region: Option<Region>, canvas: Size) -> Option<CanvasPoint> {
        Some(
            CanvasPoint::new(0, canvas.height)
                + *self.to_cell.get(&region.map(|region| region.rect))?,
        )
    }
}

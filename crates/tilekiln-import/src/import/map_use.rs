//! How the maps use an image. This takes the place of settings for cutting and anchoring the image.

use std::collections::HashMap;

use tilekiln_core::picture::{Region, Rgb};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Offset, Size};

/// The use of each image, keyed by its path relative to the art folder.
pub type MapUses<'a> = HashMap<&'a str, MapUse>;

#[derive(Default)]
pub struct MapUse {
    /// Whether any map shows the whole image in one piece.
    pub is_whole: bool,
    /// The tiles that are cut from the image.
    pub parts: Vec<TilePart>,
    /// The offset from each tile's bottom left to the centre of its map cell. The key is the tile's
    /// rectangle, or `None` if the tile is the whole image. Image layers add no entry.
    pub to_cell: HashMap<Option<CanvasRect>, Offset>,
    /// Whether a map on the project's grid has tiles of the image, whose bases can then be checked.
    pub is_on_grid: bool,
    /// The colour that is treated as transparent.
    pub colour_key: Option<Rgb>,
}

/// A tile that is cut from a larger image.
pub struct TilePart {
    pub name: String,
    pub rect: CanvasRect,
    /// The tile's column and row, if it is cut by the grid that numbers the image's tiles.
    pub cell: Option<Cell>,
}

impl MapUse {
    pub fn has_tiles(&self) -> bool {
        !self.to_cell.is_empty()
    }

    /// Returns the point of a tile that Tiled puts on the centre of its cell, or `None` if the
    /// region is not a tile. A `region` of `None` means the whole image.
    pub fn anchor_of(&self, region: Option<Region>, canvas: Size) -> Option<CanvasPoint> {
        let to_cell = *self.to_cell.get(&region.map(|region| region.rect))?;
        Some(CanvasPoint::new(0, canvas.height) + to_cell)
    }
}

//! The parsed contents of a tileset: how its image is cut into tiles, and each tile's metadata.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::map::Flip;
use tilekiln_runtime::{CanvasPoint, CanvasRect, MapSize, Offset, Size};

use super::{ObjectDocument, Properties};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TilesetDocument {
    pub name: String,
    pub line: usize,
    /// The tileset's image and how it is cut. `None` for a collection of separate images.
    pub sheet: Option<(Image, SheetCut)>,
    /// The offset at which the tiles are drawn, in pixels.
    pub offset: Offset,
    /// The point of a tile that is put at an object's position, as x and y in half-sides (0 to 2)
    /// from the tile's top left. `None` if the tileset does not set it.
    pub alignment: Option<[u8; 2]>,
    /// The tiles that have an image or metadata of their own, by id.
    pub tiles: BTreeMap<u32, TileDocument>,
    /// Whether the ids were made up by the reader, and so must not name the tiles' sprites.
    pub has_no_ids: bool,
    pub wang_sets: Vec<WangSet>,
    /// The flips that Tiled's brush may give a tile of a Wang set.
    pub flips: Vec<Flip>,
    pub class: String,
    pub properties: Properties,
    /// Whether a tile on a cell is stretched to the map's tile size.
    pub fills_cells: bool,
    /// The size that such a tile is stretched to, in place of the map's tile size.
    pub stretched_size: Option<Size>,
    /// Whether a stretched tile keeps its proportions, in the middle of its box.
    pub keeps_proportions: bool,
    /// The size of the diamond along whose axes the collision shapes are measured. `None` if they
    /// are measured in the pixels of each tile.
    pub shape_grid: Option<Size>,
}

/// A reference to an image file from a tileset, a tile or an image layer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    /// The image's path, relative to the folder of the file that refers to it.
    pub source: String,
    pub line: usize,
    /// The image's width in pixels when the referring file was saved.
    pub width: Option<i32>,
    /// The image's height in pixels when the referring file was saved.
    pub height: Option<i32>,
    /// The RGB colour that is treated as transparent.
    pub colour_key: Option<[u8; 3]>,
}

/// The grid that cuts a tileset's image into tiles, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetCut {
    pub tile: Size,
    pub margin: i32,
    pub spacing: i32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TileDocument {
    /// The tile's own image, if the tileset is a collection of images.
    pub image: Option<Image>,
    /// The part of `image` that the tile shows. `None` for all of it.
    pub rect: Option<CanvasRect>,
    pub class: String,
    pub properties: Properties,
    pub probability: Option<f64>,
    /// The tile's animation, as each frame's tile id and duration in milliseconds.
    pub frames: Vec<(u32, u32)>,
    /// The tile's collision shapes.
    pub shapes: Vec<ObjectDocument>,
}

/// A terrain set in Tiled, which labels the edges and corners of tiles with "colours" (terrains).
#[derive(Clone, Serialize, Deserialize)]
pub struct WangSet {
    pub name: String,
    pub kind: WangKind,
    pub class: String,
    pub properties: Properties,
    pub colours: Vec<WangColour>,
    /// Each tile's id, with the colours of its edges and corners clockwise from the top edge. A
    /// colour is an index into `colours` counted from 1, or 0 for none.
    pub tiles: Vec<(u32, [u8; 8])>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct WangColour {
    pub name: String,
    pub class: String,
    pub properties: Properties,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum WangKind {
    Corner,
    Edge,
    Mixed,
}

impl TilesetDocument {
    /// Iterates over the image that the tileset cuts into tiles, if it has one, and its tiles' own
    /// images.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        let tile_images = self.tiles.values().filter_map(|tile| tile.image.as_ref());
        self.sheet.iter().map(|(image, _)| image).chain(tile_images)
    }
}

impl SheetCut {
    /// Returns how many columns and rows of tiles fit in an image. No margin is needed after the
    /// last column or row.
    pub fn cells(self, image: Size) -> MapSize {
        let count = |side: i32, tile: i32| {
            ((side - self.margin + self.spacing) / (tile + self.spacing)).max(0)
        };
        MapSize::new(count(image.width, self.tile.width), count(image.height, self.tile.height))
    }

    /// Returns the rectangle of tile `id` in the image, or `None` if `id` is past the last tile.
    pub fn rect(self, id: u32, image: Size) -> Option<CanvasRect> {
        let (cells, id) = (self.cells(image), i32::try_from(id).ok()?);
        let row = id.checked_div(cells.width).filter(|&row| row < cells.height)?;
        let start = |index: i32, tile: i32| self.margin + index * (tile + self.spacing);
        Some(CanvasRect::new(
            CanvasPoint::new(
                start(id % cells.width, self.tile.width),
                start(row, self.tile.height),
            ),
            self.tile,
        ))
    }
}

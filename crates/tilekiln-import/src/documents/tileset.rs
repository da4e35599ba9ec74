//! What a tileset says: how its image is cut, and what is known of each tile.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{CanvasPoint, CanvasRect, MapSize, Offset, Size};

use super::{ObjectDocument, Properties};

#[derive(Clone, Serialize, Deserialize)]
pub struct TilesetDocument {
    pub name: String,
    pub line: usize,
    /// None for a collection of images.
    pub sheet: Option<(Image, SheetCut)>,
    pub offset: Offset,
    /// Where on a tile an object's point is, in halves of its sides, if it says.
    pub alignment: Option<[u8; 2]>,
    /// Those that it says anything of.
    pub tiles: BTreeMap<u32, TileDocument>,
    pub wang_sets: Vec<WangSet>,
    /// What it has that is not supported.
    pub ignored: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Image {
    /// From the folder of the file that names it.
    pub source: String,
    pub line: usize,
    /// Its width and its height when the file was saved.
    pub width: Option<i32>,
    pub height: Option<i32>,
    /// The colour that stands for clear.
    pub colour_key: Option<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SheetCut {
    pub tile: Size,
    pub margin: i32,
    pub spacing: i32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct TileDocument {
    /// Its own, in a collection.
    pub image: Option<Image>,
    /// The part of that image which it is.
    pub rect: Option<CanvasRect>,
    pub class: String,
    pub properties: Properties,
    pub probability: Option<f64>,
    /// Each frame's tile, and how many milliseconds it lasts.
    pub frames: Vec<(u32, u32)>,
    pub shapes: Vec<ObjectDocument>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct WangSet {
    pub name: String,
    pub kind: WangKind,
    pub colours: Vec<String>,
    /// Each tile, with its colours clockwise from the top edge: a place in `colours` from 1, or 0.
    pub tiles: Vec<(u32, [u8; 8])>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum WangKind {
    Corner,
    Edge,
    Mixed,
}

impl TilesetDocument {
    /// Its sheet, or those of its tiles.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        let own = self.tiles.values().filter_map(|tile| tile.image.as_ref());
        self.sheet.iter().map(|(image, _)| image).chain(own)
    }
}

impl SheetCut {
    /// The margin need not follow the last column or row.
    pub fn cells(self, image: Size) -> MapSize {
        let count = |side: i32, tile: i32| {
            ((side - self.margin + self.spacing) / (tile + self.spacing)).max(0)
        };
        MapSize::new(count(image.width, self.tile.width), count(image.height, self.tile.height))
    }

    /// `None` past the last tile.
    pub fn rect(self, id: u32, image: Size) -> Option<CanvasRect> {
        let (cells, id) = (self.cells(image), i32::try_from(id).ok()?);
        let row = id.checked_div(cells.width).filter(|&row| row < cells.height)?;
        let start = |place: i32, tile: i32| self.margin + place * (tile + self.spacing);
        Some(CanvasRect::new(
            CanvasPoint::new(
                start(id % cells.width, self.tile.width),
                start(row, self.tile.height),
            ),
            self.tile,
        ))
    }
}

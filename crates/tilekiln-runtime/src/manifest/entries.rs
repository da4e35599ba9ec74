//! What the manifest says about each page, theme, sprite, terrain and board.

use serde::{Deserialize, Serialize};

use super::{ColourSpace, Data, PageCopy, PageId};
use crate::{
    BlobMask, CanvasPoint, Cell, CellMap, Direction, Footprint, GroundBox, MapSize, PageRect,
    ScreenRect, Size, Tiling,
};

/// An atlas page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Page {
    /// The page group that it belongs to.
    pub atlas: String,
    /// Its size in every theme.
    pub size: Size,
}

/// The textures to bind for one theme, or one channel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ThemePages {
    /// A PNG at scale 1, with straight alpha, for each [`PageId`].
    /// Themes that draw a page alike share its file.
    pub pages: Vec<PageFile>,
    /// What their values are. Only a channel's may be no colours.
    #[serde(default)]
    pub colour_space: ColourSpace,
    /// The same pages in the other scales and formats that the settings ask for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<PageCopy>,
}

/// A page as one theme draws it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct PageFile {
    /// Its path from the manifest's folder, with `/`.
    pub file: String,
    /// The SHA-256 of that file, in hex.
    pub sha256: String,
}

/// Where a baked map is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MapFile {
    /// Its path from the manifest's folder, with `/`.
    pub file: String,
    /// The SHA-256 of that file, in hex. After a reload, only a map with another has changed.
    pub sha256: String,
}

/// Where a sprite is on its page, and how it stands on the grid.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Sprite {
    /// The page that holds it.
    pub page: PageId,
    /// Its pixels as they lie on the page, without extrusion. Empty for a blank sprite.
    pub rect: PageRect,
    /// Whether it lies there turned 90° clockwise.
    pub rotated: bool,
    /// The untrimmed canvas.
    pub size: Size,
    /// Where the top left of the trimmed pixels is on the canvas.
    pub offset: CanvasPoint,
    /// The point that is put on the sprite's position.
    pub anchor: CanvasPoint,
    /// The cells that it stands on.
    pub footprint: Footprint,
    /// Its height in blocks.
    pub block_height: i32,
    /// The other cells whose floor its opaque pixels cover, the most covered first.
    pub hides: Vec<Hidden>,
    /// The borders that do not stretch, if it is a nine-slice. It is then never trimmed or rotated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nine_slice: Option<Borders>,
    /// How many pixels high it stacks, where that is not `block_height` blocks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height_px: Option<i32>,
    /// The side of its footprint that it stands on, if it is a thin wall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Direction>,
    /// The ground that its box takes, where that is not its footprint.
    #[serde(rename = "box", default, skip_serializing_if = "Option::is_none")]
    pub ground: Option<GroundBox>,
    /// The height of its box in 256ths of a block, where that is not `block_height` blocks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub box_height: Option<i32>,
    /// Its frames, if it is a terrain's tile that moves. It is itself the first.
    /// [`Manifest::tile_frame`](super::Manifest::tile_frame) plays them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub animation: Option<Box<Animation>>,
    /// What the settings say about it for the game.
    #[serde(default, skip_serializing_if = "Data::is_empty")]
    pub data: Data,
}

/// Widths in pixels from each edge of a canvas, stored as `[left, top, right, bottom]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
#[allow(missing_docs)]
pub struct Borders {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl From<[i32; 4]> for Borders {
    fn from([left, top, right, bottom]: [i32; 4]) -> Self {
        Self { left, top, right, bottom }
    }
}

impl From<Borders> for [i32; 4] {
    fn from(borders: Borders) -> Self {
        [borders.left, borders.top, borders.right, borders.bottom]
    }
}

/// Sprites shown one after another. [`Manifest::frame`](super::Manifest::frame) plays one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Animation {
    /// The name of each frame's sprite, in the order of play. Never empty.
    pub frames: Vec<String>,
    /// How many milliseconds each frame lasts.
    pub ms: Vec<u32>,
    /// Whether it starts again when it ends.
    #[serde(rename = "loop")]
    pub loops: bool,
}

/// A floor that a sprite covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Hidden {
    /// The cell, for a sprite that stands on (0, 0).
    pub cell: Cell,
    /// How much of its floor is covered, in the theme that covers most.
    pub permille: u16,
}

/// The autotile table, for readers that do not link this crate. See [`BlobMask`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Lut {
    /// The tile index for each of the 256 raw masks.
    pub blob: Vec<u8>,
    /// The mask of each of the 47 tiles.
    pub blob_masks: Vec<u8>,
}

impl Default for Lut {
    fn default() -> Self {
        Self { blob: BlobMask::TABLE.into(), blob_masks: BlobMask::ALL.map(BlobMask::bits).into() }
    }
}

/// A terrain's two tilesets. Each slot names its variants, and is empty where nothing is drawn.
/// A variant is named as many times as its weight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Terrain {
    /// 47 slots, by [`BlobMask::index`].
    pub blob: Vec<Vec<String>>,
    /// 16 slots, by [`DualMask::index`](crate::DualMask::index).
    pub dual: Vec<Vec<String>>,
    /// Its height in blocks.
    pub block_height: i32,
    /// The terrain that is drawn beneath it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub over: Option<String>,
    /// The set that it was made for, which draws it unless the game chooses the other.
    #[serde(default, skip_serializing_if = "is_blob")]
    pub tiling: Tiling,
    /// The set whose tiles already show the terrain beneath, and are drawn in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Tiling>,
    /// Other terrains that count as its neighbours.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub connects: Vec<String>,
    /// How many pixels its sides hang below the floor, if it is a slab.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thickness: Option<i32>,
    /// The slots that had no piece, and were composed from others: `blob-17`, `dual-5`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub composed: Vec<String>,
    /// What the settings say about it for the game.
    #[serde(default, skip_serializing_if = "Data::is_empty")]
    pub data: Data,
}

fn is_blob(tiling: &Tiling) -> bool {
    *tiling == Tiling::Blob
}

/// A map written in the settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Board {
    /// Its extent.
    pub size: MapSize,
    /// The rectangle around its floors, stored as `[left, top, right, bottom]`.
    #[serde(with = "edges")]
    #[cfg_attr(test, schemars(with = "[i32; 4]"))]
    pub bounds: ScreenRect,
    /// The greatest occlusion depth allowed, if there is a cap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_occlusion: Option<i32>,
    /// The sprites and terrains on each cell, from the ground up.
    pub cells: CellMap<Vec<String>>,
    /// The cells in draw order.
    pub order: Vec<Cell>,
    /// Each cell's height in blocks.
    pub heights: CellMap<i32>,
    /// Each cell's [occlusion depth](crate::Occlusion).
    pub depth: CellMap<i32>,
    /// The cells over the cap, in draw order.
    pub violations: Vec<Violation>,
}

/// A cell whose occlusion depth is over its board's cap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Violation {
    /// The cell.
    pub cell: Cell,
    /// Its depth.
    pub depth: i32,
}

mod edges {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::{ScreenPoint, ScreenRect, Size};

    pub fn serialize<S: Serializer>(rect: &ScreenRect, serializer: S) -> Result<S::Ok, S::Error> {
        [rect.origin.x, rect.origin.y, rect.right(), rect.bottom()].serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ScreenRect, D::Error> {
        let [left, top, right, bottom] = <[i32; 4]>::deserialize(deserializer)?;
        let size = Size::new(right.saturating_sub(left), bottom.saturating_sub(top));
        Ok(ScreenRect::new(ScreenPoint::new(left, top), size))
    }
}

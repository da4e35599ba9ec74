//! What the manifest says about each page, theme, sprite, terrain and board.
//!
//! The settings are the project's `tilekiln.toml`. A theme is one look for all the sprites, and a
//! channel is extra data for their pixels, such as normals. A page group is art that is loaded
//! together, and so shares atlas pages. A baked map is a Tiled map as the build has converted it.
//!
//! A sprite's canvas is its image before transparent margins are trimmed off. Its box is the room
//! that it takes up on the map, in three dimensions, which decides the draw order. A block is the
//! unit of height, and a cell's floor is its diamond or rectangle of ground.
//!
//! A terrain is an autotiled kind of ground, and a moving terrain is an animated one. It has two
//! tilesets, or sets: blob tiles lie on cells, and dual tiles on the corners where four cells meet.
//! A mask has a bit for each neighbour that holds the terrain. A raw mask also keeps the diagonal
//! neighbours that make no difference to the tile. A slot is the place in a tileset for one mask,
//! and its variants are the sprites that may be drawn for it. A piece is a sprite that the settings
//! give for a slot. A slab is a tile of ground whose sides show.

use serde::{Deserialize, Serialize};

use super::{ColourSpace, Data, PageCopy, PageId};
use crate::{
    BlobMask, CanvasPoint, Cell, CellMap, Direction, Footprint, GroundBox, Heights, MapSize,
    Offset, PageRect, ScreenRect, Size, Tiling,
};

/// An atlas page.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Page {
    /// The page group that the page belongs to.
    pub atlas: String,
    /// The page's size, which is the same in every theme.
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
    /// The colour space of the pages. Only a channel's pages may hold something other than colours.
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
    /// The file's path, relative to the manifest's folder, with `/` between its parts.
    pub file: String,
    /// The SHA-256 of the file, in hex.
    pub sha256: String,
}

/// The file that holds a baked map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct MapFile {
    /// The file's path, relative to the manifest's folder, with `/` between its parts.
    pub file: String,
    /// The SHA-256 of the file, in hex. After a reload, a map has changed only if this has.
    pub sha256: String,
}

/// Maps that lie beside one another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct World {
    /// The maps, each with its place.
    pub maps: Vec<WorldMap>,
}

/// The place of one map in a world.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct WorldMap {
    /// The map's name in the manifest's `maps`.
    pub map: String,
    /// How far everything on the map is moved on the screen, to lie where it does in the world.
    pub offset: Offset,
}

/// Where a sprite is on its page, and how it stands on the grid.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Sprite {
    /// The page that holds the sprite.
    pub page: PageId,
    /// The sprite's pixels as they lie on the page, without extrusion. It is empty for a blank
    /// sprite.
    pub rect: PageRect,
    /// Whether the sprite lies on the page turned 90° clockwise.
    pub rotated: bool,
    /// The size of the untrimmed canvas.
    pub size: Size,
    /// Where the top left of the trimmed pixels is on the canvas.
    pub offset: CanvasPoint,
    /// The point of the canvas that is put on the sprite's position.
    pub anchor: CanvasPoint,
    /// The cells that the sprite stands on.
    pub footprint: Footprint,
    /// The sprite's height in blocks, each of which is the grid's `block_px` pixels high.
    pub block_height: i32,
    /// The other cells whose floor the sprite's opaque pixels cover, the most covered first.
    pub hides: Vec<Hidden>,
    /// The borders that do not stretch, if the sprite is a nine-slice. A nine-slice is never
    /// trimmed or rotated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nine_slice: Option<Borders>,
    /// How many pixels high the sprite stacks, where that is not `block_height` blocks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height_px: Option<i32>,
    /// The side of its footprint that the sprite stands on, if it is a thin wall.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Direction>,
    /// The ground that the sprite's box takes, where that is not its footprint.
    #[serde(rename = "box", default, skip_serializing_if = "Option::is_none")]
    pub ground: Option<GroundBox>,
    /// The height of the sprite's box in 256ths of a block, where that is not `block_height`
    /// blocks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub box_height: Option<i32>,
    /// How many blocks each corner is raised, clockwise from the north-west, if the sprite is a
    /// terrain's slope.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slope: Option<Heights>,
    /// What a turned view does with the sprite, if the settings say so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when_turned: Option<WhenTurned>,
    /// The frames of a moving terrain's tile. The sprite itself is the first of them.
    /// [`Manifest::tile_frame`](super::Manifest::tile_frame) plays them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub animation: Option<Box<Animation>>,
    /// The game's own data, from the settings.
    #[serde(default, skip_serializing_if = "Data::is_empty")]
    pub data: Data,
}

/// What a turned view does with a sprite that is not drawn in the facing that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum WhenTurned {
    /// It is flipped from left to right, in the views where that stands for the turn.
    Mirror,
    /// It is drawn as it is.
    Keep,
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
///
/// # Examples
///
/// ```
/// use std::time::Duration;
/// use tilekiln_runtime::manifest::Animation;
///
/// let json = r#"{"frames": ["door/shut", "door/open"], "ms": [100, 50], "loop": false}"#;
/// let opening: Animation = serde_json::from_str(json)?;
/// assert_eq!(opening.frame_at(Duration::from_millis(120)), "door/open");
/// assert!(opening.has_ended(Duration::from_millis(150)));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Animation {
    /// The name of each frame's sprite, in the order of play. There is at least one.
    pub frames: Vec<String>,
    /// How many milliseconds each frame lasts.
    pub ms: Vec<u32>,
    /// Whether the animation starts again when it ends.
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
    /// How many thousandths of the cell's floor are covered, in the theme that covers most.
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
    /// The 47 slots of the blob set, by [`BlobMask::index`].
    pub blob: Vec<Vec<String>>,
    /// The 16 slots of the dual set, by [`DualMask::index`](crate::DualMask::index).
    pub dual: Vec<Vec<String>>,
    /// The sprites that draw the terrain on cells, if it is an overlay or its grid has no blob
    /// tiles. The slots of the blob set are then empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces: Option<Pieces>,
    /// The terrain's height in blocks, each of which is the grid's `block_px` pixels high.
    pub block_height: i32,
    /// The terrain that is drawn beneath this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub over: Option<String>,
    /// The set that the terrain was made for, which draws it unless the game chooses the other.
    #[serde(default, skip_serializing_if = "is_blob")]
    pub tiling: Tiling,
    /// The set whose tiles already show the terrain beneath, and are drawn in its place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Tiling>,
    /// The other terrains that this one joins without a border.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub connects: Vec<String>,
    /// How many pixels the terrain's sides hang below the floor, if it is a slab.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thickness: Option<i32>,
    /// The slots that had no piece, and were composed from others: `blob-17`, `dual-5`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub composed: Vec<String>,
    /// The slopes that are drawn. Any other is made from the flat tile.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slopes: Vec<Slope>,
    /// The art of the terrain's cliffs. Without it, they are made from the flat tile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cliff: Option<Cliff>,
    /// Whether the terrain joins its neighbours by its sides, as a road does, and so ends at a
    /// cliff.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_path: bool,
    /// Whether the ground beneath shows through the tile that has the terrain on every side.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_translucent: bool,
    /// Whether the art is flat although the terrain has a `block_height`. It is then drawn that much
    /// higher, on cliffs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_lifted: bool,
    /// The game's own data, from the settings.
    #[serde(default, skip_serializing_if = "Data::is_empty")]
    pub data: Data,
}

impl Terrain {
    /// The name of every sprite that can draw the terrain on flat ground. A name may repeat.
    pub fn tile_names(&self) -> impl Iterator<Item = &String> {
        let pieces = self.pieces.iter().flat_map(|pieces| &pieces.variants);
        self.blob.iter().chain(&self.dual).chain(pieces).flatten()
    }
}

/// A terrain's sprites that lie on cells in place of blob tiles, any number of them on a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Pieces {
    /// The variants of each piece. Each is named as many times as its weight.
    pub variants: Vec<Vec<String>>,
    /// For each of the 256 masks, the pieces to draw from the bottom up, as indices into `variants`.
    /// A mask has a bit for each direction in which the terrain continues, from 1 for north and 2 for
    /// north-east to 128 for north-west.
    pub by_mask: Vec<Vec<u16>>,
}

/// The sprites that an artist has drawn for one slope of a terrain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Slope {
    /// How many blocks each corner is raised, clockwise from the north-west.
    pub raised: Heights,
    /// The masks of the blob tiles whose place the slope takes.
    pub masks: Vec<u8>,
    /// The variants. Each is named as many times as its weight.
    pub sprites: Vec<String>,
}

/// A slab or a block whose sides are stacked to draw cliffs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Cliff {
    /// The sprite's name.
    pub sprite: String,
    /// How many pixels the sprite's top face is above its anchor.
    pub top: i32,
    /// How many pixels high its sides are.
    pub height: i32,
}

fn is_blob(tiling: &Tiling) -> bool {
    *tiling == Tiling::Blob
}

/// A map written in the settings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Board {
    /// The board's size in cells.
    pub size: MapSize,
    /// The rectangle around the board's floors, stored as `[left, top, right, bottom]`.
    #[serde(with = "edges")]
    #[cfg_attr(test, schemars(with = "[i32; 4]"))]
    pub bounds: ScreenRect,
    /// The greatest occlusion depth allowed, if there is a cap. A cell's depth is the number of
    /// cells straight in front of it that are at least one block higher than its ground.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_occlusion: Option<i32>,
    /// The sprites and terrains on each cell, from the ground up.
    pub cells: CellMap<Vec<String>>,
    /// The cells in draw order.
    pub order: Vec<Cell>,
    /// The ground's height in blocks at each corner, with one more row and column than `cells`. It
    /// is `None` for a flat board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub corner_heights: Option<CellMap<u8>>,
    /// Each cell's height in blocks: that of its highest corner, and of all that stands on it.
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
    /// The cell that is hidden too deeply.
    pub cell: Cell,
    /// The cell's occlusion depth.
    pub depth: i32,
}

/// Stores a rectangle as `[left, top, right, bottom]`, for serde's `with` attribute.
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

//! A tileset as a regular sheet, which is what map editors paint from.
//!
//! Each variant is a block of rows with its tiles in the order of the manifest's slots, so a tile
//! keeps its place when variants are added.

use std::collections::BTreeSet;

use tilekiln_runtime::manifest::{Data, Sprite, Terrain};
use tilekiln_runtime::{
    BlobMask, CanvasPoint, Cell, DualMask, Manifest, Offset, ScreenPoint, ScreenRect, Size,
    SpriteId,
};

use super::exporter::Refusal;
use super::{Atlas, stable};
use crate::error::Result;
use crate::render::MAX_PICTURE_SIDE;
use crate::store::OutputFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    Blob,
    Dual,
}

pub struct TileSheet<'a> {
    pub terrain: &'a str,
    pub data: &'a Data,
    pub set: Set,
    /// The terrain's name and the set's, as in `terrains/grass#blob`.
    pub name: String,
    /// Its path without an extension.
    pub stem: String,
    /// The size of a tile: the canvas, made even so that its centre is a whole pixel.
    pub cell: Size,
    pub anchor: CanvasPoint,
    pub columns: i32,
    pub rows: i32,
    pub tiles: Vec<SheetTile>,
}

pub struct SheetTile {
    pub place: Cell,
    /// Counted row by row.
    pub id: i32,
    /// None for a slot that draws nothing.
    pub sprite: Option<SpriteId>,
    /// Whether the terrain reaches each side and corner, clockwise from north. A display tile has
    /// no sides.
    pub joins: [Option<bool>; 8],
}

impl<'a> TileSheet<'a> {
    /// Both sheets of each terrain that draws anything.
    pub fn all(manifest: &'a Manifest) -> Vec<Self> {
        let sheets = manifest.terrains.iter().flat_map(|(_, name, terrain)| {
            [Set::Blob, Set::Dual].map(|set| Self::new(manifest, name, terrain, set))
        });
        sheets.flatten().collect()
    }

    fn new(manifest: &Manifest, name: &'a str, terrain: &'a Terrain, set: Set) -> Option<Self> {
        let (slots, set_name, columns, rows) = match set {
            Set::Blob => (&terrain.blob, "blob", 8, 6),
            Set::Dual => (&terrain.dual, "dual", 4, 4),
        };
        let Sprite { size, anchor, .. } = *manifest.sprites.get(slots.iter().flatten().next()?)?;
        let variants = slots.iter().map(Vec::len).max()?;
        let tile = |variant: usize, slot: usize| {
            let id = variant as i32 * columns * rows + slot as i32;
            SheetTile {
                place: Cell::new(id % columns, id / columns),
                id,
                sprite: slots[slot].get(variant).and_then(|name| manifest.sprites.id(name)),
                joins: joins(set, slot),
            }
        };
        let tiles =
            (0..variants).flat_map(|variant| (0..slots.len()).map(move |slot| (variant, slot)));
        let picture = stable::path(name, &format!(".{set_name}.png"));
        Some(Self {
            terrain: name,
            data: &terrain.data,
            set,
            name: format!("{name}#{set_name}"),
            stem: picture.trim_end_matches(".png").to_owned(),
            cell: Size::new(size.width + size.width % 2, size.height + size.height % 2),
            anchor,
            columns,
            rows: rows * variants as i32,
            tiles: tiles.map(|(variant, slot)| tile(variant, slot)).collect(),
        })
    }

    pub fn size(&self) -> Size {
        Size::new(self.columns * self.cell.width, self.rows * self.cell.height)
    }

    pub fn picture(&self, atlas: &Atlas, folder: &str) -> Result<OutputFile> {
        let sprites = self.tiles.iter().filter_map(|tile| {
            let cell =
                ScreenPoint::new(tile.place.x * self.cell.width, tile.place.y * self.cell.height);
            let anchor = cell + Offset::new(self.anchor.x, self.anchor.y);
            let sprite = tile.sprite?;
            Some((sprite, atlas.manifest.sprites[sprite].quad(anchor).destination.origin))
        });
        atlas.picture(&self.picture_path(folder), ScreenRect::of_size(self.size()), sprites)
    }

    fn picture_path(&self, folder: &str) -> String {
        format!("{folder}/{}.png", self.stem)
    }

    /// Why [`TileSheet::picture`] can't be written, if it can't.
    pub fn refusal(&self, folder: &str) -> Option<Refusal<'a>> {
        let (path, size) = (self.picture_path(folder), self.size());
        if size.width.max(size.height) > MAX_PICTURE_SIDE {
            let remedy = format!(
                "keep it within {MAX_PICTURE_SIDE} px each way with fewer variants, or take its \
                 export out of `exports`"
            );
            return Some(Refusal::new(self.terrain, format!("{path} would be {size} px"), remedy));
        }
        // Both sets have the same folder and name, so one finding is enough.
        stable::reserved(self.terrain, path).filter(|_| self.set == Set::Blob)
    }
}

fn joins(set: Set, slot: usize) -> [Option<bool>; 8] {
    let bit = |bits: u8, bit: usize| Some(bits >> bit & 1 == 1);
    match set {
        Set::Blob => std::array::from_fn(|at| bit(BlobMask::ALL[slot].bits(), at)),
        Set::Dual => {
            let [top_left, top_right, bottom_right, bottom_left] =
                std::array::from_fn(|at| bit(DualMask::ALL[slot].bits(), at));
            [None, top_right, None, bottom_right, None, bottom_left, None, top_left]
        }
    }
}

/// The sprites that are not tiles of a terrain.
pub fn plain_sprites(manifest: &Manifest) -> Vec<(SpriteId, &str, &Sprite)> {
    let slots =
        manifest.terrains.iter().flat_map(|(.., terrain)| terrain.blob.iter().chain(&terrain.dual));
    let tiles = BTreeSet::from_iter(slots.flatten().map(String::as_str));
    manifest.sprites.iter().filter(|(_, name, _)| !tiles.contains(name)).collect()
}

//! A tileset as a regular sheet, which is what map editors paint from.
//!
//! Each variant is a block of rows with its tiles in the order of the manifest's slots, so a tile
//! keeps its place when variants are added. Each later frame is a copy of all that, further down.

use std::collections::BTreeSet;

use tilekiln_runtime::manifest::{Data, Sprite, Terrain};
use tilekiln_runtime::{
    BlobMask, CanvasPoint, CanvasRect, Cell, DualMask, Manifest, PagePoint, ScreenPoint,
    ScreenRect, Size, SpriteId, Tiling,
};

use super::exporter::Refusal;
use super::{Atlas, Plan};
use crate::error::Result;
use crate::ids::block_size;
use crate::render::MAX_PICTURE_SIDE;
use crate::stable;
use crate::store::OutputFile;
use crate::terrain::TileMask;

pub struct TileSheet<'a> {
    pub terrain: &'a str,
    pub data: &'a Data,
    pub set: Tiling,
    /// The terrain's name and the set's, as in `terrains/grass#blob`.
    pub name: String,
    /// Its path without an extension.
    pub stem: String,
    /// The size of a tile: all their canvases, made even so that its centre is a whole pixel.
    pub cell: Size,
    pub anchor: CanvasPoint,
    pub columns: i32,
    pub rows: i32,
    /// From a tile down to its next frame.
    pub rows_per_frame: i32,
    pub tiles: Vec<SheetTile>,
}

pub struct SheetTile {
    pub place: Cell,
    /// Counted row by row.
    pub id: i32,
    /// None for a slot that draws nothing.
    pub sprite: Option<SpriteId>,
    /// Its frames with their times, if it moves.
    pub frames: Vec<(SpriteId, u32)>,
    /// How often a brush chooses it. It is 0 for a second id of a variant, which only serves the maps
    /// that have it.
    pub weight: usize,
    /// Whether the terrain reaches each side and corner, clockwise from north. A display tile has
    /// no sides.
    pub joins: [Option<bool>; 8],
}

impl<'a> TileSheet<'a> {
    /// Both sheets of each terrain that draws anything.
    pub fn all(plan: &'a Plan) -> Vec<Self> {
        let sheets = plan.manifest.terrains.iter().flat_map(|(_, name, terrain)| {
            [Tiling::Blob, Tiling::Dual].map(|set| Self::new(plan, name, terrain, set))
        });
        sheets.flatten().collect()
    }

    fn new(
        Plan { manifest, ids, .. }: &Plan,
        name: &'a str,
        terrain: &'a Terrain,
        set: Tiling,
    ) -> Option<Self> {
        let (slots, set_name) = match set {
            Tiling::Blob => (&terrain.blob, "blob"),
            Tiling::Dual => (&terrain.dual, "dual"),
        };
        let (columns, rows) = block_size(set);
        let masks = Vec::from_iter(TileMask::all().filter(|tile| tile.tiling() == set));
        let blocks = Vec::from_iter(masks.iter().map(|&tile| ids.blocks_of(name, tile)));
        // Frames follow the blocks, so a deleted variant keeps its room, or its ids would show them.
        let in_use = blocks.iter().flatten().flatten().map(|last| last + 1);
        let taken = masks.iter().map(|&tile| ids.blocks_taken(name, tile));
        let block_count = in_use.chain(taken).max()? as i32;

        let mut tiles = Vec::new();
        for (slot, (names, blocks)) in slots.iter().zip(&blocks).enumerate() {
            let tile = |block: i32, sprite: Option<SpriteId>, weight| {
                let id = block * columns * rows + slot as i32;
                SheetTile {
                    place: Cell::new(id % columns, id / columns),
                    id,
                    sprite,
                    frames: sprite.map(|sprite| frames(manifest, sprite)).unwrap_or_default(),
                    weight,
                    joins: joins(set, slot),
                }
            };
            if names.is_empty() {
                tiles.extend((0..block_count).map(|block| tile(block, None, 1)));
            }
            // The manifest repeats a variant's name as often as its weight.
            for (repeats, blocks) in names.chunk_by(String::eq).zip(blocks) {
                for block in blocks {
                    let weight = if Some(block) == blocks.last() { repeats.len() } else { 0 };
                    tiles.push(tile(*block as i32, manifest.sprites.id(&repeats[0]), weight));
                }
            }
        }
        tiles.sort_by_key(|tile| tile.id);
        tiles.dedup_by_key(|tile| tile.id);

        let sprites = tiles.iter().flat_map(SheetTile::sprites).map(|id| &manifest.sprites[id]);
        let from_anchor = |sprite: &Sprite| {
            ScreenRect::new(ScreenPoint::new(-sprite.anchor.x, -sprite.anchor.y), sprite.size)
        };
        let ScreenRect { origin, size } = sprites.map(from_anchor).reduce(ScreenRect::union)?;
        let most_frames = tiles.iter().map(|tile| tile.frames.len()).fold(1, usize::max);
        let rows_per_frame = rows * block_count;
        Some(Self {
            terrain: name,
            data: &terrain.data,
            set,
            name: format!("{name}#{set_name}"),
            stem: format!("{}.{set_name}", stable::terrain_stem(ids.files_of(name))),
            cell: Size::new(size.width + size.width % 2, size.height + size.height % 2),
            anchor: CanvasPoint::new(-origin.x, -origin.y),
            columns,
            rows: rows_per_frame * most_frames as i32,
            rows_per_frame,
            tiles,
        })
    }

    /// With each tile's edges repeated outward by `extrude`.
    pub fn size(&self, extrude: i32) -> Size {
        Size::new(
            self.columns * (self.cell.width + 2 * extrude),
            self.rows * (self.cell.height + 2 * extrude),
        )
    }

    pub fn picture(&self, atlas: &Atlas, folder: &str, extrude: i32) -> Result<OutputFile> {
        let cells = self.tiles.iter().flat_map(|tile| {
            tile.sprites().zip(0..).map(|(sprite, frame)| {
                let Cell { x, y } = tile.place.step(0, frame * self.rows_per_frame);
                let start = |place: i32, side: i32| place * (side + 2 * extrude) + extrude;
                let part = CanvasRect::new(
                    CanvasPoint::new(0, 0) + (atlas.manifest.sprites[sprite].anchor - self.anchor),
                    self.cell,
                );
                (
                    sprite,
                    part,
                    PagePoint::new(start(x, self.cell.width), start(y, self.cell.height)),
                )
            })
        });
        atlas.sheet(&self.picture_path(folder), self.size(extrude), extrude, cells)
    }

    pub fn picture_path(&self, folder: &str) -> String {
        format!("{folder}/{}.png", self.stem)
    }

    /// Why [`TileSheet::picture`] can't be written, if it can't.
    pub fn refusal(&self, folder: &str, extrude: i32) -> Option<Refusal<'a>> {
        let (path, size) = (self.picture_path(folder), self.size(extrude));
        if size.width.max(size.height) > MAX_PICTURE_SIDE {
            let remedy = format!(
                "keep it within {MAX_PICTURE_SIDE} px each way with fewer variants or frames, or take its \
                 export out of `exports`"
            );
            return Some(Refusal::new(self.terrain, format!("{path} would be {size} px"), remedy));
        }
        // Both sets have the same folder and name, so one finding is enough.
        Refusal::of_reserved(self.terrain, path).filter(|_| self.set == Tiling::Blob)
    }
}

impl SheetTile {
    /// Frame by frame.
    fn sprites(&self) -> impl Iterator<Item = SpriteId> {
        self.sprite.into_iter().chain(self.frames.iter().skip(1).map(|&(frame, _)| frame))
    }
}

fn frames(manifest: &Manifest, tile: SpriteId) -> Vec<(SpriteId, u32)> {
    let frames =
        manifest.sprites[tile].animation.iter().flat_map(|one| one.frames.iter().zip(&one.ms));
    frames.filter_map(|(name, &ms)| Some((manifest.sprites.id(name)?, ms))).collect()
}

fn joins(set: Tiling, slot: usize) -> [Option<bool>; 8] {
    let bit = |bits: u8, bit: usize| Some(bits >> bit & 1 == 1);
    match set {
        Tiling::Blob => std::array::from_fn(|at| bit(BlobMask::ALL[slot].bits(), at)),
        Tiling::Dual => {
            let [top_left, top_right, bottom_right, bottom_left] =
                std::array::from_fn(|at| bit(DualMask::ALL[slot].bits(), at));
            [None, top_right, None, bottom_right, None, bottom_left, None, top_left]
        }
    }
}

/// The sprites that are not tiles of a terrain, or their frames.
pub fn plain_sprites(manifest: &Manifest) -> Vec<(SpriteId, &str, &Sprite)> {
    let slots =
        manifest.terrains.iter().flat_map(|(.., terrain)| terrain.blob.iter().chain(&terrain.dual));
    let animations = manifest.sprites.iter().filter_map(|(.., sprite)| sprite.animation.as_ref());
    let names = slots.chain(animations.map(|animation| &animation.frames)).flatten();
    let tiles = BTreeSet::from_iter(names.map(String::as_str));
    manifest.sprites.iter().filter(|(_, name, _)| !tiles.contains(name)).collect()
}

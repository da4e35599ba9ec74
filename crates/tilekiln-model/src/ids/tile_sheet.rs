//! The layout of a terrain's tileset as a regular sheet, which is what map editors paint from.
//!
//! Each variant has a block of rows, with its tiles in the order of the manifest's slots (one for
//! each pattern of neighbours). So a tile keeps its place, and with that its id, when variants are
//! added.

use tilekiln_runtime::{CanvasPoint, Cell, ScreenPoint, ScreenRect, Size, Tiling};

use super::Ids;
use super::variants::Block;
use crate::catalog::Terrain;
use crate::stable;
use crate::terrain::TileMask;

/// The layout of a sheet's first animation frame. Each later frame repeats the layout further down
/// the same image.
pub struct TileSheet<'a> {
    pub terrain: &'a Terrain,
    /// Which of the terrain's two tilesets this is: blob tiles lie on cells, and dual tiles on the
    /// corners between cells.
    pub set: Tiling,
    /// The terrain's name and the tileset's, as in `terrains/grass#blob`.
    pub name: String,
    /// The path of the sheet's files, without an extension.
    pub stem: String,
    /// The size of a cell of the sheet, in pixels. It fits every tile's canvas, and its sides are
    /// even so that its centre falls on a whole pixel.
    pub cell: Size,
    /// The position of the tile's anchor within each cell.
    pub anchor: CanvasPoint,
    pub columns: i32,
    pub rows_per_frame: i32,
    /// The tiles in order of their ids.
    pub tiles: Vec<SheetTile>,
}

/// One tile of a [`TileSheet`].
pub struct SheetTile {
    /// The tile's column and row on the sheet.
    pub place: Cell,
    /// The tile's id, which counts the sheet's cells row by row.
    pub id: i32,
    /// The name of the tile's sprite, or `None` for a slot that draws nothing.
    pub sprite: Option<String>,
    /// The relative probability that a brush paints this tile. It is 0 for a variant's extra id,
    /// which is only kept for the maps that were painted with it.
    pub weight: u32,
    /// Whether the terrain reaches each side and corner, clockwise from north. A dual tile has only
    /// corners, so its sides are `None`.
    pub joins: [Option<bool>; 8],
    /// Whether it is a hexagon's second place on the sheet, which only Tiled's brush needs.
    pub is_only_for_tiled: bool,
}

impl<'a> TileSheet<'a> {
    /// Lays out one of a terrain's two tilesets. Returns `None` if all of its tiles are blank.
    pub fn new(terrain: &'a Terrain, set: Tiling, ids: &Ids) -> Option<Self> {
        terrain.grid()?;
        let Block { columns, rows, tiles: masks } = Block::of(terrain, set);
        // For each slot and each of its variants, the blocks that show the variant.
        let blocks = Vec::from_iter(masks.iter().map(|&tile| ids.blocks_of(terrain, tile)));
        // Later frames lie below the blocks, so a deleted variant must keep its rows. Otherwise its
        // ids would show tiles of those frames.
        let in_use = blocks.iter().flatten().flatten().map(|last| last + 1);
        let taken = masks.iter().map(|&tile| ids.blocks_taken(terrain, tile));
        let block_count = in_use.chain(taken).max()?;

        let (mut tiles, mut canvases) = (Vec::new(), Vec::new());
        for (slot, (&mask, blocks)) in masks.iter().zip(&blocks).enumerate() {
            let is_only_for_tiled =
                matches!(mask, TileMask::Hexagon(..)) && slot != usize::from(mask.bits());
            let tile = |block: u32, sprite, weight| {
                let id = block as i32 * columns * rows + slot as i32;
                let place = Cell::new(id % columns, id / columns);
                SheetTile { place, id, sprite, weight, joins: joins(mask, slot), is_only_for_tiled }
            };
            // The brush also paints the cells beside a joint between two hexagons, which have no terrain.
            let is_beside_joint = is_only_for_tiled && mask.bits() == 0;
            let variants = if is_beside_joint { Vec::new() } else { terrain.variants(mask) };
            if variants.is_empty() {
                tiles.extend((0..block_count).map(|block| tile(block, None, 1)));
            }
            for (variant, blocks) in variants.iter().zip(blocks) {
                for block in blocks {
                    let weight = if Some(block) == blocks.last() { variant.weight } else { 0 };
                    tiles.push(tile(*block, Some(variant.name.clone()), weight));
                    canvases.extend(variant.frames.iter().map(|frame| frame.canvas(mask)));
                }
            }
        }
        tiles.sort_by_key(|tile| tile.id);
        tiles.dedup_by_key(|tile| tile.id);

        let around_anchor = canvases
            .into_iter()
            .map(|(size, anchor)| ScreenRect::new(ScreenPoint::new(-anchor.x, -anchor.y), size));
        let ScreenRect { origin, size } = around_anchor.reduce(ScreenRect::union)?;
        let set_name = match set {
            Tiling::Blob => "blob",
            Tiling::Dual => "dual",
        };
        Some(Self {
            terrain,
            set,
            name: format!("{}#{set_name}", terrain.name),
            stem: format!("{}.{set_name}", stable::terrain_stem(ids.files_of(&terrain.name))),
            cell: Size::new(size.width + size.width % 2, size.height + size.height % 2),
            anchor: CanvasPoint::new(-origin.x, -origin.y),
            columns,
            rows_per_frame: rows * block_count as i32,
            tiles,
        })
    }
}

/// Returns [`SheetTile::joins`] for the tile at index `slot` of a tileset.
fn joins(tile: TileMask, slot: usize) -> [Option<bool>; 8] {
    let bit = |bits: u8, bit: usize| Some(bits >> bit & 1 == 1);
    match tile {
        TileMask::Hexagon(..) => std::array::from_fn(|index| bit(slot as u8, index)),
        TileMask::Blob(mask) => std::array::from_fn(|index| bit(mask.bits(), index)),
        TileMask::Dual(_) | TileMask::Triangle(_) => {
            let [top_left, top_right, bottom_right, bottom_left] =
                std::array::from_fn(|index| bit(tile.bits(), index));
            [None, top_right, None, bottom_right, None, bottom_left, None, top_left]
        }
    }
}

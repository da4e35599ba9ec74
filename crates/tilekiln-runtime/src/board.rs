//! Turns a board of the manifest (the description of a build's output) into the sprites that draw
//! it.
//!
//! A board is a small map written in `tilekiln.toml`, with a stack of sprites and terrains on each
//! cell. Heights are in blocks, the grid's unit of height. A terrain is an autotiled kind of ground
//! with two tilesets, of which the artist made it for one: blob tiles lie on cells, and dual-grid
//! tiles on the corners where four cells meet.
//!
//! A terrain may lie over others, as grass over sand, and each of them is then a layer of the cell.
//! A layer is opaque if its tiles already show the layers beneath. A terrain is flat if neither it
//! nor one beneath it has a height in blocks, and is otherwise tall. Tiles overlap their
//! neighbours, so layers are drawn in passes, each of which goes over the whole board.

use crate::manifest::{Board, Sprite};
use crate::terrain::{Tilesets, TilingMode, VariantHash};
use crate::{
    Cell, CellMap, Corner, Drawn, DualMask, Manifest, Position, Scene, SpriteId, TerrainId, Tiling,
};

/// One sprite of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoardSprite {
    /// What to draw.
    pub sprite: SpriteId,
    /// The cell that the sprite stands on. A dual-grid tile lies on this cell's north-west corner,
    /// and the cell may then be just past the board's edge.
    pub cell: Cell,
    /// How many blocks are stacked under the sprite.
    pub level: i32,
    /// The terrain that the sprite is a tile of, if it is a tile.
    pub terrain: Option<TerrainId>,
    /// [`Tiling::Dual`] for a dual-grid tile, and [`Tiling::Blob`] for all that stands on a cell.
    pub tiling: Tiling,
    /// The exact height that the sprite stands at, in 256ths of a block, which need not be a whole
    /// number of blocks.
    z: i32,
}

impl BoardSprite {
    /// Where the sprite stands.
    pub const fn position(self) -> Position {
        let Position { x, y, .. } = Position::on(self.cell, 0);
        let back = if matches!(self.tiling, Tiling::Dual) { Position::HALF } else { 0 };
        Position { x: x - back, y: y - back, z: self.z }
    }
}

/// One entry in the stack on a cell.
#[derive(Clone, Copy, PartialEq)]
enum Item {
    Sprite(SpriteId),
    /// One terrain, without those that it lies over.
    Layer(TerrainId),
}

/// The height at which an item stands. An item at height 0 is on the ground.
#[derive(Clone, Copy, PartialEq)]
struct Height {
    blocks: i32,
    /// The pixels that the sprites below add to their whole blocks, if they have a `height_px`,
    /// which is an exact height in pixels.
    extra_px: i32,
}

impl Height {
    const GROUND: Self = Self { blocks: 0, extra_px: 0 };
}

impl Board {
    /// Whether any of the board's ground is raised, by its `corner_heights` or by a terrain that is
    /// lifted.
    pub fn has_hills(&self, manifest: &Manifest) -> bool {
        let mut terrains = self
            .size
            .rows()
            .flat_map(|cell| &self.cells[cell])
            .filter_map(|name| manifest.terrains.id(name));
        self.corner_heights.is_some()
            || terrains.any(|top| {
                manifest.layers_downward(top).any(|layer| manifest.terrains[layer].is_lifted)
            })
    }
}

impl Manifest {
    /// What to draw for any board, back to front, with the cell that each sprite belongs to. It is
    /// empty if the manifest has no grid.
    pub fn drawn_board(&self, board: &Board) -> Vec<(Cell, Drawn)> {
        let Some(grid) = self.grid else { return Vec::new() };
        if board.has_hills(self) {
            let mut scene = Scene::new(self);
            scene.load_board(self, board);
            return scene.all_sprites(self);
        }
        let drawn = |placed: BoardSprite| {
            let anchor = <[i32; 2]>::from(grid.to_screen(placed.position()));
            (placed.cell, Drawn::new(placed.sprite, anchor.map(|pixels| pixels as f32)))
        };
        self.board_sprites(board).into_iter().map(drawn).collect()
    }

    /// The sprites that stand on the cells of a board as if it were flat, each with the index in its
    /// cell's stack of the name that it comes from. Terrains have blob tiles.
    pub(crate) fn stacked_sprites(&self, board: &Board) -> Vec<(usize, BoardSprite)> {
        let mut stacks = Stacks::new(self, board);
        stacks.tilesets.override_tilings(|_| Some(Tiling::Blob));
        let mut sprites = Vec::new();
        for cell in board.size.diagonals() {
            let names = &board.cells[cell];
            let items_in = |count: usize| stack(&names[..count], self, &stacks.tilesets).len();
            for index in 0..names.len() {
                for &(item, height) in &stacks.on(cell)[items_in(index)..items_in(index + 1)] {
                    let placed = stacks.sprites(cell, item, height, Tiling::Blob);
                    sprites.extend(placed.map(|(_, sprite)| (index, sprite)));
                }
            }
        }
        sprites
    }

    /// The sprites that draw a board as if it had no hills, back to front, with each terrain autotiled from the tileset
    /// that it was made for. A terrain joins its neighbours, with no border between them, at the
    /// same height only. Ground of several layers comes first, in passes: all tiles of one pass
    /// come before any of the next.
    pub fn board_sprites(&self, board: &Board) -> Vec<BoardSprite> {
        let stacks = Stacks::new(self, board);
        let mut sprites = Vec::new();
        for corner in stacks.tilesets.corners_from_back(board.cells.size()) {
            let cell = Cell::new(corner.x, corner.y);
            for layer in stacks.dual_layers(corner) {
                sprites.extend(stacks.sprites(
                    cell,
                    Item::Layer(layer),
                    Height::GROUND,
                    Tiling::Dual,
                ));
            }
            for &(item, height) in stacks.on(cell) {
                sprites.extend(stacks.sprites(cell, item, height, Tiling::Blob));
            }
        }
        sprites.sort_by_key(|&(pass, _)| pass);
        sprites.into_iter().map(|(_, sprite)| sprite).collect()
    }
}

/// What stands on each cell of a board.
struct Stacks<'a> {
    manifest: &'a Manifest,
    tilesets: Tilesets,
    cells: CellMap<Vec<(Item, Height)>>,
}

impl<'a> Stacks<'a> {
    fn new(manifest: &'a Manifest, board: &Board) -> Self {
        let tilesets = Tilesets::new(manifest);
        let cells = CellMap::from_fn(board.cells.size(), |cell| {
            stack(&board.cells[cell], manifest, &tilesets)
        });
        Self { manifest, tilesets, cells }
    }

    /// The items on a cell, from the ground up. A cell off the board has none.
    fn on(&self, cell: Cell) -> &[(Item, Height)] {
        self.cells.get(cell).map_or(&[], Vec::as_slice)
    }

    /// The sprites that draw an item, each with the pass that it is drawn in. With [`Tiling::Dual`],
    /// the item is drawn on the cell's north-west corner.
    fn sprites(
        &self,
        cell: Cell,
        item: Item,
        height: Height,
        tiling: Tiling,
    ) -> impl Iterator<Item = (u32, BoardSprite)> {
        let (sprites, terrain) = match item {
            Item::Sprite(sprite) => (vec![sprite], None),
            Item::Layer(layer) => (self.tiles(cell, layer, height, tiling), Some(layer)),
        };
        let is_lowest = self.on(cell).first() == Some(&(item, height));
        // A flat terrain on the ground has a pass by its place among the layers. The last pass is
        // for all that stands on the ground, tall terrains included.
        let pass = match terrain {
            Some(layer) if height == Height::GROUND => {
                self.tilesets.pass(layer, TilingMode::PerTerrain)
            }
            None if is_lowest && self.is_floor_slab(sprites[0]) => 0,
            _ => self.tilesets.last_pass(TilingMode::PerTerrain),
        };
        let extra = self.manifest.grid.map_or(0, |grid| grid.pixels_to_z(height.extra_px));
        let z = height.blocks * Position::UNIT + extra;
        sprites.into_iter().map(move |sprite| {
            (pass, BoardSprite { sprite, cell, level: height.blocks, terrain, tiling, z })
        })
    }

    /// Whether a sprite is a slab: it has a `block_height` of 0, and sides that hang below the
    /// surface of its cell, which the ground in front must hide.
    fn is_floor_slab(&self, sprite: SpriteId) -> bool {
        let sprite = &self.manifest.sprites[sprite];
        let below_anchor = sprite.offset.y + sprite.trimmed_size().height - sprite.anchor.y;
        sprite.block_height == 0
            && self.manifest.grid.is_some_and(|grid| below_anchor > grid.half_row())
    }

    /// The terrain layers that a cell has at one height.
    fn layers_on(&self, cell: Cell, height: Height) -> impl Iterator<Item = TerrainId> {
        self.on(cell).iter().filter_map(move |&(item, at)| match item {
            Item::Layer(layer) if at == height => Some(layer),
            _ => None,
        })
    }

    /// The layers around a corner that have a dual-grid tile on it, from the bottom up.
    fn dual_layers(&self, corner: Corner) -> Vec<TerrainId> {
        let around =
            corner.cells().into_iter().flat_map(|cell| self.layers_on(cell, Height::GROUND));
        let mut layers =
            Vec::from_iter(around.filter(|&layer| self.is_dual(layer, Height::GROUND)));
        layers.sort_by_key(|&layer| (self.tilesets.layers(layer).len(), layer));
        layers.dedup();
        layers
    }

    /// Whether a layer is drawn with dual-grid tiles. Only a layer on the ground can be, because a
    /// dual-grid tile reaches into four cells and so can't be stacked on one of them.
    fn is_dual(&self, layer: TerrainId, height: Height) -> bool {
        height == Height::GROUND
            && self.tilesets.tiling(layer, TilingMode::PerTerrain) == Tiling::Dual
    }

    /// A layer's tiles on a cell, or on that cell's north-west corner. It has none if the layer is
    /// drawn with the other tileset, it has no tile for these neighbours, or an opaque layer is
    /// drawn in its place.
    fn tiles(&self, cell: Cell, layer: TerrainId, height: Height, tiling: Tiling) -> Vec<SpriteId> {
        if self.is_dual(layer, height) != (tiling == Tiling::Dual) {
            return Vec::new();
        }
        // The cell alone chooses among the alternative sprites for a tile, as a board has no random
        // seed.
        let hash = VariantHash::at(cell, 0);
        match tiling {
            Tiling::Blob => {
                if self.is_replaced(layer, cell, height) {
                    return Vec::new();
                }
                let neighbours =
                    self.tilesets.neighbours(cell, |near| self.continues_into(layer, near, height));
                self.tilesets.on_cell(layer, neighbours, hash).collect()
            }
            Tiling::Dual => {
                let corner = Corner::new(cell.x, cell.y);
                if corner.cells().into_iter().any(|near| self.is_replaced(layer, near, height)) {
                    return Vec::new();
                }
                let mask =
                    DualMask::around(corner, |near| self.continues_into(layer, near, height));
                Vec::from_iter(self.tilesets.dual(layer, mask, hash))
            }
        }
    }

    /// Whether a cell has an opaque layer at this height that is drawn in place of `layer`. Such a
    /// layer lies over `layer` and uses the same tileset. Above the ground, that is always the blob
    /// tileset.
    fn is_replaced(&self, layer: TerrainId, cell: Cell, height: Height) -> bool {
        let mode =
            if height == Height::GROUND { TilingMode::PerTerrain } else { TilingMode::AllBlob };
        self.layers_on(cell, height).any(|upper| self.tilesets.replaces(upper, layer, mode))
    }

    /// Whether a cell has `layer` at this height, or a terrain in the `connects` of `layer`, which
    /// lists those that it joins without a border.
    fn continues_into(&self, layer: TerrainId, cell: Cell, height: Height) -> bool {
        let connects = self.tilesets.connects(layer);
        self.layers_on(cell, height).any(|other| other == layer || connects.contains(&other))
    }
}

/// Resolves the names of the sprites and terrains on one cell to items, each with the height that
/// it stands at. A terrain is preceded by the terrains that it lies over, unless they are at that
/// height already. Each name raises the next by its own height.
fn stack(names: &[String], manifest: &Manifest, tilesets: &Tilesets) -> Vec<(Item, Height)> {
    let mut stack = Vec::new();
    let mut height = Height::GROUND;
    for name in names {
        if let Some(terrain) = manifest.terrains.id(name) {
            for &layer in tilesets.layers(terrain) {
                if !stack.contains(&(Item::Layer(layer), height)) {
                    stack.push((Item::Layer(layer), height));
                }
            }
            height.blocks += manifest.terrains[terrain].block_height;
        } else if let Some(sprite) = manifest.sprites.id(name) {
            stack.push((Item::Sprite(sprite), height));
            let Sprite { block_height, height_px, .. } = manifest.sprites[sprite];
            height.blocks += block_height;
            if let (Some(pixels), Some(grid)) = (height_px, manifest.grid) {
                height.extra_px += pixels - block_height * grid.block_px;
            }
        }
    }
    stack
}

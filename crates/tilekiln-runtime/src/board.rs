//! A board of the manifest as the sprites that draw it.

use crate::manifest::{Board, Sprite};
use crate::tileset::{Sets, Tilesets, VariantHash};
use crate::{
    BlobMask, Cell, CellMap, Corner, DualMask, Manifest, Position, SpriteId, TerrainId, Tiling,
};

/// One sprite of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoardSprite {
    /// What to draw.
    pub sprite: SpriteId,
    /// The cell that it stands on. A display tile lies on this cell's top corner, and the cell may
    /// then be just past the board's edge.
    pub cell: Cell,
    /// How many blocks are stacked under it.
    pub level: i32,
    /// The terrain that it is a tile of, if it is one.
    pub terrain: Option<TerrainId>,
    /// [`Tiling::Dual`] for a display tile, and [`Tiling::Blob`] for all that stands on a cell.
    pub tiling: Tiling,
    z: i32,
}

impl BoardSprite {
    /// Where it stands.
    pub const fn position(self) -> Position {
        let Position { x, y, .. } = Position::on(self.cell, 0);
        let back = if matches!(self.tiling, Tiling::Dual) { Position::HALF } else { 0 };
        Position { x: x - back, y: y - back, z: self.z }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Sprite(SpriteId),
    Layer(TerrainId),
}

/// How high a stack is so far.
#[derive(Clone, Copy, Default, PartialEq)]
struct Height {
    blocks: i32,
    /// What the sprites with a `height_px` add to their blocks.
    extra_px: i32,
}

impl Manifest {
    /// The sprites that draw a board, back to front, with each terrain autotiled from the set that it
    /// was made for. A terrain joins its neighbours on the same level only. Layered ground comes
    /// first, pass by pass.
    pub fn board_sprites(&self, board: &Board) -> Vec<BoardSprite> {
        let tilesets = Tilesets::new(self);
        let stacks =
            CellMap::from_fn(board.cells.size(), |cell| self.stack(&board.cells[cell], &tilesets));
        let stacks = Stacks { stacks, tilesets: &tilesets };
        let mut sprites = Vec::new();
        for corner in board.cells.size().corners() {
            let cell = Cell::new(corner.x, corner.y);
            let on_cell = stacks.stacks.get(cell).into_iter().flatten().copied();
            let on_corner = stacks.dual_layers(corner).into_iter().map(|item| (item, Tiling::Dual));
            let items = on_corner.chain(on_cell.clone().map(|item| (item, Tiling::Blob)));
            for ((item, height), tiling) in items {
                let (sprite, terrain) = match item {
                    Item::Sprite(sprite) => (Some(sprite), None),
                    Item::Layer(layer) => (stacks.tile(cell, layer, height, tiling), Some(layer)),
                };
                let Some(sprite) = sprite else { continue };
                let is_first = on_cell.clone().next() == Some((item, height));
                let pass = match terrain {
                    Some(layer) if height == Height::default() => tilesets.pass(layer, Sets::Own),
                    None if is_first && self.is_floor_slab(sprite) => 0,
                    _ => tilesets.last_pass(Sets::Own),
                };
                let level = height.blocks;
                let extra = self.grid.map_or(0, |grid| grid.pixels_to_z(height.extra_px));
                let z = level * Position::UNIT + extra;
                sprites.push((pass, BoardSprite { sprite, cell, level, terrain, tiling, z }));
            }
        }
        sprites.sort_by_key(|&(pass, _)| pass);
        sprites.into_iter().map(|(_, sprite)| sprite).collect()
    }

    /// Whether it has sides below the floor, which the ground in front must hide, and no height.
    fn is_floor_slab(&self, sprite: SpriteId) -> bool {
        let sprite = &self.sprites[sprite];
        let lowest = sprite.offset.y + sprite.trimmed_size().height - sprite.anchor.y;
        sprite.block_height == 0 && self.grid.is_some_and(|grid| lowest > grid.half_row())
    }

    /// A cell's items with the heights that they stand at, each terrain preceded by those beneath it.
    fn stack(&self, names: &[String], tilesets: &Tilesets) -> Vec<(Item, Height)> {
        let mut stack = Vec::new();
        let mut height = Height::default();
        for name in names {
            if let Some(terrain) = self.terrains.id(name) {
                for &layer in tilesets.layers(terrain) {
                    if !stack.contains(&(Item::Layer(layer), height)) {
                        stack.push((Item::Layer(layer), height));
                    }
                }
                height.blocks += self.terrains[terrain].block_height;
            } else if let Some(sprite) = self.sprites.id(name) {
                stack.push((Item::Sprite(sprite), height));
                let Sprite { block_height, height_px, .. } = self.sprites[sprite];
                height.blocks += block_height;
                if let (Some(pixels), Some(grid)) = (height_px, self.grid) {
                    height.extra_px += pixels - block_height * grid.block_px;
                }
            }
        }
        stack
    }
}

/// What stands on each cell of a board.
struct Stacks<'a> {
    stacks: CellMap<Vec<(Item, Height)>>,
    tilesets: &'a Tilesets,
}

impl Stacks<'_> {
    fn layers_on(&self, cell: Cell, height: Height) -> impl Iterator<Item = TerrainId> {
        self.stacks.get(cell).into_iter().flatten().filter_map(move |&(item, at)| match item {
            Item::Layer(layer) if at == height => Some(layer),
            _ => None,
        })
    }

    /// The layers around a corner that have a display tile on it, from the bottom up.
    fn dual_layers(&self, corner: Corner) -> Vec<(Item, Height)> {
        let around =
            corner.cells().into_iter().flat_map(|cell| self.layers_on(cell, Height::default()));
        let mut layers =
            Vec::from_iter(around.filter(|&layer| self.is_dual(layer, Height::default())));
        layers.sort_by_key(|&layer| (self.tilesets.layers(layer).len(), layer));
        layers.dedup();
        layers.into_iter().map(|layer| (Item::Layer(layer), Height::default())).collect()
    }

    /// A display tile reaches into four cells, so it can't be stacked on what stands on one of them.
    fn is_dual(&self, layer: TerrainId, height: Height) -> bool {
        height == Height::default() && self.tilesets.tiling(layer, Sets::Own) == Tiling::Dual
    }

    /// A layer's tile on a cell, or on that cell's top corner. `None` if the layer is drawn with the
    /// other set, its slot is empty, or an opaque layer is drawn in its place.
    fn tile(
        &self,
        cell: Cell,
        layer: TerrainId,
        height: Height,
        tiling: Tiling,
    ) -> Option<SpriteId> {
        let (tilesets, corner) = (self.tilesets, Corner::new(cell.x, cell.y));
        if self.is_dual(layer, height) != (tiling == Tiling::Dual) {
            return None;
        }
        let sets = if height == Height::default() { Sets::Own } else { Sets::AllBlob };
        let is_replaced_on =
            |cell| self.layers_on(cell, height).any(|upper| tilesets.replaces(upper, layer, sets));
        let joins = |other| other == layer || tilesets.connects(layer).contains(&other);
        let runs_into = |near| self.layers_on(near, height).any(joins);
        let hash = VariantHash::at(cell, 0);
        match tiling {
            Tiling::Blob if is_replaced_on(cell) => None,
            Tiling::Blob => tilesets.blob(layer, BlobMask::around(cell, runs_into), hash),
            Tiling::Dual if corner.cells().into_iter().any(is_replaced_on) => None,
            Tiling::Dual => tilesets.dual(layer, DualMask::around(corner, runs_into), hash),
        }
    }
}

//! A board of the manifest as the sprites that draw it.

use crate::manifest::{Board, Sprite};
use crate::tileset::{Tilesets, VariantHash};
use crate::{BlobMask, Cell, CellMap, Manifest, Position, SpriteId, TerrainId, Tiling};

/// One sprite of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BoardSprite {
    /// What to draw.
    pub sprite: SpriteId,
    /// The cell that it stands on.
    pub cell: Cell,
    /// How many blocks are stacked under it.
    pub level: i32,
    /// The terrain that it is a tile of, if it is one.
    pub terrain: Option<TerrainId>,
    z: i32,
}

impl BoardSprite {
    /// Where it stands.
    pub const fn position(self) -> Position {
        Position { z: self.z, ..Position::on(self.cell, 0) }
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
    /// The sprites that draw a board, back to front, with terrains autotiled from their blob sets.
    /// A terrain joins its neighbours on the same level only. Layered ground comes first, pass by
    /// pass.
    pub fn board_sprites(&self, board: &Board) -> Vec<BoardSprite> {
        let tilesets = Tilesets::new(self);
        let stacks =
            CellMap::from_fn(board.cells.size(), |cell| self.stack(&board.cells[cell], &tilesets));
        let mut sprites = Vec::new();
        for cell in stacks.size().diagonals() {
            for (place, &(item, height)) in stacks[cell].iter().enumerate() {
                let (sprite, terrain) = match item {
                    Item::Sprite(sprite) => (Some(sprite), None),
                    Item::Layer(layer) => {
                        (tile(&stacks, cell, layer, height, &tilesets), Some(layer))
                    }
                };
                let Some(sprite) = sprite else { continue };
                let pass = match terrain {
                    Some(layer) if height == Height::default() => {
                        tilesets.pass(layer, Tiling::Blob)
                    }
                    None if place == 0 && self.is_floor_slab(sprite) => 0,
                    _ => tilesets.last_pass(Tiling::Blob),
                };
                let level = height.blocks;
                let extra = self.grid.map_or(0, |grid| grid.pixels_to_z(height.extra_px));
                let z = level * Position::UNIT + extra;
                sprites.push((pass, BoardSprite { sprite, cell, level, terrain, z }));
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

/// `None` if the slot is empty, or an opaque layer is drawn in its place.
fn tile(
    stacks: &CellMap<Vec<(Item, Height)>>,
    cell: Cell,
    layer: TerrainId,
    height: Height,
    tilesets: &Tilesets,
) -> Option<SpriteId> {
    let layers_on = |cell| {
        stacks.get(cell).into_iter().flatten().filter_map(|&(item, at)| match item {
            Item::Layer(other) if at == height => Some(other),
            _ => None,
        })
    };
    if layers_on(cell).any(|upper| tilesets.replaces(upper, layer, Tiling::Blob)) {
        return None;
    }
    let joins = |other| other == layer || tilesets.connects(layer).contains(&other);
    let mask = BlobMask::around(cell, |near| layers_on(near).any(joins));
    tilesets.blob(layer, mask, VariantHash::at(cell, 0))
}

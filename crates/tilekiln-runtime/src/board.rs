//! A board of the manifest as the sprites that draw it.

use crate::manifest::Board;
use crate::tileset::{Tilesets, VariantHash};
use crate::{BlobMask, Cell, CellMap, Manifest, Position, SpriteId, TerrainId};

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
}

impl BoardSprite {
    /// Where it stands.
    pub const fn position(self) -> Position {
        Position::on(self.cell, self.level)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Sprite(SpriteId),
    Layer(TerrainId),
}

impl Manifest {
    /// The sprites that draw a board, back to front, with terrains autotiled from their blob sets.
    /// A terrain joins its neighbours on the same level only.
    pub fn board_sprites(&self, board: &Board) -> Vec<BoardSprite> {
        let tilesets = Tilesets::new(self);
        let stacks =
            CellMap::from_fn(board.cells.size(), |cell| self.stack(&board.cells[cell], &tilesets));
        let mut sprites = Vec::new();
        for cell in stacks.size().diagonals() {
            for &(item, level) in &stacks[cell] {
                let joins = |other| stacks.get(other).is_some_and(|s| s.contains(&(item, level)));
                let (sprite, terrain) = match item {
                    Item::Sprite(sprite) => (Some(sprite), None),
                    Item::Layer(layer) => {
                        let mask = BlobMask::around(cell, joins);
                        (tilesets.blob(layer, mask, VariantHash::at(cell, 0)), Some(layer))
                    }
                };
                sprites.extend(sprite.map(|sprite| BoardSprite { sprite, cell, level, terrain }));
            }
        }
        sprites
    }

    /// A cell's items with their levels, each terrain preceded by those beneath it.
    fn stack(&self, names: &[String], tilesets: &Tilesets) -> Vec<(Item, i32)> {
        let mut stack = Vec::new();
        let mut level = 0;
        for name in names {
            if let Some(terrain) = self.terrains.id(name) {
                for &layer in tilesets.layers(terrain) {
                    if !stack.contains(&(Item::Layer(layer), level)) {
                        stack.push((Item::Layer(layer), level));
                    }
                }
                level += self.terrains[terrain].block_height;
            } else if let Some(sprite) = self.sprites.id(name) {
                stack.push((Item::Sprite(sprite), level));
                level += self.sprites[sprite].block_height;
            }
        }
        stack
    }
}

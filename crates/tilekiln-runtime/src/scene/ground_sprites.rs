//! Lists the sprites of a chunk's ground. The module `hill_sprites` chooses those on and beside hills.
//!
//! A cover is a flat terrain that lies on top of a cell's own, as a road does.

use super::Look;
use super::chunk::{LayerKey, cells_of};
use super::ground::{Ground, GroundTile};
use super::hill_sprites::Piece;
use crate::mask::Neighbours;
use crate::terrain::{TilingMode, VariantHash};
use crate::{
    BlobMask, Cell, Chunk, Corner, DualMask, Manifest, Position, SpriteId, TerrainId, Tile, Tiling,
};

/// A sprite of the ground, on the map.
pub struct FlatSprite {
    /// The index of the map's layer that it is drawn with, and then its terrain's pass: a number
    /// that orders terrains that lie over one another. The ground is drawn in the order of these
    /// pairs.
    pub stratum: [u32; 2],
    pub look: Look,
    pub position: Position,
    /// The index of the sprite's cell in its chunk.
    pub index: usize,
}

/// A terrain's tile that lies on a cell.
#[derive(Clone, Copy)]
pub struct TerrainTile {
    pub terrain: TerrainId,
    pub sprite: SpriteId,
    /// As [`FlatSprite::stratum`].
    pub stratum: [u32; 2],
    /// The mask of a drawn slope that could take the tile's place.
    pub mask: Option<BlobMask>,
    pub is_cover: bool,
}

impl Ground {
    /// Calls `visit` with each sprite of a chunk's ground, cell by cell from the back. The caller
    /// must still sort them by their `stratum`, which is their map layer and their terrain's pass.
    pub fn for_each_sprite(
        &self,
        chunk: Chunk,
        manifest: &Manifest,
        mut visit: impl FnMut(FlatSprite),
    ) {
        let Some(cells) = self.chunks.get(&chunk) else { return };
        let autotiler = self.autotiler(TilingMode::PerTerrain);
        let has_dual = self.tilesets.uses(Tiling::Dual);
        let may_be_raised = self.has_hills();
        for (cell, index) in cells_of(chunk) {
            let mut put = |[layer, pass]: [u32; 2], look, position| {
                let stratum =
                    [layer, if self.grid.is_hexagonal() { in_row(pass, cell) } else { pass }];
                visit(FlatSprite { stratum, look, position, index });
            };
            let is_by_hill =
                may_be_raised && cell.with_neighbours().any(|near| self.is_raised(near));
            for (key, GroundTile { look, .. }) in self.map_tiles(cells, index) {
                if !(is_by_hill && self.follows_cell(look, manifest)) {
                    put([key.host(), 0], look, cell.into());
                }
            }
            if cells.is_autotiled[index] {
                // Blob tiles lie on the cell and dual-grid tiles on its north-west corner. Ground that has
                // its terrains on corners has them the other way round.
                let corner = Corner::new(cell.x, cell.y);
                let is_corner_flat =
                    !is_by_hill || !corner.cells().into_iter().any(|near| self.is_raised(near));
                let (draws_dual, draws_blob) = if self.is_on_corners {
                    (!is_by_hill, is_corner_flat)
                } else {
                    (is_corner_flat, !is_by_hill)
                };
                // A tall terrain's tile is a thing.
                let mut put_tile = |tile: Tile, position| {
                    if !self.is_tall(tile.terrain) {
                        put([self.layer_of(tile.terrain), tile.pass], tile.sprite.into(), position);
                    }
                };
                if has_dual && draws_dual {
                    // On a map that has its terrains on corners, this puts the dual-grid tile on the
                    // cell itself.
                    let step = i32::from(self.is_on_corners);
                    let corner = Corner::new(cell.x + step, cell.y + step);
                    let position = Position::from(corner) + self.terrain_offset();
                    // `None` means that nothing is drawn where four empty cells meet.
                    autotiler.dual_tiles(corner, None).for_each(|tile| put_tile(tile, position));
                }
                if draws_blob {
                    let tiles = autotiler.blob_tiles(cell, self.terrain(cell));
                    tiles.for_each(|tile| put_tile(tile, self.position_of(cell)));
                }
                if !is_by_hill && !self.has_covers_on_top(cell) {
                    self.for_each_cover_tile(cell, |tile| {
                        put(tile.stratum, tile.sprite.into(), cell.into());
                    });
                }
            }
            if is_by_hill {
                self.for_each_piece(cell, manifest, |piece: Piece| {
                    piece.looks().for_each(|look| put(piece.stratum, look, cell.into()));
                });
            }
        }
    }

    /// Calls `visit` with the tile of each flat terrain on a cell, from the bottom up, without its
    /// covers. They come from the tileset whose tiles lie on cells.
    pub fn for_each_terrain_tile(&self, cell: Cell, mut visit: impl FnMut(TerrainTile)) {
        let mut put = |Tile { terrain, sprite, pass }, mask| {
            if !self.is_tall(terrain) {
                let stratum = [self.layer_of(terrain), pass];
                visit(TerrainTile { terrain, sprite, stratum, mask, is_cover: false });
            }
        };
        if self.is_on_corners {
            for tile in self.autotiler(TilingMode::AllDual).dual_tiles(dual_corner(cell), None) {
                put(tile, self.fill_mask(cell, tile.terrain));
            }
        } else {
            let mask_of = |terrain| self.neighbours(cell, terrain);
            let autotiler = self.autotiler(TilingMode::AllBlob);
            for (tile, mask) in autotiler.blob_tiles_by(cell, self.terrain(cell), mask_of) {
                put(tile, Some(mask));
            }
        }
    }

    /// Calls `visit` with the tile of each cover that shows on a cell, from the bottom up. A cover
    /// brings none of the terrains that it is declared to lie over.
    pub fn for_each_cover_tile(&self, cell: Cell, mut visit: impl FnMut(TerrainTile)) {
        if !self.has_covers {
            return;
        }
        let mut put = |level, terrain, sprite: Option<SpriteId>, mask| {
            if let Some(sprite) = sprite {
                let stratum = self.cover_stratum(cell, terrain, level);
                visit(TerrainTile { terrain, sprite, stratum, mask, is_cover: true });
            }
        };
        if !self.is_on_corners {
            for (level, terrain) in self.covers(cell).enumerate() {
                let neighbours = self.neighbours(cell, terrain);
                for sprite in self.tilesets.on_cell(terrain, neighbours, VariantHash::at(cell, 0)) {
                    put(level, terrain, Some(sprite), Some(neighbours.blob_mask()));
                }
            }
            return;
        }
        let (corner, autotiler) = (dual_corner(cell), self.autotiler(TilingMode::AllDual));
        let places = corner.cells();
        for (index, &place) in places.iter().enumerate() {
            for (level, terrain) in self.covers(place).enumerate() {
                let has_it = |&earlier: &Cell| self.covers(earlier).any(|other| other == terrain);
                if !places[..index].iter().any(has_it) {
                    let mask = DualMask::around(corner, autotiler.continues_into(terrain));
                    let hash = VariantHash::at(Cell::new(corner.x, corner.y), 0);
                    let sprite = self.tilesets.dual(terrain, mask, hash);
                    put(level, terrain, sprite, self.fill_mask(cell, terrain));
                }
            }
        }
    }

    /// Whether a cell's covers are drawn as things, on top of a tall terrain.
    pub fn has_covers_on_top(&self, cell: Cell) -> bool {
        self.has_covers
            && !self.is_on_corners
            && self.terrain(cell).is_some_and(|terrain| self.is_tall(terrain))
    }

    /// The stratum of a cell's cover, which has `level` other covers beneath it.
    fn cover_stratum(&self, cell: Cell, cover: TerrainId, level: usize) -> [u32; 2] {
        if self.art(cover).is_slab {
            // The sides of a slab must be hidden by the ground in front, so it is drawn among that.
            let of = |terrain| {
                [self.layer_of(terrain), self.tilesets.pass(terrain, TilingMode::AllBlob)]
            };
            return self.terrain(cell).map_or(of(cover), |beneath| of(beneath).max(of(cover)));
        }
        // A terrain of the map stays under the map's layers that are above all terrains.
        let layer = match self.terrain_layers.values().max() {
            Some(&highest) if self.terrain_layers.contains_key(&cover) => highest,
            _ => LayerKey::MAX_LAYERS,
        };
        let passes = TilingMode::ALL.map(|mode| self.tilesets.last_pass(mode));
        [layer, passes.into_iter().fold(0, u32::max) + 1 + level as u32]
    }

    /// The neighbours that a terrain on a cell continues into. A path ends at a cliff.
    fn neighbours(&self, cell: Cell, terrain: TerrainId) -> Neighbours {
        let continues = self.autotiler(TilingMode::AllBlob).continues_into(terrain);
        let is_joined =
            |near: Cell| self.surface(cell).joins(self.surface(near), near.step(-cell.x, -cell.y));
        self.tilesets.neighbours(cell, |near| {
            continues(near) && (!self.art(terrain).is_path || is_joined(near))
        })
    }

    /// The full mask, if all four corners of a cell have a terrain.
    fn fill_mask(&self, cell: Cell, terrain: TerrainId) -> Option<BlobMask> {
        let continues = self.autotiler(TilingMode::AllDual).continues_into(terrain);
        dual_corner(cell).cells().into_iter().all(continues).then_some(BlobMask::from_raw(u8::MAX))
    }
}

/// On ground that has its terrains on corners, the corner that the autotiler knows a cell's tile by.
fn dual_corner(cell: Cell) -> Corner {
    Corner::new(cell.x + 1, cell.y + 1)
}

/// The pass of a hexagon's tile, combined with its row. No order of chunks draws every hexagon after
/// those behind it, so each row is drawn across all chunks before the next.
fn in_row(pass: u32, cell: Cell) -> u32 {
    const ROWS: i32 = 1 << 20;
    pass.saturating_mul(ROWS as u32).saturating_add((cell.y + ROWS / 2).clamp(0, ROWS - 1) as u32)
}

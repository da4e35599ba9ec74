//! Chooses the sprites of a cell that is on a hill or beside one.
//!
//! Hills are drawn with the rest of the ground, under all things, so nothing can sink into a slope.
//! A cell that can hide something is then drawn once more among the things, cut off where it meets
//! the ground in front of it.
//!
//! A tile that lies on a corner reaches into four cells, and can't follow their slopes. So these
//! cells are drawn from the tileset whose tiles lie on cells.

use super::Look;
use super::chunk::locate;
use super::ground::{Ground, GroundTile};
use super::ground_sprites::TerrainTile;
use crate::hills::{CliffArt, Cutout, FrontEdge, can_hide};
use crate::terrain::VariantHash;
use crate::{Cell, Corner, Drawn, Heights, Manifest, Position, SpriteId};

/// How many pixels a cell that is drawn among the things reaches under another such cell in front.
const SEAM: f32 = 2.0;

/// A part of a sprite that draws a cell.
#[derive(Clone, Copy)]
pub struct Piece {
    /// As [`FlatSprite::stratum`](super::ground_sprites::FlatSprite::stratum).
    pub stratum: [u32; 2],
    /// As [`Look::animation`].
    pub animation: Option<u32>,
    pub cutout: Cutout,
    /// How many of the cell's tiles lie under the piece's own. It is `None` for a cliff.
    tiles_beneath: Option<usize>,
}

impl Piece {
    /// The looks that draw the piece, when they stand on the floor of its cell.
    pub fn looks(self) -> impl Iterator<Item = Look> {
        self.cutout.sprites().map(move |drawn| Look::of_piece(drawn, self.animation))
    }
}

/// A sprite that lies on a cell.
#[derive(Clone, Copy)]
struct CellTile {
    stratum: [u32; 2],
    look: Look,
    kind: TileKind,
}

#[derive(Clone, Copy, PartialEq)]
enum TileKind {
    /// A flat tile that fills its cell, and can't be seen through. It is made to fit the cell's slope.
    Solid,
    /// The solid tile whose place a drawn slope takes. Only its lower copy is drawn, to close seams.
    Backing,
    /// Any other flat tile, such as a road or a border. It is made to fit too.
    Overlay,
    /// A sprite that is drawn as it is.
    Shaped,
}

impl Ground {
    /// Whether a cell's ground is above the floor.
    pub fn is_raised(&self, cell: Cell) -> bool {
        self.ground(cell) != Heights::FLOOR
    }

    /// Calls `visit` with each piece of a cell's ground, in draw order: its cliffs, and then its
    /// tiles from the bottom up.
    pub fn for_each_piece(&self, cell: Cell, manifest: &Manifest, mut visit: impl FnMut(Piece)) {
        let (heights, mut count) = (self.ground(cell), 0);
        self.for_each_tile(cell, manifest, |CellTile { stratum, look, kind }| {
            let drawn = Drawn { style: look.style, ..Drawn::new(look.sprite, look.offset) };
            let tiles_beneath = Some(count);
            count += 1;
            let piece =
                |cutout| Piece { stratum, animation: look.animation, cutout, tiles_beneath };
            let made = || Cutout::laid_on(drawn, heights, manifest, self.grid);
            if tiles_beneath == Some(0) {
                self.for_each_cliff_strip(cell, look.sprite, manifest, |cutout| {
                    visit(Piece { stratum, animation: None, cutout, tiles_beneath: None });
                });
            }
            if matches!(kind, TileKind::Solid | TileKind::Backing) && self.is_behind_slope(cell) {
                // A slope stretches the steps in a tile's outline past the pixels with which the
                // build has closed the seams. A copy, a little lower, fills what they leave open.
                let drop = 2 + self.grid.block_px / self.grid.tile.height;
                made().for_each(|cutout| visit(piece(cutout.moved_down(drop as f32))));
            }
            if kind == TileKind::Shaped {
                let lift = i32::from(heights.lowest()) * self.grid.block_px;
                visit(piece(Cutout::new(drawn, manifest).moved_down(-lift as f32)));
            } else if kind != TileKind::Backing {
                made().map(piece).for_each(&mut visit);
            }
        });
    }

    /// Whether a cell slopes, or one that meets its front does.
    fn is_behind_slope(&self, cell: Cell) -> bool {
        Corner::new(cell.x + 1, cell.y + 1)
            .cells()
            .into_iter()
            .any(|near| !self.ground(near).is_level())
    }

    /// Calls `visit` with the strips of a cell's cliffs. `bottom` is the sprite of its lowest tile.
    fn for_each_cliff_strip(
        &self,
        cell: Cell,
        bottom: SpriteId,
        manifest: &Manifest,
        mut visit: impl FnMut(Cutout),
    ) {
        let heights = self.ground(cell);
        if heights == Heights::FLOOR {
            return;
        }
        let art = self.terrain(cell).map(|terrain| self.art(terrain)).unwrap_or_default();
        let in_front = cells_in_front(cell).map(|near| self.solid_ground(near));
        // The made cliff also lies behind the art's own sides, which may be short of a cell's tips.
        for cliff in [CliffArt::Flat(art.fill.unwrap_or(bottom))].into_iter().chain(art.sides) {
            cliff.for_each_strip(heights, in_front, manifest, self.grid, &mut visit);
        }
    }

    /// Whether a map's tile belongs to its cell alone, unlike a backdrop or a large rug.
    pub fn follows_cell(&self, look: Look, manifest: &Manifest) -> bool {
        let (sprite, width) = (&manifest.sprites[look.sprite], self.grid.tile.width);
        sprite.footprint == crate::Footprint::ONE
            && 2 * sprite.trimmed_size().width <= 3 * width
            && look.offset[0].abs() < width as f32 / 2.0
    }

    fn for_each_tile(&self, cell: Cell, manifest: &Manifest, mut visit: impl FnMut(CellTile)) {
        let (chunk, index) = locate(cell);
        let Some(cells) = self.chunks.get(&chunk) else { return };
        let (heights, mut flat_kind) = (self.ground(cell), TileKind::Solid);
        for (key, GroundTile { look, .. }) in self.map_tiles(cells, index) {
            // A map may stack slabs under the top one. They stay level, and end at the floor.
            let levels_down = (look.offset[1] / self.grid.block_px as f32).round();
            if self.follows_cell(look, manifest) && levels_down <= f32::from(heights.lowest()) {
                let has_shape = levels_down >= 1.0 || manifest.sprites[look.sprite].slope.is_some();
                // Only the bottom one of a map's flat tiles is taken to be solid.
                let kind = if has_shape {
                    TileKind::Shaped
                } else {
                    std::mem::replace(&mut flat_kind, TileKind::Overlay)
                };
                visit(CellTile { stratum: [key.host(), 0], look, kind });
            }
        }
        if !cells.is_autotiled[index] {
            return;
        }
        let mut put = |tile: TerrainTile| {
            let TerrainTile { stratum, mask, .. } = tile;
            let hash = VariantHash::at(cell, 0);
            let drawn = mask
                .and_then(|mask| self.tilesets.slope(tile.terrain, heights.slope(), mask, hash));
            let is_fill = mask.is_some_and(|mask| mask.bits() == u8::MAX);
            let art = self.art(tile.terrain);
            let fills_every_tile = if tile.is_cover { art.is_opaque } else { art.fills_every_tile };
            let kind = if fills_every_tile || (is_fill && art.is_solid) {
                TileKind::Solid
            } else {
                TileKind::Overlay
            };
            let Some(sprite) = drawn else {
                return visit(CellTile { stratum, look: tile.sprite.into(), kind });
            };
            if kind == TileKind::Solid {
                visit(CellTile { stratum, look: tile.sprite.into(), kind: TileKind::Backing });
            }
            visit(CellTile { stratum, look: sprite.into(), kind: TileKind::Shaped });
        };
        self.for_each_terrain_tile(cell, &mut put);
        if !self.has_covers_on_top(cell) {
            self.for_each_cover_tile(cell, put);
        }
    }

    /// Whether a cell still shows any of the map's tiles. The lower ones may then be its sides.
    fn has_map_tiles(&self, cell: Cell) -> bool {
        let (chunk, index) = locate(cell);
        self.chunks.get(&chunk).is_some_and(|cells| self.map_tiles(cells, index).next().is_some())
    }

    fn can_hide(&self, cell: Cell) -> bool {
        self.solid_ground(cell).is_some_and(|heights| heights != Heights::FLOOR)
            && can_hide(cell, self.grid, |other| self.solid_ground(other).unwrap_or_default())
    }

    /// Calls `visit` with the looks that draw a cell among the things. There are none unless the
    /// cell can hide something.
    pub fn for_each_hiding_look(
        &self,
        cell: Cell,
        manifest: &Manifest,
        mut visit: impl FnMut(Look),
    ) {
        if !self.has_hills() || !self.can_hide(cell) {
            return;
        }
        let in_front = cells_in_front(cell);
        let grounds = in_front.map(|near| self.solid_ground(near));
        let feet = FrontEdge::of_neighbours(grounds.map(Option::unwrap_or_default), self.grid);
        let own = FrontEdge::of(self.ground(cell), self.grid);
        let edges = [0, 1].map(|side| {
            let seam = if self.can_hide(in_front[side]) { SEAM } else { 0.0 };
            grounds[side].map(|_| feet[side].or_lower(own[side]).lowered(seam))
        });
        // Things are drawn cell by cell, so the edge of a covered tile could show on the cell behind.
        let (mut count, mut top_solid) = (0, 0);
        self.for_each_tile(cell, manifest, |tile| {
            if matches!(tile.kind, TileKind::Solid | TileKind::Backing) {
                top_solid = count;
            }
            count += 1;
        });
        self.for_each_piece(cell, manifest, |piece| {
            if piece.tiles_beneath.is_some_and(|beneath| beneath < top_solid)
                && !self.has_map_tiles(cell)
            {
                return;
            }
            let parts = piece.cutout.above(edges).map(|cutout| Piece { cutout, ..piece });
            parts.flat_map(Piece::looks).for_each(&mut visit);
        });
    }

    /// Calls `visit` with the looks that draw a cover on a tall terrain, and the place of its top. A
    /// slab loses its sides there, which would hang over the neighbours.
    pub fn for_each_cover_look(
        &self,
        cell: Cell,
        manifest: &Manifest,
        mut visit: impl FnMut(Look, Position),
    ) {
        if !self.has_covers_on_top(cell) {
            return;
        }
        let top = Position { z: self.top_of_terrain(cell), ..cell.into() };
        let edges = FrontEdge::of(Heights::FLOOR, self.grid).map(|edge| Some(edge.lowered(1.0)));
        self.for_each_cover_tile(cell, |tile| {
            let parts = Cutout::new(Drawn::new(tile.sprite, [0.0; 2]), manifest).above(edges);
            parts
                .flat_map(Cutout::sprites)
                .for_each(|drawn| visit(Look::of_piece(drawn, None), top));
        });
    }
}

/// A cell's neighbours to the south and to the east.
fn cells_in_front(cell: Cell) -> [Cell; 2] {
    [cell.step(0, 1), cell.step(1, 0)]
}

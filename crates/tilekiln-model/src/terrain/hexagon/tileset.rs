//! The pictures of a hexagonal terrain's tiles, before their seams are sealed.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use tilekiln_core::picture::Picture;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Corner, ScreenPoint, Tiling};

use super::carve::carve;
use super::{Triangle, fill};
use crate::terrain::mask::HUB;
use crate::terrain::seal::{Placed, is_solid_ground, lay_together};
use crate::terrain::{Face, Joins, PieceSet, Sheet, TileMask};

type Variants = BTreeMap<TileMask, Vec<Arc<Picture>>>;

pub struct HexagonTileset {
    pub face: Face,
    /// The part of the canvas that a tile is cropped to.
    pub frame: CanvasRect,
    /// Whether it is plain ground, which has other ground beside it wherever it ends.
    is_plain: bool,
    pub is_solid_ground: bool,
    /// A tile that is missing here is blank.
    tiles: Variants,
}

impl HexagonTileset {
    /// Carves every tile out of the sheet's one. `finish` styles each tile.
    pub fn of_sheet(
        sheet: &Sheet,
        picture: &Picture,
        finish: impl Fn(TileMask, Picture) -> Picture,
    ) -> Self {
        let (face, fill) = (sheet.face, sheet.fill(picture));
        let on_cells = TileMask::on(face.grid).filter(|tile| tile.tiling() == Tiling::Blob);
        let tiles =
            on_cells.map(|tile| (tile, vec![finish(tile, carve(&fill, &face, tile)).into()]));
        Self::new(face, CanvasRect::of_size(face.canvas), tiles.collect(), false)
    }

    /// `pictures` are indexed by [`PieceId`](crate::terrain::PieceId), and lie on the set's canvas.
    pub fn of_pieces(
        set: &PieceSet,
        pictures: &[Picture],
        finish: impl Fn(TileMask, Arc<Picture>) -> Arc<Picture>,
    ) -> Self {
        let face = set.face();
        let slots = Variants::from_iter(
            set.slots.iter().map(|(&slot, filling)| (slot, filling.pictures(pictures, &face))),
        );
        let mut tiles = Variants::new();
        for tile in TileMask::on(face.grid) {
            let variants = if set.joins == Joins::Corners {
                let count = set.weights(tile).len();
                (0..count)
                    .map(|variant| from_triangles(tile, variant, &slots, &face).into())
                    .collect()
            } else {
                set.slot_of_variants(tile)
                    .and_then(|slot| slots.get(&slot))
                    .cloned()
                    .unwrap_or_default()
            };
            tiles.insert(tile, variants.into_iter().map(|art| finish(tile, art)).collect());
        }
        Self::new(face, set.frame(TileMask::blob(0)), tiles, set.joins == Joins::None)
    }

    fn new(face: Face, frame: CanvasRect, tiles: Variants, is_plain: bool) -> Self {
        let fill = face.grid.top.and_then(|top| tiles.get(&fill(top))?.first());
        let is_solid_ground = fill.is_some_and(|fill| is_solid_ground(fill, &face));
        Self { face, frame, is_plain, is_solid_ground, tiles }
    }

    pub fn tile(&self, tile: TileMask, variant: usize) -> Cow<'_, Picture> {
        match self.tiles.get(&tile).and_then(|variants| variants.get(variant)) {
            Some(picture) => Cow::Borrowed(picture),
            None => Cow::Owned(Picture::blank(self.face.canvas)),
        }
    }

    /// Returns the emptiest tile that may lie `step` away from this one.
    pub fn neighbour(&self, tile: TileMask, step: Cell) -> Option<TileMask> {
        match tile {
            TileMask::Hexagon(top, _) if self.is_plain => fill(top).holds(step).then_some(tile),
            _ => tile.neighbour(step),
        }
    }
}

/// Draws a dual-grid tile from its two triangles, or a cell's tile from its share of the six around it.
/// Each pixel of a triangle goes to the cell that it is on, or else the nearest, that has the terrain.
fn from_triangles(tile: TileMask, variant: usize, slots: &Variants, face: &Face) -> Picture {
    let (grid, own, holds) = (face.grid, Cell::new(0, 0), |cell| tile.holds(cell));
    let (centre, triangles) = match tile.tiling() {
        Tiling::Dual => (grid.corner_to_screen(HUB), Triangle::pair_on(HUB, grid).to_vec()),
        Tiling::Blob => {
            let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| Corner::new(x, y));
            let all = corners.into_iter().flat_map(|corner| Triangle::pair_on(corner, grid));
            (ScreenPoint::new(0, 0), all.filter(|triangle| triangle.has(own)).collect())
        }
    };
    let mut parts = Vec::new();
    for triangle in triangles {
        let Some(variants) = slots.get(&triangle.slot(holds)) else { continue };
        let is_kept = |pixel: CanvasPoint| {
            let on_screen = triangle.anchor() + (pixel - face.centre);
            let beneath =
                Some(grid.pick(on_screen)).filter(|&cell| triangle.has(cell) && holds(cell));
            tile.tiling() == Tiling::Dual
                || beneath.or_else(|| triangle.nearest(on_screen, holds)) == Some(own)
        };
        parts
            .push((variants[variant % variants.len()].masked(is_kept), triangle.anchor() - centre));
    }
    let placed = parts.iter().map(|(art, shift)| Placed { art: art.ink(), shift: *shift });
    lay_together(face.canvas, &Vec::from_iter(placed), true)
}

//! The one composer: twenty pieces, and any tile of either set from four of them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Offset};

use super::mask::{Quarter, QuarterState, TileMask};
use super::{Face, Sheet};
use crate::picture::{CLEAR, Picture, Raster, is_opaque, is_visible};

pub struct Tileset {
    face: Face,
    drawn: BTreeMap<TileMask, Picture>,
    /// By state, then quarter; each where it lies in a blob tile.
    pieces: [[Raster<Canvas>; 4]; 5],
}

impl Tileset {
    /// `finish` styles each drawn tile before pieces are cut, so that both sets get the same style.
    pub fn new(
        sheet: &Sheet,
        picture: &Picture,
        finish: impl Fn(TileMask, Picture) -> Picture,
    ) -> Self {
        let tiles = sheet.tiles(picture).into_iter();
        let drawn = tiles.map(|(tile, art)| (tile, finish(tile, art))).collect();
        let pieces = Self::of_pieces(&drawn, sheet.face);
        if sheet.layout.is_whole_set() { Self { drawn, ..pieces } } else { pieces }
    }

    /// The set that is composed from this one's five states, once `finish` has styled them.
    pub fn recomposed(&self, finish: impl Fn(TileMask, &Picture) -> Picture) -> Self {
        let states = QuarterState::ALL
            .map(QuarterState::tile)
            .map(|tile| (tile, finish(tile, &self.tile(tile))));
        Self::of_pieces(&states.into(), self.face)
    }

    fn of_pieces(source: &BTreeMap<TileMask, Picture>, face: Face) -> Self {
        let pieces =
            QuarterState::ALL.map(|state| Quarter::ALL.map(|q| cut(source, &face, state, q)));
        Self { face, drawn: BTreeMap::new(), pieces }
    }

    pub fn tile(&self, tile: TileMask) -> Cow<'_, Picture> {
        if let Some(drawn) = self.drawn.get(&tile) {
            return Cow::Borrowed(drawn);
        }
        let mut canvas = Raster::clear(CanvasRect::of_size(self.face.canvas));
        for place in Quarter::BACK_TO_FRONT {
            if let Some((state, quarter)) = tile.piece_at(place) {
                let shift = match tile {
                    TileMask::Blob(_) => Offset::ZERO,
                    TileMask::Dual(_) => self.face.shift_to_display_tile(place.cell_at_hub()),
                };
                let piece = self.piece(state, quarter);
                canvas.draw(piece, piece.bounds().origin + shift);
            }
        }
        Cow::Owned(Picture::of_ink(self.face.canvas, canvas.trimmed()))
    }

    fn piece(&self, state: QuarterState, quarter: Quarter) -> &Raster<Canvas> {
        &self.pieces[state as usize][quarter as usize]
    }
}

fn cut(
    drawn: &BTreeMap<TileMask, Picture>,
    face: &Face,
    state: QuarterState,
    q: Quarter,
) -> Raster<Canvas> {
    let is_dual = drawn.contains_key(&TileMask::dual(15));
    let place = if is_dual { q.opposite() } else { q };
    let mut showing = drawn.iter().filter(|(tile, _)| tile.piece_at(place) == Some((state, q)));
    // The fullest blob tile is the one drawn to continue into its neighbours. The emptiest display
    // tile is the one with no unrelated cell across the diagonal.
    let source = if is_dual { showing.next() } else { showing.next_back() };
    let (&tile, picture) = source.expect("every layout shows each quarter in each state");

    let cell = place.cell_at_hub();
    let shift = if is_dual { face.shift_to_display_tile(cell) } else { Offset::ZERO };
    // Beyond a cell, a sheet with a background shows that, where others show art that spills over.
    let may_spill =
        drawn.get(&TileMask::dual(0)).is_none_or(|empty| !is_opaque(empty.get(face.centre)));
    let piece = Raster::from_fn(CanvasRect::of_size(face.canvas), |at| {
        let pixel = picture.get(at + shift);
        let is_ours = || !is_dual || owner(tile, face, at + shift, may_spill) == Some(cell);
        if is_visible(pixel) && face.quarter(at) == q && is_ours() { pixel } else { CLEAR }
    });
    piece.trimmed()
}

/// The cell that a pixel of a drawn display tile shows: the nearest whose face or side is there.
fn owner(tile: TileMask, face: &Face, pixel: CanvasPoint, may_spill: bool) -> Option<Cell> {
    let could_own = |place: &Quarter| {
        let cell = place.cell_at_hub();
        let own_pixel = pixel - face.shift_to_display_tile(cell);
        tile.holds(cell) && face.quarter(own_pixel) == place.opposite()
    };
    let mut cells = Quarter::BACK_TO_FRONT.into_iter().filter(could_own).map(Quarter::cell_at_hub);
    let mut above = (0..=face.sides).map(|rise| face.cell_at(tile, pixel + Offset::new(0, -rise)));
    above
        .find(|&cell| cells.clone().any(|other| other == cell))
        .or_else(|| cells.next_back().filter(|_| may_spill))
}

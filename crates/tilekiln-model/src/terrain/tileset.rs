//! Cuts twenty pieces from a terrain's drawn tiles, one for each quarter in each state, and
//! composes any blob tile or dual-grid tile from four of them. A quarter's five states are outer
//! corner, two edges, inner corner and fill. Blob tiles lie on cells, and dual-grid ("display")
//! tiles on the corners where four cells meet.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tilekiln_core::picture::{CLEAR, Picture, Raster, is_opaque, is_visible};
use tilekiln_runtime::space::Canvas;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, Corner, DualMask, Offset, Tiling};

use super::mask::{Quarter, QuarterState, TileMask};
use super::seal::{Placed, is_solid_ground, lay_together};
use super::{Face, Sheet};

pub struct Tileset {
    face: Face,
    /// The tiles that are used as drawn. Empty unless the sheet supplies a whole tileset.
    drawn: BTreeMap<TileMask, Picture>,
    /// The pieces, indexed by state and then by quarter. Each is positioned as in a blob tile.
    pieces: [[Raster<Canvas>; 4]; 5],
    /// Whether the terrain is solid, so that the seams between its pieces should be closed.
    is_solid_ground: bool,
}

impl Tileset {
    /// Cuts the pieces from a sheet. `finish` styles each drawn tile first, so that both tilesets
    /// get the same style.
    pub fn new(
        sheet: &Sheet,
        picture: &Picture,
        finish: impl Fn(TileMask, Picture) -> Picture,
    ) -> Self {
        let tiles = sheet.tiles(picture).into_iter();
        let drawn = tiles.map(|(tile, art)| (tile, finish(tile, art))).collect();
        let pieces = Self::cut_from(&drawn, sheet.face);
        if sheet.layout.is_whole_set() { Self { drawn, ..pieces } } else { pieces }
    }

    /// Returns a new tileset cut from this one's five tiles that have all their quarters in one
    /// state, after `finish` has styled them.
    pub fn recomposed(&self, finish: impl Fn(TileMask, &Picture) -> Picture) -> Self {
        let states = QuarterState::ALL
            .map(QuarterState::tile)
            .map(|tile| (tile, finish(tile, &self.tile(tile))));
        Self::cut_from(&states.into(), self.face)
    }

    /// Cuts the pieces from `source`, which must show each quarter in each state.
    pub(super) fn cut_from(source: &BTreeMap<TileMask, Picture>, face: Face) -> Self {
        let pieces = QuarterState::ALL
            .map(|state| Quarter::ALL.map(|quarter| cut_piece(source, &face, state, quarter)));
        let mut tileset = Self { face, drawn: BTreeMap::new(), pieces, is_solid_ground: false };
        tileset.is_solid_ground = match source.iter().find(|(tile, _)| tile.is_fill()) {
            Some((_, fill)) => is_solid_ground(fill, &face),
            None => is_solid_ground(&tileset.tile(TileMask::blob(255)), &face),
        };
        tileset
    }

    pub fn face(&self) -> &Face {
        &self.face
    }

    pub fn is_solid_ground(&self) -> bool {
        self.is_solid_ground
    }

    /// Returns the tile as it was drawn, or else composes it.
    pub fn tile(&self, tile: TileMask) -> Cow<'_, Picture> {
        if let Some(drawn) = self.drawn.get(&tile) {
            return Cow::Borrowed(drawn);
        }
        let part = |place: Quarter| {
            let (state, quarter) = tile.piece_at(place)?;
            let shift = match tile.tiling() {
                Tiling::Blob => Offset::ZERO,
                Tiling::Dual => self.face.shift_to_display_tile(place.cell_at_hub()),
            };
            Some(Placed { art: &self.pieces[state as usize][quarter as usize], shift })
        };
        let parts = Vec::from_iter(Quarter::BACK_TO_FRONT.into_iter().filter_map(part));
        // In solid ground, this also makes the joints between the parts' soft edges opaque.
        let quartered = lay_together(self.face.canvas, &parts, self.is_solid_ground);
        // `dual(15)` is the all-terrain tile, so this asks whether dual-grid tiles are drawn.
        if !self.drawn.contains_key(&TileMask::dual(15)) {
            return Cow::Owned(quartered);
        }
        // Dual-grid tiles may overhang one another, so a cell shows what they draw there together.
        let whole = under_display_tiles(tile, &self.face, self.is_solid_ground, |corner| {
            self.drawn.get(&corner)
        });
        let pixel =
            |point| if self.face.contains(point) { whole.get(point) } else { quartered.get(point) };
        Cow::Owned(Picture::from_fn(self.face.canvas, pixel))
    }
}

/// Draws the four dual-grid tiles on the corners of a blob tile's cell, as a game would draw them.
pub(super) fn under_display_tiles<'a>(
    tile: TileMask,
    face: &Face,
    is_solid_ground: bool,
    display_tile: impl Fn(TileMask) -> Option<&'a Picture>,
) -> Picture {
    let part = |place: Quarter| {
        let corner: Corner = Cell::new(0, 0).corners()[place as usize];
        let art = display_tile(TileMask::Dual(DualMask::around(corner, |cell| tile.holds(cell))))?;
        Some(Placed { art: art.ink(), shift: face.shift_to_corner(corner) })
    };
    let parts = Vec::from_iter(Quarter::BACK_TO_FRONT.into_iter().filter_map(part));
    lay_together(face.canvas, &parts, is_solid_ground)
}

/// Cuts the piece for one quarter in one state out of the drawn tile that suits it best.
fn cut_piece(
    drawn: &BTreeMap<TileMask, Picture>,
    face: &Face,
    state: QuarterState,
    quarter: Quarter,
) -> Raster<Canvas> {
    let is_dual = drawn.contains_key(&TileMask::dual(15));
    let place = if is_dual { quarter.opposite() } else { quarter };
    // The tiles that have this piece in `place`, in ascending order of their masks.
    let mut showing =
        drawn.iter().filter(|(tile, _)| tile.piece_at(place) == Some((state, quarter)));
    // Take the fullest blob tile, which is drawn to continue into its neighbours, or the emptiest
    // dual-grid tile, which has no unrelated cell across the diagonal.
    let source = if is_dual { showing.next() } else { showing.next_back() };
    let (&tile, picture) = source.expect("every layout shows each quarter in each state");

    let cell = place.cell_at_hub();
    let shift = if is_dual { face.shift_to_display_tile(cell) } else { Offset::ZERO };
    // On a sheet with an opaque background, the pixels beyond a cell are that background. On other
    // sheets they are art that spills over from the cell.
    let may_spill =
        drawn.get(&TileMask::dual(0)).is_none_or(|empty| !is_opaque(empty.get(face.centre)));
    let piece = Raster::from_fn(CanvasRect::of_size(face.canvas), |point| {
        let pixel = picture.get(point + shift);
        let is_in_piece = is_visible(pixel)
            && face.quarter(point) == quarter
            && (!is_dual || owning_cell(tile, face, point + shift, may_spill) == Some(cell));
        if is_in_piece { pixel } else { CLEAR }
    });
    piece.trimmed()
}

/// Returns the cell that a pixel of a drawn dual-grid tile belongs to: the nearest one whose face
/// or side is there. If `may_spill` is set, any other pixel goes to the frontmost cell that could
/// own it.
fn owning_cell(tile: TileMask, face: &Face, pixel: CanvasPoint, may_spill: bool) -> Option<Cell> {
    let could_own = |place: &Quarter| {
        let cell = place.cell_at_hub();
        let own_pixel = pixel - face.shift_to_display_tile(cell);
        tile.holds(cell) && face.quarter(own_pixel) == place.opposite()
    };
    let mut cells = Quarter::BACK_TO_FRONT.into_iter().filter(could_own).map(Quarter::cell_at_hub);
    let mut above = (0..=face.sides).map(|rise| face.cell_at(tile, pixel + Offset::new(0, -rise)));
    if let Some(cell) = above.find(|&cell| cells.clone().any(|other| other == cell)) {
        return Some(cell);
    }
    if may_spill { cells.next_back() } else { None }
}

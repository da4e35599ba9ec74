//! A shared canvas for a terrain's pieces (separate tile images), whose own canvases may differ.
//! Blob tiles lie on cells, and dual-grid tiles on the corners where four cells meet.

use tilekiln_core::picture::Picture;
use tilekiln_runtime::{
    CanvasPoint, CanvasRect, Grid, MapSize, Offset, ScreenPoint, ScreenRect, Size,
};

use crate::terrain::seal::REACH;
use crate::terrain::{Face, Joins};

#[derive(Clone, Copy, Debug, Hash)]
pub struct PieceCanvas {
    pub grid: Grid,
    pub size: Size,
    /// The point on which every piece's anchor is placed.
    pub anchor: CanvasPoint,
    /// The part of the canvas that holds the pieces. The rest is room for the tiles of the other
    /// tileset, blob or dual-grid, which are cut from them.
    pub drawn: CanvasRect,
}

impl PieceCanvas {
    /// Returns a canvas that fits all the pieces. Each piece is given as the bounding box of its
    /// visible pixels, and its anchor. The canvas covers at least one tile.
    pub fn around(
        pieces: impl Iterator<Item = (CanvasRect, CanvasPoint)>,
        joins: Joins,
        grid: Grid,
    ) -> Self {
        let from_anchor = |(ink, anchor): (CanvasRect, CanvasPoint)| {
            ScreenRect::new(ScreenPoint::new(0, 0) + (ink.origin - anchor), ink.size)
        };
        let drawn =
            pieces.map(from_anchor).fold(grid.bounds(MapSize::new(1, 1)), ScreenRect::union);
        // Sloping edges need room for the pixels that are added to seal the seams between tiles.
        let drawn = drawn.grown(if grid.fills_tile() { 0 } else { REACH });
        // A blob tile takes in half of each dual-grid tile around it, and a quarter of a blob tile
        // moves by half a tile when it goes into a dual-grid tile.
        let spare = match joins {
            Joins::Corners => Offset::new(grid.tile.width / 2, grid.half_row()),
            _ if grid.fills_tile() => Offset::ZERO,
            _ => Offset::new(0, grid.half_row()),
        };
        let origin = CanvasPoint::new(0, 0) + spare;
        Self {
            grid,
            size: Size::new(drawn.size.width + 2 * spare.x, drawn.size.height + 2 * spare.y),
            anchor: origin + (ScreenPoint::new(0, 0) - drawn.origin),
            drawn: CanvasRect::new(origin, drawn.size),
        }
    }

    /// Copies a piece onto this canvas, with the piece's `anchor` on the shared anchor.
    pub fn place(&self, piece: &Picture, anchor: CanvasPoint) -> Picture {
        piece.moved(self.size, self.anchor - anchor)
    }

    /// Returns the top face of a tile with no sides, centred on the anchor.
    pub fn floor(&self) -> Face {
        Face { grid: self.grid, canvas: self.size, centre: self.anchor, sides: 0, cut: self.anchor }
    }
}

//! The geometry of one tile's canvas: where its top face is, and which quarter owns each pixel.

use tilekiln_runtime::{CanvasPoint, Cell, Corner, Grid, Offset, ScreenPoint, Size};

use super::Octant;
use super::mask::{HUB, Quarter, TileMask};

#[derive(Clone, Copy, Debug, Hash)]
pub struct Face {
    pub grid: Grid,
    pub canvas: Size,
    pub centre: CanvasPoint,
    /// How far the sides hang below the face.
    pub sides: i32,
    /// Where the four quarters meet. Only a square grid may have it off the centre.
    pub cut: CanvasPoint,
}

/// A place in map space, from the centre of the face, in units of [`Face::half`] to half a cell.
#[derive(Clone, Copy, Debug)]
pub struct MapPoint {
    pub east: i64,
    pub south: i64,
}

impl Face {
    /// Half a cell, in a unit that puts the middle of every pixel on a whole number.
    pub fn half(&self) -> i64 {
        self.grid.tile.area() as i64
    }

    /// The middle of a pixel, across and down from the centre, with half a tile as [`Face::half`].
    fn scaled(&self, pixel: CanvasPoint) -> (i64, i64) {
        let (step, tile) = (pixel - self.cut, self.grid.tile);
        (i64::from((2 * step.x + 1) * tile.height), i64::from((2 * step.y + 1) * tile.width))
    }

    pub fn map_point(&self, pixel: CanvasPoint) -> MapPoint {
        let (across, down) = self.scaled(pixel);
        let (east, south) = self.grid.to_map_axes(across, down);
        MapPoint { east, south }
    }

    /// The inverse of [`Face::map_point`].
    pub fn pixel(&self, MapPoint { east, south }: MapPoint) -> CanvasPoint {
        let (across, down) = self.grid.to_screen_axes(east, south);
        let x = across.div_euclid(2 * i64::from(self.grid.tile.height));
        let y = down.div_euclid(2 * i64::from(self.grid.tile.width));
        self.cut + Offset::new(x as i32, y as i32)
    }

    /// Every pixel has a quarter. One above or below an isometric face goes with the nearest part
    /// of the face in its column, so a cliff goes with the quarter above it.
    pub fn quarter(&self, pixel: CanvasPoint) -> Quarter {
        let (across, down) = self.scaled(pixel);
        if self.grid.fills_tile() {
            return Quarter::on_side(across > 0, down > 0);
        }
        // Ties go to the side quarters, so that the top and bottom ones of neighbours never share
        // a column. That is what lets both sets draw in different orders and still agree.
        match down.abs().min(self.half() - across.abs()) > across.abs() {
            true => Quarter::on_side(down > 0, down > 0),
            false => Quarter::on_side(across > 0, across < 0),
        }
    }

    /// Every pixel has an octant, by the same rule as it has a quarter.
    pub fn octant(&self, pixel: CanvasPoint) -> Octant {
        if self.grid.fills_tile() {
            return Octant::at(self.map_point(pixel));
        }
        let (across, down) = self.scaled(pixel);
        let to_edge = (self.half() - across.abs()).max(1);
        let down = down.clamp(-to_edge, to_edge);
        let (east, south) = self.grid.to_map_axes(across, down);
        Octant::at(MapPoint { east, south })
    }

    /// The same face, drawn this many pixels higher.
    pub fn raised(self, rise: i32) -> Self {
        let centre = self.centre + Offset::new(0, -rise);
        Self { centre, cut: centre, ..self }
    }

    /// From one tile to the tile that is `step` away.
    pub fn shift_to(&self, step: Cell) -> Offset {
        self.grid.cell_to_screen(step) - ScreenPoint::new(0, 0)
    }

    /// From a blob tile to the display tile on one of its cell's corners.
    pub fn shift_to_corner(&self, corner: Corner) -> Offset {
        self.grid.corner_to_screen(corner) - ScreenPoint::new(0, 0) - self.dual_anchor_shift()
    }

    /// The cell whose face a pixel of this tile is on, counted as in [`TileMask::holds`].
    pub fn cell_at(&self, tile: TileMask, pixel: CanvasPoint) -> Cell {
        let centre = match tile {
            TileMask::Blob(_) => ScreenPoint::new(0, 0),
            TileMask::Dual(_) => self.grid.corner_to_screen(HUB),
        };
        self.grid.pick(centre + (pixel - self.centre))
    }

    pub fn contains(&self, pixel: CanvasPoint) -> bool {
        self.cell_at(TileMask::blob(0), pixel) == Cell::new(0, 0)
    }

    /// How far a display tile's anchor is from a blob tile's. It undoes a moved cut.
    pub fn dual_anchor_shift(&self) -> Offset {
        self.centre - self.cut
    }

    /// From a pixel of a cell's own tile to the same pixel of the display tile at [`HUB`].
    pub fn shift_to_display_tile(&self, cell: Cell) -> Offset {
        self.grid.cell_to_screen(cell) - self.grid.corner_to_screen(HUB) + self.dual_anchor_shift()
    }
}

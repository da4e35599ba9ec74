//! The geometry of a tile's canvas: where its top face is, and which quarter each pixel is in. Blob
//! tiles lie on cells, and dual-grid ("display") tiles on the corners where four cells meet. Map
//! space has its axes along the grid, east and south.

use tilekiln_runtime::{CanvasPoint, Cell, Corner, Grid, Offset, ScreenPoint, Size, Tiling};

use super::Octant;
use super::hexagon::Triangle;
use super::mask::{HUB, Quarter, TileMask};

/// The position of a tile's top face on its canvas.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Face {
    pub grid: Grid,
    pub canvas: Size,
    pub centre: CanvasPoint,
    /// How many pixels the tile's sides hang below the face.
    pub sides: i32,
    /// The point where the four quarters meet. Only on a square grid may it differ from `centre`.
    pub cut: CanvasPoint,
}

/// A point in map space, relative to [`Face::cut`]. Half a cell is [`Face::half`] units long.
#[derive(Clone, Copy, Debug)]
pub struct MapPoint {
    pub east: i64,
    pub south: i64,
}

impl Face {
    /// Returns the length of half a cell, in a unit that puts the middle of every pixel on a whole
    /// number.
    pub fn half(&self) -> i64 {
        self.grid.tile.area() as i64
    }

    /// Returns how far the middle of a pixel is to the right of and below `cut`, scaled so that
    /// half a tile is [`Face::half`] on both axes.
    fn scaled(&self, pixel: CanvasPoint) -> (i64, i64) {
        let (step, tile) = (pixel - self.cut, self.grid.tile);
        (i64::from((2 * step.x + 1) * tile.height), i64::from((2 * step.y + 1) * tile.width))
    }

    /// Converts the middle of a pixel to map space.
    pub fn map_point(&self, pixel: CanvasPoint) -> MapPoint {
        let (across, down) = self.scaled(pixel);
        let (east, south) = self.grid.to_map_axes(across, down);
        MapPoint { east, south }
    }

    /// Returns the pixel that contains a point. This is the inverse of [`Face::map_point`].
    pub fn pixel(&self, MapPoint { east, south }: MapPoint) -> CanvasPoint {
        let (across, down) = self.grid.to_screen_axes(east, south);
        let x = across.div_euclid(2 * i64::from(self.grid.tile.height));
        let y = down.div_euclid(2 * i64::from(self.grid.tile.width));
        self.cut + Offset::new(x as i32, y as i32)
    }

    /// Returns the quarter that a pixel belongs to. A pixel above or below an isometric face goes
    /// with the nearest part of the face in its column, so a cliff goes with the quarter above it.
    pub fn quarter(&self, pixel: CanvasPoint) -> Quarter {
        let (across, down) = self.scaled(pixel);
        if self.grid.fills_tile() {
            return Quarter::on_side(across > 0, down > 0);
        }
        // Ties go to the side quarters, so that the top and bottom quarters of neighbours never
        // share a column. The blob and dual-grid tilesets can then draw in different orders and
        // still agree.
        let is_top_or_bottom = down.abs().min(self.half() - across.abs()) > across.abs();
        if is_top_or_bottom {
            Quarter::on_side(down > 0, down > 0)
        } else {
            Quarter::on_side(across > 0, across < 0)
        }
    }

    /// Returns the octant (one of the tile's eight triangles) that a pixel belongs to. Pixels off
    /// the face are treated as in [`Face::quarter`].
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

    /// Returns the same face, `rise` pixels higher. Its `cut` is reset to its centre.
    pub fn raised(self, rise: i32) -> Self {
        let centre = self.centre + Offset::new(0, -rise);
        Self { centre, cut: centre, ..self }
    }

    /// Returns the screen offset from a tile to the tile that is `step` cells away.
    pub fn shift_to(&self, step: Cell) -> Offset {
        self.grid.cell_to_screen(step) - ScreenPoint::new(0, 0)
    }

    /// Returns the screen offset from a blob tile to the dual-grid tile on one of its cell's
    /// corners.
    pub fn shift_to_corner(&self, corner: Corner) -> Offset {
        self.grid.corner_to_screen(corner) - ScreenPoint::new(0, 0) - self.dual_anchor_shift()
    }

    /// Returns the cell whose face a pixel of `tile` is on. A blob tile lies on cell (0, 0), and a
    /// dual-grid tile on that cell's top left corner.
    pub fn cell_at(&self, tile: TileMask, pixel: CanvasPoint) -> Cell {
        let centre = match tile.tiling() {
            Tiling::Blob => ScreenPoint::new(0, 0),
            Tiling::Dual => self.grid.corner_to_screen(HUB),
        };
        self.grid.pick(centre + (pixel - self.centre))
    }

    /// Whether a pixel is on the top face.
    pub fn contains(&self, pixel: CanvasPoint) -> bool {
        self.cell_at(TileMask::blob(0), pixel) == Cell::new(0, 0)
    }

    /// Whether a pixel is on a tile's own part of the ground. That is the top face, except that a
    /// dual-grid tile between hexagons has two triangles, whose outermost pixels are left out.
    pub fn is_on(&self, tile: TileMask, pixel: CanvasPoint) -> bool {
        if !(self.grid.is_hexagonal() && tile.tiling() == Tiling::Dual) {
            return self.contains(pixel);
        }
        let triangles = Triangle::pair_on(HUB, self.grid);
        let on_screen = self.grid.corner_to_screen(HUB) + (pixel - self.centre);
        [[-1, 0], [1, 0], [0, -1], [0, 1]]
            .into_iter()
            .all(|step| triangles.iter().any(|triangle| triangle.contains(on_screen + step.into())))
    }

    /// Returns the offset from a blob tile's anchor to a dual-grid tile's, which compensates for an
    /// off-centre `cut`.
    pub fn dual_anchor_shift(&self) -> Offset {
        self.centre - self.cut
    }

    /// Returns the offset from a pixel of a cell's blob tile to the same pixel of the dual-grid
    /// tile at `HUB`, the top left corner of cell (0, 0).
    pub fn shift_to_display_tile(&self, cell: Cell) -> Offset {
        self.grid.cell_to_screen(cell) - self.grid.corner_to_screen(HUB) + self.dual_anchor_shift()
    }
}

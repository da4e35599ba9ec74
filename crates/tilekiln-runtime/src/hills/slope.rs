//! Makes a slope from a flat tile. Each plane face of the cell shows its part of the tile, with the
//! columns of pixels stretched and moved up or down, and shaded by the way that the face leans.

use super::cutout::OVERLAP;
use super::heights::{Face, Part};
use super::{Cutout, FrontEdge, Heights};
use crate::{Drawn, Grid, Manifest, ScreenPoint, ScreenRect, SpriteId};

/// The build extends a flat tile by up to this many rows under its neighbours in front, to close
/// the seams. Art that hangs lower than that is the side of a slab.
const SEAM_ROWS: i32 = 3;

impl Face {
    /// How many pixels down the screen a point of a flat tile moves for each pixel that it is to
    /// the right of the centre, and the factor by which a column of the tile is stretched. That
    /// factor is zero or less for a face that is turned away from the viewer.
    fn shear_and_stretch(self, grid: Grid) -> (f32, f32) {
        let (block, tile) = (grid.block_px as f32, grid.tile);
        (
            (self.south - self.east) * block / tile.width as f32,
            1.0 - (self.east + self.south) * block / tile.height as f32,
        )
    }

    /// The share of the light that falls on the face. A tint can only darken, so level ground has
    /// all of it. The light leans to the left of the screen, and gentle slopes are shaded less.
    fn light(self, grid: Grid) -> f32 {
        let facing_east_or_west = if self.east < 0.0 { 0.30 } else { 0.04 };
        let facing_south_or_north = if self.south < 0.0 { 0.12 } else { 0.20 };
        let shade =
            self.east.abs() * facing_east_or_west + self.south.abs() * facing_south_or_north;
        let steepness = (grid.block_px as f32 / grid.half_row() as f32).min(1.0);
        1.0 - shade * steepness * steepness
    }

    /// Takes a point of the screen on the cell's floor to the point of the face above it.
    fn lift(self, [x, y]: [f32; 2], grid: Grid) -> [f32; 2] {
        let (shear, stretch) = self.shear_and_stretch(grid);
        [x, shear * x + stretch * y - self.centre * grid.block_px as f32]
    }
}

impl Cutout {
    /// The parts that draw a flat tile on a cell with these heights, from back to front. On a slope,
    /// a slab loses its sides, which would be stretched too.
    pub fn laid_on(
        tile: Drawn,
        heights: Heights,
        manifest: &Manifest,
        grid: Grid,
    ) -> impl Iterator<Item = Self> {
        let art = manifest.sprites[tile.sprite].quad(ScreenPoint::new(0, 0)).destination;
        let loses_sides = !heights.is_level() && art.bottom() > grid.half_row() + SEAM_ROWS;
        Self::new(tile, manifest).sloped(heights, loses_sides, grid)
    }

    /// The parts that draw any flat tile on a slope, for a reader that cuts each sprite itself. Their
    /// sprite is a stand-in.
    pub fn of_any_tile(slope: Heights, grid: Grid) -> impl Iterator<Item = Drawn> {
        let room = ScreenRect::from_edges(
            -grid.tile.width,
            -grid.tile.height,
            grid.tile.width,
            grid.tile.height,
        );
        let tile = Self::of_rect(Drawn::new(SpriteId::from(0), [0.0; 2]), room);
        tile.sloped(slope, true, grid).flat_map(Self::sprites)
    }

    fn sloped(self, heights: Heights, loses_sides: bool, grid: Grid) -> impl Iterator<Item = Self> {
        let visible = heights.faces().filter(move |face| face.shear_and_stretch(grid).1 > 0.0);
        visible.flat_map(move |face| {
            let part = match face.part {
                Part::Whole => self,
                Part::Left => self.keep(|[x, _]| OVERLAP - x),
                Part::Right => self.keep(|[x, _]| x),
                Part::Back => self.keep(|[_, y]| OVERLAP - y),
                Part::Front => self.keep(|[_, y]| y),
            };
            let edges = FrontEdge::of(Heights::FLOOR, grid).map(|edge| Some(edge.lowered(2.0)));
            let tops = loses_sides.then(|| part.above(edges)).into_iter().flatten();
            tops.chain((!loses_sides).then_some(part)).map(move |top| top.lifted(face, grid))
        })
    }

    fn lifted(mut self, face: Face, grid: Grid) -> Self {
        let (shear, stretch) = face.shear_and_stretch(grid);
        let style = &mut self.drawn.style;
        style.axes = style.axes.map(|[x, y]| [x, shear * x + stretch * y]);
        self.drawn.anchor = face.lift(self.drawn.anchor, grid);
        self.shaded(face.light(grid))
    }

    /// The same part, with this share of the light.
    pub(super) fn shaded(mut self, light: f32) -> Self {
        for channel in &mut self.drawn.style.tint[..3] {
            *channel = (f32::from(*channel) * light).round() as u8;
        }
        self
    }
}

//! Draws cliffs. Only the two front edges of a cell can show one: its south edge, on the left of
//! the screen, and its east edge, on the right.
//!
//! A cliff is a stack of equal strips, counted up from the floor so that the strips of neighbours
//! line up. It is cut off at the cell's top, and the ground in front covers its foot.

use super::{Cutout, Heights};
use crate::manifest::Cliff;
use crate::{Drawn, Grid, Manifest, ScreenPoint, ScreenRect, SpriteId};

/// The share of the light on a cliff that is made from a flat tile, on the left and on the right.
const LIGHT: [f32; 2] = [0.66, 0.46];

/// How many pixels a cliff reaches under the ground in front, whose edge may be soft.
const FOOT_ROWS: f32 = 3.0;

/// A line on the screen along a front edge of a cell, relative to the centre of the cell's floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrontEdge {
    /// The `x` of the cell's tip at the edge's outer end.
    tip_x: f32,
    tip_y: f32,
    /// The `y` of the inner end, which is under the cell's centre.
    middle_y: f32,
}

impl FrontEdge {
    /// The left and the right edge, from the heights in blocks of their outer and inner ends.
    fn pair(heights: [[u8; 2]; 2], grid: Grid) -> [Self; 2] {
        let pixels = |height: u8| (i32::from(height) * grid.block_px) as f32;
        [(-1.0, heights[0]), (1.0, heights[1])].map(|(side, [tip, middle])| Self {
            tip_x: side * grid.tile.width as f32 / 2.0,
            tip_y: -pixels(tip),
            middle_y: grid.half_row() as f32 - pixels(middle),
        })
    }

    /// The front edges of a cell's own surface.
    pub fn of(heights: Heights, grid: Grid) -> [Self; 2] {
        let [_, ne, se, sw] = heights.corners();
        Self::pair([[sw, se], [ne, se]], grid)
    }

    /// The lines along which the neighbours to the south and the east meet a cell.
    pub fn of_neighbours([south, east]: [Heights; 2], grid: Grid) -> [Self; 2] {
        let ([south_nw, south_ne, ..], [east_nw, .., east_sw]) = (south.corners(), east.corners());
        Self::pair([[south_nw, south_ne], [east_nw, east_sw]], grid)
    }

    pub fn lowered(self, pixels: f32) -> Self {
        Self { tip_y: self.tip_y + pixels, middle_y: self.middle_y + pixels, ..self }
    }

    /// The line through the lower of the two edges' ends, at each end.
    pub fn or_lower(self, other: Self) -> Self {
        Self {
            tip_y: self.tip_y.max(other.tip_y),
            middle_y: self.middle_y.max(other.middle_y),
            ..self
        }
    }

    /// How many pixels a point is above the line.
    pub(super) fn clearance(self, [x, y]: [f32; 2]) -> f32 {
        self.middle_y + (self.tip_y - self.middle_y) * x / self.tip_x - y
    }

    /// How many pixels the edge's lower end and its higher end are above the floor.
    fn span(self, grid: Grid) -> (f32, f32) {
        let (tip, middle) = (-self.tip_y, grid.half_row() as f32 - self.middle_y);
        (tip.min(middle), tip.max(middle))
    }
}

/// What a cliff is drawn from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CliffArt {
    /// The sides of a slab or a block. See [`Cliff`] for the fields.
    Sides { sprite: SpriteId, top: i32, height: i32 },
    /// The middle of a flat tile, stood upright and shaded.
    Flat(SpriteId),
}

impl CliffArt {
    pub fn of(cliff: &Cliff, manifest: &Manifest) -> Option<Self> {
        let sprite = manifest.sprites.id(&cliff.sprite)?;
        Some(Self::Sides { sprite, top: cliff.top, height: cliff.height })
    }

    /// Calls `visit` with the strips of a cell's cliffs, from the bottom up. `in_front` has the
    /// neighbours to the south and the east, or `None` where there is no ground. There, art that
    /// hangs below the floor does so under a hill too.
    pub fn for_each_strip(
        self,
        heights: Heights,
        in_front: [Option<Heights>; 2],
        manifest: &Manifest,
        grid: Grid,
        mut visit: impl FnMut(Cutout),
    ) {
        let feet = FrontEdge::of_neighbours(in_front.map(Option::unwrap_or_default), grid);
        for (side, (top, foot)) in FrontEdge::of(heights, grid).into_iter().zip(feet).enumerate() {
            let is_slab_edge =
                in_front[side].is_none() && matches!(self, Self::Sides { top: 0, .. });
            if top.tip_y >= foot.tip_y && top.middle_y >= foot.middle_y && !is_slab_edge {
                continue;
            }
            let (strip, step) = self.strip(side, manifest, grid);
            let first = (foot.span(grid).0 / step) as i32
                + i32::from(in_front[side].is_none() && !is_slab_edge);
            let under_foot = in_front[side].map(|_| foot.lowered(FOOT_ROWS));
            for number in first..=(top.span(grid).1 / step).ceil() as i32 {
                // A pixel is left above the edge, where the cell's top covers it.
                let raised = strip.moved_down(-step * number as f32);
                let cut = raised.keep(|point| 1.0 - top.clearance(point));
                visit(under_foot.map_or(cut, |edge| cut.keep(|point| edge.clearance(point))));
            }
        }
    }

    /// A strip of the left side (0) or the right (1) whose top is on the floor, and the number of
    /// pixels from one strip to the next.
    fn strip(self, side: usize, manifest: &Manifest, grid: Grid) -> (Cutout, f32) {
        let floor = FrontEdge::of(Heights::FLOOR, grid)[side];
        match self {
            Self::Sides { sprite, top, height } => {
                let whole = Cutout::new(Drawn::new(sprite, [0.0, top as f32]), manifest);
                let half = whole.keep(|[x, _]| x * floor.tip_x);
                (half.keep(|point| 2.0 - floor.clearance(point)), height as f32)
            }
            Self::Flat(sprite) => {
                // This rectangle lies well inside the diamond, where a tile has no soft edge.
                let [x, y] = [grid.tile.width, grid.tile.height].map(|side| (side / 4 - 1).max(1));
                let art = manifest.sprites[sprite].quad(ScreenPoint::new(0, 0)).destination;
                let middle = ScreenRect::from_edges(-x, -y, x, y).intersection(art);
                let centre = [floor.tip_x / 2.0, floor.middle_y / 2.0 + y as f32 - 0.5];
                let mut drawn = Drawn::new(sprite, centre);
                let slant = -floor.middle_y * floor.tip_x.signum();
                drawn.style.axes[0] =
                    [floor.tip_x.abs(), slant].map(|length| length / (2 * x) as f32);
                (Cutout::of_rect(drawn, middle).shaded(LIGHT[side]), (2 * y - 1) as f32)
            }
        }
    }
}

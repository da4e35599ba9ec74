//! The room that a sprite takes up on the map, in three dimensions.
//!
//! On the map, `x` grows eastward, `y` southward and `z` upward. Lengths are in 256ths of a cell,
//! and heights in 256ths of a block, which is the grid's unit of height.

use crate::manifest::Sprite;
use crate::{Grid, Position, ScreenRect, Shift};

/// Screen coordinates are clamped to this distance from the origin, so that the size of a rectangle
/// can't overflow.
const MAX_COORDINATE: i64 = 1 << 29;

/// A box along the axes of the map. It may have no height, as for a rug.
///
/// ```
/// use tilekiln_runtime::depth::Volume;
/// use tilekiln_runtime::{Cell, Position};
///
/// let wall = Volume::standing(Cell::new(1, 0).into(), Position::UNIT, 2 * Position::UNIT);
/// assert_eq!(wall.min(), Position::new(128, -128, 0));
///
/// let hero = Volume::standing(Position::new(100, 0, 0), 96, 400);
/// assert!(hero.intersects(wall));
/// ```
#[doc(alias = "Aabb", alias = "BoundingBox")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Volume {
    min: Position,
    max: Position,
}

impl Volume {
    /// The box between two opposite corners.
    pub fn new(a: Position, b: Position) -> Self {
        Self {
            min: Position::new(a.x.min(b.x), a.y.min(b.y), a.z.min(b.z)),
            max: Position::new(a.x.max(b.x), a.y.max(b.y), a.z.max(b.z)),
        }
    }

    /// A box with a square base centred on `feet`. With a negative height it hangs below them, as
    /// a platform does.
    pub fn standing(feet: Position, side: i32, height: i32) -> Self {
        let corner = feet + Shift::new(-side / 2, -side / 2, 0);
        Self::new(corner, corner + Shift::new(side, side, height))
    }

    /// The corner with the least `x`, `y` and `z`.
    pub const fn min(self) -> Position {
        self.min
    }

    /// The corner with the greatest `x`, `y` and `z`.
    pub const fn max(self) -> Position {
        self.max
    }

    /// The same box after a movement.
    pub(crate) fn moved(self, by: Shift) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The corners of the box's bottom face, clockwise from the north-west.
    pub fn base(self) -> [Position; 4] {
        let Self { min, max } = self;
        [[min.x, min.y], [max.x, min.y], [max.x, max.y], [min.x, max.y]]
            .map(|[x, y]| Position::new(x, y, min.z))
    }

    /// Whether the two share any room. Boxes that only touch do not.
    pub fn intersects(self, other: Self) -> bool {
        is_positive(self.max - other.min) && is_positive(other.max - self.min)
    }

    /// The smallest rectangle of pixels around the box on the screen. It is never empty.
    pub(crate) fn screen_bounds(self, grid: Grid) -> ScreenRect {
        let [east, south] = grid.doubled_basis();
        let (left, right) = self.extent([east.x, south.x, 0]);
        let (top, bottom) = self.extent([east.y, south.y, -2 * grid.block_px]);
        ScreenRect::from_edges(left, top, right, bottom)
    }

    /// The first pixel that the box covers along one axis of the screen, and the pixel after its
    /// last. `steps` is how far one cell east, one cell south and one block up move along that
    /// axis, in half pixels.
    fn extent(self, steps: [i32; 3]) -> (i32, i32) {
        let Self { min, max } = self;
        let (mut start, mut end) = (0, 0);
        for (step, ends) in steps.into_iter().zip([[min.x, max.x], [min.y, max.y], [min.z, max.z]])
        {
            let [a, b] = ends.map(|coordinate| i64::from(coordinate) * i64::from(step));
            start += a.min(b);
            end += a.max(b);
        }
        let unit = 2 * i64::from(Position::UNIT);
        let start = start.div_euclid(unit).clamp(-MAX_COORDINATE, MAX_COORDINATE - 1);
        let end = (end + unit - 1).div_euclid(unit).clamp(start + 1, MAX_COORDINATE);
        (start as i32, end as i32)
    }
}

fn is_positive(Shift { x, y, z }: Shift) -> bool {
    x > 0 && y > 0 && z > 0
}

impl Sprite {
    /// The sprite's box when the north-west cell of its footprint (the cells that it stands on) is
    /// centred on this position. The box covers the footprint and is `block_height` blocks high,
    /// unless `tilekiln.toml` gives the sprite a `side` (the edge that a thin wall stands against),
    /// a `box` (its own rectangle of ground) or a `height_px` (its height in pixels).
    pub fn volume(&self, at: impl Into<Position>) -> Volume {
        let corner = at.into() + Shift::new(-Position::HALF, -Position::HALF, 0);
        let ground = self.ground.unwrap_or(self.footprint.into());
        let height = self.box_height.unwrap_or(self.block_height * Position::UNIT);
        Volume::new(
            corner + Shift::new(ground.west, ground.north, 0),
            corner + Shift::new(ground.east, ground.south, height),
        )
    }
}

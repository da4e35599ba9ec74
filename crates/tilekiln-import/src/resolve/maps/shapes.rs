//! Moves a tile's collision shapes and its corners' terrains to where they are on the tile as it is
//! drawn.

use std::f64::consts::TAU;

use tilekiln_runtime::map::{Flip, MapTile, Object, ObjectShape};
use tilekiln_runtime::{Cell, Direction, Grid, Offset, ScreenPoint, Size};

/// How many corners the polygon has that stands for a slanted ellipse or capsule.
const ROUND_CORNERS: u32 = 24;

/// A transform of the plane, in pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Affine {
    /// Where the point (0, 0) goes.
    origin: [f64; 2],
    /// Where a step of one pixel across goes, and where a step of one pixel down goes.
    axes: [[f64; 2]; 2],
}

impl Affine {
    const IDENTITY: Self = Self { origin: [0.0; 2], axes: [[1.0, 0.0], [0.0, 1.0]] };

    /// The transform from the axes of a tileset's isometric grid to the pixels of a tile that is
    /// this high. The grid's diamond is at the tile's bottom left.
    pub fn from_diamond(diamond: Size, tile_height: i32) -> Self {
        let [width, height] = [diamond.width, diamond.height].map(f64::from);
        let across = width / (2.0 * height);
        Self {
            origin: [width / 2.0, f64::from(tile_height) - height],
            axes: [[across, 0.5], [-across, 0.5]],
        }
    }

    /// The transform from the pixels of a staggered or hexagonal map's picture, which starts at
    /// `corner` of the screen, to the coordinates that objects have on its grid.
    pub fn from_picture(corner: ScreenPoint, grid: Grid) -> Self {
        let [width, height] = [grid.tile.width, grid.tile.height].map(f64::from);
        if grid.is_hexagonal() {
            let origin =
                [corner.x + grid.tile.width / 2, corner.y + grid.half_row()].map(f64::from);
            return Self { origin, ..Self::IDENTITY };
        }
        let ratio = height / width;
        let linear = Self { origin: [0.0; 2], axes: [[ratio, -ratio], [1.0, 1.0]] };
        Self {
            origin: linear.vector([corner.x.into(), f64::from(corner.y) + height / 2.0]),
            ..linear
        }
    }

    /// The transform that rotates a box of this size clockwise about its middle.
    fn rotating(size: Size, degrees: u8) -> Self {
        let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
        let linear = Self { origin: [0.0; 2], axes: [[cosine, sine], [-sine, cosine]] };
        let middle = [size.width, size.height].map(|side| f64::from(side) / 2.0);
        let moved = linear.vector(middle);
        Self { origin: [middle[0] - moved[0], middle[1] - moved[1]], ..linear }
    }

    pub fn stretching(from: Size, to: Size) -> Self {
        let ratio = |to: i32, from: i32| f64::from(to) / f64::from(from);
        Self {
            axes: [[ratio(to.width, from.width), 0.0], [0.0, ratio(to.height, from.height)]],
            ..Self::IDENTITY
        }
    }

    /// The transform that flips a box of this size, and leaves its top left at (0, 0).
    fn flipping(size: Size, flip: Flip) -> Self {
        let flipped = |x, y| <[i32; 2]>::from(flip.of(Offset::new(x, y))).map(f64::from);
        Self {
            origin: flipped(size.width, size.height).map(|far| (-far).max(0.0)),
            axes: [flipped(1, 0), flipped(0, 1)],
        }
    }

    fn vector(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.axes[0][axis] * x + self.axes[1][axis] * y)
    }

    fn keeps_boxes_upright(self) -> bool {
        let [[a, b], [c, d]] = self.axes;
        b == 0.0 && c == 0.0 || a == 0.0 && d == 0.0
    }

    /// Moves a shape. A box that would not stay upright becomes a polygon. Tiled rotates a shape
    /// on the screen, so with `rotates_after` its rotation is kept, to be applied after this.
    pub fn apply(self, shape: &mut Object, rotates_after: bool, grid: Grid) {
        if self == Self::IDENTITY {
            return;
        }
        let rotation =
            if rotates_after { 0.0 } else { f64::from(std::mem::take(&mut shape.rotation)) };
        let (sine, cosine) = rotation.to_radians().sin_cos();
        let moved = |[x, y]: [f64; 2]| {
            self.vector([x * cosine - y * sine, x * sine + y * cosine]).map(|pixels| pixels as f32)
        };
        let moved_all =
            |points: &[[f32; 2]]| points.iter().map(|point| moved(point.map(f64::from))).collect();
        let (point, size) = (self.vector(shape.point.map(f64::from)), shape.size.map(f64::from));
        shape.point = [0, 1].map(|axis| (self.origin[axis] + point[axis]) as f32);
        match &shape.shape {
            ObjectShape::Polygon(points) => shape.shape = ObjectShape::Polygon(moved_all(points)),
            ObjectShape::Polyline(points) => shape.shape = ObjectShape::Polyline(moved_all(points)),
            ObjectShape::Point => {}
            _ if rotation == 0.0 && self.keeps_boxes_upright() => {
                let far = moved(size);
                shape.point = [0, 1].map(|axis| shape.point[axis] + far[axis].min(0.0));
                shape.size = far.map(f32::abs);
            }
            kind => {
                shape.shape =
                    ObjectShape::Polygon(outline(kind, size).into_iter().map(moved).collect());
                shape.size = [0.0; 2];
            }
        }
        shape.position =
            Grid::square(grid.tile).tiled_point_to_position(shape.point.map(f64::from));
    }

    /// Moves an object of a map. One that `keeps_size`, as a tile or a text does, has only its point moved.
    pub fn place(self, object: &mut Object, keeps_size: bool, grid: Grid) {
        if keeps_size {
            let point = self.vector(object.point.map(f64::from));
            object.point = [0, 1].map(|axis| (self.origin[axis] + point[axis]) as f32);
        } else {
            self.apply(object, true, grid);
        }
        object.position = grid.tiled_point_to_position(object.point.map(f64::from));
    }
}

/// Returns the corners of a rectangle of this size, or points around an ellipse or a capsule.
fn outline(kind: &ObjectShape, size @ [width, height]: [f64; 2]) -> Vec<[f64; 2]> {
    let radii = match kind {
        ObjectShape::Ellipse => [width / 2.0, height / 2.0],
        ObjectShape::Capsule => [width.min(height) / 2.0; 2],
        _ => return vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]],
    };
    let around = |corner: u32| {
        let (sine, cosine) = (TAU * (f64::from(corner) + 0.5) / f64::from(ROUND_CORNERS)).sin_cos();
        [(0, cosine), (1, sine)].map(|(axis, along)| {
            let (half, radius) = (size[axis] / 2.0, radii[axis]);
            // Sixteenths of a pixel, which are the same on every platform.
            ((half + (half - radius).copysign(along) + radius * along) * 16.0).round() / 16.0
        })
    };
    (0..ROUND_CORNERS).map(around).collect()
}

/// Applies a tile's flip to its collision shapes and to the terrains on its corners.
pub fn apply_flip(tile: &mut MapTile, grid: Grid) {
    const CORNERS: [Direction; 4] =
        [Direction::NorthWest, Direction::NorthEast, Direction::SouthEast, Direction::SouthWest];
    for transform in [
        Affine::flipping(tile.frame.size, tile.flip),
        Affine::rotating(tile.frame.size, tile.rotation),
    ] {
        tile.shapes.iter_mut().for_each(|shape| transform.apply(shape, false, grid));
    }
    for (corner, terrain) in CORNERS.into_iter().zip(tile.corners.clone()) {
        let flipped = flipped_direction(corner, tile.flip, grid);
        if let Some(index) = CORNERS.iter().position(|&other| other == flipped) {
            tile.corners[index] = terrain;
        }
    }
}

/// Returns the direction on the map that a flip of the picture turns `direction` into.
pub fn flipped_direction(direction: Direction, flip: Flip, grid: Grid) -> Direction {
    let on_screen = |direction: Direction| {
        let (x, y) = direction.step();
        let Offset { x, y } = grid.cell_to_screen(Cell::new(x, y)) - ScreenPoint::new(0, 0);
        Offset::new(x.signum(), y.signum())
    };
    let flipped = flip.of(on_screen(direction));
    Direction::ALL.into_iter().find(|&other| on_screen(other) == flipped).unwrap_or(direction)
}

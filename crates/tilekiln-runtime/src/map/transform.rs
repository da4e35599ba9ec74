//! Where the map editor Tiled draws a tile on the screen, once it is flipped, stretched and
//! rotated.

use super::{Flip, MapTile, Object};
use crate::{CanvasPoint, Grid, Offset, ScreenPoint};

/// An affine transform from a tile's frame, which is the rectangle that Tiled draws it in, to the
/// screen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    /// Where the frame's top left corner goes.
    origin: [f64; 2],
    /// Where a step of one pixel across the frame goes, and where a step of one pixel down it goes.
    pub axes: [[f64; 2]; 2],
}

impl Transform {
    /// The transform of a tile whose frame, before any flip, has its top left corner at `top_left`.
    pub fn of_tile(tile: &MapTile, top_left: ScreenPoint) -> Self {
        let Flip { diagonal, horizontal, vertical } = tile.flip;
        let size = tile.frame.size;
        let flipped_size = if diagonal { size.turned() } else { size };
        let across = [if horizontal { -1.0 } else { 1.0 }, 0.0];
        let down = [0.0, if vertical { -1.0 } else { 1.0 }];
        // The bottom left corner of the frame stays where it is, even when a diagonal flip swaps
        // its width and height.
        let (left, bottom) = (top_left.x, top_left.y + size.height);
        let x = if horizontal { left + flipped_size.width } else { left };
        let y = if vertical { bottom } else { bottom - flipped_size.height };
        let flipped = Self {
            origin: [x.into(), y.into()],
            axes: if diagonal { [down, across] } else { [across, down] },
        };
        if tile.rotation == 0 {
            return flipped;
        }
        let centre =
            [f64::from(2 * left + size.width) / 2.0, f64::from(2 * bottom - size.height) / 2.0];
        let rotated = rotation(tile.rotation.into());
        let [x, y] = rotated([flipped.origin[0] - centre[0], flipped.origin[1] - centre[1]]);
        Self { origin: [centre[0] + x, centre[1] + y], axes: flipped.axes.map(rotated) }
    }

    /// The transform of a tile object, which is a tile placed freely and not on a cell. `alignment`
    /// is the point of the tile that lies on the object's position, in fractions of the tile's
    /// size.
    pub fn of_object(object: &Object, tile: &MapTile, alignment: [f32; 2], grid: Grid) -> Self {
        // Tiled's tileset offset shifts every tile of a tileset. It is how far the frame's bottom
        // left is from the bottom left of the rectangle around its cell.
        let frame = tile.frame;
        let tileset_offset = ScreenPoint::new(
            frame.origin.x + grid.tile.width / 2,
            frame.bottom() - (grid.tile.height - grid.half_row()),
        );
        let flipped = Self::of_tile(tile, tileset_offset);

        let frame_size = [frame.size.width, frame.size.height].map(|side| f64::from(side.max(1)));
        let size = object.size.map(f64::from);
        let mut scale = [0, 1].map(|axis| size[axis] / frame_size[axis]);
        if tile.keeps_proportions {
            scale = [scale[0].min(scale[1]); 2];
        }
        // The frame's top left, from the object's point. A frame that does not fill the object lies
        // in its middle.
        let corner = [0, 1].map(|axis| {
            let inset = (size[axis] - scale[axis] * frame_size[axis]) / 2.0;
            flipped.origin[axis] * scale[axis] + inset - f64::from(alignment[axis]) * size[axis]
        });
        let rotated = rotation(object.rotation.into());
        // `object.point` runs along the map's axes, from the corner of cell (0, 0) that has the
        // least x and y.
        let ([x, y], [across, down]) = (grid.tiled_point_to_screen(object.point), rotated(corner));
        Self {
            origin: [x + across, y + down],
            axes: flipped.axes.map(|[x, y]| rotated([x * scale[0], y * scale[1]])),
        }
    }

    /// The same transform, followed by a move on the screen.
    pub fn moved(self, offset: Offset) -> Self {
        let [x, y] = self.origin;
        Self { origin: [x + f64::from(offset.x), y + f64::from(offset.y)], ..self }
    }

    /// Where a point of the frame goes on the screen.
    pub fn apply(self, point: CanvasPoint) -> [f64; 2] {
        let ([across, down], x, y) = (self.axes, f64::from(point.x), f64::from(point.y));
        [0, 1].map(|axis| self.origin[axis] + across[axis] * x + down[axis] * y)
    }
}

/// A function that rotates a vector clockwise on the screen.
fn rotation(degrees: f64) -> impl Fn([f64; 2]) -> [f64; 2] + Copy {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    move |[x, y]| [x * cosine - y * sine, x * sine + y * cosine]
}

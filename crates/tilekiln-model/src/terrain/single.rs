//! Carves a tile for each of the five [`QuarterState`]s out of a terrain's single drawn tile. The
//! states are the looks that a quarter of a tile can have: outer corner, two edges, inner corner
//! and fill (terrain all over).

use std::ops::Range;

use tilekiln_core::picture::{CLEAR, Picture};
use tilekiln_runtime::CanvasPoint;

use super::face::{Face, MapPoint};
use super::mask::QuarterState;

/// Edges where the terrain ends are set back by half a cell divided by this, which leaves room for
/// inner corners.
const INSET_DIVISOR: i64 = 4;
/// The radius of outer corners is half a cell divided by this. With a larger radius, a corner's
/// side would hang in the columns of the next quarter.
const RADIUS_DIVISOR: i64 = 2;

/// Cuts the top face of `fill` back to the state's shape. Art above and below the face, such as
/// tufts and sides, moves with the edge that it hangs on.
pub fn carve(fill: &Picture, face: &Face, state: QuarterState) -> Picture {
    let columns: Vec<_> = (0..face.canvas.width).map(|x| Column::new(x, face, state)).collect();
    Picture::from_fn(face.canvas, |point| {
        let column = &columns[point.x as usize];
        let source = match column.kept.iter().rfind(|run| run.start <= point.y) {
            Some(run) if run.contains(&point.y) => Some(point),
            Some(above) => {
                let x = side_column(point, face, state);
                Some(CanvasPoint::new(x, columns[x as usize].face.end + (point.y - above.end)))
            }
            None => (column.kept.first()).map(|below| {
                CanvasPoint::new(point.x, column.face.start - (below.start - point.y))
            }),
        };
        source.map_or(CLEAR, |source| fill.get(source))
    })
}

/// Returns the x of the column to copy a side from. A block's two sides are lit differently, and
/// near the bottom tip a carved edge faces the opposite way to the edge that was drawn under it, so
/// the column is mirrored there.
fn side_column(pixel: CanvasPoint, face: &Face, state: QuarterState) -> i32 {
    let (map_point, inset) = (face.map_point(pixel), face.half() / INSET_DIVISOR);
    let mirrored_range = match state {
        QuarterState::VerticalEdge => -inset..0,
        QuarterState::HorizontalEdge => 0..inset,
        QuarterState::Inner => -inset..inset,
        QuarterState::Outer | QuarterState::Fill => 0..0,
    };
    let is_mirrored =
        face.sides > 0 && mirrored_range.contains(&(map_point.east - map_point.south));
    if is_mirrored { face.canvas.width - 1 - pixel.x } else { pixel.x }
}

/// One pixel column of the top face, before and after carving.
struct Column {
    /// The rows that the uncarved face covers.
    face: Range<i32>,
    /// The runs of rows that remain after carving, from the top down.
    kept: Vec<Range<i32>>,
}

impl Column {
    fn new(x: i32, face: &Face, state: QuarterState) -> Self {
        let is_on_face = |&y: &i32| face.contains(CanvasPoint::new(x, y));
        let rows = 0..face.canvas.height;
        // A column beside a tip (a corner of the diamond) has no face, so it is kept or removed
        // together with the tip.
        let top = rows.clone().find(is_on_face).unwrap_or(face.centre.y);
        let bottom = rows.clone().rfind(is_on_face).unwrap_or(face.centre.y) + 1;

        let mut kept: Vec<Range<i32>> = Vec::new();
        for y in top..bottom {
            if !is_kept(face.map_point(CanvasPoint::new(x, y)), face, state) {
                continue;
            }
            match kept.last_mut() {
                Some(run) if run.end == y => run.end += 1,
                _ => kept.push(y..y + 1),
            }
        }
        Self { face: top..bottom, kept }
    }
}

/// Whether a point of the face remains after it is carved for `state`.
fn is_kept(map_point: MapPoint, face: &Face, state: QuarterState) -> bool {
    // `half` is half a cell in the units of `map_point`, which counts from the face's centre.
    let (inset, radius) = (face.half() / INSET_DIVISOR, face.half() / RADIUS_DIVISOR);
    // The distances to the nearer of the east and west edges, and of the north and south edges.
    let [sideways, lengthways] =
        [map_point.east, map_point.south].map(|axis| (face.half() - axis.abs()).max(0));
    match state {
        QuarterState::Fill => true,
        QuarterState::VerticalEdge => sideways >= inset,
        QuarterState::HorizontalEdge => lengthways >= inset,
        QuarterState::Inner => sideways.pow(2) + lengthways.pow(2) >= inset.pow(2),
        QuarterState::Outer => {
            let [a, b] = [sideways, lengthways].map(|distance| (inset + radius - distance).max(0));
            a * a + b * b <= radius * radius
        }
    }
}

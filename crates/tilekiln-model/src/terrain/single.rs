//! The five states of a terrain, carved from its one drawn tile.

use std::ops::Range;

use tilekiln_core::picture::{CLEAR, Picture};
use tilekiln_runtime::CanvasPoint;

use super::face::{Face, MapPoint};
use super::mask::QuarterState;

/// Open edges are set back by this share of half a cell, which leaves room for inner corners.
const INSET_DIVISOR: i64 = 4;
/// Outer corners are rounded by this share of half a cell. Any more, and a corner's side would
/// hang in the columns of the next quarter.
const RADIUS_DIVISOR: i64 = 2;

/// Cuts the top face back to the state's shape. What is drawn above and below the face, such as
/// tufts and sides, moves with the edge that it hangs on.
pub fn carve(fill: &Picture, face: &Face, state: QuarterState) -> Picture {
    let columns: Vec<_> = (0..face.canvas.width).map(|x| Column::new(x, face, state)).collect();
    Picture::from_fn(face.canvas, |at| {
        let column = &columns[at.x as usize];
        let source = match column.kept.iter().rfind(|run| run.start <= at.y) {
            Some(run) if run.contains(&at.y) => Some(at),
            Some(above) => {
                let x = side_column(at, face, state);
                Some(CanvasPoint::new(x, columns[x as usize].face.end + (at.y - above.end)))
            }
            None => (column.kept.first())
                .map(|below| CanvasPoint::new(at.x, column.face.start - (below.start - at.y))),
        };
        source.map_or(CLEAR, |source| fill.get(source))
    })
}

/// The column to take a side from. A block's two sides are lit differently, and near the bottom
/// tip a carved edge faces the other way than the one that was drawn under it.
fn side_column(pixel: CanvasPoint, face: &Face, state: QuarterState) -> i32 {
    let (map_point, inset) = (face.map_point(pixel), face.half() / INSET_DIVISOR);
    let turned = match state {
        QuarterState::VerticalEdge => -inset..0,
        QuarterState::HorizontalEdge => 0..inset,
        QuarterState::Inner => -inset..inset,
        QuarterState::Outer | QuarterState::Fill => 0..0,
    };
    match face.sides > 0 && turned.contains(&(map_point.east - map_point.south)) {
        true => face.canvas.width - 1 - pixel.x,
        false => pixel.x,
    }
}

struct Column {
    /// The rows of the whole face.
    face: Range<i32>,
    /// The runs of those that are left, from the top.
    kept: Vec<Range<i32>>,
}

impl Column {
    fn new(x: i32, face: &Face, state: QuarterState) -> Self {
        let is_on_face = |&y: &i32| face.contains(CanvasPoint::new(x, y));
        let rows = 0..face.canvas.height;
        // A column beside the tip has no face, and shares the fate of the tip.
        let top = rows.clone().find(is_on_face).unwrap_or(face.centre.y);
        let bottom = rows.clone().rfind(is_on_face).unwrap_or(face.centre.y) + 1;

        let mut kept: Vec<Range<i32>> = Vec::new();
        for y in
            (top..bottom).filter(|&y| is_kept(face.map_point(CanvasPoint::new(x, y)), face, state))
        {
            match kept.last_mut() {
                Some(run) if run.end == y => run.end += 1,
                _ => kept.push(y..y + 1),
            }
        }
        Self { face: top..bottom, kept }
    }
}

fn is_kept(map_point: MapPoint, face: &Face, state: QuarterState) -> bool {
    let (inset, radius) = (face.half() / INSET_DIVISOR, face.half() / RADIUS_DIVISOR);
    // How far it is from the nearer east or west edge, and from the nearer north or south one.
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

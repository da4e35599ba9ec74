//! Carves any hexagonal tile out of the one that has terrain on every side.

use tilekiln_core::picture::Picture;
use tilekiln_runtime::{CanvasPoint, Cell, Offset};

use crate::terrain::{Face, TileMask};

/// How far the terrain is set back from a cell that lacks it, as a part of the distance between the
/// centres of cells. At an eighth, a straight border could run through the middles of pixels, and be ragged.
const INSET: f64 = 0.12;

/// A point in a plane in which the centres of neighbours are 1 apart, however the grid is squashed.
type EvenPoint = [f64; 2];

/// Removes what is near a neighbour that lacks the terrain.
pub fn carve(fill: &Picture, face: &Face, tile: TileMask) -> Picture {
    let (grid, [east, south]) = (face.grid, face.grid.basis());
    let area = f64::from(east.x * south.y - south.x * east.y);
    let even = |[x, y]: [f64; 2]| -> EvenPoint {
        let along = |step: Offset| (x * f64::from(step.y) - y * f64::from(step.x)) / area;
        let (cells_east, cells_south) = (along(south), -along(east));
        [cells_east + cells_south / 2.0, cells_south * 3.0_f64.sqrt() / 2.0]
    };
    let mut edges = Vec::new();
    for (_, near) in grid.neighbours(Cell::new(0, 0)).filter(|&(_, near)| !tile.holds(near)) {
        let shift = face.shift_to(near);
        let corner = |at: Offset| even([at.x + shift.x, at.y + shift.y].map(f64::from));
        let corners = grid.outline().map(corner);
        edges.extend(corners.clone().zip(corners.cycle().skip(1)));
    }
    fill.masked(|pixel: CanvasPoint| {
        let Offset { x, y } = pixel - face.centre;
        let point = even([f64::from(x) + 0.5, f64::from(y) + 0.5]);
        let is_clear_of = |&edge: &_| squared_distance(point, edge) >= INSET * INSET;
        tile.is_fill() || tile.holds(face.cell_at(tile, pixel)) && edges.iter().all(is_clear_of)
    })
}

fn squared_distance(point: EvenPoint, (from, to): (EvenPoint, EvenPoint)) -> f64 {
    let [edge, reach] = [to, point].map(|end| [end[0] - from[0], end[1] - from[1]]);
    let dot = |a: EvenPoint, b: EvenPoint| a[0] * b[0] + a[1] * b[1];
    let part = (dot(reach, edge) / dot(edge, edge).max(f64::EPSILON)).clamp(0.0, 1.0);
    let apart = [reach[0] - part * edge[0], reach[1] - part * edge[1]];
    dot(apart, apart)
}

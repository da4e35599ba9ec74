//! The triangles of a hexagonal grid's dual grid.

use tilekiln_runtime::{Cell, Corner, Direction, Grid, Offset, ScreenPoint, ScreenRect};

use super::bit_of;
use crate::terrain::TileMask;

/// The triangle between the centres of three cells that meet.
#[derive(Clone, Copy, Debug)]
pub struct Triangle {
    /// The cells, in the order in which they are stored, each with its centre.
    corners: [(Cell, ScreenPoint); 3],
}

impl Triangle {
    /// The two triangles that make the dual-grid tile on a corner, the one that is drawn first first.
    pub fn pair_on(corner: Corner, grid: Grid) -> [Self; 2] {
        let [top_left, top_right, bottom_right, bottom_left] = corner.cells();
        [[top_left, top_right, bottom_left], [top_right, bottom_left, bottom_right]]
            .map(|cells| Self { corners: cells.map(|cell| (cell, grid.cell_to_screen(cell))) })
    }

    /// The slots of both triangles that have any terrain, each with its triangle.
    pub fn slots(grid: Grid) -> impl Iterator<Item = (TileMask, Self)> {
        Self::pair_on(Corner::new(0, 0), grid).into_iter().flat_map(|triangle| {
            let holds = move |set: u8, cell| {
                (0..3).any(|at| set >> at & 1 == 1 && triangle.corners[at].0 == cell)
            };
            (1..8).map(move |set| (triangle.slot(|cell| holds(set, cell)), triangle))
        })
    }

    pub fn has(self, cell: Cell) -> bool {
        self.corners.iter().any(|&(corner, _)| corner == cell)
    }

    /// The slot of the piece that is drawn here. `holds` says whether a cell has the terrain.
    pub fn slot(self, holds: impl Fn(Cell) -> bool) -> TileMask {
        let held = self.corners.into_iter().filter(|&(cell, _)| holds(cell));
        TileMask::Triangle(held.map(|(_, centre)| bit_of(self.direction_of(centre))).sum())
    }

    /// Where a corner is from the middle of the triangle, as it looks on the screen.
    fn direction_of(self, centre: ScreenPoint) -> Direction {
        let [a, b, c] = self.corners.map(|(_, other)| centre - other);
        let signs = ((a.x + b.x + c.x).signum(), (a.y + b.y + c.y).signum());
        let found = Direction::ALL.into_iter().find(|direction| direction.step() == signs);
        found.expect("no corner is in the middle")
    }

    pub fn bounds(self) -> ScreenRect {
        let [xs, ys] = [self.corners.map(|(_, at)| at.x), self.corners.map(|(_, at)| at.y)];
        let least = |[a, b, c]: [i32; 3]| a.min(b).min(c);
        let most = |[a, b, c]: [i32; 3]| a.max(b).max(c);
        ScreenRect::from_edges(least(xs), least(ys), most(xs), most(ys))
    }

    /// Where a piece's anchor goes: on the centre of the triangle's bounds.
    pub fn anchor(self) -> ScreenPoint {
        let ScreenRect { origin, size } = self.bounds();
        origin + Offset::new(size.width / 2, size.height / 2)
    }

    /// Whether the middle of a pixel is inside. A pixel on an edge is inside both of its triangles.
    pub fn contains(self, pixel: ScreenPoint) -> bool {
        let sides = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| {
            let (edge, reach) =
                (self.corners[to].1 - self.corners[from].1, pixel - self.corners[from].1);
            (edge.x * (2 * reach.y + 1) - edge.y * (2 * reach.x + 1)).signum()
        });
        !(sides.contains(&1) && sides.contains(&-1))
    }

    /// The cell that is nearest to a pixel, among those that `holds` accepts.
    pub fn nearest(self, pixel: ScreenPoint, holds: impl Fn(Cell) -> bool) -> Option<Cell> {
        let held = self.corners.into_iter().filter(|&(cell, _)| holds(cell));
        let distance = |Offset { x, y }| (2 * x + 1).pow(2) + (2 * y + 1).pow(2);
        Some(held.min_by_key(|&(_, centre)| distance(pixel - centre))?.0)
    }
}

//! Which floors a sprite's opaque pixels cover.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::{Picture, divide_rounding, is_opaque};
use tilekiln_runtime::manifest::Hidden;
use tilekiln_runtime::{CanvasPoint, Cell, Footprint, Grid, MapSize, ScreenPoint};

/// For each cell, how much of its floor is covered, in ‰.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cover(BTreeMap<Cell, u16>);

impl Cover {
    pub fn of(picture: &Picture, anchor: CanvasPoint, footprint: Footprint, grid: Grid) -> Self {
        let ink = picture.ink();
        let position = ScreenPoint::new(0, 0) + grid.footprint_centre(footprint);
        let mut pixels = BTreeMap::new();
        for y in ink.bounds().rows() {
            let mut start = position + (CanvasPoint::new(ink.bounds().origin.x, y) - anchor);
            let mut row = ink.row(y);
            while !row.is_empty() {
                let (cell, length) = run_in_one_cell(start, row.len(), grid);
                let opaque = row[..length].iter().filter(|&&pixel| is_opaque(pixel)).count();
                *pixels.entry(cell).or_insert(0) += opaque as i64;
                row = &row[length..];
                start.x += length as i32;
            }
        }
        let floor = grid.tile.area() as i64 / 2;
        let own = MapSize::new(footprint.x, footprint.y);
        let others = pixels.into_iter().filter(|(cell, _)| !own.contains(*cell));
        let covered =
            others.map(|(cell, count)| (cell, divide_rounding(1000 * count, floor) as u16));
        Self(covered.filter(|&(_, permille)| permille > 0).collect())
    }

    /// Keeps the greater cover of each cell.
    pub fn raise_to(&mut self, other: Self) {
        for (cell, permille) in other.0 {
            let most = self.0.entry(cell).or_default();
            *most = permille.max(*most);
        }
    }

    /// The most covered first; of equals, the nearest.
    pub fn into_list(self) -> Vec<Hidden> {
        let mut list = Vec::from_iter(self.0.into_iter().map(|covered| {
            let mut hidden = Hidden::default();
            (hidden.cell, hidden.permille) = covered;
            hidden
        }));
        list.sort_by_key(|hidden| {
            (Reverse(hidden.permille), Reverse(hidden.cell.x + hidden.cell.y))
        });
        list
    }
}

/// The cell at `start`, and how many pixels of the row are in it, up to `most`. A diamond is
/// convex, so the end of the run can be found by halving.
fn run_in_one_cell(start: ScreenPoint, most: usize, grid: Grid) -> (Cell, usize) {
    let cell = grid.pick(start);
    let (mut inside, mut outside) = (0, most.min(grid.tile.width as usize));
    while outside - inside > 1 {
        let middle = inside.midpoint(outside);
        match grid.pick(ScreenPoint::new(start.x + middle as i32, start.y)) == cell {
            true => inside = middle,
            false => outside = middle,
        }
    }
    (cell, outside)
}

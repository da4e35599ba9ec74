//! Measures how much of the floor of each nearby cell a sprite's opaque pixels hide.
//!
//! A cell's floor is its diamond on the ground.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilekiln_core::picture::{Picture, divide_rounding, is_opaque};
use tilekiln_runtime::manifest::Hidden;
use tilekiln_runtime::{CanvasPoint, Cell, Footprint, Grid, MapSize, ScreenPoint};

/// For each cell, relative to the sprite's own, how much of its floor is covered, in thousandths.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct FloorCover(BTreeMap<Cell, u16>);

impl FloorCover {
    /// Measures the floors that `picture` covers, leaving out the cells of its own footprint. The
    /// anchor is put on the footprint's centre, and a pixel counts if it is at least half opaque.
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
        let floor_area = grid.tile.area() as i64 / 2;
        let own_cells = MapSize::new(footprint.x, footprint.y);
        let mut cover = BTreeMap::new();
        for (cell, count) in pixels {
            if own_cells.contains(cell) {
                continue;
            }
            let permille = divide_rounding(1000 * count, floor_area) as u16;
            if permille > 0 {
                cover.insert(cell, permille);
            }
        }
        Self(cover)
    }

    /// Merges in `other`, keeping the greater cover of each cell.
    pub fn raise_to(&mut self, other: Self) {
        for (cell, permille) in other.0 {
            let greatest = self.0.entry(cell).or_default();
            *greatest = permille.max(*greatest);
        }
    }

    /// Lists the cells for the manifest, the most covered first. Among equals, the cell nearest the
    /// viewer comes first.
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

/// Returns the cell at `start`, and how many pixels from there rightward lie in that cell, up to
/// `max_length`. A diamond is convex, so a binary search finds the end of the run.
fn run_in_one_cell(start: ScreenPoint, max_length: usize, grid: Grid) -> (Cell, usize) {
    let cell = grid.pick(start);
    let (mut inside, mut outside) = (0, max_length.min(grid.tile.width as usize));
    while outside - inside > 1 {
        let middle = inside.midpoint(outside);
        if grid.pick(ScreenPoint::new(start.x + middle as i32, start.y)) == cell {
            inside = middle;
        } else {
            outside = middle;
        }
    }
    (cell, outside)
}

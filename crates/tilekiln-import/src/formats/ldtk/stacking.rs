//! Sorts the squares of an LDtk layer into sheets that each have one tile on a cell at most.
//!
//! LDtk may stack any number of tiles on a cell, and put them between cells. Each tile goes on the
//! lowest sheet where it is still drawn after all the earlier tiles that it overlaps.

use std::collections::HashMap;
use std::hash::Hash;

use tilekiln_runtime::{Cell, MapSize, Offset, ScreenRect};

/// Tiles of an LDtk layer that have a cell each, and so can be one tile layer. `T` is what its cells hold.
pub struct Sheet<T> {
    /// The opacity of all its tiles.
    pub alpha: f64,
    /// The distinct tiles, each with the first cell that has it.
    pub used: Vec<(T, Cell)>,
    /// The number in `used` of each cell's tile, counted from 1.
    cells: HashMap<Cell, u32>,
    numbers: HashMap<T, u32>,
}

pub struct Stack<T> {
    size: MapSize,
    /// The side of a cell, in pixels.
    side: i32,
    pub sheets: Vec<Sheet<T>>,
    /// For each cell, the tiles that reach into it: their rectangles, their own cells and their sheets.
    reaching: HashMap<Cell, Vec<(ScreenRect, Cell, usize)>>,
}

impl<T: Clone + Eq + Hash> Stack<T> {
    pub fn new(size: MapSize, side: i32) -> Self {
        Self { size, side, sheets: Vec::new(), reaching: HashMap::new() }
    }

    /// The cell that holds a pixel, or else the nearest one.
    fn cell_at(&self, x: i32, y: i32) -> Cell {
        let along = |pixel: i32, cells: i32| pixel.div_euclid(self.side).clamp(0, cells - 1);
        Cell::new(along(x, self.size.width), along(y, self.size.height))
    }

    /// Adds a tile over a rectangle, in pixels from the level's top left. `make` is given the offset of
    /// that rectangle from the top left of the tile's cell.
    pub fn add(&mut self, rect: ScreenRect, alpha: f64, make: impl FnOnce(Offset) -> T) {
        let (cell, last) = (
            self.cell_at(rect.origin.x, rect.origin.y),
            self.cell_at(rect.right() - 1, rect.bottom() - 1),
        );
        let reached = MapSize::new(last.x - cell.x + 1, last.y - cell.y + 1)
            .rows()
            .map(|step| cell.step(step.x, step.y));
        let reached = Vec::from_iter(reached);

        let earlier = reached.iter().filter_map(|cell| self.reaching.get(cell)).flatten();
        let least_sheets = earlier.filter(|(other, ..)| !other.intersection(rect).is_empty()).map(
            |&(_, other, sheet)| {
                // Whether cells are drawn by rows or by diagonals, those up and to the left come first.
                if other.x <= cell.x && other.y <= cell.y { sheet } else { sheet + 1 }
            },
        );
        let lowest = least_sheets.max().unwrap_or(0);
        let fits = |sheet: &Sheet<T>| sheet.alpha == alpha && !sheet.cells.contains_key(&cell);
        let index = self.sheets[lowest..]
            .iter()
            .position(fits)
            .map_or(self.sheets.len(), |index| lowest + index);
        if index == self.sheets.len() {
            self.sheets.push(Sheet {
                alpha,
                used: Vec::new(),
                cells: HashMap::new(),
                numbers: HashMap::new(),
            });
        }

        let tile = make(Offset::new(
            rect.origin.x - cell.x * self.side,
            rect.origin.y - cell.y * self.side,
        ));
        let Sheet { used, cells, numbers, .. } = &mut self.sheets[index];
        let number = *numbers.entry(tile).or_insert_with_key(|tile| {
            used.push((tile.clone(), cell));
            used.len() as u32
        });
        cells.insert(cell, number);
        for reached in reached {
            self.reaching.entry(reached).or_default().push((rect, cell, index));
        }
    }
}

impl<T> Sheet<T> {
    /// The number of each cell's tile, row by row, with 0 for none.
    pub fn rows(&self, size: MapSize) -> Vec<u32> {
        let mut rows = vec![0; size.width as usize * size.height as usize];
        for (cell, &number) in &self.cells {
            rows[(cell.y * size.width + cell.x) as usize] = number;
        }
        rows
    }
}

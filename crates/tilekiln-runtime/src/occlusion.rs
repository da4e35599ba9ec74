//! How many tall cells stand in front of each cell. A cell is tall if what stands on it is at least
//! one block high, and a block is the grid's unit of height.

use crate::{Cell, CellMap};

/// The occlusion depth of every cell of an isometric board (a map with a height for each cell): the
/// number of cells `(x + k, y + k)`, for `k ≥ 1`, whose height is at least 1. Those cells lie
/// straight down the screen from cell `(x, y)`.
///
/// This is a gameplay rule, and ignores distance. The cells that a sprite's pixels really cover are
/// in [`Sprite::hides`](crate::manifest::Sprite::hides).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occlusion {
    heights: CellMap<i32>,
    depths: CellMap<i32>,
}

impl Occlusion {
    /// Measures a board from its heights, in blocks.
    ///
    /// ```
    /// # use tilekiln_runtime::{Cell, CellMap, MapSize, Occlusion};
    /// let tower = Cell::new(2, 2);
    /// let heights = CellMap::from_fn(MapSize::new(3, 3), |cell| i32::from(cell == tower));
    /// let hidden: Vec<_> = Occlusion::new(heights).over(0).collect();
    /// assert_eq!(hidden, [Cell::new(0, 0), Cell::new(1, 1)]);
    /// ```
    pub fn new(heights: CellMap<i32>) -> Self {
        let size = heights.size();
        let mut depths = CellMap::from_fn(size, |_| 0);
        for y in (1..size.height).rev() {
            for front in (1..size.width).map(|x| Cell::new(x, y)) {
                depths[front.step(-1, -1)] = depths[front] + i32::from(is_tall(heights[front]));
            }
        }
        Self { heights, depths }
    }

    /// Changes a cell's height, and the depths of the cells behind it.
    ///
    /// # Panics
    /// If the cell is off the board.
    pub fn set_height(&mut self, cell: Cell, height: i32) {
        let before = std::mem::replace(&mut self.heights[cell], height);
        let change = i32::from(is_tall(height)) - i32::from(is_tall(before));
        for steps in 1..=cell.x.min(cell.y) {
            self.depths[cell.step(-steps, -steps)] += change;
        }
    }

    /// The height of each cell.
    pub fn heights(&self) -> &CellMap<i32> {
        &self.heights
    }

    /// The occlusion depth of each cell.
    pub fn depths(&self) -> &CellMap<i32> {
        &self.depths
    }

    /// The cells whose occlusion depth is greater than `cap`, from back to front.
    pub fn over(&self, cap: i32) -> impl Iterator<Item = Cell> {
        self.depths.size().diagonals().filter(move |&cell| self.depths[cell] > cap)
    }

    /// The tall cells that count toward this cell's occlusion depth, starting with the closest to
    /// it.
    pub fn occluders(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        (1..)
            .map(move |steps| cell.step(steps, steps))
            .take_while(|&front| self.heights.size().contains(front))
            .filter(|&front| is_tall(self.heights[front]))
    }
}

fn is_tall(height: i32) -> bool {
    height >= 1
}

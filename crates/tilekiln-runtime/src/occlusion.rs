//! How many tall cells stand in front of each cell. A cell is tall if it, with what stands on it, is
//! at least one block higher than the ground of the cell behind it, and a block is the grid's unit of height.

use crate::{Cell, CellMap, Grid, MapSize};

/// The occlusion depth of every cell of an isometric board (a map with a height for each cell): the
/// number of cells `(x + k, y + k)`, for `k ≥ 1`, that are at least one block higher than its ground. Those cells lie
/// straight down the screen from cell `(x, y)`.
///
/// This is a gameplay rule, and ignores distance. The cells that a sprite's pixels really cover are
/// in [`Sprite::hides`](crate::manifest::Sprite::hides).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occlusion {
    heights: CellMap<i32>,
    ground: CellMap<u8>,
    depths: CellMap<i32>,
    /// The step from a cell to the one in front of it.
    forward: (i32, i32),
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
        let ground = CellMap::from_fn(heights.size(), |_| 0);
        Self::along((1, 1), heights, ground)
    }

    /// Measures a board on any grid, which may have hills. `ground` has the height of each cell's highest corner, and
    /// `heights` includes it. A cell then counts those in front that are higher than its own ground.
    ///
    /// # Panics
    /// If the two maps differ in size.
    pub fn on_grid(grid: Grid, heights: CellMap<i32>, ground: CellMap<u8>) -> Self {
        Self::along(grid.step_down(), heights, ground)
    }

    fn along(
        forward @ (east, south): (i32, i32),
        heights: CellMap<i32>,
        ground: CellMap<u8>,
    ) -> Self {
        let size = heights.size();
        assert_eq!(size, ground.size(), "each cell needs a height and a ground");
        let levels = size.rows().map(|cell| usize::from(ground[cell]) + 1).max().unwrap_or(0);
        let mut depths = CellMap::from_fn(size, |_| 0);
        // Each line of sight is walked from its front end. For each height of the ground, this counts the
        // cells so far that are higher.
        let mut higher = vec![0; levels];
        for front in size.rows().filter(|cell| !size.contains(cell.step(east, south))) {
            higher.fill(0);
            for cell in line(front, (-east, -south), size) {
                depths[cell] = higher[usize::from(ground[cell])];
                higher.iter_mut().take(heights[cell].max(0) as usize).for_each(|count| *count += 1);
            }
        }
        Self { heights, ground, depths, forward }
    }

    /// Changes a cell's height, and the depths of the cells behind it.
    ///
    /// # Panics
    /// If the cell is off the board.
    pub fn set_height(&mut self, cell: Cell, height: i32) {
        let before = std::mem::replace(&mut self.heights[cell], height);
        let (east, south) = self.forward;
        for behind in line(cell, (-east, -south), self.heights.size()).skip(1) {
            let ground = i32::from(self.ground[behind]);
            self.depths[behind] += i32::from(height > ground) - i32::from(before > ground);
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
        line(cell, self.forward, self.heights.size())
            .skip(1)
            .filter(move |&front| self.heights[front] > self.ground[cell].into())
    }
}

/// The cells from `first` on that are a step apart, as far as they are on the map.
fn line(first: Cell, (east, south): (i32, i32), size: MapSize) -> impl Iterator<Item = Cell> {
    let cells = (0..).map(move |steps| first.step(steps * east, steps * south));
    cells.take_while(move |&cell| size.contains(cell))
}

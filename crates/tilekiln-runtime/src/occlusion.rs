//! How many tall cells stand in front of each cell. A cell is tall if it, with what stands on it, is
//! at least one block higher than the ground of the cell behind it, and a block is the grid's unit of height.

use crate::{Cell, CellMap};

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
        Self::on_hills(heights, ground)
    }

    /// Measures a board that has hills. `ground` has the height of each cell's highest corner, and
    /// `heights` includes it. A cell then counts those in front that are higher than its own ground.
    ///
    /// # Panics
    /// If the two maps differ in size.
    pub fn on_hills(heights: CellMap<i32>, ground: CellMap<u8>) -> Self {
        let size = heights.size();
        assert_eq!(size, ground.size(), "each cell needs a height and a ground");
        let levels = size.rows().map(|cell| usize::from(ground[cell]) + 1).max().unwrap_or(0);
        let mut depths = CellMap::from_fn(size, |_| 0);
        // Each diagonal is walked from its front end. For each height of the ground, this counts the
        // cells so far that are higher.
        let mut higher = vec![0; levels];
        for front in size.rows().filter(|cell| !size.contains(cell.step(1, 1))) {
            higher.fill(0);
            for cell in (0..=front.x.min(front.y)).map(|steps| front.step(-steps, -steps)) {
                depths[cell] = higher[usize::from(ground[cell])];
                higher.iter_mut().take(heights[cell].max(0) as usize).for_each(|count| *count += 1);
            }
        }
        Self { heights, ground, depths }
    }

    /// Changes a cell's height, and the depths of the cells behind it.
    ///
    /// # Panics
    /// If the cell is off the board.
    pub fn set_height(&mut self, cell: Cell, height: i32) {
        let before = std::mem::replace(&mut self.heights[cell], height);
        for behind in (1..=cell.x.min(cell.y)).map(|steps| cell.step(-steps, -steps)) {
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
        (1..)
            .map(move |steps| cell.step(steps, steps))
            .take_while(|&front| self.heights.size().contains(front))
            .filter(move |&front| self.heights[front] > self.ground[cell].into())
    }
}

//! The heights of a scene's ground: reading them, and raising and lowering them.
//!
//! A cell's height is made in three steps. Its *heights* are what the game or the map has set. Its
//! *ground* adds the `block_height` of a terrain whose art is flat, and is what things stand on. Its
//! *surface* adds that of a tall terrain, whose tiles are things themselves.

use super::Scene;
use super::chunk::locate;
use super::ground::Ground;
use crate::{Cell, Corner, HeightError, Heights, Position};

impl Scene {
    /// Raises a corner by one block. The corners around it follow, so that the ground stays a hill
    /// with no steep slope. Where a cliff meets the corner, its foot is raised.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let mut scene = Scene::new(manifest);
    /// scene.raise(Corner::new(5, 5))?;
    /// scene.raise(Corner::new(5, 5))?;
    /// assert_eq!(scene.heights(Cell::new(5, 5)).corners(), [2, 1, 1, 1]);
    /// assert_eq!(scene.height_at(Cell::new(6, 5)), Position::UNIT / 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the corner is at [`Heights::MAX`], or the grid can't show heights.
    pub fn raise(&mut self, corner: Corner) -> Result<(), HeightError> {
        let lowest = self.ground.heights_around(corner).into_iter().fold(u8::MAX, u8::min);
        self.require_height(i32::from(lowest) + 1)?;
        self.ground.step_corner(corner, lowest, lowest + 1);
        Ok(())
    }

    /// Lowers a corner by one block, as [`Scene::raise`] raises one. Where a cliff meets the corner,
    /// its top is lowered.
    ///
    /// # Errors
    ///
    /// If the corner is on the floor.
    pub fn lower(&mut self, corner: Corner) -> Result<(), HeightError> {
        let highest = self.ground.heights_around(corner).into_iter().fold(0, u8::max);
        self.require_height(i32::from(highest) - 1)?;
        self.ground.step_corner(corner, highest, highest - 1);
        Ok(())
    }

    /// Makes a cell level at this height in blocks. The corners around it follow.
    ///
    /// # Errors
    ///
    /// If the height is above [`Heights::MAX`], or the grid can't show heights.
    pub fn flatten(&mut self, cell: Cell, height: u8) -> Result<(), HeightError> {
        self.require_height(height.into())?;
        for (index, corner) in cell.corners().into_iter().enumerate() {
            loop {
                let from = self.heights(cell).corners()[index];
                if from == height {
                    break;
                }
                self.ground.step_corner(
                    corner,
                    from,
                    if from < height { from + 1 } else { from - 1 },
                );
            }
        }
        Ok(())
    }

    /// Sets the heights of one cell and of no other, which leaves a cliff where a neighbour differs.
    ///
    /// # Errors
    ///
    /// If the grid can't show heights.
    pub fn set_heights(&mut self, cell: Cell, heights: Heights) -> Result<(), HeightError> {
        self.require_height(heights.highest().into())?;
        self.ground.reshape(cell, heights);
        Ok(())
    }

    /// The heights that a cell has been given. Its terrain's `block_height` is not in them.
    pub fn heights(&self, cell: Cell) -> Heights {
        self.ground.heights(cell)
    }

    /// The `z` of the surface above or below a place: the hill, and the `block_height` of the
    /// terrain on it.
    pub fn height_at(&self, at: impl Into<Position>) -> i32 {
        let at = at.into();
        self.ground.top_of_terrain(self.ground.cell_of(at)).max(self.ground.z_under(at))
    }

    /// The point of the [surface](Scene::height_at) above or below a place.
    pub fn on_ground(&self, at: impl Into<Position>) -> Position {
        let at = at.into();
        Position { z: self.height_at(at), ..at }
    }

    fn require_height(&self, height: i32) -> Result<(), HeightError> {
        if !self.grid.shows_sides() {
            Err(HeightError::FlatGrid)
        } else if !(0..=Heights::MAX.into()).contains(&height) {
            Err(HeightError::OutOfRange)
        } else {
            Ok(())
        }
    }
}

impl Ground {
    /// No ground is higher than this many blocks. It is 0 in a scene that has never had a hill.
    pub fn ceiling(&self) -> u8 {
        self.highest_corner.saturating_add(self.highest_lift)
    }

    pub fn has_hills(&self) -> bool {
        self.ceiling() > 0
    }

    pub fn heights(&self, cell: Cell) -> Heights {
        let (chunk, index) = locate(cell);
        self.chunks.get(&chunk).map_or(Heights::FLOOR, |cells| cells.heights_of(index))
    }

    /// The heights of a cell's ground.
    pub fn ground(&self, cell: Cell) -> Heights {
        if self.highest_lift == 0 || self.is_on_corners {
            return self.heights(cell);
        }
        self.heights(cell).raised(self.terrain(cell).map_or(0, |terrain| self.art(terrain).lift))
    }

    /// The heights of a cell's ground, or `None` if it has neither a terrain nor a tile, and so is
    /// not drawn.
    pub fn solid_ground(&self, cell: Cell) -> Option<Heights> {
        let (chunk, index) = locate(cell);
        let cells = self.chunks.get(&chunk)?;
        let has_terrain = if self.is_on_corners {
            cell.corners()
                .iter()
                .any(|corner| self.terrain(Cell::new(corner.x, corner.y)).is_some())
        } else {
            cells.terrains[index].get().is_some() || cells.covers_of(index).next().is_some()
        };
        let is_drawn = |&number: &u32| {
            number != 0
                && !(cells.is_autotiled[index] && self.tiles[number as usize - 1].is_terrain)
        };
        (has_terrain || cells.layers.values().any(|tiles| is_drawn(&tiles[index])))
            .then(|| self.ground(cell))
    }

    /// The heights of a cell's surface.
    pub fn surface(&self, cell: Cell) -> Heights {
        let ground = self.ground(cell);
        match self.terrain(cell).filter(|&terrain| self.is_tall(terrain)) {
            Some(tall) => Heights::FLOOR.raised(ground.lowest()).raised(self.art(tall).blocks),
            None => ground,
        }
    }

    /// The `z` of the ground under a position.
    pub fn z_under(&self, at: Position) -> i32 {
        if self.has_hills() { self.ground(at.cell()).z_under(at) } else { 0 }
    }

    /// The `z` of the top of a cell's terrain, or 0 if that has no `block_height`.
    pub fn top_of_terrain(&self, cell: Cell) -> i32 {
        match self.terrain(cell) {
            Some(terrain) if self.art(terrain).blocks > 0 => {
                i32::from(self.surface(cell).lowest()) * Position::UNIT
            }
            _ => 0,
        }
    }

    /// Sets a cell's heights, and leaves its tiles as they are.
    pub fn store_heights(&mut self, cell: Cell, heights: Heights) {
        let (cells, index) = self.edit(cell);
        cells.set_heights(index, heights);
        self.highest_corner = self.highest_corner.max(heights.highest());
    }

    /// Changes a cell's heights. It and its neighbours are autotiled from then on.
    fn reshape(&mut self, cell: Cell, heights: Heights) {
        if self.heights(cell) != heights {
            self.store_heights(cell, heights);
            self.autotile_around(cell);
        }
    }

    fn autotile_around(&mut self, cell: Cell) {
        // A cell that still waits for the next update has had this done since the last one, unless
        // only a corner of it was painted.
        if self.reshaped.insert(cell) || self.is_on_corners {
            for near in cell.with_neighbours() {
                let (cells, index) = self.edit(near);
                cells.is_autotiled[index] = true;
            }
        }
    }

    /// The height that each of the four cells around a corner has there.
    fn heights_around(&self, corner: Corner) -> [u8; 4] {
        let cells = corner.cells();
        std::array::from_fn(|at| self.heights(cells[at]).corners()[(at + 2) % 4])
    }

    /// Moves a corner by one block, in those of its cells that have it at the height `from`. Their
    /// other corners move first, where they would otherwise end up two blocks away.
    fn step_corner(&mut self, corner: Corner, from: u8, to: u8) {
        let cells = corner.cells().into_iter().zip(self.heights_around(corner)).enumerate();
        for (at, (cell, _)) in cells.filter(|&(_, (_, height))| height == from) {
            let own = (at + 2) % 4;
            for (index, other) in cell.corners().into_iter().enumerate() {
                loop {
                    let height = self.heights(cell).corners()[index];
                    let lags = if to > from { height < from } else { height > from };
                    if !lags {
                        break;
                    }
                    self.step_corner(
                        other,
                        height,
                        if to > from { height + 1 } else { height - 1 },
                    );
                }
            }
            self.reshape(cell, self.heights(cell).with_corner(own, to));
        }
    }
}

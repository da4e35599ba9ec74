//! The part of a map or a board (a grid of cell heights) that shows why a cell is hidden. Heights
//! are in blocks, and a cell is hidden by the tall cells straight below it on the screen.

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{Cell, CellMap, MapSize, Occlusion};

/// The maximum width and height of a sightline, in cells.
const MAX_SIDE: i32 = 24;
/// How many cells to include behind the hidden cell, when the whole map does not fit.
const CELLS_BEHIND: i32 = 2;

/// A window of a map's heights, with one hidden cell and the cells in front that hide it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sightline {
    /// The map position of the window's first cell. `hidden` and `occluders` are relative to it.
    pub origin: Cell,
    /// The height of each cell in the window.
    pub heights: CellMap<i32>,
    pub hidden: Cell,
    /// The cells that hide `hidden`, as far as they lie within the window.
    pub occluders: Vec<Cell>,
    /// The occlusion depth: how many cells hide `hidden`, including any outside the window.
    pub depth: i32,
}

impl Sightline {
    /// Cuts out the window around `hidden`. `map_origin` is the map position of the first cell of
    /// `occlusion`.
    pub fn of(occlusion: &Occlusion, hidden: Cell, map_origin: Cell) -> Self {
        let map_size = occlusion.heights().size();
        let size = MapSize::new(map_size.width.min(MAX_SIDE), map_size.height.min(MAX_SIDE));
        let x = (hidden.x - CELLS_BEHIND).clamp(0, map_size.width - size.width);
        let y = (hidden.y - CELLS_BEHIND).clamp(0, map_size.height - size.height);
        let occluders = occlusion.occluders(hidden).map(|cell| cell.step(-x, -y));
        Self {
            origin: map_origin.step(x, y),
            heights: CellMap::from_fn(size, |cell| occlusion.heights()[cell.step(x, y)]),
            hidden: hidden.step(-x, -y),
            occluders: occluders.take_while(|&cell| size.contains(cell)).collect(),
            depth: occlusion.depths()[hidden],
        }
    }
}

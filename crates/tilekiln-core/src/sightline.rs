//! The part of a map or a board that shows why a cell is hidden.

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{Cell, CellMap, MapSize, Occlusion};

/// The most cells that it has along a side.
const SIDE: i32 = 24;
/// How many cells it shows behind the hidden one, where it can't show all.
const BEHIND: i32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sightline {
    /// The place on the map of the first cell of `heights`. The other cells are counted from there.
    pub origin: Cell,
    pub heights: CellMap<i32>,
    pub hidden: Cell,
    /// Those that lie within `heights`.
    pub occluders: Vec<Cell>,
    /// How many there are in all.
    pub depth: i32,
}

impl Sightline {
    /// `map_origin` is the place on the map of the occlusion's first cell.
    pub fn of(occlusion: &Occlusion, hidden: Cell, map_origin: Cell) -> Self {
        let whole = occlusion.heights().size();
        let size = MapSize::new(whole.width.min(SIDE), whole.height.min(SIDE));
        let x = (hidden.x - BEHIND).clamp(0, whole.width - size.width);
        let y = (hidden.y - BEHIND).clamp(0, whole.height - size.height);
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

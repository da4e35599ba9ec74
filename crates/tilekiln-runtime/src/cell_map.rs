//! A value for each cell of a map.

use std::ops::{Index, IndexMut};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Cell, HeightError, Heights, MapSize};

/// A value for each cell of a map, stored as rows: `[y][x]`.
///
/// Indexing with a cell that is off the map panics; [`CellMap::get`] does not.
///
/// ```
/// use tilekiln_runtime::{Cell, CellMap, MapSize};
///
/// let mut heights = CellMap::from_fn(MapSize::new(4, 3), |_| 0);
/// heights[Cell::new(3, 2)] = 2;
/// assert_eq!(heights.get(Cell::new(3, 2)), Some(&2));
/// assert_eq!(heights.get(Cell::new(4, 2)), None);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellMap<T> {
    size: MapSize,
    values: Vec<T>,
}

impl<T> CellMap<T> {
    /// Creates a map by calling `value` for each cell, row by row.
    pub fn from_fn(size: MapSize, value: impl FnMut(Cell) -> T) -> Self {
        Self { size, values: size.rows().map(value).collect() }
    }

    /// The extent of the map.
    pub fn size(&self) -> MapSize {
        self.size
    }

    /// The cell's value, or `None` off the map.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.size.contains(cell).then(|| &self[cell])
    }

    fn index_of(&self, cell: Cell) -> usize {
        assert!(self.size.contains(cell), "{cell:?} is outside {:?}", self.size);
        cell.y as usize * self.size.width as usize + cell.x as usize
    }
}

impl CellMap<u8> {
    /// The heights of a cell, from a map that holds the height of each cell's north-west corner,
    /// and so has one more row and one more column than there are cells.
    ///
    /// # Errors
    ///
    /// If the heights can't be drawn.
    ///
    /// # Panics
    ///
    /// If a corner of the cell is off the map.
    pub fn heights_of(&self, cell: Cell) -> Result<Heights, HeightError> {
        Heights::new(cell.corners().map(|corner| self[Cell::new(corner.x, corner.y)]))
    }
}

impl<T> Index<Cell> for CellMap<T> {
    type Output = T;
    fn index(&self, cell: Cell) -> &T {
        &self.values[self.index_of(cell)]
    }
}

impl<T> IndexMut<Cell> for CellMap<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let index = self.index_of(cell);
        &mut self.values[index]
    }
}

impl<T: Serialize> Serialize for CellMap<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.values.chunks(self.size.width.max(1) as usize))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for CellMap<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rows = Vec::<Vec<T>>::deserialize(deserializer)?;
        let width = rows.first().map_or(0, Vec::len);
        if rows.iter().any(|row| row.len() != width) {
            return Err(D::Error::custom("the rows of a map differ in length"));
        }
        let size = MapSize::new(width as i32, rows.len() as i32);
        Ok(Self { size, values: rows.into_iter().flatten().collect() })
    }
}

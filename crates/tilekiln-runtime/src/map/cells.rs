//! The cells of a tile layer of a Tiled map, and how they are written in the built map's JSON. A
//! map has one list of the tiles that it uses, and each cell refers to an entry of it.

use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::TileIndex;

/// A tile, or none, for each cell of a map, row by row. [`Map::tile_at`](super::Map::tile_at) reads
/// one.
///
/// It is stored as numbers: 0 for an empty cell, `n` for the map's `n`th tile, counted from 1, and
/// `-n` for `n` more of the cell before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells(Vec<u32>);

impl Cells {
    /// The greatest number of cells that a map's layers may have together.
    pub const MAX: usize = 1 << 26;

    pub(super) fn get(&self, index: usize) -> Option<TileIndex> {
        self.0.get(index)?.checked_sub(1).map(TileIndex)
    }

    pub(super) fn empty(cell_count: usize) -> Self {
        Self(vec![0; cell_count])
    }

    pub(super) fn set(&mut self, index: usize, tile: TileIndex) {
        self.0[index] = tile.0 + 1;
    }

    /// Whether there are exactly `cell_count` cells, and each is empty or names one of `tile_count`
    /// tiles.
    pub(super) fn is_valid(&self, cell_count: usize, tile_count: usize) -> bool {
        self.0.len() == cell_count && self.0.iter().all(|&number| number as usize <= tile_count)
    }
}

impl FromIterator<Option<TileIndex>> for Cells {
    fn from_iter<I: IntoIterator<Item = Option<TileIndex>>>(tiles: I) -> Self {
        Self(tiles.into_iter().map(|tile| tile.map_or(0, |index| index.0 + 1)).collect())
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut numbers = serializer.serialize_seq(None)?;
        for run in self.0.chunk_by(u32::eq) {
            numbers.serialize_element(&run[0])?;
            if run.len() > 1 {
                numbers.serialize_element(&(1 - run.len() as i32))?;
            }
        }
        numbers.end()
    }
}

impl<'de> Deserialize<'de> for Cells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(CellsVisitor)
    }
}

struct CellsVisitor;

impl<'de> Visitor<'de> for CellsVisitor {
    type Value = Cells;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tiles and repeats")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Cells, A::Error> {
        let mut cells = Vec::new();
        while let Some(number) = numbers.next_element::<i32>()? {
            let (tile, count) = match u32::try_from(number) {
                Ok(tile) => (Some(tile), 1),
                Err(_) => (cells.last().copied(), number.unsigned_abs() as usize),
            };
            match tile {
                Some(tile) if cells.len() + count <= Cells::MAX => {
                    cells.resize(cells.len() + count, tile);
                }
                _ => return Err(Error::custom("a repeat is out of place")),
            }
        }
        Ok(Cells(cells))
    }
}

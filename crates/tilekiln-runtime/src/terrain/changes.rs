//! Which tiles may change when cells of a terrain map, a grid of autotiled ground, are edited. Blob
//! tiles lie on cells, and dual-grid tiles on the corners where four cells meet. Corner (x, y) is
//! the north-west corner of cell (x, y).

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use crate::pair::pair;
use crate::{Cell, Corner, MapSize};

pair! {
    /// A square of the map that a game draws as one mesh. With sides of `n`, it holds the cells
    /// and corners from `(x·n, y·n)` to just before `(x·n + n, y·n + n)`.
    Chunk {
        /// The column of chunks, which grows eastward.
        x,
        /// The row of chunks, which grows southward.
        y,
    }
}

impl Chunk {
    pub(super) const DEFAULT_SIDE: NonZeroU32 = NonZeroU32::new(16).unwrap();

    /// The chunk that holds a cell or a corner, whose coordinates must not be negative.
    fn holding(place: impl Into<[i32; 2]>, side: NonZeroU32) -> Self {
        place.into().map(|along| (along as u32 / side) as i32).into()
    }
}

/// The cells and corners whose tiles may differ after some edits: at most 9 cells and 4 corners for
/// each edited cell. Every list goes from back to front, and has no entry twice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The cells whose [`blob_tiles`](super::TerrainMap::blob_tiles) may have changed.
    pub cells: Vec<Cell>,
    /// The corners whose [`dual_tiles`](super::TerrainMap::dual_tiles) may have changed.
    pub corners: Vec<Corner>,
    /// The chunks that hold those cells.
    pub blob_chunks: Vec<Chunk>,
    /// The chunks that hold those corners.
    pub dual_chunks: Vec<Chunk>,
}

impl Changes {
    pub(super) fn around(edited: &BTreeSet<Cell>, size: MapSize, side: NonZeroU32) -> Self {
        let near = edited.iter().flat_map(|cell| cell.with_neighbours());
        let cells = in_draw_order(near.filter(|&cell| size.contains(cell)));
        let corners = in_draw_order(edited.iter().flat_map(|cell| cell.corners()));
        Self {
            blob_chunks: in_draw_order(cells.iter().map(|&cell| Chunk::holding(cell, side))),
            dual_chunks: in_draw_order(corners.iter().map(|&corner| Chunk::holding(corner, side))),
            cells,
            corners,
        }
    }
}

/// Sorts cells, corners or chunks from back to front, and drops repeats.
fn in_draw_order<T>(places: impl Iterator<Item = T>) -> Vec<T>
where
    T: Copy + PartialEq + Into<[i32; 2]>,
{
    let mut places = Vec::from_iter(places);
    places.sort_unstable_by_key(|&place| {
        let [x, y] = place.into();
        (x + y, x)
    });
    places.dedup();
    places
}

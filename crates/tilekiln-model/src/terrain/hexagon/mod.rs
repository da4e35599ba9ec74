//! Terrains on a hexagonal grid. A cell has one of 64 tiles, chosen by its six sides. The dual grid is
//! made of triangles between the centres of cells, and each two of those make one of the usual 16
//! dual-grid tiles.

mod carve;
mod sectors;
mod tileset;
mod triangle;

use tilekiln_runtime::{Cell, Direction, Top};

use super::TileMask;

pub use sectors::Sectors;
pub use tileset::HexagonTileset;
pub use triangle::Triangle;

/// The mask bit of a direction.
pub fn bit_of(direction: Direction) -> u8 {
    1 << direction as u8
}

/// The bit of each side of cell (0, 0), clockwise, with the neighbour across it.
pub fn sides(top: Top) -> impl Iterator<Item = (u8, Cell)> {
    Direction::ALL.into_iter().filter_map(move |direction| {
        let (x, y) = top.step_toward(direction)?;
        Some((bit_of(direction), Cell::new(x, y)))
    })
}

/// The tile of a cell. `holds` says whether a neighbour has the terrain.
pub fn tile_around(top: Top, cell: Cell, holds: impl Fn(Cell) -> bool) -> TileMask {
    let joined = sides(top).filter(|(_, step)| holds(cell.step(step.x, step.y)));
    TileMask::Hexagon(top, joined.map(|(bit, _)| bit).sum())
}

/// The tile that has terrain on every side.
pub fn fill(top: Top) -> TileMask {
    tile_around(top, Cell::new(0, 0), |_| true)
}

/// The tile for a mask, whose bits for the two directions that have no side are ignored.
pub fn tile(top: Top, bits: u8) -> TileMask {
    TileMask::Hexagon(top, bits & fill(top).bits())
}

/// All 64 tiles.
pub fn tiles(top: Top) -> impl Iterator<Item = TileMask> {
    (0..=u8::MAX)
        .map(move |bits| (bits, tile(top, bits)))
        .filter(|(bits, tile)| tile.bits() == *bits)
        .map(|(_, tile)| tile)
}

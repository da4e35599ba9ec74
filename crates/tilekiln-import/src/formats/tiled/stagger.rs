//! Reads the grid of a Tiled map, and moves the cells of a staggered or hexagonal one onto it.
//!
//! Tiled stores such a map by columns and rows, of which every other is shifted. A staggered map is an
//! isometric one that is stored so.

use tilekiln_runtime::{Cell, Grid, MapSize, Offset, OffsetRows, ScreenRect, Size, Top};

use super::cells::{Extent, Indexed, area};
use super::tileset::MAX_SIDE;
use crate::formats::map_files::check_cell_count;
use crate::formats::tree::{Node, Parsed};
use crate::rules::unsupported_map;

/// Returns the map's grid, and how its columns and rows are shifted, if they are.
pub fn read_grid(map: &Node) -> Parsed<(Grid, Option<OffsetRows>)> {
    let side = |key| map.integer(key, 2..=MAX_SIDE, None);
    let (width, height) = (side("tilewidth")?, side("tileheight")?);
    let rows = match (map.get("staggeraxis") == Some("x"), map.get("staggerindex") == Some("even"))
    {
        (true, false) => OffsetRows::OddColumns,
        (true, true) => OffsetRows::EvenColumns,
        (false, false) => OffsetRows::OddRows,
        (false, true) => OffsetRows::EvenRows,
    };
    let tile = Size::new(width, height);
    Ok(match map.get("orientation").unwrap_or("orthogonal") {
        "orthogonal" => (Grid::square(tile), None),
        "isometric" => (Grid::isometric(tile), None),
        // Tiled rounds the sides of these down to even lengths.
        "staggered" => (Grid::isometric(Size::new(width & !1, height & !1)), Some(rows)),
        "hexagonal" => {
            let (top, length) =
                if rows.shifts_columns() { (Top::Flat, width) } else { (Top::Pointy, height) };
            let side =
                map.integer("hexsidelength", i32::from(length == 2) * 2..=length, Some(0))?;
            (Grid::hexagonal(tile, side, top), Some(rows))
        }
        other => return Err(unsupported_map::orientation(other).on_line(map.line)),
    })
}

/// The cells of the grid that lie along the edges of a stored rectangle, at its corners. They reach
/// as far in each direction as any of its cells does.
fn outermost(stored: Extent, grid: Grid, rows: OffsetRows) -> impl Iterator<Item = Cell> {
    let ends = |first: i32, count: i32| {
        [0, 1, count - 2, count - 1].map(|index| first + index.clamp(0, count - 1))
    };
    let lines = ends(stored.origin.y, stored.size.height);
    let columns = ends(stored.origin.x, stored.size.width).into_iter();
    columns.flat_map(move |column| lines.map(|row| grid.from_offset([column, row], rows)))
}

/// The rectangle on the screen around the cells that the file stores.
pub fn floors(stored: Extent, grid: Grid, rows: OffsetRows) -> ScreenRect {
    let to_corner = Offset::new(-grid.tile.width / 2, -grid.half_row());
    let tiles = outermost(stored, grid, rows)
        .map(|cell| ScreenRect::new(grid.cell_to_screen(cell) + to_corner, grid.tile));
    tiles.fold(ScreenRect::default(), ScreenRect::union)
}

/// Moves each layer's cells to their places on the grid, and returns the rectangle around them there.
/// The first cell of each tile keeps the numbers that Tiled shows for it.
pub fn move_to_grid(
    map: &Node,
    layers: &mut [Indexed],
    stored: Extent,
    grid: Grid,
    rows: OffsetRows,
) -> Parsed<Extent> {
    let (mut min, mut max) = (Cell::new(i32::MAX, i32::MAX), Cell::new(i32::MIN, i32::MIN));
    for Cell { x, y } in outermost(stored, grid, rows) {
        (min, max) = (Cell::new(min.x.min(x), min.y.min(y)), Cell::new(max.x.max(x), max.y.max(y)));
    }
    let size = MapSize::new(max.x - min.x + 1, max.y - min.y + 1);
    check_cell_count(map, area(size) * layers.len().max(1))?;
    for layer in layers {
        let mut moved = vec![0; area(size)];
        for (place, &number) in stored.size.rows().zip(&layer.cells) {
            let cell =
                grid.from_offset([stored.origin.x + place.x, stored.origin.y + place.y], rows);
            moved[(cell.y - min.y) as usize * size.width as usize + (cell.x - min.x) as usize] =
                number;
        }
        layer.cells = moved;
    }
    Ok(Extent { origin: min, size })
}

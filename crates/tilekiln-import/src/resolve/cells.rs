//! Works out the grid cells that the `slice` setting cuts a sheet into.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_model::config::{CellGrid, CellNames};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, MapSize, Size};

use crate::documents::MAX_FRAMES;
use crate::rules::slice_size;

pub struct SheetCell {
    /// The cell's column and row.
    pub at: Cell,
    pub rect: CanvasRect,
    pub label: Label,
}

/// How a cell is named.
pub enum Label {
    /// The cell is named by its index.
    Index,
    /// The cell is named by its column and row, as in `2_0`.
    Position(String),
    /// The cell has this name in the settings' list of names.
    Listed(String),
    /// The list of names has an empty name for the cell.
    Skipped,
    /// The list of names ends before the cell.
    Unlisted,
}

/// Returns a sheet's cells, row by row. Fails if the grid does not fit the canvas, gives too many
/// cells, or has more names than cells. The limit counts the cells of all the file's `frames`,
/// though only one frame's are returned.
pub fn cells(grid: &CellGrid, canvas: Size, frames: usize) -> Result<Vec<SheetCell>, Diagnostic> {
    let CellGrid { cell, margin, spacing, .. } = *grid;
    let columns = cells_along(canvas.width, cell.width, margin.x, spacing.x);
    let rows = cells_along(canvas.height, cell.height, margin.y, spacing.y);
    let (columns, rows) = columns.zip(rows).ok_or_else(|| slice_size::remainder(canvas, cell))?;

    let count = columns as usize * rows as usize;
    if count * frames > MAX_FRAMES {
        return Err(slice_size::too_many_cells(count * frames, MAX_FRAMES));
    }
    if let CellNames::Listed(names) = &grid.names
        && names.len() > count
    {
        return Err(slice_size::name_count(names.len(), count));
    }
    let cells = MapSize::new(columns, rows).rows().enumerate().map(|(index, at)| {
        let left = margin.x + at.x * (cell.width + spacing.x);
        let top = margin.y + at.y * (cell.height + spacing.y);
        let label = match &grid.names {
            CellNames::Index => Label::Index,
            CellNames::Position => Label::Position(format!("{}_{}", at.x, at.y)),
            CellNames::Listed(names) => match names.get(index) {
                Some(name) if name.is_empty() => Label::Skipped,
                Some(name) => Label::Listed(name.clone()),
                None => Label::Unlisted,
            },
        };
        SheetCell { at, rect: CanvasRect::new(CanvasPoint::new(left, top), cell), label }
    });
    Ok(cells.collect())
}

/// Returns how many cells fit along one side. Tools differ on what follows the last cell: the
/// margin, the spacing, both or neither. Anything else means that the grid is wrong, and gives
/// `None`. A trailing margin that could be a cell counts as one, so that no art is lost.
fn cells_along(side: i32, cell: i32, margin: i32, spacing: i32) -> Option<i32> {
    [0, spacing, margin, margin + spacing].into_iter().find_map(|after| {
        let (room, pitch) = (side - margin - after + spacing, cell + spacing);
        (room > 0 && room % pitch == 0).then_some(room / pitch)
    })
}

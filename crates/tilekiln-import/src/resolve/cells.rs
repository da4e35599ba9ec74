//! Works out the grid cells that the `slice` setting cuts a sheet into.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_model::config::{CellGrid, CellNames};
use tilekiln_runtime::{CanvasPoint, CanvasRect, Cell, MapSize, Size};

use crate::documents::{Document, MAX_FRAMES};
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
    /// The cell has this name from the settings' list of names or of rows.
    Listed(String),
    /// The list has an empty name for the cell.
    Skipped,
    /// The list ends before the cell.
    Unlisted,
}

/// A grid along one axis of its sheet, in pixels.
#[derive(Clone, Copy)]
struct Axis {
    /// The distance from the grid's origin to the sheet's far edge.
    length: i32,
    /// The distance from the grid's origin to the end of the sheet's visible pixels.
    drawn: i32,
    margin: i32,
    spacing: i32,
}

/// Returns a sheet's cells, row by row. Fails if the grid does not fit the canvas, gives too many
/// cells, or has more names than cells. The limit counts the cells of all the file's frames, though
/// only one frame's are returned.
pub fn cells(grid: &CellGrid, document: &Document) -> Result<Vec<SheetCell>, Diagnostic> {
    let CellGrid { origin, margin, spacing, .. } = *grid;
    let canvas = document.info.canvas;
    let inks = document.measurements.iter().map(|frame| frame.ink);
    let ink = inks.fold(CanvasRect::default(), CanvasRect::union);
    let across = Axis {
        length: canvas.width - origin.x,
        drawn: ink.right() - origin.x,
        margin: margin.x,
        spacing: spacing.x,
    };
    let down = Axis {
        length: canvas.height - origin.y,
        drawn: ink.bottom() - origin.y,
        margin: margin.y,
        spacing: spacing.y,
    };
    let columns = across.fit(grid.cell.map(|cell| cell.width), grid.count.map(|count| count.width));
    let rows = down.fit(grid.cell.map(|cell| cell.height), grid.count.map(|count| count.height));
    let Some(((width, columns), (height, rows))) = columns.zip(rows) else {
        return Err(slice_size::misfit(canvas, grid));
    };

    let (count, frames) = (columns as usize * rows as usize, document.file.frames);
    if count * frames > MAX_FRAMES {
        return Err(slice_size::too_many_cells(count * frames, MAX_FRAMES));
    }
    match &grid.names {
        CellNames::Listed(names) if names.len() > count => {
            return Err(slice_size::name_count(names.len(), count));
        }
        CellNames::Rows(names) if names.len() > rows as usize => {
            return Err(slice_size::row_count(names.len(), rows as usize));
        }
        _ => {}
    }
    let cells = MapSize::new(columns, rows).rows().enumerate().map(|(index, at)| {
        let left = origin.x + margin.x + at.x * (width + spacing.x);
        let top = origin.y + margin.y + at.y * (height + spacing.y);
        let rect = CanvasRect::new(CanvasPoint::new(left, top), Size::new(width, height));
        SheetCell { at, rect, label: label(&grid.names, index, at) }
    });
    Ok(cells.collect())
}

fn label(names: &CellNames, index: usize, at: Cell) -> Label {
    let (listed, column) = match names {
        CellNames::Index => return Label::Index,
        CellNames::Position => return Label::Position(format!("{}_{}", at.x, at.y)),
        CellNames::Listed(names) => (names.get(index), String::new()),
        CellNames::Rows(names) => (names.get(at.y as usize), format!("_{}", at.x)),
    };
    match listed {
        Some(name) if name.is_empty() => Label::Skipped,
        Some(name) => Label::Listed(format!("{name}{column}")),
        None => Label::Unlisted,
    }
}

impl Axis {
    /// Returns the length of a cell and the number of cells, given either or both. `None` if the
    /// cells don't fit, or if one of the two is worked out and some art would then be left over.
    fn fit(self, cell: Option<i32>, count: Option<i32>) -> Option<(i32, i32)> {
        let Self { length, drawn, margin, spacing } = self;
        let end = |(cell, count): (i32, i32)| margin + count * (cell + spacing) - spacing;
        if let Some(stated) = cell.zip(count) {
            return (end(stated) <= length).then_some(stated);
        }
        // The cells that fit if this many pixels follow the last.
        let leaving = |after: i32| {
            let room = length - margin - after + spacing;
            let (cell, count) = match cell {
                Some(cell) => (cell, room / (cell + spacing)),
                None => (room / count? - spacing, count?),
            };
            (cell > 0 && count > 0).then_some((cell, count))
        };
        // Tools differ on what follows the last cell: the margin, the spacing, both or neither. A
        // trailing margin that could be a cell counts as one, so that no art is lost. Cells of an
        // unknown size must not swallow the margin, so for them it is tried first.
        let mut endings = [0, spacing, margin, margin + spacing];
        if cell.is_none() {
            endings.swap(0, 2);
        }
        let exact = endings
            .into_iter()
            .find_map(|after| leaving(after).filter(|&cells| end(cells) + after == length));
        exact.or_else(|| leaving(0).filter(|&cells| drawn <= end(cells)))
    }
}

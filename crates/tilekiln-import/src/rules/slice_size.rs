//! `slice-size`: a file can't be cut as its `slice` key says. The check stage has the rest of this
//! rule, which is about the borders of nine-slices.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::counted;
use tilekiln_model::config::CellGrid;
use tilekiln_runtime::{CanvasPoint, CanvasRect, Size};

/// Reports a grid that does not fit its sheet, or that would leave some of its art over.
pub fn misfit(canvas: Size, grid: &CellGrid) -> Diagnostic {
    let count = grid.count.map(|count| format!("{}×{}", count.width, count.height));
    let (fault, help) = match (grid.cell, count) {
        (Some(cell), Some(count)) => (
            format!("is too small for {count} cells of {cell} px"),
            "correct the `size`, `count`, `origin`, `margin` or `spacing` in `slice`",
        ),
        (Some(cell), None) => (
            format!("is not a whole number of {cell} px cells"),
            "set `slice` to the size of one cell in pixels, with the `margin` and `spacing` of any \
             gaps; to leave the rest of the sheet out, add a `count` of columns and rows",
        ),
        (None, count) => (
            format!("can't be shared evenly among {} cells", count.unwrap_or_default()),
            "give the `margin` and `spacing` of any gaps; to leave the rest of the sheet out, add the cells' `size`",
        ),
    };
    Diagnostic::new(Rule::SliceSize, format!("the sheet is {canvas} px, which {fault}"), help)
}

/// Reports a rectangle in the settings that reaches past its sheet.
pub fn region_outside(name: &str, rect: CanvasRect, canvas: Size) -> Diagnostic {
    let CanvasPoint { x, y, .. } = rect.origin;
    let message = format!(
        "the region `{name}`, {} px at [{x}, {y}], is not within the {canvas} px sheet",
        rect.size
    );
    Diagnostic::new(Rule::SliceSize, message, "give its x, y, width and height, in that order")
}

/// Reports a `rows` list that has more names than the sheet has rows, or that ends before the last
/// drawn row.
pub fn row_count(names: usize, rows: usize) -> Diagnostic {
    let message = format!("`rows` lists {}, and the sheet has {rows}", counted(names, "row"));
    Diagnostic::new(
        Rule::SliceSize,
        message,
        "give a name for each row, and \"\" for one to leave out",
    )
}

/// Reports art that a `scale` would take past a limit. `cause` is the error for an image that size.
pub fn scaled_too_far(cause: &Diagnostic) -> Diagnostic {
    Diagnostic::new(
        Rule::SliceSize,
        format!("once it is scaled, {}", cause.message),
        "give it a smaller `scale`",
    )
}

/// Reports a `names` list that has more names than the sheet has cells, or that ends before the
/// last drawn cell.
pub fn name_count(names: usize, cells: usize) -> Diagnostic {
    let message = format!("`names` lists {names} cells, and the sheet has {cells}");
    Diagnostic::new(
        Rule::SliceSize,
        message,
        "give a name for each cell, row by row, and \"\" for one to leave out",
    )
}

pub fn too_many_frames(limit: usize) -> Diagnostic {
    let message = format!("its tags play over {limit} frames in all its cells together, the limit");
    Diagnostic::new(Rule::SliceSize, message, "split it into smaller files")
}

pub fn too_many_cells(count: usize, limit: usize) -> Diagnostic {
    let message = format!("`slice` makes {count} cells of it, and the limit is {limit}");
    Diagnostic::new(
        Rule::SliceSize,
        message,
        "set `slice` to the size of one cell in pixels, not the number of cells",
    )
}

//! `slice-size`: a file can't be cut as its `slice` key says. The check stage has the rest of this
//! rule, which is about the borders of nine-slices.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Size;

/// Reports a sheet that is not a whole number of cells.
pub fn remainder(canvas: Size, cell: Size) -> Diagnostic {
    let message =
        format!("the sheet is {canvas} px, which is not a whole number of {cell} px cells");
    let help = "set `slice` to the size of one cell in pixels, with the `margin` and `spacing` of any \
                gaps; or resize the sheet";
    Diagnostic::new(Rule::SliceSize, message, help)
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

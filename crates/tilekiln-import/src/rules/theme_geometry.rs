//! `theme-geometry`: a theme's replacement image differs from its original in frame count, sheet
//! size or pivot. The check stage has the rest of this rule, which compares canvases and bases (the
//! parts that stand on the grid).

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::position;
use tilekiln_runtime::{Offset, Size};

pub fn other_count(found: usize, wanted: usize) -> Diagnostic {
    let message = format!("it has {found} frames or cells, and its original has {wanted}");
    Diagnostic::new(Rule::ThemeGeometry, message, "give it as many as the original")
}

/// Reports a replacement sheet of the wrong size. It has no list of regions (its sprites'
/// rectangles) of its own, so its regions must be where the original's are.
pub fn other_sheet_size(found: Size, wanted: Size) -> Diagnostic {
    let message = format!("the sheet is {found} px, and its original is {wanted}");
    Diagnostic::new(
        Rule::ThemeGeometry,
        message,
        "paint over a copy of the original, or put its own `.json` or `.xml` beside it",
    )
}

/// Reports a pivot that has moved. `offset` is the replacement's pivot minus the original's. The
/// message gives it in words, and the diagnostic also carries it as data.
pub fn other_pivot(offset: Offset) -> Diagnostic {
    let message = format!("the pivot is {} that of its original", position(offset));
    Diagnostic::new(
        Rule::ThemeGeometry,
        message,
        "give it the original's pivot: all themes share one",
    )
    .off_by(offset)
}

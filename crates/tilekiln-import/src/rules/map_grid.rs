//! `map-grid`: a map is on another grid than the project's.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Grid;

use crate::documents::MapDocument;

/// `None` if the map is on this grid.
pub fn compare(map: &MapDocument, grid: Grid) -> Option<Diagnostic> {
    let own = map.grid();
    if own == grid.with_block_px(own.block_px) {
        return None;
    }
    let message = format!(
        "its grid is {}, of {} px, and that of the settings is {}, of {} px",
        own.shape.name(),
        own.tile,
        grid.shape.name(),
        grid.tile
    );
    Some(Diagnostic::new(
        Rule::MapGrid,
        message,
        "correct `[grid]`, or narrow the `match` of `[[maps]]` to leave this map out",
    ))
}

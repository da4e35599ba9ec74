//! `map-grid`: a map is on another grid than the project's.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::config::shape_name;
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
        shape_name(own),
        own.tile,
        shape_name(grid),
        grid.tile
    );
    Some(Diagnostic::new(
        Rule::MapGrid,
        message,
        "correct `[grid]`, or narrow the `match` of `[[maps]]` to leave this map out",
    ))
}

//! `map-grid`: a map's grid differs from the project's.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Grid;

use crate::documents::MapDocument;

/// Reports a map whose grid shape or tile size differs from `grid`. `None` if they match.
pub fn compare(map: &MapDocument, grid: Grid) -> Option<Diagnostic> {
    let map_grid = map.grid();
    // A map states no block height, so that is left out of the comparison.
    if map_grid == grid.with_block_px(map_grid.block_px) {
        return None;
    }
    let message = format!(
        "its grid is {}, of {} px, and that of the settings is {}, of {} px",
        map_grid.shape.name(),
        map_grid.tile,
        grid.shape.name(),
        grid.tile
    );
    Some(Diagnostic::new(
        Rule::MapGrid,
        message,
        "correct `[grid]`, or narrow the `match` of `[[maps]]` to leave this map out",
    ))
}

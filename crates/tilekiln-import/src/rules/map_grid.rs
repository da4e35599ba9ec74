//! `map-grid`: a map is painted with the exported tilesets, but its grid differs from the project's.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_runtime::Grid;

pub fn differs(of_map: Grid, of_project: Grid) -> Diagnostic {
    let describe = |grid: Grid| {
        let side = if grid.is_hexagonal() {
            format!(" with a side of {}", grid.side)
        } else {
            String::new()
        };
        format!("{}, of {} px{side}", grid.shape.name(), grid.tile)
    };
    let message = format!(
        "its grid is {}, and the exported tilesets that it uses are for that of the settings, which is {}",
        describe(of_map),
        describe(of_project)
    );
    Diagnostic::new(
        Rule::MapGrid,
        message,
        "correct `[grid]`, or narrow the `match` of `[[maps]]` to leave this map out",
    )
}

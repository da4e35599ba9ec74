//! `occlusion-over-cap`: a cell of a map or a board is hidden by too many tall cells.
//!
//! A board is a small map that is written in the settings. A cell's occlusion depth counts the tall
//! cells straight below it on the screen, and the cap is the map's `max_occlusion`.

use tilekiln_core::diagnostic::{Diagnostic, Subject};
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Map, MapContent};
use tilekiln_runtime::Cell;

use crate::CheckContext;
use crate::map_analysis::HiddenCell;

/// Reports the hidden cells. A map with very many has only its first ones reported, and the last
/// message counts the rest.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (map, analysis) in &context.maps {
        if let Some(cap) = map.max_occlusion {
            diagnostics
                .extend(analysis.hidden_cells.diagnostics(|hidden| describe(map, hidden, cap)));
        }
    }
    diagnostics
}

fn describe(map: &Map, hidden: &HiddenCell, cap: i32) -> Diagnostic {
    let (Cell { x, y }, depth) = (hidden.cell, hidden.sightline.depth);
    // A board is written row by row, and a map from an editor layer by layer.
    let (fact, line) = match &map.content {
        MapContent::Stacks(stacks) => (
            format!("of board `{}` has an occlusion depth of {depth}", map.name),
            stacks.row_lines[y as usize],
        ),
        MapContent::Layers(layers) => {
            let (_, nearest) = hidden.occluders[0];
            (
                format!(
                    "has an occlusion depth of {depth}, behind layer `{}`",
                    layers.name_of(nearest)
                ),
                layers.layers[nearest].line,
            )
        }
    };
    let occluders = hidden.occluders.iter().map(|&(Cell { x, y }, layer)| match map.layers() {
        Some(layers) => format!("({x}, {y}) of `{}`", layers.name_of(layer)),
        None => format!("({x}, {y})"),
    });
    let help = format!(
        "move or lower {} of the tall cells in front of it, such as {}; or raise `max_occlusion`",
        depth - cap,
        Vec::from_iter(occluders).join(", ")
    );
    Diagnostic::new(
        Rule::OcclusionOverCap,
        format!("cell ({x}, {y}) {fact}, and the cap is {cap}"),
        help,
    )
    .at(Origin { line: Some(line), ..map.origin.clone() }, &map.allow)
    .on_cell(hidden.cell)
    .showing(Subject::HiddenCell(hidden.sightline.clone()))
}

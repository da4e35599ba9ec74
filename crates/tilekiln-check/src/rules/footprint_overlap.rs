//! `footprint-overlap`: two tiles or objects of a map stand on the same ground, on layers that
//! forbid it.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::origin::Origin;
use tilekiln_model::catalog::{Layers, Map};

use crate::CheckContext;
use crate::map_analysis::Overlap;

/// Reports the overlaps on maps from an editor. A map with very many has only its first ones
/// reported, and the last message counts the rest.
pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for (map, analysis) in &context.maps {
        if let Some(layers) = map.layers() {
            diagnostics
                .extend(analysis.overlaps.diagnostics(|overlap| describe(map, layers, overlap)));
        }
    }
    diagnostics
}

fn describe(map: &Map, layers: &Layers, Overlap { cell, things }: &Overlap) -> Diagnostic {
    let [later, earlier] = things
        .each_ref()
        .map(|(name, layer)| format!("`{name}` of layer `{}`", layers.name_of(*layer)));
    let message = format!("{later} and {earlier} both stand on cell ({}, {})", cell.x, cell.y);
    let help = "move one of them, or give one that takes only part of its cell a `side` or a `box`";
    let origin = Origin { line: Some(layers.layers[things[0].1].line), ..map.origin.clone() };
    Diagnostic::new(Rule::FootprintOverlap, message, help).at(origin, &map.allow).on_cell(*cell)
}

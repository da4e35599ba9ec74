//! `base-off-grid`: a whole base is not in its place on the canvas.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::{movement, position};
use tilekiln_runtime::Offset;

use crate::subject::About;
use crate::{BaseAnalysis, CheckContext, Inspection};

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for inspection in &context.inspections {
        let Some((analysis, offset)) = misplaced(inspection) else { continue };
        diagnostics.push(describe(analysis, offset).about(inspection, analysis.drawing));

        // While the original is off, its replacements are held to where it belongs.
        let is_held = inspection.is_held_to(Rule::ThemeGeometry, context.settings);
        for replacement in inspection.artwork.usable_drawings().skip(1).filter(|_| is_held) {
            let own = inspection.offset_from_original(replacement).map(|apart| offset + apart);
            let diagnostic =
                own.filter(|&own| own != Offset::ZERO).map(|own| describe(analysis, own));
            diagnostics
                .extend(diagnostic.map(|diagnostic| diagnostic.about(inspection, replacement)));
        }
    }
    diagnostics
}

/// The original's base and its offset, if it is whole and not in its place.
pub fn misplaced<'a>(inspection: &'a Inspection) -> Option<(&'a BaseAnalysis<'a>, Offset)> {
    let analysis = inspection.base()?;
    Some((analysis, analysis.misplacement().filter(|&offset| offset != Offset::ZERO)?))
}

fn describe(analysis: &BaseAnalysis, offset: Offset) -> Diagnostic {
    let (base, art) = match analysis.is_terrain() {
        true => ("the fill tile's base", "the art of each tile"),
        false => ("the base", "the art"),
    };
    let has_anchor_on_it =
        analysis.is_placed_by_canvas() && analysis.declared_anchor == analysis.anchor_found();
    let with_anchor = if has_anchor_on_it { ", and its anchor with it" } else { "" };
    let message = format!("{base} is {} its place", position(offset));
    Diagnostic::new(
        Rule::BaseOffGrid,
        message,
        format!("move {art} {}{with_anchor}", movement(-offset)),
    )
    .off_by(offset)
}

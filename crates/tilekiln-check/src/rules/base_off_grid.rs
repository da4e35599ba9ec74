//! `base-off-grid`: a whole base (the diamond or hexagon that art stands on) is not in its place on the
//! canvas.
//!
//! A base is whole if it has the expected size. Replacements are the pictures that themes use in
//! place of the original.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_core::wording::{movement, position};
use tilekiln_runtime::Offset;

use crate::subject::About;
use crate::{BaseAnalysis, CheckContext, Inspection};

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for inspection in &context.inspections {
        for &(drawing, offset) in
            inspection.hexagons.iter().filter(|(_, offset)| *offset != Offset::ZERO)
        {
            diagnostics
                .push(off_its_place("the base", "the art", "", offset).about(inspection, drawing));
        }
        let Some((analysis, offset)) = misplaced(inspection) else { continue };
        diagnostics.push(describe(analysis, offset).about(inspection, analysis.drawing));

        // While the original is off, compare its replacements with where it belongs.
        if !inspection.is_subject_to(Rule::ThemeGeometry, context.settings) {
            continue;
        }
        // The usable drawings are the original, then the replacements with the same canvas size.
        for replacement in inspection.artwork.usable_drawings().skip(1) {
            let Some(apart) = inspection.offset_from_original(replacement) else { continue };
            let total = offset + apart;
            if total != Offset::ZERO {
                diagnostics.push(describe(analysis, total).about(inspection, replacement));
            }
        }
    }
    diagnostics
}

/// The original's base and its offset, if it is whole and not in its place. The offset is from the
/// nearest of the heights that the `levels` setting accepts.
pub fn misplaced<'a>(inspection: &'a Inspection) -> Option<(&'a BaseAnalysis<'a>, Offset)> {
    let analysis = inspection.base()?;
    Some((analysis, analysis.misplacement().filter(|&offset| offset != Offset::ZERO)?))
}

fn describe(analysis: &BaseAnalysis, offset: Offset) -> Diagnostic {
    let (base, art) = if analysis.is_terrain() {
        ("the fill tile's base", "the art of each tile")
    } else {
        ("the base", "the art")
    };
    let has_anchor_on_it =
        analysis.is_placed_by_canvas() && analysis.declared_anchor == analysis.anchor_found();
    let with_anchor = if has_anchor_on_it { ", and its anchor with it" } else { "" };
    off_its_place(base, art, with_anchor, offset)
}

fn off_its_place(base: &str, art: &str, with_anchor: &str, offset: Offset) -> Diagnostic {
    let message = format!("{base} is {} its place", position(offset));
    Diagnostic::new(
        Rule::BaseOffGrid,
        message,
        format!("move {art} {}{with_anchor}", movement(-offset)),
    )
    .off_by(offset)
}

#![doc = include_str!("base_off_grid.md")]

use tilekiln_runtime::Offset;

use super::{Complaint, Evidence, Violation};
use crate::check::{BaseAnalysis, Inspection};
use crate::finding::Rule;
use crate::wording::{movement, position};

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    let mut violations = Vec::new();
    for inspection in &evidence.inspections {
        let Some((analysis, offset)) = misplaced(inspection) else { continue };
        violations.push(describe(analysis, offset).about(inspection, analysis.drawing));

        // While the original is off, its replacements are held to where it belongs.
        let is_held = inspection.is_held_to(Rule::ThemeGeometry, evidence.settings);
        for replacement in inspection.artwork.usable_drawings().skip(1).filter(|_| is_held) {
            let own = inspection.offset_from_original(replacement).map(|apart| offset + apart);
            let complaint =
                own.filter(|&own| own != Offset::ZERO).map(|own| describe(analysis, own));
            violations.extend(complaint.map(|complaint| complaint.about(inspection, replacement)));
        }
    }
    violations
}

/// The original's base and its offset, if it is whole and not in its place.
pub fn misplaced<'a>(inspection: &'a Inspection) -> Option<(&'a BaseAnalysis<'a>, Offset)> {
    let analysis = inspection.base()?;
    Some((analysis, analysis.misplacement().filter(|&offset| offset != Offset::ZERO)?))
}

fn describe(analysis: &BaseAnalysis, offset: Offset) -> Complaint {
    let (base, art) = match analysis.is_terrain() {
        true => ("the fill tile's base", "the art of each tile"),
        false => ("the base", "the art"),
    };
    let has_anchor_on_it =
        analysis.is_placed_by_canvas() && analysis.declared_anchor == analysis.anchor_found();
    let with_anchor = if has_anchor_on_it { ", and its anchor with it" } else { "" };
    let message = format!("{base} is {} its place", position(offset));
    Complaint::new(message, format!("move {art} {}{with_anchor}", movement(-offset))).off_by(offset)
}

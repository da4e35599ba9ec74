//! `theme-geometry`: a theme's replacement differs from its original in canvas size or in base.
//!
//! A replacement is a picture that a theme uses instead of the original. A base is the diamond that
//! art stands on. It is whole if it is found in the pixels at the size that the settings expect.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::{Level, Rule};
use tilekiln_core::wording::{movement, position};
use tilekiln_model::catalog::{Artwork, Drawing};
use tilekiln_model::config::Settings;
use tilekiln_runtime::Offset;

use super::base_off_grid::misplaced;
use crate::subject::About;
use crate::{CheckContext, Inspection};

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for inspection in &context.inspections {
        for replacement in &inspection.artwork.replacements {
            let diagnostic = check_canvas(inspection.artwork, replacement)
                .or_else(|| check_base(inspection, replacement, context.settings));
            diagnostics
                .extend(diagnostic.map(|diagnostic| diagnostic.about(inspection, replacement)));
        }
    }
    diagnostics
}

/// Reports a replacement whose canvas size differs from the original's.
fn check_canvas(artwork: &Artwork, replacement: &Drawing) -> Option<Diagnostic> {
    let (wanted, found) = (artwork.canvas(), replacement.measurements.canvas);
    if found == wanted {
        return None;
    }
    let file = &artwork.origin().file;
    let message = format!("the canvas is {found} px, and that of {file} is {wanted}");
    let help = format!("resize the canvas to {wanted} px, with the base where the original's is");
    Some(Diagnostic::new(Rule::ThemeGeometry, message, help))
}

/// Reports a replacement whose base is missing or elsewhere, if the original has a whole base.
fn check_base(
    inspection: &Inspection,
    replacement: &Drawing,
    settings: &Settings,
) -> Option<Diagnostic> {
    let file = &inspection.artwork.origin().file;
    // Stop unless the original's base is whole. It need not be in its place.
    inspection.base()?.misplacement()?;
    let Some(offset) = inspection.offset_from_original(replacement) else {
        let message = format!("it has no whole base, and {file} has one");
        return Some(Diagnostic::new(Rule::ThemeGeometry, message, "redraw it over the original"));
    };
    // An original that is off the grid is a bad reference, and `base-off-grid` reports both
    // pictures.
    let is_reported = misplaced(inspection).is_some()
        && match settings.level(Rule::BaseOffGrid, &inspection.artwork.settings.allow) {
            Level::Error => true,
            Level::Allow => false,
            _ => inspection.base_of(replacement)?.is_in_place(),
        };
    if offset == Offset::ZERO || is_reported {
        return None;
    }
    let message = format!("the base is {} that of {file}", position(offset));
    Some(
        Diagnostic::new(
            Rule::ThemeGeometry,
            message,
            format!("move the art {}", movement(-offset)),
        )
        .off_by(offset),
    )
}

//! `base-overhang`: art with no whole base hangs below where its base would be.
//!
//! A base is the diamond that art stands on. It is whole if it is found in the pixels at the size
//! that the settings expect.

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_core::finding::Rule;
use tilekiln_model::config::Key;
use tilekiln_runtime::Offset;

use crate::{BaseAnalysis, CheckContext};

/// Art may hang this many pixels below its base.
const TOLERANCE: i32 = 2;

pub fn check(context: &CheckContext) -> Vec<Diagnostic> {
    context.check_bases(|analysis| {
        // Other rules judge art that has a whole base, or must have one.
        if analysis.is_checked_as_full() || analysis.is_terrain() {
            return None;
        }
        let overhang = overhang(analysis)?;
        let message = format!("the art hangs {overhang} px below its base");
        let help = format!(
            "move it {overhang} px up, or set `{}` if it is sunken on purpose",
            levels_for(analysis, overhang)
        );
        Some(Diagnostic::new(Rule::BaseOverhang, message, help).off_by(Offset::new(0, overhang)))
    })
}

/// The `levels` setting (the base's accepted vertical offsets) that allows an overhang of this many
/// pixels: the current levels, and one more that is so far below the deepest.
pub fn levels_for(analysis: &BaseAnalysis, overhang: i32) -> Key {
    let levels = &analysis.settings.levels;
    Key::Levels([&levels[..], &[levels.iter().copied().fold(0, i32::max) + overhang]].concat())
}

/// How many pixels the lowest opaque pixel is below the base's bottom tip, after allowing for the
/// `outline` and the deepest of the `levels`. `None` if that is within the tolerance, or if no
/// pixel is opaque.
pub fn overhang(analysis: &BaseAnalysis) -> Option<i32> {
    let BaseAnalysis { base, settings, .. } = analysis;
    // A declared anchor is trusted, so the base is taken to be around it.
    let moved = analysis.anchoring.anchor - base.anchor(settings.thickness);
    let sunken = settings.levels.iter().copied().fold(0, i32::max);
    let lowest = analysis.art.underside().map(|point| point.y).max()?;
    Some(lowest - base.outline - sunken - (base.bottom() + moved.y))
        .filter(|&overhang| overhang > TOLERANCE)
}

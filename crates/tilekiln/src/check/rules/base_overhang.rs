#![doc = include_str!("base_overhang.md")]

use tilekiln_runtime::Offset;

use super::{Complaint, Evidence, Violation};
use crate::check::BaseAnalysis;

const TOLERATED: i32 = 2;

pub fn check<'a>(evidence: &'a Evidence) -> Vec<Violation<'a>> {
    evidence.judge_bases(|analysis| {
        if analysis.is_judged_full() || analysis.is_terrain() {
            return None;
        }
        let overhang = overhang(analysis)?;
        let message = format!("the art hangs {overhang} px below its base");
        let help = format!(
            "move it {overhang} px up, or set `{}` if it is sunken on purpose",
            levels_for(analysis, overhang)
        );
        Some(Complaint::new(message, help).off_by(Offset::new(0, overhang)))
    })
}

/// The key that allows for an overhang.
pub fn levels_for(analysis: &BaseAnalysis, overhang: i32) -> String {
    let levels = &analysis.settings.levels;
    format!(
        "levels = {:?}",
        [&levels[..], &[levels.iter().copied().fold(0, i32::max) + overhang]].concat()
    )
}

/// How far the lowest opaque pixel is below the base's bottom tip, if that is too far.
pub fn overhang(analysis: &BaseAnalysis) -> Option<i32> {
    let BaseAnalysis { base, settings, .. } = analysis;
    // A declared anchor is trusted, so the base is taken to be around it.
    let moved = analysis.anchoring.anchor - base.anchor(settings.thickness);
    let sunken = settings.levels.iter().copied().fold(0, i32::max);
    let lowest = analysis.art.underside().map(|point| point.y).max()?;
    Some(lowest - base.outline - sunken - (base.bottom() + moved.y))
        .filter(|&overhang| overhang > TOLERATED)
}

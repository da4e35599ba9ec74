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
        if overhang <= TOLERATED {
            return None;
        }
        let message = format!("the art hangs {overhang} px below its base");
        let help =
            format!("move it {overhang} px up, or correct its `margin`, `anchor` or `footprint`");
        Some(Complaint::new(message, help).off_by(Offset::new(0, overhang)))
    })
}

/// How far the lowest opaque pixel is below the base's bottom tip.
fn overhang(analysis: &BaseAnalysis) -> Option<i32> {
    let BaseAnalysis { base, settings, .. } = analysis;
    // A declared anchor is trusted, so the base is taken to be around it.
    let moved = analysis.anchoring.anchor - base.anchor(settings.thickness);
    let sunken = settings.levels.iter().copied().fold(0, i32::max);
    let lowest = analysis.art.underside().map(|point| point.y).max()?;
    Some(lowest - base.outline - sunken - (base.bottom() + moved.y))
}

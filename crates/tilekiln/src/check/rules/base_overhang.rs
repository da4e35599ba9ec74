#![doc = include_str!("base_overhang.md")]

use tilekiln_runtime::Offset;

use crate::check::Survey;
use crate::{Finding, Rule};

const TOLERATED: i32 = 2;

pub fn check(survey: &Survey) -> Option<Finding> {
    if survey.is_judged_full() || survey.is_terrain() {
        return None;
    }
    let Survey { base, settings, .. } = survey;
    // A declared anchor is trusted, so the base is taken to be around it.
    let moved = survey.stance.anchor - base.anchor(settings.thickness);
    let sunken = settings.levels.iter().copied().fold(0, i32::max);
    let lowest = survey.picture.underside().iter().map(|point| point.y).max()?;
    let overhang = lowest - base.outline - sunken - (base.bottom() + moved.y);
    (overhang > TOLERATED).then(|| {
        let message = format!("the art hangs {overhang} px below its base");
        let help =
            format!("move it {overhang} px up, or correct its `margin`, `anchor` or `footprint`");
        let offset = Some(Offset::new(0, overhang));
        Finding { offset, ..survey.finding(Rule::BaseOverhang, message, help) }
    })
}

#![doc = include_str!("block_height_mismatch.md")]

use crate::check::Survey;
use crate::{Finding, Rule};

pub fn check(survey: &Survey) -> Option<Finding> {
    let (declared, block_px) = (survey.settings.block_height?, survey.base.grid.block_px);
    // A blank frame has no height to compare.
    survey.picture.top()?;
    let rise = survey.base.rise(&survey.picture, survey.stance.anchor);
    ((rise - declared * block_px).abs() >= block_px).then(|| {
        let message = format!(
            "`block_height` is {declared}, or {} px, but the art rises {rise} px",
            declared * block_px
        );
        let help = format!("set `block_height = {}`, or redraw it that tall", rise / block_px);
        survey.finding(Rule::BlockHeightMismatch, message, help)
    })
}

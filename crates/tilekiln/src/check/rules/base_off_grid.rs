#![doc = include_str!("base_off_grid.md")]

use tilekiln_runtime::Offset;

use crate::check::Survey;
use crate::wording::{movement, position};
use crate::{Finding, Rule};

pub fn check(survey: &Survey) -> Option<Finding> {
    let offset = survey.misplacement().filter(|&offset| offset != Offset::ZERO)?;
    let (base, art) = match survey.is_terrain() {
        true => ("the fill tile's base", "the art of each tile"),
        false => ("the base", "the art"),
    };
    let message = format!("{base} is {} its place", position(offset));
    let help = format!("move {art} {}{}", movement(-offset), survey.or_run_fix());
    Some(Finding { offset: Some(offset), ..survey.finding(Rule::BaseOffGrid, message, help) })
}

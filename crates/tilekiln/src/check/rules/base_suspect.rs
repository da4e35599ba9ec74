#![doc = include_str!("base_suspect.md")]

use super::base_missing::describe;
use crate::check::{Edges, Sighting, Survey};
use crate::config::BaseMode;
use crate::{Finding, Rule};

pub fn check(survey: &Survey) -> Option<Finding> {
    let looks_like_a_tile = matches!(
        survey.sighting,
        Sighting::Cropped(_) | Sighting::Other(Edges { are_firm: true, .. })
    );
    let is_suspect = survey.settings.base == BaseMode::Auto && looks_like_a_tile;
    let (message, help) = describe(survey).filter(|_| is_suspect)?;
    Some(survey.finding(Rule::BaseSuspect, message, help))
}

#![doc = include_str!("anchor_off_centre.md")]

use crate::check::Survey;
use crate::wording::position;
use crate::{Finding, Rule};

pub fn check(survey: &Survey) -> Option<Finding> {
    let (declared, found) = (survey.settings.anchor?, survey.anchor_found()?);
    (declared != found).then(|| {
        let offset = declared - found;
        let message = format!("the anchor is {} the centre of the base", position(offset));
        let help = format!("put the anchor at [{}, {}], or declare none", found.x, found.y);
        Finding { offset: Some(offset), ..survey.finding(Rule::AnchorOffCentre, message, help) }
    })
}

#![doc = include_str!("theme_geometry.md")]

use tilekiln_runtime::Offset;

use crate::check::{Sighting, Survey};
use crate::config::Settings;
use crate::load::{Asset, Drawing};
use crate::wording::{movement, position};
use crate::{Finding, Level, Rule};

pub fn check(asset: &Asset, original: Option<&Survey>, settings: &Settings) -> Vec<Finding> {
    let finding = |replacement: &Drawing| {
        let finding = other_canvas(asset, replacement)
            .or_else(|| other_base(original?, replacement, settings))?;
        Some(Finding { theme: replacement.source.theme.clone(), ..finding })
    };
    asset.replacements.iter().filter_map(finding).collect()
}

fn other_canvas(asset: &Asset, replacement: &Drawing) -> Option<Finding> {
    let (wanted, found) = (asset.picture().canvas(), replacement.picture.canvas());
    (found != wanted).then(|| {
        let message = format!("the canvas is {found} px, and that of {} is {wanted}", asset.file());
        let help =
            format!("resize the canvas to {wanted} px, with the base where the original's is");
        Finding::new(Rule::ThemeGeometry, &replacement.source.file, message, help)
    })
}

fn other_base(original: &Survey, replacement: &Drawing, settings: &Settings) -> Option<Finding> {
    let Sighting::Whole(wanted) = original.sighting else { return None };
    let file = &replacement.source.file;
    let survey = Survey::new(file, &replacement.picture, original.settings, settings.grid)?;
    let Sighting::Whole(found) = survey.sighting else {
        let message = format!("it has no whole base, and {} has one", original.file);
        return Some(survey.finding(Rule::ThemeGeometry, message, "redraw it over the original"));
    };
    // When only the original is off the grid, it is the one to mend, and has its own finding.
    let original_is_to_blame = original.misplacement() != Some(Offset::ZERO)
        && survey.misplacement() == Some(Offset::ZERO)
        && settings.level(Rule::BaseOffGrid, &original.settings.allow) != Level::Allow;
    let offset = found - wanted;
    (offset != Offset::ZERO && !original_is_to_blame).then(|| {
        let message = format!("the base is {} that of {}", position(offset), original.file);
        let help = format!("move the art {}{}", movement(-offset), survey.or_run_fix());
        Finding { offset: Some(offset), ..survey.finding(Rule::ThemeGeometry, message, help) }
    })
}

#![doc = include_str!("sprite_too_large.md")]

use crate::config::Settings;
use crate::load::Asset;
use crate::terrain::Sheet;
use crate::{Finding, Rule};

pub fn check(asset: &Asset, settings: &Settings) -> Option<Finding> {
    let size = match asset.settings().terrain {
        Some(_) => Sheet::of(asset.picture(), asset.settings(), settings.grid)?.face.canvas,
        None => {
            let baked = settings.themes.iter().filter(|theme| theme.bake);
            let inks = baked.map(|theme| asset.picture_in(&theme.name).ink().bounds());
            asset.kept_region(asset.picture().canvas(), inks).size
        }
    };
    let (most, extrude) = (settings.atlas.max_size, settings.atlas.extrude);
    let needed = size.width.max(size.height) + 2 * extrude;
    (size.area() > 0 && needed > most).then(|| {
        let message = format!(
            "it is {size} px with {extrude} px of extrusion around it, and a page is at most {most} px"
        );
        let enough = (needed as u32).next_power_of_two();
        let help = format!("set `max_size = {enough}` under `[atlas]`, or make the art smaller");
        Finding::new(Rule::SpriteTooLarge, asset.file(), message, help)
    })
}

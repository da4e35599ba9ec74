#![doc = include_str!("base_missing.md")]

use crate::check::{Edges, Sighting, Survey};
use crate::config::BaseMode;
use crate::wording::{movement, position};
use crate::{Finding, Rule};

pub fn check(survey: &Survey) -> Option<Finding> {
    let (message, help) = describe(survey).filter(|_| survey.settings.base == BaseMode::Full)?;
    Some(survey.finding(Rule::BaseMissing, message, help))
}

/// What was found in place of a whole base, and the remedy.
pub fn describe(survey: &Survey) -> Option<(String, String)> {
    let (wanted, cells) = (survey.base.size(), survey.base.footprint);
    let needs = format!("a {}×{} footprint needs one of {wanted} px", cells.x, cells.y);
    let redraw = "redraw it over `tilekiln template`";
    let or_free = match survey.is_terrain() {
        true => "",
        false => ", or set `base = \"free\"` if it is a prop or a character",
    };
    Some(match survey.sighting {
        Sighting::Whole(_) => return None,
        Sighting::Nothing => (format!("no base was found; {needs}"), format!("{redraw}{or_free}")),
        Sighting::Cropped(offset) => (
            format!(
                "the canvas cuts off the base's tip: it is about {} its place",
                position(offset)
            ),
            format!("move the art {} and draw the tip again", movement(-offset)),
        ),
        Sighting::Other(edges) => {
            let (tile, width) = (survey.base.grid.tile, edges.left + edges.right);
            let height = (width * tile.height + tile.width / 2) / tile.width;
            let message = match (width - wanted.width).abs() > 2 {
                true => format!("the base is {width}×{height} px; {needs}"),
                false => format!(
                    "the base is {width}×{height} px, but its edges are not those of a {}×{} footprint",
                    cells.x, cells.y
                ),
            };
            match footprint_of(edges, tile.width).filter(|&found| found != <[i32; 2]>::from(cells))
            {
                Some(found) if !survey.is_terrain() => {
                    (message, format!("set `footprint = {found:?}` for it, or {redraw}"))
                }
                _ => (message, format!("{redraw}{or_free}")),
            }
        }
    })
}

/// The footprint that these edges fit, if they are about whole cells long.
fn footprint_of(edges: Edges, tile_width: i32) -> Option<[i32; 2]> {
    let cells = |length: i32| {
        let count = (2 * length + tile_width / 2) / tile_width;
        (count > 0 && (2 * length - count * tile_width).abs() <= 4 + tile_width / 16)
            .then_some(count)
    };
    Some([cells(edges.left)?, cells(edges.right)?])
}

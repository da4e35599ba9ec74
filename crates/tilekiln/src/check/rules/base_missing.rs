#![doc = include_str!("base_missing.md")]

use tilekiln_runtime::{CanvasPoint, CanvasRect};

use crate::check::{Edges, Sighting, Survey};
use crate::config::BaseMode;
use crate::picture::is_opaque;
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
    let (canvas, ink) = (survey.picture.canvas(), survey.picture.ink());
    Some(match survey.sighting {
        Sighting::Whole(_) => return None,
        _ if ink.bounds().is_empty() => {
            ("it is blank".into(), "show its layers and save it again, or remove it".into())
        }
        _ if CanvasRect::of_size(canvas).pixels().all(|at| is_opaque(ink.get(at))) => (
            "no base was found, since no pixel is transparent".into(),
            "export it without its background, or set `base = \"none\"` if it is not on the grid"
                .into(),
        ),
        _ if is_sheet(survey) => (
            format!("no one base was found across its {} px; {needs}", canvas.width),
            format!("if it is a sheet, set `terrain` or `slice` for it; else {redraw}{or_free}"),
        ),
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
                Some(found @ [x, y]) if !survey.is_terrain() => {
                    let other = if x == y { "export it at 100% if it is scaled" } else { redraw };
                    (message, format!("set `footprint = {found:?}` for it, or {other}"))
                }
                _ => (message, format!("{redraw}{or_free}")),
            }
        }
    })
}

/// Whole tiles wide, with several tips on its lowest row.
fn is_sheet(survey: &Survey) -> bool {
    let (underside, tile) = (survey.picture.underside(), survey.base.grid.tile);
    let lowest = survey.picture.ink().bounds().bottom();
    let tips = Vec::from_iter(underside.iter().filter(|point| point.y == lowest));
    let are_apart = |pair: &[&CanvasPoint]| pair[1].x - pair[0].x > tile.width / 2;
    let width = survey.base.canvas.width;
    width > survey.base.size().width && width % tile.width == 0 && tips.windows(2).any(are_apart)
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

//! `report.html`: the findings by their causes, each beside a picture of it, in one file.

mod figure;
mod listing;
mod tile_pair;

use rayon::prelude::*;

use super::web::{Page, data_block};
use crate::check::Checked;
use crate::error::Result;
use crate::finding::{Level, Report};
use crate::store::{OutputFile, Pixels, Staging};
use listing::Listing;

pub const REPORT: &str = "report.html";

const SCRIPT: &str = concat!(
    include_str!("script/drawing.js"),
    include_str!("script/figure.js"),
    include_str!("script/sightline.js"),
    include_str!("script/findings.js"),
    include_str!("script/overview.js"),
    include_str!("script/sprites.js"),
    include_str!("script/main.js"),
);

/// Findings go without a figure once those before them take this many bytes,
const MOST_FIGURE_BYTES: usize = 8 << 20;
/// or have had this many pixels decoded.
const MOST_PIXELS: usize = 1 << 26;
const FIGURES_AT_ONCE: usize = 16;

pub fn export(
    checked: &Checked,
    has_settings: bool,
    pixels: &Pixels,
    staging: &Staging,
) -> Result<OutputFile> {
    let (report, causes) = (&checked.report, checked.causes());
    let (listing, headline) = (Listing::of(checked, &causes), headline(report, has_settings));
    let body = format!(include_str!("body.html"), headline = headline, totals = report.totals())
        + &data_block("listing", &listing);
    let title = &format!("tilekiln: {headline}");
    let mut html =
        Page { title, style: include_str!("style.css"), body: &body, script: SCRIPT }.html();

    // These come after the script, so that the page is usable before they have been read.
    html += &figures(checked, &listing.places, pixels)?;
    html += &data_block("sprites", &listing::sprites(checked));
    staging.put_file(REPORT, html.as_bytes())
}

fn headline(report: &Report, has_settings: bool) -> &'static str {
    match report.findings.iter().map(|finding| finding.level).max() {
        Some(Level::Error) => "Some art needs mending",
        _ if !has_settings => "There are no settings, so alignment was not checked",
        Some(Level::Warn) => "The art builds, with warnings",
        Some(_) => "The art builds, with notes",
        None => "No faults found",
    }
}

/// Those of as many of these findings as there is room for.
fn figures(checked: &Checked, places: &[usize], pixels: &Pixels) -> Result<String> {
    let mut pixels_left = MOST_PIXELS;
    let is_affordable = |&&place: &&usize| {
        let cost =
            checked.subjects[place].map_or(0, |one| one.drawing.measurements.ink.size.area());
        pixels_left.checked_sub(cost).map(|left| pixels_left = left).is_some()
    };
    let affordable = Vec::from_iter(places.iter().filter(is_affordable));

    let mut html = String::new();
    for batch in affordable.chunks(FIGURES_AT_ONCE) {
        let block = |&&place: &&usize| {
            let figure = figure::of(checked, place, pixels)?;
            Ok(figure
                .map_or_else(String::new, |figure| data_block(&format!("figure-{place}"), &figure)))
        };
        let blocks = batch.par_iter().map(block).collect::<Result<String>>()?;
        if html.len() + blocks.len() > MOST_FIGURE_BYTES {
            break;
        }
        html += &blocks;
    }
    Ok(html)
}

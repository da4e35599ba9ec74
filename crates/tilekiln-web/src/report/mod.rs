//! Writes `report.html`: a single file that lists the findings (errors, warnings and notes),
//! grouped by their likely cause, each beside a figure.

mod figure;
mod listing;
mod tile_pair;

use rayon::prelude::*;
use tilekiln_check::Checked;
use tilekiln_core::diagnostic::Subject;
use tilekiln_core::error::{Error, Result};
use tilekiln_core::finding::{Level, Report};
use tilekiln_core::store::{OutputFile, Pixels, Staging};

use crate::page::{Page, data_block, json};
use figure::Figure;
pub use figure::data_url;
use listing::Listing;

pub const PAGE: &str = "report.html";

const SCRIPT: &str = include_str!("../../pages/bundle/report.js");

/// The budget for all figures, in bytes of JSON. The batch that would exceed it is dropped whole,
/// and later findings get no figure either.
const MAX_FIGURE_BYTES: usize = 8 << 20;
/// The budget for all figures, in decoded pixels. A finding that would exceed it gets no figure.
const MAX_DECODED_PIXELS: usize = 1 << 26;
/// How many figures are rendered in parallel between checks of the byte budget.
const FIGURES_PER_BATCH: usize = 16;

/// Writes the report to the staging folder, ready to be published. `has_settings` says whether the
/// project has a settings file.
pub fn write(
    checked: &Checked,
    has_settings: bool,
    pixels: &Pixels,
    staging: &Staging,
) -> Result<OutputFile> {
    let (report, causes) = (&checked.report, checked.causes());
    let (listing, headline) = (Listing::of(checked, &causes), headline(report, has_settings));
    let mut html = page(headline, &report.totals(), &listing);
    // These blocks follow the script, so that the page is usable before the browser has read them.
    for (place, figure) in figures(checked, &listing.places, pixels)? {
        html += &data_block(&format!("figure-{place}"), &figure);
    }
    html += &data_block("sprites", &listing::sprites(checked));
    staging.put_file(PAGE, html.as_bytes())
}

/// Stages a report that has only the error which stopped the run.
pub fn write_failure(error: &Error, staging: &Staging) -> Result<OutputFile> {
    let html =
        page("The run failed", "", &Listing::default()) + &data_block("error", &error.to_string());
    staging.put_file(PAGE, html.as_bytes())
}

/// `headline` and `totals` are inserted unescaped, so they must be our own words.
fn page(headline: &str, totals: &str, listing: &Listing) -> String {
    let body =
        format!(include_str!("../../pages/report/body.html"), headline = headline, totals = totals);
    let page = Page {
        title: &format!("tilekiln: {headline}"),
        style: concat!(
            include_str!("../../pages/report/page.css"),
            include_str!("../../pages/report/style.css")
        ),
        body: &(body + &data_block("listing", listing)),
        script: SCRIPT,
    };
    page.html()
}

/// Returns what the report shows, for the editor's page.
#[cfg(feature = "editor")]
pub fn data(checked: &Checked, pixels: &Pixels) -> Result<serde_json::Value> {
    let causes = checked.causes();
    let listing = Listing::of(checked, &causes);
    Ok(serde_json::json!({
        "totals": checked.report.totals(),
        "figures": std::collections::BTreeMap::from_iter(figures(checked, &listing.places, pixels)?),
        "sprites": listing::sprites(checked),
        "listing": listing,
    }))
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

/// Renders the figures of the findings at these indices in the report, until the budgets of pixels
/// and bytes are spent.
fn figures(checked: &Checked, indices: &[usize], pixels: &Pixels) -> Result<Vec<(usize, Figure)>> {
    let (mut affordable, mut pixels_left) = (Vec::new(), MAX_DECODED_PIXELS);
    for &place in indices {
        let cost = match (checked.drawings[place], checked.subjects[place].as_deref()) {
            (Some(inspected), _) => inspected.drawing.measurements.ink.size.area(),
            (None, Some(Subject::Picture(art))) => art.file.canvas.area(),
            (None, _) => 0,
        };
        if cost <= pixels_left {
            pixels_left -= cost;
            affordable.push(place);
        }
    }

    let (mut figures, mut bytes) = (Vec::new(), 0);
    for batch in affordable.chunks(FIGURES_PER_BATCH) {
        let drawn = batch
            .par_iter()
            .map(|&place| Ok(figure::of(checked, place, pixels)?.map(|figure| (place, figure))));
        let drawn = Vec::from_iter(drawn.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        bytes += json(&drawn).len();
        if bytes > MAX_FIGURE_BYTES {
            break;
        }
        figures.extend(drawn);
    }
    Ok(figures)
}

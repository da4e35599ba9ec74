//! `report.html`: each finding beside a picture of it, in one file.

mod figure;
mod tile_pair;

use rayon::prelude::*;

use super::markup::escaped;
use crate::check::{Checked, Subject};
use crate::error::Result;
use crate::finding::{Finding, Level, Unaccepted};
use crate::store::{OutputFile, Pixels, Staging};

pub const REPORT: &str = "report.html";
/// Findings go without a figure once those before them have this many pixels.
const MOST_PIXELS_IN_ALL: usize = 1 << 26;

pub fn export<'a>(checked: &Checked<'a>, pixels: &Pixels, staging: &Staging) -> Result<OutputFile> {
    let report = &checked.report;
    let mut room = MOST_PIXELS_IN_ALL;
    let if_there_is_room = |subject: &Option<Subject<'a>>| {
        room = room.checked_sub(figure::pixel_count((*subject)?)?)?;
        *subject
    };
    let subjects = Vec::from_iter(checked.subjects.iter().map(if_there_is_room));
    let card = |(finding, subject): (&Finding, Option<Subject>)| {
        let figure = subject.map(|subject| figure::draw(finding, subject, pixels)).transpose()?;
        Ok(card(finding, &figure.unwrap_or_default()))
    };
    let cards: String =
        report.findings.par_iter().zip(subjects).map(card).collect::<Result<_>>()?;
    let notes: String = report
        .notes
        .iter()
        .chain(&report.composed)
        .chain(&report.guard_advice())
        .map(|note| format!("<p class=advice>{}</p>\n", prose(note)))
        .collect();
    let headline = match report.findings.iter().map(|finding| finding.level).max() {
        Some(Level::Error) => "Some art needs mending",
        Some(Level::Warn) => "The art builds, with warnings",
        Some(_) => "The art builds, with notes",
        None => "No faults found",
    };
    let html = format!(
        include_str!("page.html"),
        style = include_str!("style.css"),
        headline = headline,
        totals = report.totals(),
        notes = notes,
        unaccepted = unaccepted(&report.unaccepted),
        cards = cards,
    );
    staging.put_file(REPORT, html.as_bytes())
}

fn unaccepted(art: &[Unaccepted]) -> String {
    if art.is_empty() {
        return String::new();
    }
    let item = |one: &Unaccepted| {
        let change = if one.is_new { "new" } else { "redrawn" };
        format!(
            "<li><code>{}</code> is {change}, in {}</li>\n",
            escaped(&one.sprite),
            escaped(&one.file)
        )
    };
    let items = String::from_iter(art.iter().map(item));
    format!(
        "<details><summary>Not accepted yet: {}</summary><ul>\n{items}</ul></details>\n",
        art.len()
    )
}

fn card(finding: &Finding, figure: &str) -> String {
    let paragraphs = finding.rule.explanation().split("\n\n");
    format!(
        "<article class={severity}>{figure}<div>\n<p class=rule>{severity} · {rule}</p>\n\
         <h2>{place}</h2>\n<p>{message}.</p>\n<p class=help>{help}</p>\n\
         <details><summary>About this rule</summary>{about}</details>\n</div></article>\n",
        severity = finding.severity(),
        rule = finding.rule,
        place = escaped(&finding.place()),
        message = prose(&finding.message),
        help = prose(&finding.help),
        about = paragraphs
            .map(|text| format!("<p>{}</p>", prose(&text.replace('\n', " "))))
            .collect::<String>(),
    )
}

/// Escapes the text, and sets what is between backticks as code.
fn prose(text: &str) -> String {
    let spans = text.split('`').map(escaped).enumerate();
    spans.map(|(n, span)| if n % 2 == 1 { format!("<code>{span}</code>") } else { span }).collect()
}

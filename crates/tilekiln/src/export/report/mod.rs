//! `report.html`: each finding beside a picture of it, in one file.

mod figure;

use rayon::prelude::*;
use tilekiln_runtime::Grid;

use super::markup::escaped;
use super::{File, Store};
use crate::Finding;
use crate::check::Checked;
use crate::error::Result;
use crate::load::Asset;

pub const REPORT: &str = "report.html";

pub fn export(checked: &Checked, grid: Option<Grid>, store: &impl Store) -> Result<File> {
    let report = &checked.report;
    let findings = report.findings.par_iter().zip(&checked.subjects);
    let cards: String = findings.map(|(finding, subject)| card(finding, *subject, grid)).collect();
    let notes: String =
        report.notes.iter().map(|note| format!("<p class=note>{}</p>\n", prose(note))).collect();
    let headline = match (report.has_errors(), report.findings.is_empty()) {
        (true, _) => "Some art needs mending",
        (false, false) => "The art builds, with warnings",
        (false, true) => "No faults found",
    };
    let html = format!(
        include_str!("page.html"),
        style = include_str!("style.css"),
        headline = headline,
        totals = report.totals(),
        notes = notes,
        cards = cards,
    );
    File::put(REPORT, html.as_bytes(), store)
}

fn card(finding: &Finding, subject: Option<&Asset>, grid: Option<Grid>) -> String {
    let paragraphs = finding.rule.explanation().split("\n\n");
    format!(
        "<article class={severity}>{figure}<div>\n<p class=rule>{severity} · {rule}</p>\n\
         <h2>{place}</h2>\n<p>{message}.</p>\n<p class=help>{help}</p>\n\
         <details><summary>About this rule</summary>{about}</details>\n</div></article>\n",
        severity = finding.severity(),
        figure = subject.and_then(|asset| figure::draw(finding, asset, grid)).unwrap_or_default(),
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

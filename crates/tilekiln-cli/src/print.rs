//! Results, in each format.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use tilekiln::Report;

use crate::arguments::Format;
use crate::github::annotation;

pub struct Printer {
    pub format: Format,
    /// The folder that findings are relative to.
    pub project: PathBuf,
}

/// What a command has to say.
pub struct Outcome {
    /// All of it, for programs.
    pub json: Value,
    /// For people, before the findings.
    pub lines: Vec<String>,
    pub report: Option<Report>,
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        Self { json: json!(report), lines: Vec::new(), report: Some(report) }
    }
}

impl Printer {
    pub fn outcome(&self, outcome: &Outcome) {
        if self.format == Format::Json {
            return line(&outcome.json.to_string());
        }
        outcome.lines.iter().for_each(|text| line(text));
        let Some(report) = &outcome.report else { return };
        for finding in &report.findings {
            line(&match self.format {
                Format::Github => {
                    let (level, title) = (finding.severity(), finding.rule.name());
                    // A job's log does not show the `file` property.
                    let message =
                        format!("{}: {}\nhelp: {}", finding.file, finding.message, finding.help);
                    annotation(
                        level,
                        title,
                        Some((&finding.file, finding.line)),
                        &message,
                        &self.project,
                    )
                }
                _ => format!("{finding}\n"),
            });
        }
        for note in &report.notes {
            line(&match self.format {
                Format::Github => annotation("notice", "tilekiln", None, note, &self.project),
                _ => format!("note: {}\n", printable(note)),
            });
        }
        line(&report.totals());
        if let Some(page) = report.html.as_ref().filter(|_| !report.findings.is_empty()) {
            line(&format!("see them drawn in {}", printable(&page.to_string_lossy())));
        }
    }

    pub fn error(&self, error: &(dyn Error + 'static)) {
        match self.format {
            Format::Human => eprintln!("error: {error}"),
            Format::Json => line(&json!({ "error": error.to_string() }).to_string()),
            Format::Github => {
                let place = error.downcast_ref().and_then(tilekiln::Error::location);
                let place = place.map(|(file, line)| (file, Some(line)));
                line(&annotation("error", "tilekiln", place, &error.to_string(), &self.project));
            }
        }
    }
}

/// A file's name can't start a line of its own, or steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// A closed pipe, as after `| head`, is no reason to panic or to change the exit code.
fn line(text: &str) {
    _ = writeln!(io::stdout(), "{text}");
}

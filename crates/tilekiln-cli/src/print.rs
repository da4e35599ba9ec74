//! Prints results and errors as text, as JSON or as GitHub Actions annotations.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};
use tilekiln::{Finding, Level, Report};

use crate::arguments::Format;
use crate::github::{self, annotation};

/// How many findings of one rule and severity are printed for a file. A misaligned sheet has a
/// finding for each of its sprites, which would bury all the others.
const MAX_SIMILAR_FINDINGS: usize = 10;

pub struct Printer {
    pub format: Format,
    /// The project root, which the findings' paths are relative to.
    pub project: PathBuf,
}

/// The result of a command, ready to print in any format.
pub struct Outcome {
    /// The whole result, for `--format json`.
    pub json: Value,
    /// The lines that the other formats print before the findings.
    pub lines: Vec<String>,
    pub report: Option<Report>,
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Self {
        Self { json: json!(report), lines: Vec::new(), report: Some(report) }
    }
}

impl Printer {
    /// Prints a command's result on standard output. The GitHub format also appends the findings to
    /// the job summary.
    pub fn outcome(&self, outcome: &Outcome) -> Result<(), PrintError> {
        if self.format == Format::Json {
            return print_line(&json_text(&outcome.json));
        }
        for text in &outcome.lines {
            print_line(text)?;
        }
        let Some(report) = &outcome.report else { return Ok(()) };
        if self.format == Format::Github {
            for finding in &report.findings {
                print_line(&self.annotation_of(finding))?;
            }
        } else {
            for findings in report.findings.chunk_by(|a, b| a.file == b.file) {
                print_file_findings(findings)?;
            }
        }
        // `advice` is about sprites that could move unnoticed, and `composed` lists the terrain
        // tiles that have no image of their own.
        let advice = report.guard_advice();
        for note in report.composed.iter().chain(&report.notes).chain(&advice) {
            let note = printable(note);
            print_line(&match self.format {
                Format::Github => annotation("notice", "tilekiln", None, &note, &self.project),
                _ => format!("note: {note}\n"),
            })?;
        }
        print_line(&report.totals())?;
        if self.format == Format::Github {
            github::summarise(report).map_err(PrintError)?;
        }
        if let Some(page) = &report.html
            && !report.findings.is_empty()
        {
            print_line(&format!("see them drawn in {}", printable(&page.to_string_lossy())))?;
        }
        Ok(())
    }

    fn annotation_of(&self, finding: &Finding) -> String {
        let level = if finding.level == Level::Note { "notice" } else { finding.severity() };
        // Repeat the file in the message, because a job's log does not show the `file` property.
        let message = format!("{}: {}\nhelp: {}", finding.file, finding.message, finding.help);
        let place = Some((&*finding.file, finding.line));
        annotation(level, finding.rule.name(), place, &message, &self.project)
    }

    /// Prints an error. The JSON and GitHub formats use standard output, and fall back to standard
    /// error if that fails.
    pub fn error(&self, error: &(dyn Error + 'static)) {
        let printed = match self.format {
            Format::Human => false,
            Format::Json => print_line(&json_text(&json!({ "error": error.to_string() }))).is_ok(),
            Format::Github => {
                let place = error.downcast_ref().and_then(tilekiln::Error::location);
                let place = place.map(|(file, line)| (file, Some(line)));
                print_line(&annotation(
                    "error",
                    "tilekiln",
                    place,
                    &error.to_string(),
                    &self.project,
                ))
                .is_ok()
            }
        };
        if !printed {
            print_stderr(&format!("error: {error}"));
        }
    }
}

/// Prints one file's findings. Beyond [`MAX_SIMILAR_FINDINGS`] of a kind, prints only a count.
fn print_file_findings(findings: &[Finding]) -> Result<(), PrintError> {
    let mut counts = BTreeMap::<_, usize>::new();
    for finding in findings {
        let count = counts.entry((finding.rule.name(), finding.severity())).or_default();
        *count += 1;
        if *count <= MAX_SIMILAR_FINDINGS {
            print_line(&format!("{finding}\n"))?;
        }
    }
    for ((rule, severity), count) in
        counts.into_iter().filter(|&(_, count)| count > MAX_SIMILAR_FINDINGS)
    {
        let (rest, file) = (count - MAX_SIMILAR_FINDINGS, printable(&findings[0].file));
        print_line(&format!(
            "{severity}[{rule}]: and {rest} more in {file}; `--format json` lists them all\n"
        ))?;
    }
    Ok(())
}

/// A failure to write the results. This is an error, because the reader would miss findings.
#[derive(Debug)]
pub struct PrintError(io::Error);

impl fmt::Display for PrintError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "can't write the results: {}\nhelp: send them somewhere that has room", self.0)
    }
}

impl Error for PrintError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        Some(&self.0)
    }
}

/// Whether a character could start a new line, control the terminal, or change the text direction.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces each unprintable character with U+FFFD.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, "\u{fffd}")
}

/// Serializes `value` with every unprintable character escaped. JSON requires escapes for only the
/// first 32 control characters, but a terminal obeys others too.
fn json_text(value: &Value) -> String {
    let mut text = String::new();
    for c in value.to_string().chars() {
        if is_unprintable(c) {
            text += &format!("\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text
}

/// Prints a line on standard output. A closed pipe, as after `| head`, is ignored so that it does
/// not change the exit code.
fn print_line(text: &str) -> Result<(), PrintError> {
    match writeln!(io::stdout(), "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(PrintError(cause)),
        _ => Ok(()),
    }
}

/// Prints a line on standard error. A failure is ignored, as there is nowhere left to report it.
pub fn print_stderr(text: &str) {
    _ = writeln!(io::stderr(), "{text}");
}

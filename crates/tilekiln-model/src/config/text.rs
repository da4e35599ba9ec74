//! The text of the settings file, and errors that point into it.

use std::ops::Range;

use serde::de::DeserializeOwned;
use tilekiln_core::error::{Error, ErrorKind, Place, Result};
use tilekiln_core::wording::{did_you_mean, one_line};

#[derive(Debug, Hash)]
pub struct SettingsText {
    /// The file's path, as messages show it.
    pub file: String,
    text: String,
    /// The byte offset of each line after the first.
    line_starts: Vec<usize>,
}

impl SettingsText {
    pub fn new(file: String, text: &str) -> Self {
        // Git may check the file out with CRLF, and the parser keeps a CR within a string.
        let text = text.replace("\r\n", "\n");
        let line_starts = text.match_indices('\n').map(|(newline, _)| newline + 1).collect();
        Self { file, text, line_starts }
    }

    /// Parses the text as TOML, and rewords any error for the user.
    pub(super) fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|cause| {
            let span = cause.span().unwrap_or_default();
            let (message, help) = explain(cause.message(), self.line_around(span.start));
            self.error(span, message).help(help).caused_by(cause)
        })
    }

    /// Returns the number of the line on which a span starts, counting from 1.
    pub fn line(&self, span: Range<usize>) -> usize {
        self.line_starts.partition_point(|&start| start <= span.start) + 1
    }

    /// Returns an error that shows the span's line, with the span underlined.
    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        let number = self.line(span.clone());
        let line = self.line_around(span.start).replace('\t', " ");
        let column = self.before(span.start).chars().rev().take_while(|&c| c != '\n').count();
        let spanned = self.text.get(span).and_then(|text| text.lines().next()).unwrap_or_default();
        let gutter = " ".repeat(number.to_string().len());
        let underline = " ".repeat(column) + &"^".repeat(spanned.chars().count().max(1));
        let excerpt = format!("{number} | {}\n{gutter} | {underline}", one_line(&line));
        let place = Place { file: self.file.clone(), line: number, column: column + 1, excerpt };
        Error::new(ErrorKind::Settings, message).at(place)
    }

    fn before(&self, position: usize) -> &str {
        &self.text[..self.text.floor_char_boundary(position)]
    }

    fn line_around(&self, position: usize) -> &str {
        let start = self.before(position).rfind('\n').map_or(0, |newline| newline + 1);
        self.text[start..].lines().next().unwrap_or_default()
    }
}

/// Turns the parser's error about `line` into a message and a help text.
fn explain(parser_message: &str, line: &str) -> (String, String) {
    // serde quotes the unknown word first, then each word that it knows.
    if parser_message.starts_with("unknown field") || parser_message.starts_with("unknown variant")
    {
        let mut quoted = parser_message.split('`').skip(1).step_by(2);
        let typed = quoted.next().unwrap_or_default();
        let kind = if parser_message.starts_with("unknown field") { "key" } else { "name" };
        let help = match (kind, typed) {
            ("key", "ids" | "source" | "out" | "exports") => {
                "move it to the top, above the first section".into()
            }
            ("key", "skip_blank" | "spacing" | "names" | "count" | "rows" | "origin")
                if !parser_message.contains("`size`") =>
            {
                format!("put it in a table: `slice = {{ size = [16, 16], {typed} = … }}`")
            }
            _ => did_you_mean(typed, quoted.clone()).unwrap_or_else(|| {
                format!("choose from {}", quoted.collect::<Vec<_>>().join(", "))
            }),
        };
        return (format!("unknown {kind} `{typed}`"), help);
    }
    let help = if line.contains('\\') {
        "write paths with `/`, on Windows too: in TOML, `\\` starts an escape"
    } else if line.contains(['“', '”', '‘', '’']) {
        "replace the curly quotes with straight ones: \""
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "replace the non-breaking or wide space on this line with a plain one"
    } else if line.trim() == "[assets]" {
        "write `[[assets]]`, with two brackets"
    } else if parser_message.ends_with("expected a sequence") {
        "write a list in square brackets, as in [2, 1] or [\"preview\"]"
    } else if parser_message.starts_with("invalid type: string") {
        "numbers, `true` and `false` have no quotes"
    } else {
        "the manual's Settings page shows each key with an example"
    };
    (parser_message.replace("missing field", "missing key"), help.to_owned())
}

impl SettingsText {
    /// Returns an error at `span` if the cargo feature that a key needs is off.
    pub fn require_feature(&self, feature: &str, is_on: bool, span: Range<usize>) -> Result<()> {
        if is_on {
            return Ok(());
        }
        let help = format!(
            "add `features = [\"{feature}\"]` to tilekiln under `[build-dependencies]`, or install the command with `--features {feature}`"
        );
        Err(self.error(span, format!("this needs tilekiln's `{feature}` feature")).help(help))
    }
}

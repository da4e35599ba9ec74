//! Results, in each format.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::json;
use tilekiln::Report;

use crate::arguments::Format;

pub fn report(report: &Report, format: Format) {
    match format {
        Format::Json => line(json!(report)),
        Format::Human => {
            report.findings.iter().for_each(|finding| line(format_args!("{finding}\n")));
            report.notes.iter().for_each(|note| line(format_args!("note: {note}\n")));
            line(report.totals());
        }
    }
}

pub fn error(error: &impl Display, format: Format) {
    match format {
        Format::Json => line(json!({ "error": error.to_string() })),
        Format::Human => eprintln!("error: {error}"),
    }
}

/// A closed pipe, as after `| head`, is no reason to panic or to change the exit code.
pub fn line(text: impl Display) {
    _ = writeln!(io::stdout(), "{text}");
}

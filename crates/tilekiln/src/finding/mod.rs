//! What the checks say about the art.

mod report;
mod rule;

use std::fmt;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{Cell, Offset};

pub use report::{Report, Summary};
pub use rule::Rule;

use crate::wording::one_line;

/// How much a rule matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// It is not reported.
    Allow,
    /// It is reported, and the build goes on.
    Warn,
    /// It fails the build.
    Error,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["allow", "warn", "error"][*self as usize])
    }
}

/// One fault, written for the artist: the place, the fact and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that was broken.
    pub rule: Rule,
    /// Whether it fails the build.
    pub level: Level,
    /// The file, from the project's folder, with `/`.
    pub file: String,
    /// The line, if the file is the settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Where the thing is, minus where it should be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<Offset>,
    /// The theme, if the file is replacement art.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// The cell, if the fault is on a board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// The fact.
    pub message: String,
    /// The remedy.
    pub help: String,
}

impl Finding {
    pub(crate) fn new(rule: Rule, file: &str, message: String, help: impl Into<String>) -> Self {
        Self {
            rule,
            level: rule.default_level(),
            file: file.to_owned(),
            line: None,
            offset: None,
            theme: None,
            cell: None,
            message,
            help: help.into(),
        }
    }

    /// The file, and the line if there is one.
    pub(crate) fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }

    pub(crate) fn fails(&self) -> bool {
        self.level == Level::Error
    }

    /// "error" or "warning".
    pub fn severity(&self) -> &'static str {
        if self.fails() { "error" } else { "warning" }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}[{}]: {}", self.severity(), self.rule, one_line(&self.message))?;
        writeln!(f, " --> {}", one_line(&self.place()))?;
        write!(f, "help: {}", one_line(&self.help))
    }
}

//! Findings: the errors, warnings and notes that the checks report about the art.

mod level;
mod report;
mod rule;
mod rule_list;

use std::fmt;

use serde::{Deserialize, Serialize};
use tilekiln_runtime::{Cell, Offset};

use crate::wording::one_line;

pub use level::Level;
pub use report::{Report, Summary, Unaccepted};
pub use rule::Rule;

/// One problem, described for the artist: where it is, what is wrong, and how to fix it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that was broken.
    pub rule: Rule,
    /// The finding's severity. Only [`Level::Error`] fails the build.
    pub level: Level,
    /// The file's path, relative to the project root, with `/` separators.
    pub file: String,
    /// The line, if the file is text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The art's actual position minus its expected position, in pixels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<Offset>,
    /// The theme's name, if the file is a theme's replacement art.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theme: Option<String>,
    /// The cell, if the problem is on a map or a board (a small map written in the settings).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// What is wrong.
    pub message: String,
    /// How to fix the problem.
    pub help: String,
}

impl Finding {
    /// Formats the location as `file:line`, or as `file` if there is no line.
    #[doc(hidden)]
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }

    /// Whether this finding fails the build.
    #[doc(hidden)]
    pub fn fails(&self) -> bool {
        self.level == Level::Error
    }

    /// Returns the level as messages print it: "error", "warning" or "note".
    pub fn severity(&self) -> &'static str {
        match self.level {
            Level::Error => "error",
            Level::Warn => "warning",
            Level::Note | Level::Allow => "note",
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}[{}]: {}", self.severity(), self.rule, one_line(&self.message))?;
        writeln!(f, " --> {}", one_line(&self.place()))?;
        write!(f, "help: {}", one_line(&self.help))
    }
}

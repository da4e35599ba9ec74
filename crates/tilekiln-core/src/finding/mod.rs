//! What the checks say about the art.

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
    /// The line, if the file is text.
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
    /// The file, and the line if there is one.
    #[doc(hidden)]
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }

    #[doc(hidden)]
    pub fn fails(&self) -> bool {
        self.level == Level::Error
    }

    /// "error", "warning" or "note".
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

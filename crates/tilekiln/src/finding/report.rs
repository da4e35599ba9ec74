//! All the findings of one run.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Finding, Level};
use crate::wording::counted;

/// What a run found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Every error, warning and note, by file.
    pub findings: Vec<Finding>,
    /// Advice about the whole project, or about many findings at once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Which slots of each terrain have no piece, and are composed or fall back. These are no faults.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub composed: Vec<String>,
    /// How the sprites fared.
    pub summary: Summary,
    /// Where `report.html` is, if this run wrote it.
    #[serde(skip)]
    pub html: Option<PathBuf>,
}

/// How the sprites fared. Each counts once, as verified, not judged or failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Those whose base was found in its place.
    pub verified: usize,
    /// Those with no error, whose alignment is not proved.
    pub not_judged: usize,
    /// Those with an error.
    pub failed: usize,
}

impl Report {
    /// Whether any finding fails the build.
    pub fn has_errors(&self) -> bool {
        self.count(Level::Error) > 0
    }

    /// One line of totals.
    pub fn totals(&self) -> String {
        let errors = counted(self.count(Level::Error), "error");
        let warnings = counted(self.count(Level::Warn), "warning");
        match self.count(Level::Note) {
            0 => format!("{}; {errors}, {warnings}", self.summary),
            notes => format!("{}; {errors}, {warnings}, {}", self.summary, counted(notes, "note")),
        }
    }

    fn count(&self, level: Level) -> usize {
        self.findings.iter().filter(|finding| finding.level == level).count()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { verified, not_judged, failed } = self;
        let sprites = counted(verified + not_judged + failed, "sprite");
        write!(f, "{sprites}: {verified} verified, {not_judged} not judged, {failed} failed")
    }
}

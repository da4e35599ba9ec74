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
    /// The art that is new or redrawn since it was accepted. Empty until some art has been accepted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unaccepted: Vec<Unaccepted>,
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
    /// Those of `not_judged` that the lock holds, so that a move is caught.
    #[serde(default)]
    pub guarded: usize,
    /// Those with an error.
    pub failed: usize,
}

/// A sprite, or a theme's replacement for one, that the lock does not guard yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unaccepted {
    /// Its name.
    pub sprite: String,
    /// The file, from the project's folder, with `/`.
    pub file: String,
    /// Whether the lock has no line for it. Otherwise it has been redrawn.
    pub is_new: bool,
}

impl Unaccepted {
    #[doc(hidden)]
    pub fn new(sprite: String, file: String, is_new: bool) -> Self {
        Self { sprite, file, is_new }
    }
}

impl Summary {
    /// How many sprites could move by any amount, and pass.
    pub fn unguarded(self) -> usize {
        self.not_judged.saturating_sub(self.guarded)
    }
}

impl Report {
    /// How to guard the unguarded sprites, if there are any and no note says it.
    pub fn guard_advice(&self) -> Option<String> {
        (self.summary.unguarded() > 0 && self.unaccepted.is_empty()).then(|| {
            format!(
                "{} could move unnoticed. Run `tilekiln accept` to guard them, unless `art-moved` is waived",
                counted(self.summary.unguarded(), "sprite")
            )
        })
    }

    /// Whether any finding fails the build.
    pub fn has_errors(&self) -> bool {
        self.count(Level::Error) > 0
    }

    /// Whether some art may be missing from the catalog, for a file that could not be read.
    #[doc(hidden)]
    pub fn has_hidden_art(&self) -> bool {
        self.findings.iter().any(|finding| finding.fails() && finding.rule.hides_art())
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
        let Self { verified, not_judged, guarded, failed } = self;
        let sprites = counted(verified + not_judged + failed, "sprite");
        write!(f, "{sprites}: {verified} verified, {not_judged} not judged")?;
        if *not_judged > 0 {
            write!(f, " ({guarded} guarded, {} unguarded)", self.unguarded())?;
        }
        write!(f, ", {failed} failed")
    }
}

//! The report of one run: its findings, and a summary of the sprites that were checked. A sprite is
//! "guarded" if `tilekiln accept` has recorded it in the lock file, so that a later run notices if
//! it moves.

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Finding, Level};
use crate::wording::counted;

/// Everything that a run found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Every error, warning and note, ordered by file.
    pub findings: Vec<Finding>,
    /// Advice about the whole project, or about many findings at once.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Messages that list the tiles of each terrain that have no image of their own, and so are
    /// composed from other tiles' images or use a fallback. These are not problems.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub composed: Vec<String>,
    /// The art that is new or redrawn since `tilekiln accept` last recorded it in the lock file.
    /// This is empty until some art has been accepted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unaccepted: Vec<Unaccepted>,
    /// Counts of the sprites by result.
    pub summary: Summary,
    /// The path of `report.html`, if this run wrote it.
    #[serde(skip)]
    pub html: Option<PathBuf>,
}

/// Counts of sprites by result. Each sprite counts once, as verified, not judged or failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of sprites whose base (the diamond of floor that they stand on) was found in the
    /// right place on the grid, and that have no error or flawed tile.
    pub verified: usize,
    /// The number of sprites that have no error, but whose alignment could not be proved.
    pub not_judged: usize,
    /// How many of the `not_judged` sprites are recorded in the lock file and do not waive
    /// `art-moved`, so that a move is caught.
    #[serde(default)]
    pub guarded: usize,
    /// The number of sprites that have an error.
    pub failed: usize,
}

/// A sprite, or a theme's replacement for one, whose current picture is not in the lock file yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unaccepted {
    /// The sprite's name.
    pub sprite: String,
    /// The file's path, relative to the project root, with `/` separators.
    pub file: String,
    /// `true` if the lock file has no entry for the sprite, and `false` if it has been redrawn.
    pub is_new: bool,
}

impl Unaccepted {
    #[doc(hidden)]
    pub fn new(sprite: String, file: String, is_new: bool) -> Self {
        Self { sprite, file, is_new }
    }
}

impl Summary {
    /// Returns how many sprites could move by any amount and still pass the checks.
    pub fn unguarded(self) -> usize {
        self.not_judged.saturating_sub(self.guarded)
    }
}

impl Report {
    /// Returns advice on guarding the unguarded sprites. Returns `None` if there are none, or if
    /// some art is unaccepted, since a note then gives the advice.
    pub fn guard_advice(&self) -> Option<String> {
        if self.summary.unguarded() == 0 || !self.unaccepted.is_empty() {
            return None;
        }
        Some(format!(
            "{} could move unnoticed. Run `tilekiln accept` to guard them, unless `art-moved` is waived",
            counted(self.summary.unguarded(), "sprite")
        ))
    }

    /// Whether any finding fails the build.
    pub fn has_errors(&self) -> bool {
        self.count(Level::Error) > 0
    }

    /// Whether some art may be missing from the build because its file could not be read.
    #[doc(hidden)]
    pub fn has_hidden_art(&self) -> bool {
        self.findings.iter().any(|finding| finding.fails() && finding.rule.hides_art())
    }

    /// Formats the counts of sprites, errors, warnings and notes as one line.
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

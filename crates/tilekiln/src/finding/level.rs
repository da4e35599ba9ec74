//! How much a rule matters.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

/// How much a rule matters. Levels are ordered from `Allow`, through `Note` and `Warn`, to `Error`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// It is reported, and never fails a build, even one that denies warnings.
    Note,
}

impl Level {
    /// Programs may rely on the variants' numbers, so a new level goes last, whatever its rank.
    fn rank(self) -> u8 {
        match self {
            Self::Allow => 0,
            Self::Note => 1,
            Self::Warn => 2,
            Self::Error => 3,
        }
    }
}

impl Ord for Level {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Level {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Allow => "allow",
            Self::Note => "note",
            Self::Warn => "warn",
            Self::Error => "error",
        })
    }
}

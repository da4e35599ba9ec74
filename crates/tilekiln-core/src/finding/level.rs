//! The severity levels that a rule can have.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How much a rule matters. Levels are ordered from `Allow`, through `Note` and `Warn`, to `Error`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// The finding is not reported.
    Allow,
    /// The finding is reported, and never fails a build, even one that denies warnings.
    Note,
    /// The finding is reported, and the build goes on unless it denies warnings.
    Warn,
    /// The finding fails the build.
    Error,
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

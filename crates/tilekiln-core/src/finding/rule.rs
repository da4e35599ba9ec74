//! The `Rule` enum, which a macro generates from the list in `rule_list.rs`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Level;
use crate::error::Error;
use crate::wording::did_you_mean;

macro_rules! define_rules {
    ($($variant:ident $name:literal $level:ident $rank:literal $file:ident $crates:tt,)*) => {
        /// Something that the art is checked for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = include_str!(concat!("explanations/", stringify!($file), ".md"))] $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            const NAMES: &[&str] = &[$($name),*];

            /// Returns the rule's severity level when the settings do not set one.
            pub fn default_level(self) -> Level {
                [$(Level::$level),*][self as usize]
            }

            /// Returns the rule's sort rank. Within a file, the findings of the lowest rank come
            /// first.
            #[doc(hidden)]
            pub fn rank(self) -> u16 {
                [$($rank),*][self as usize]
            }

            /// Returns Markdown text that says what the rule checks, why, and how to fix a problem.
            pub fn explanation(self) -> &'static str {
                [$(include_str!(concat!("explanations/", stringify!($file), ".md"))),*][self as usize]
            }
        }
    };
}

crate::for_each_rule!(define_rules);

impl Rule {
    /// Returns the rule's name, as used in settings and messages.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether running `tilekiln accept` clears this rule's findings.
    #[doc(hidden)]
    pub fn is_cleared_by_accepting(self) -> bool {
        matches!(self, Self::ArtMoved | Self::ArtUnaccepted)
    }

    /// Whether an error of this rule means that a file's sprites or terrains could not be imported.
    #[doc(hidden)]
    pub fn hides_art(self) -> bool {
        matches!(
            self,
            Self::UnreadableImage
                | Self::UnreadableRegions
                | Self::UnreadableMap
                | Self::SliceSize
                | Self::TerrainSize
        )
    }

    /// Whether the settings may lower this rule's level, or turn it off for some files.
    pub fn can_be_waived(self) -> bool {
        !matches!(
            self,
            Self::UnreadableImage
                | Self::UnreadableRegions
                | Self::UnreadableMap
                | Self::FrameTimes
                | Self::SpriteTooLarge
                | Self::SliceSize
                | Self::BrokenReference
                | Self::ExportRefused
                | Self::IdInDoubt
        )
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        // Existing settings files may use this name, which covers one case of `id-unaccepted`.
        if name == "id-displaced" {
            return Ok(Self::IdUnaccepted);
        }
        Self::ALL.iter().copied().find(|rule| rule.name() == name).ok_or_else(|| {
            let help = did_you_mean(name, Self::NAMES.iter().copied())
                .unwrap_or_else(|| format!("the rules are {}", Self::NAMES.join(", ")));
            Error::usage(format!("there is no rule `{name}`")).help(help)
        })
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(|_| de::Error::unknown_variant(&name, Self::NAMES))
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Rule {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Rule".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": "string", "enum": Self::NAMES })
    }
}

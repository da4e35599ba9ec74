//! The lines that hold what editors know a sprite or a terrain by.

use serde::{Deserialize, Serialize};

use super::ShortDigest;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IdEntry {
    pub ids_of: String,
    /// Whether the art is gone. Its ids are then given to nothing else.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retired: bool,
    /// The name that a terrain's files go by. A sprite has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// A sprite's id in Tiled, of each kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub small: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hashed: Option<u32>,
    /// Its source in Godot. A terrain has the next too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub godot: Option<u32>,
    /// What it is known by under another name. Blank art has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pixels: Option<ShortDigest>,
}

impl IdEntry {
    /// What each such line starts with, but for braces and spaces.
    pub(super) const FIRST_KEY: &str = "\"ids_of\"";

    pub fn is_terrain(&self) -> bool {
        self.files.is_some()
    }

    /// A map has 28 bits for an id, and Godot 15.
    pub fn is_within_limits(&self) -> bool {
        self.small.max(self.hashed) < Some(1 << 28) && self.godot < Some(1 << 15)
    }
}

//! `exports`.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::value::Spanned;

/// Files to write beside the atlases and the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Export {
    Preview,
    Tiled,
    Godot,
    Pixi,
    Phaser,
}

/// Each export that is asked for, with its place in the settings.
pub type Exports = BTreeMap<Export, Range<usize>>;

pub fn resolve(exports: &[Spanned<Export>]) -> Exports {
    exports.iter().map(|export| (*export.get_ref(), export.span())).collect()
}

/// The ids in Tiled of the art that is there when the lock first records any. Later art gets small ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum IdKind {
    /// A hash of the name, below 250,000,000.
    #[default]
    Hashed,
    /// A hash of the name, below 65,536 while there is room.
    Small,
}

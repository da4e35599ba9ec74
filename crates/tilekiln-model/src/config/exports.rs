//! The `exports` key, which asks for extra output files, and the `ids` key, which chooses how
//! sprites are numbered for the Tiled editor.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::value::Spanned;

/// The name of some files to write beside the atlases and the manifest.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Export(String);

/// The exports that other stages need to know by name. The export stage has the full list, and
/// rejects any name that is not on it.
impl Export {
    pub const PREVIEW: &str = "preview";
    pub const TILED: &str = "tiled";
    pub const GODOT: &str = "godot";
}

/// The name of each requested export, with its byte range in the settings file.
pub type Exports = BTreeMap<String, Range<usize>>;

pub fn resolve(exports: &[Spanned<Export>]) -> Exports {
    exports.iter().map(|export| (export.get_ref().0.clone(), export.span())).collect()
}

/// The ids in Tiled of the art that is there when the lock first records any. Later art gets small
/// ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum IdKind {
    /// A hash of the name, below 250,000,000.
    #[default]
    Hashed,
    /// A hash of the name, below 65,536 while there is room.
    Small,
}

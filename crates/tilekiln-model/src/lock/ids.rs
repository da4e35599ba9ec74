//! The lock file's lines that record the ids by which Tiled and Godot refer to art.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use tilekiln_core::digest::ShortDigest;

use crate::config::IdKind;

/// The line that records which kind of ids a project began with. Tileset names depend on the kind,
/// so recording it keeps a later change to the settings from altering what a map refers to.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KindLine {
    pub ids: IdKind,
}

/// The ids of one piece of art, and the data that recognises the art after a rename.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IdEntry {
    /// The name of the art.
    pub ids_of: String,
    /// The kind of art. It is omitted for a sprite, and on a terrain's line that has `files`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<ArtKind>,
    /// The sprite's position on its sheet, if it was sliced from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<SheetCell>,
    /// Whether the art was deleted. Its ids are then never reused.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub retired: bool,
    /// Whether two version control branches gave these ids to different art. No other line may then
    /// hold them.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub contested: bool,
    /// The name of a terrain's exported files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    /// The sprite's tile id in Tiled.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tiled: Option<u32>,
    /// The sprite's id in Tiled if it is of the kind [`IdKind::Small`]. Older lock files have this
    /// or `hashed` in place of `tiled`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub small: Option<u32>,
    /// The sprite's id in Tiled if it is of the kind [`IdKind::Hashed`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hashed: Option<u32>,
    /// The source id in Godot. A terrain also takes the next id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub godot: Option<u32>,
    /// For each list of variants that the art is in, its block of rows on the exported sheet.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub blocks: BTreeMap<String, u32>,
    /// A hash of the visible pixels, or `None` for blank art.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pixels: Option<ShortDigest>,
    /// A hash of which pixels are visible, or `None` for blank art.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<ShortDigest>,
}

/// The kinds of art that have ids.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum ArtKind {
    #[default]
    Sprite,
    Terrain,
    /// A sheet of a terrain, which may have several as variants.
    Variant,
}

/// A sprite's position on its sheet. Unlike the sprite's name, it stays the same when the sheet is
/// widened.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SheetCell {
    pub sheet: String,
    /// The column, the row and the frame, each from 0.
    pub at: [u32; 3],
}

impl IdEntry {
    /// Returns the kind of art, inferring it if the line omits it.
    pub fn kind(&self) -> ArtKind {
        self.kind.unwrap_or(if self.files.is_some() { ArtKind::Terrain } else { ArtKind::Sprite })
    }

    /// Whether every id is in range. A Tiled map has 28 bits for an id. Godot has 15, and no sheet
    /// has more rows than fit in 15 bits.
    pub fn is_within_limits(&self) -> bool {
        let in_tiled = self.tiled.max(self.small).max(self.hashed);
        let highest_block = self.blocks.values().copied().max();
        in_tiled < Some(1 << 28) && self.godot.max(highest_block) < Some(1 << 15)
    }
}

//! The lines that hold the ids by which editors know art.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};
use tilekiln_core::digest::ShortDigest;

use crate::config::IdKind;

/// The line that says which kind of ids a project began with. The names of its tilesets follow from
/// that, so a later change to the settings can't alter what a map refers to.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KindLine {
    pub ids: IdKind,
}

/// The ids of one piece of art, and what the art is recognised by.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IdEntry {
    pub ids_of: String,
    /// Left out for a sprite, and for a terrain's line that has `files`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<ArtKind>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<SheetCell>,
    /// Whether the art is gone. Its ids are then given to nothing else.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub retired: bool,
    /// Whether two branches gave these ids to different art. No other line can then hold them.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub contested: bool,
    /// The name that a terrain's files go by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tiled: Option<u32>,
    /// Stored locks have a sprite's id in Tiled under the name of its kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub small: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hashed: Option<u32>,
    /// The source id in Godot. A terrain has the next id too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub godot: Option<u32>,
    /// For each list of variants that the art is in, its block of rows on the exported sheet.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub blocks: BTreeMap<String, u32>,
    /// Blank art has neither digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pixels: Option<ShortDigest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shape: Option<ShortDigest>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum ArtKind {
    #[default]
    Sprite,
    Terrain,
    /// One of a terrain's sheets.
    Variant,
}

/// Where a sprite is on its sheet. Unlike the sprite's name, this stays when the sheet is widened.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SheetCell {
    pub sheet: String,
    /// The column, the row and the frame, each from 0.
    pub at: [u32; 3],
}

impl IdEntry {
    pub fn kind(&self) -> ArtKind {
        self.kind.unwrap_or(if self.files.is_some() { ArtKind::Terrain } else { ArtKind::Sprite })
    }

    /// A map has 28 bits for an id. Godot has 15, and no sheet has more rows than that.
    pub fn is_within_limits(&self) -> bool {
        let in_tiled = self.tiled.max(self.small).max(self.hashed);
        let highest_block = self.blocks.values().copied().max();
        in_tiled < Some(1 << 28) && self.godot.max(highest_block) < Some(1 << 15)
    }
}

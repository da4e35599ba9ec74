//! `exports`.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::value::Spanned;
use super::{AtlasSettings, SettingsText};
use crate::error::Result;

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

pub fn resolve(
    exports: Vec<Spanned<Export>>,
    atlas: &AtlasSettings,
    text: &SettingsText,
) -> Result<BTreeSet<Export>> {
    let allowed = |export: Spanned<Export>| {
        let reader = match export.get_ref() {
            Export::Godot if atlas.rotate => "Godot's AtlasTexture",
            Export::Phaser if atlas.rotate => "Phaser",
            _ => return Ok(export.into_inner()),
        };
        let error = text.error(export.span(), format!("{reader} can't draw rotated sprites"));
        Err(error.help("set `rotate = false` under `[atlas]`, or take this export out"))
    };
    exports.into_iter().map(allowed).collect()
}

//! Reading a baked map, and refusing one that a game could not rely on.

use std::fmt;

use serde::Deserialize;

use super::{Cells, Content, Layer, Map, MapTile, ObjectShape};
use crate::Manifest;

/// No cell or offset is further from 0, so that no arithmetic on them overflows.
const REACH: u32 = 1 << 20;

/// Why a map can't be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapError {
    /// A later tilekiln wrote it, in this format.
    NewerFormat(u32),
    /// It is not a baked map, or it contradicts itself.
    Damaged(String),
    /// It names this sprite or terrain, which the manifest does not have.
    MissingArt(String),
}

impl fmt::Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => write!(
                f,
                "the map has format {format}, and this tilekiln-runtime reads up to {}: update tilekiln-runtime",
                Map::FORMAT
            ),
            Self::Damaged(cause) => write!(f, "the map is damaged ({cause}): build it again"),
            Self::MissingArt(name) => {
                write!(
                    f,
                    "the map needs `{name}`, which the manifest lacks: load both from one build"
                )
            }
        }
    }
}

impl std::error::Error for MapError {}

impl Map {
    /// Reads the text of a file that the manifest's `maps` names. Fields that this version does
    /// not know are ignored.
    ///
    /// # Errors
    ///
    /// If the format is newer than [`Map::FORMAT`], the text is no map, or it names art that the
    /// manifest does not have.
    pub fn from_json(json: &str, manifest: &Manifest) -> Result<Self, MapError> {
        #[derive(Deserialize)]
        struct FormatOnly {
            format: u32,
        }

        let parsed = serde_json::from_str::<Self>(json);
        // A newer format may not parse at all.
        let format = parsed
            .as_ref()
            .map(|map| map.format)
            .or_else(|_| serde_json::from_str(json).map(|FormatOnly { format }| format));
        if let Some(newer) = format.ok().filter(|&format| format > Self::FORMAT) {
            return Err(MapError::NewerFormat(newer));
        }
        let map = parsed.map_err(|cause| MapError::Damaged(cause.to_string()))?;
        map.validate().map_err(MapError::Damaged)?;
        match map.tiles.iter().find_map(|tile| missing_art(tile, manifest)) {
            Some(name) => Err(MapError::MissingArt(name.clone())),
            None => Ok(map),
        }
    }

    fn validate(&self) -> Result<(), String> {
        let is_near = |numbers: &[i32]| numbers.iter().all(|number| number.unsigned_abs() <= REACH);
        let [width, height] =
            <[i32; 2]>::from(self.size).map(|side| usize::try_from(side).unwrap_or(usize::MAX));
        let cells = width.saturating_mul(height);
        if cells > Cells::MAX
            || !is_near(&[self.origin.x, self.origin.y, self.size.width, self.size.height])
        {
            return Err("it is too large".into());
        }
        let is_sound_tile = |tile: &MapTile| {
            let is_timed = tile
                .animation
                .iter()
                .all(|one| !one.frames.is_empty() && one.frames.len() == one.ms.len());
            is_timed
                && is_near(&<[i32; 4]>::from(tile.frame))
                && is_near(&[tile.anchor.x, tile.anchor.y])
        };
        if let Some(tile) = self.tiles.iter().find(|tile| !is_sound_tile(tile)) {
            return Err(format!("the tile `{}` lacks frames, or is out of reach", tile.sprite));
        }
        let is_tile = |tile| usize::from(tile) < self.tiles.len();
        let is_sound_layer = |layer: &Layer| {
            is_near(&[layer.offset.x, layer.offset.y]) && match &layer.content {
                Content::Tiles(all) => all.fit(cells, self.tiles.len()),
                Content::Image(tile) => is_tile(*tile),
                Content::Objects(all) => all.iter().all(
                    |one| !matches!(one.shape, ObjectShape::Tile { tile, .. } if !is_tile(tile)),
                ),
            }
        };
        match self.layers.iter().find(|layer| !is_sound_layer(layer)) {
            Some(layer) => Err(format!("the layer `{}` does not fit it", layer.name)),
            None => Ok(()),
        }
    }
}

fn missing_art<'a>(tile: &'a MapTile, manifest: &Manifest) -> Option<&'a String> {
    let frames = tile.animation.iter().flat_map(|animation| &animation.frames);
    let mut sprites = frames.chain([&tile.sprite]).filter(|name| !name.is_empty());
    let mut terrains = tile.corners.iter().chain([&tile.terrain]).flatten();
    (sprites.find(|name| manifest.sprites.id(name).is_none()))
        .or_else(|| terrains.find(|name| manifest.terrains.id(name).is_none()))
}

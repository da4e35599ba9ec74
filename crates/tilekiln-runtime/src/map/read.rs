//! Reading a baked map (a Tiled map as the build has converted it), and refusing one that a game
//! could not rely on. A map refers to sprites and terrains by their names in the manifest, the file
//! that describes the build's art.

use std::fmt;

use serde::Deserialize;

use super::{Cells, Content, Layer, Map, MapTile, ObjectShape};
use crate::manifest::Animation;
use crate::{Grid, Manifest};

/// A map with a cell coordinate or a pixel offset further from 0 than this is refused, so that
/// arithmetic can't overflow.
pub(super) const MAX_COORDINATE: u32 = 1 << 20;

/// Why a map can't be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapError {
    /// A later tilekiln wrote the map, and this is the version of its file format.
    NewerFormat(u32),
    /// The text is not a baked map, or it contradicts itself.
    Damaged(String),
    /// The map names this sprite or terrain, which the manifest does not have.
    MissingArt(String),
    /// The maps of a world lie too far apart, or have too many layers, to be joined.
    WorldTooLarge,
    /// The maps of a world are not all on one grid, and so can't be joined.
    WorldOfSeveralGrids,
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
            Self::WorldTooLarge => write!(
                f,
                "the world's layers would have more than {} cells: move its maps closer together, or load them one by one",
                Cells::MAX
            ),
            Self::WorldOfSeveralGrids => {
                f.write_str("the world's maps have different grids: load them one by one")
            }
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
    /// If the file format's version is newer than [`Map::FORMAT`], the text is no map, or it names
    /// art that the manifest does not have.
    pub fn from_json(json: &str, manifest: &Manifest) -> Result<Self, MapError> {
        #[derive(Deserialize)]
        struct FormatOnly {
            format: u32,
        }

        let parsed = serde_json::from_str::<Self>(json);
        // A map in a newer format may not parse at all, so its format is then read on its own.
        let format = match &parsed {
            Ok(map) => Some(map.format),
            Err(_) => serde_json::from_str::<FormatOnly>(json).ok().map(|only| only.format),
        };
        if let Some(format) = format
            && format > Self::FORMAT
        {
            return Err(MapError::NewerFormat(format));
        }
        let map = parsed.map_err(|cause| MapError::Damaged(cause.to_string()))?;
        map.validate().map_err(MapError::Damaged)?;
        match map.tiles.iter().find_map(|tile| missing_art(tile, manifest)) {
            Some(name) => Err(MapError::MissingArt(name.clone())),
            None => Ok(map),
        }
    }

    /// Checks that the map is consistent in itself. The error says what is wrong with it.
    pub(super) fn validate(&self) -> Result<(), String> {
        let [width, height] =
            <[i32; 2]>::from(self.size).map(|side| usize::try_from(side).unwrap_or(usize::MAX));
        let cell_count = width.saturating_mul(height);
        if cell_count > Cells::MAX
            || !are_in_range([self.origin.x, self.origin.y, self.size.width, self.size.height])
        {
            return Err("it is too large".into());
        }
        let has_picture_in_range = self.picture.is_none_or(|rect| {
            <[i32; 4]>::from(rect).iter().all(|edge| edge.unsigned_abs() <= 1 << 29)
        });
        if !self.grid.is_none_or(Grid::is_valid) || !has_picture_in_range {
            return Err("its grid or its picture has no such size".into());
        }
        if let Some(tile) = self.tiles.iter().find(|tile| !is_valid_tile(tile)) {
            return Err(format!("the tile `{}` lacks frames, or is out of reach", tile.sprite));
        }
        if let Some(layer) =
            self.layers.iter().find(|layer| !self.is_valid_layer(layer, cell_count))
        {
            return Err(format!("the layer `{}` does not fit it", layer.name));
        }
        Ok(())
    }

    /// Whether a layer's offset on the screen is within `MAX_COORDINATE`, it has the right number
    /// of cells, and each tile that it uses is in the map's `tiles`.
    fn is_valid_layer(&self, layer: &Layer, cell_count: usize) -> bool {
        let tile_count = self.tiles.len();
        let has_valid_content = match &layer.content {
            Content::Tiles(cells) => cells.is_valid(cell_count, tile_count),
            Content::Image(tile) => usize::from(*tile) < tile_count,
            Content::Objects(objects) => objects.iter().all(|object| match object.shape {
                ObjectShape::Tile { tile, .. } => usize::from(tile) < tile_count,
                _ => true,
            }),
        };
        has_valid_content && are_in_range([layer.offset.x, layer.offset.y])
    }
}

fn is_valid_tile(tile: &MapTile) -> bool {
    tile.animation.as_ref().is_none_or(Animation::is_playable)
        && are_in_range(<[i32; 4]>::from(tile.frame))
        && are_in_range([tile.anchor.x, tile.anchor.y])
}

fn are_in_range<const N: usize>(numbers: [i32; N]) -> bool {
    numbers.iter().all(|number| number.unsigned_abs() <= MAX_COORDINATE)
}

/// The first sprite or terrain that a tile names and the manifest lacks.
fn missing_art<'a>(tile: &'a MapTile, manifest: &Manifest) -> Option<&'a String> {
    let frames = tile.animation.iter().flat_map(|animation| &animation.frames);
    let mut sprites = frames.chain([&tile.sprite]).filter(|name| !name.is_empty());
    let mut terrains = tile.corners.iter().chain([&tile.terrain]).flatten();
    (sprites.find(|name| manifest.sprites.id(name).is_none()))
        .or_else(|| terrains.find(|name| manifest.terrains.id(name).is_none()))
}

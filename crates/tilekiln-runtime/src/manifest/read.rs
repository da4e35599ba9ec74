//! Reading a manifest (the file in which a build describes its output), and refusing one that a
//! game could not rely on.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Deserializer, de};

use super::{
    Animation, Board, FacingSet, Lut, Manifest, MapFile, Page, Pieces, Sprite, Table, Terrain,
    ThemePages, World,
};
use crate::{
    AnimationId, BlobMask, DualMask, FacingSetId, Grid, MapId, MapSize, SpriteId, TerrainId,
};

/// Why a manifest can't be read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ManifestError {
    /// A later tilekiln wrote the manifest, and this is the version of its file format.
    NewerFormat(u32),
    /// The text is not a manifest, or it contradicts itself.
    Damaged(String),
}

impl fmt::Display for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewerFormat(format) => write!(
                f,
                "the manifest has format {format}, and this tilekiln-runtime reads up to {}: \
                 update tilekiln-runtime",
                Manifest::FORMAT
            ),
            Self::Damaged(cause) => write!(f, "the manifest is damaged ({cause}): build it again"),
        }
    }
}

impl std::error::Error for ManifestError {}

/// A copy of [`Manifest`]'s fields, from which serde derives a reader that does not validate.
#[derive(Deserialize)]
#[serde(remote = "Manifest")]
struct Unchecked {
    format: u32,
    #[serde(default)]
    grid: Option<Grid>,
    pages: Vec<Page>,
    themes: BTreeMap<String, ThemePages>,
    #[serde(default)]
    channels: BTreeMap<String, ThemePages>,
    sprites: Table<SpriteId, Sprite>,
    animations: Table<AnimationId, Animation>,
    #[serde(default)]
    facings: Table<FacingSetId, FacingSet>,
    lut: Lut,
    terrains: Table<TerrainId, Terrain>,
    boards: BTreeMap<String, Board>,
    #[serde(default)]
    maps: Table<MapId, MapFile>,
    #[serde(default)]
    worlds: BTreeMap<String, World>,
}

impl<'de> Deserialize<'de> for Manifest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let manifest = Unchecked::deserialize(deserializer)?;
        if manifest.format > Self::FORMAT {
            return Err(de::Error::custom(ManifestError::NewerFormat(manifest.format)));
        }
        manifest.validate().map_err(|cause| de::Error::custom(ManifestError::Damaged(cause)))?;
        Ok(manifest)
    }
}

impl Manifest {
    /// Reads the text of a `manifest.json`. Fields that this version does not know are ignored.
    ///
    /// # Errors
    ///
    /// If the file format's version is newer than [`Manifest::FORMAT`], the text is no manifest, or
    /// it names an atlas page, sprite or terrain that it does not have.
    pub fn from_json(json: &str) -> Result<Self, ManifestError> {
        #[derive(Deserialize)]
        struct FormatOnly {
            format: u32,
        }
        let damaged = |error: serde_json::Error| ManifestError::Damaged(error.to_string());

        // The format is read first, because a newer format may not parse at all.
        let FormatOnly { format } = serde_json::from_str(json).map_err(damaged)?;
        if format > Self::FORMAT {
            return Err(ManifestError::NewerFormat(format));
        }
        let mut reader = serde_json::Deserializer::from_str(json);
        let manifest = Unchecked::deserialize(&mut reader).map_err(damaged)?;
        manifest.validate().map_err(ManifestError::Damaged)?;
        Ok(manifest)
    }

    /// Checks that the manifest has everything that it names, that its grid's cells and unit of
    /// height measure more than 0 pixels, and that its lists have the right lengths, such as one
    /// file for each atlas page. The error says what is wrong with the manifest.
    pub(super) fn validate(&self) -> Result<(), String> {
        let is_sprite = |name: &String| self.sprites.id(name).is_some();
        let is_terrain = |name: &String| self.terrains.id(name).is_some();

        require(self.grid.is_none_or(Grid::is_valid), "grid", "has no size")?;
        for (name, theme) in self.themes.iter().chain(&self.channels) {
            let copies =
                theme.copies.iter().flat_map(|copy| copy.mipmaps.iter().chain([&copy.pages]));
            require(
                copies.chain([&theme.pages]).all(|files| files.len() == self.pages.len()),
                name,
                "lacks a file for each page",
            )?;
        }
        for (_, name, sprite) in self.sprites.iter() {
            require(usize::from(sprite.page) < self.pages.len(), name, "is on a missing page")?;
        }
        let moving_tiles = self
            .sprites
            .iter()
            .filter_map(|(_, name, tile)| Some((name, tile.animation.as_deref()?)));
        let animations = self.animations.iter().map(|(_, name, animation)| (name, animation));
        for (name, animation) in animations.chain(moving_tiles) {
            require(animation.is_playable(), name, "lacks frames or times")?;
            require(animation.frames.iter().all(is_sprite), name, "names a missing frame")?;
        }
        for (_, name, set) in self.facings.iter() {
            let is_drawn = |shown| is_sprite(shown) || self.animations.id(shown).is_some();
            require(!set.is_empty() && set.values().all(is_drawn), name, "lacks a facing's art")?;
        }
        for (_, name, terrain) in self.terrains.iter() {
            let slots = (terrain.blob.len(), terrain.dual.len());
            let slopes = terrain.slopes.iter().map(|slope| &slope.sprites);
            let cliff = terrain.cliff.iter().map(|cliff| &cliff.sprite);
            let mut tiles = terrain.tile_names().chain(slopes.flatten()).chain(cliff);
            if let Some(Pieces { variants, by_mask }) = &terrain.pieces {
                let is_listed = |&piece: &u16| usize::from(piece) < variants.len();
                require(
                    by_mask.len() == 256 && by_mask.iter().flatten().all(is_listed),
                    name,
                    "lacks pieces",
                )?;
            }
            require(
                terrain.cliff.iter().all(|cliff| cliff.height > 0),
                name,
                "has a cliff with no height",
            )?;
            require(slots == (BlobMask::ALL.len(), DualMask::ALL.len()), name, "lacks slots")?;
            require(tiles.all(is_sprite), name, "names a missing tile")?;
            require(terrain.over.iter().all(is_terrain), name, "is over a missing terrain")?;
            require(
                terrain.connects.iter().all(is_terrain),
                name,
                "connects to a missing terrain",
            )?;
        }
        for (name, board) in &self.boards {
            let sizes = [board.cells.size(), board.heights.size(), board.depth.size()];
            require(sizes == [board.size; 3], name, "has maps of another size")?;
            if let Some(corners) = &board.corner_heights {
                let fits = corners.size()
                    == MapSize::new(board.size.width + 1, board.size.height + 1)
                    && board.size.rows().all(|cell| corners.heights_of(cell).is_ok());
                require(fits, name, "has heights that can't be drawn")?;
            }
            let mut items = board.size.rows().flat_map(|cell| &board.cells[cell]);
            require(
                items.all(|item| is_sprite(item) || is_terrain(item)),
                name,
                "names a missing sprite",
            )?;
        }
        Ok(())
    }
}

/// Unless a condition holds, returns an error that names an entry and says what is wrong with it.
fn require(condition: bool, entry: &str, problem: &str) -> Result<(), String> {
    if condition { Ok(()) } else { Err(format!("`{entry}` {problem}")) }
}

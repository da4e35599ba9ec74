//! The types of `manifest.json`, the file in which a build describes its output.
//!
//! A theme is one look for all the sprites, such as night, and a channel is extra data for their
//! pixels. Each names an image file for every atlas page. A plain atlas is a build that only packs
//! sprites, with no grid of cells. A terrain is an autotiled kind of ground, whose tiles the build
//! bakes (generates) as sprites.
//!
//! A map is made in the editor Tiled. A board is a small map written in the settings, the project's
//! `tilekiln.toml`. A board's occlusion is the number of tall cells in front of each cell.

mod copies;
mod data;
mod entries;
mod id;
mod read;
mod reload;
#[cfg(test)]
mod schema;
mod table;

use std::collections::BTreeMap;

use serde::Serialize;

pub use copies::{ColourSpace, PageCopy, PageFormat, Scale};
pub use data::Data;
pub use entries::{
    Animation, Board, Borders, Cliff, Hidden, Lut, MapFile, Page, PageFile, Pieces, Slope, Sprite,
    Terrain, ThemePages, Violation, WhenTurned, World, WorldMap,
};
pub use id::{AnimationId, FacingSetId, MapId, PageId, SpriteId, TerrainId};
pub use read::ManifestError;
pub use table::Table;

use crate::{Direction, Grid};

/// A character or a prop seen from several sides. For each direction that is drawn, it has the name
/// of an animation, or else of a sprite. [`Manifest::pose`] chooses the one nearest to a heading.
pub type FacingSet = BTreeMap<Direction, String>;

/// Everything that a build knows about its atlases. Read one with [`Manifest::from_json`], or
/// through serde, which makes the same checks.
///
/// # Examples
///
/// ```
/// use tilekiln_runtime::Manifest;
///
/// # let json = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json"));
/// let manifest = Manifest::from_json(json)?;
/// let wall = manifest.sprites.get("blocks/wall").unwrap();
/// let page = &manifest.themes["night"].pages[usize::from(wall.page)];
/// assert!(page.file.ends_with(".png"));
/// # Ok::<(), tilekiln_runtime::ManifestError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Manifest {
    /// The version of the file format.
    pub format: u32,
    /// The grid. A plain atlas has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<Grid>,
    /// The pages, by [`PageId`]. All themes share them.
    pub pages: Vec<Page>,
    /// Each theme's files.
    pub themes: BTreeMap<String, ThemePages>,
    /// Each channel's files, such as the normal maps. All themes share them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub channels: BTreeMap<String, ThemePages>,
    /// Every sprite, baked terrain tiles among them.
    pub sprites: Table<SpriteId, Sprite>,
    /// Each animation's frames.
    pub animations: Table<AnimationId, Animation>,
    /// Each facing set's animations or sprites.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub facings: Table<FacingSetId, FacingSet>,
    /// The autotile look-up table.
    pub lut: Lut,
    /// Each terrain's tiles.
    pub terrains: Table<TerrainId, Terrain>,
    /// Each board's cells and occlusion.
    pub boards: BTreeMap<String, Board>,
    /// Each map's file, which [`Map::from_json`](crate::Map::from_json) reads.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub maps: Table<MapId, MapFile>,
    /// Each of Tiled's worlds, by its path without the extension.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub worlds: BTreeMap<String, World>,
}

impl Manifest {
    /// The newest version of the file format that this crate reads, and the one that it writes.
    pub const FORMAT: u32 = 1;

    /// The terrain `top`, and then each terrain that is drawn beneath it, from the top down. A
    /// terrain's `over` names the next one, as grass may lie over sand.
    pub fn layers_downward(&self, top: TerrainId) -> impl Iterator<Item = TerrainId> {
        let beneath = |&id: &TerrainId| self.terrains.id(self.terrains[id].over.as_ref()?);
        // The limit keeps this finite even if terrains lie `over` one another in a loop.
        std::iter::successors(Some(top), beneath).take(self.terrains.len())
    }
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            grid: None,
            pages: Vec::new(),
            themes: BTreeMap::new(),
            channels: BTreeMap::new(),
            sprites: Table::default(),
            animations: Table::default(),
            facings: Table::default(),
            lut: Lut::default(),
            terrains: Table::default(),
            boards: BTreeMap::new(),
            maps: Table::default(),
            worlds: BTreeMap::new(),
        }
    }
}

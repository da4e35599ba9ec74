//! The types of `manifest.json`.

mod entries;
mod id;
mod read;
mod reload;
#[cfg(test)]
mod schema;
mod table;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use entries::{
    Animation, Board, Borders, Hidden, Lut, Page, PageFile, Sprite, Terrain, ThemePages, Violation,
};
pub use id::{AnimationId, PageId, SpriteId, TerrainId};
pub use read::ManifestError;
pub use table::Table;

use crate::Grid;

/// Everything that a build knows about its atlases. Read one with [`Manifest::from_json`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Manifest {
    /// The version of this layout.
    pub format: u32,
    /// The grid; none for a plain atlas.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grid: Option<Grid>,
    /// The pages, by [`PageId`]. All themes share them.
    pub pages: Vec<Page>,
    /// Each theme's files.
    pub themes: BTreeMap<String, ThemePages>,
    /// Every sprite, baked terrain tiles among them.
    pub sprites: Table<SpriteId, Sprite>,
    /// Each animation's frames.
    pub animations: Table<AnimationId, Animation>,
    /// The autotile look-up table.
    pub lut: Lut,
    /// Each terrain's tiles.
    pub terrains: Table<TerrainId, Terrain>,
    /// Each board's cells and occlusion.
    pub boards: BTreeMap<String, Board>,
}

impl Manifest {
    /// The newest format that this version reads, and the one that it writes.
    pub const FORMAT: u32 = 1;

    /// This terrain, then each that lies beneath it.
    pub fn layers_downward(&self, top: TerrainId) -> impl Iterator<Item = TerrainId> {
        let beneath = |&id: &TerrainId| self.terrains.id(self.terrains[id].over.as_ref()?);
        // The limit ends a loop of `over`s.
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
            sprites: Table::default(),
            animations: Table::default(),
            lut: Lut::default(),
            terrains: Table::default(),
            boards: BTreeMap::new(),
        }
    }
}

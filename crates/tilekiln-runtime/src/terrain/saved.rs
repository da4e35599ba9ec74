//! Saves and restores a terrain map, which has a terrain (an autotiled kind of ground) on each
//! cell. A save refers to terrains by name, because their ids are indices in the manifest, the
//! build's list of all art, and change as art is added.

use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::{Outside, TerrainMap};
use crate::saving::{FORMAT, NameReader, NameWriter, RestoreError, RunLengths, require_format};
use crate::{Manifest, MapSize};

/// A save with more cells than this counts as damaged, so that it can't use up all memory.
const MAX_CELLS: u64 = 1 << 30;

/// The result of [`TerrainMap::save`], which any serde format can store. It can still be restored
/// after art has been added.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedTerrainMap {
    format: u32,
    /// The names of the terrains. Other fields refer to them by number, from 1, with 0 for none.
    terrains: Vec<String>,
    size: MapSize,
    cells: RunLengths,
    /// The number of the terrain beyond the map's edge, or `None` for [`Outside::Nearest`], which
    /// repeats the nearest cell of the map there.
    outside: Option<u32>,
    bottom: u32,
    seed: u64,
    chunk_side: NonZeroU32,
}

impl TerrainMap {
    /// Saves each cell's terrain, by its name. What the map's `with_` methods set, such as its
    /// seed, is saved too. The record of which cells were edited, which `flush` reports, is not.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let grass = manifest.terrains.id("terrains/grass");
    /// let map = TerrainMap::from_fn(manifest, MapSize::new(8, 8), |_| grass);
    /// let json = serde_json::to_string(&map.save(manifest))?;
    ///
    /// let restored = TerrainMap::restore(&serde_json::from_str(&json)?, manifest)?;
    /// assert_eq!(restored.get(Cell::new(3, 2)), grass);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, manifest: &Manifest) -> SavedTerrainMap {
        let mut names = NameWriter::new(&manifest.terrains);
        SavedTerrainMap {
            format: FORMAT,
            size: self.size(),
            cells: self.size().rows().map(|cell| names.number(self.get(cell))).collect(),
            outside: match self.outside {
                Outside::Empty => Some(0),
                Outside::Nearest => None,
                Outside::Terrain(id) => Some(names.number(id)),
            },
            bottom: names.number(self.bottom),
            seed: self.seed,
            chunk_side: self.chunk_side,
            terrains: names.names,
        }
    }

    /// Restores a saved map, with the ids that its terrains have in this manifest.
    ///
    /// # Errors
    ///
    /// If the save is damaged or of a newer format, or names a terrain that the manifest lacks.
    pub fn restore(saved: &SavedTerrainMap, manifest: &Manifest) -> Result<Self, RestoreError> {
        require_format(saved.format, FORMAT)?;
        let names = NameReader::new(&saved.terrains, &manifest.terrains)?;
        let count = u64::from(saved.size.width as u32) * u64::from(saved.size.height as u32);
        if count > MAX_CELLS {
            return Err(RestoreError::Damaged);
        }
        let cells = saved.cells.numbers(count as usize)?.map(|number| names.get(number));
        let mut cells = cells.collect::<Result<Vec<_>, _>>()?.into_iter();
        let outside = match saved.outside {
            Some(number) => names.get(number)?.map_or(Outside::Empty, Outside::Terrain),
            None => Outside::Nearest,
        };
        let map = Self::from_fn(manifest, saved.size, |_| cells.next().flatten());
        Ok(Self {
            outside,
            bottom: names.get(saved.bottom)?,
            seed: saved.seed,
            chunk_side: saved.chunk_side,
            ..map
        })
    }
}

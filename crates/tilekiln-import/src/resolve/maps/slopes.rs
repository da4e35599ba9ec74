//! Ties a map that has slope tiles to the terrains of the settings, so that the game can go on
//! shaping its hills.

use std::collections::{HashMap, HashSet};

use tilekiln_core::diagnostic::Diagnostic;
use tilekiln_model::catalog::Catalog;
use tilekiln_model::terrain::{FLAT_PIXELS, Joins};
use tilekiln_runtime::Offset;

use super::DraftMap;
use crate::rules::tileset_mismatch;

/// The sprites that terrains are drawn with.
pub struct TerrainSprites<'a> {
    slopes: HashSet<&'a str>,
    /// The terrain of each flat piece that lies on a cell.
    pieces: HashMap<&'a str, &'a str>,
}

impl<'a> TerrainSprites<'a> {
    pub fn of(catalog: &'a Catalog) -> Self {
        let slopes = catalog.sprites.iter().filter(|sprite| sprite.slope.is_some());
        let mut pieces = HashMap::new();
        for terrain in catalog.terrains.iter().filter(|terrain| terrain.block_height == 0) {
            let Some(own) = terrain.pieces().filter(|own| !own.is_borrowed) else { continue };
            if own.set.joins != Joins::Corners {
                for piece in &own.pieces {
                    pieces.entry(&*piece.name).or_insert(&*terrain.name);
                }
            }
        }
        Self { slopes: slopes.map(|sprite| sprite.name()).collect(), pieces }
    }

    /// If a map has a slope, gives the tile of each flat piece its terrain. Reports the first slope
    /// or piece that the map draws off its cell, where it would not meet the tiles that the game
    /// chooses.
    pub fn link(&self, map: &mut DraftMap) -> Option<Diagnostic> {
        let tiles = &mut map.layers.without_cells.tiles;
        if !tiles.iter().any(|tile| self.slopes.contains(&*tile.sprite)) {
            return None;
        }
        let is_on_corners = tiles.iter().any(|tile| tile.corners.iter().any(Option::is_some));
        let mut misplaced = None;
        for tile in tiles {
            let terrain = if is_on_corners { None } else { self.pieces.get(&*tile.sprite) };
            if let Some(&terrain) = terrain {
                tile.terrain.get_or_insert_with(|| terrain.into());
            }
            let (corner, anchor) = (tile.frame.origin, tile.anchor);
            let off_cell = Offset::new(corner.x + anchor.x, corner.y + anchor.y);
            if (terrain.is_some() || self.slopes.contains(&*tile.sprite))
                && off_cell.x.abs().max(off_cell.y.abs()) > FLAT_PIXELS
            {
                misplaced.get_or_insert_with(|| tileset_mismatch::off_cell(&tile.sprite, off_cell));
            }
        }
        misplaced.map(|diagnostic| diagnostic.at(map.origin.clone(), &map.allow))
    }
}

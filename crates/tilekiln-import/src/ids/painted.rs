//! Tracks which ids may have been painted on a map. For any other id, a build need not stop to ask
//! which art it belongs to.

use std::collections::{BTreeSet, HashMap};

use tilekiln_model::catalog::Terrain;
use tilekiln_model::config::{Export, Settings};
use tilekiln_model::ids::{Block, Id, VariantList};
use tilekiln_model::stable;
use tilekiln_runtime::Tiling;

use crate::documents::ExportedTileset;

/// The ids that the project's maps use, and the editors that may use others.
#[derive(Default)]
pub struct PaintedIds<'a> {
    /// Whether the project exports to Tiled or has maps that use exported tiles.
    pub has_tiled: bool,
    /// Whether the project exports to Godot and has a grid.
    pub has_godot: bool,
    /// For each id, the map files that use it.
    maps: HashMap<Id, BTreeSet<&'a str>>,
    /// The terrain tiles that the maps use, by the stem of the terrain's exported file names.
    terrain_tiles: HashMap<&'a str, Vec<TerrainTile<'a>>>,
    /// Whether the project exports to Tiled but none of the maps read here uses the export. The
    /// user may then keep maps elsewhere.
    has_unseen_maps: bool,
}

/// A tile of an exported terrain tileset, and the map file that uses it.
struct TerrainTile<'a> {
    tiling: Tiling,
    id: u32,
    map: &'a str,
}

/// A tile of an exported tileset that a map uses.
pub struct PaintedTile<'a> {
    /// The map's file.
    pub map: &'a str,
    pub tileset: &'a ExportedTileset,
    pub id: u32,
}

impl<'a> PaintedIds<'a> {
    /// Collects the painted ids from `tiles`, which are all the exported tiles on the project's
    /// maps.
    pub fn of(tiles: impl Iterator<Item = PaintedTile<'a>>, settings: &Settings) -> Self {
        let mut painted = Self::default();
        let mut has_seen_maps = false;
        for PaintedTile { map, tileset, id } in tiles {
            has_seen_maps = true;
            match tileset {
                ExportedTileset::Sprites(_) => painted.add(Id::Tiled(id), map),
                ExportedTileset::Terrain(stem, tiling) => {
                    painted.terrain_tiles.entry(stem).or_default().push(TerrainTile {
                        tiling: *tiling,
                        id,
                        map,
                    });
                }
            }
        }
        let exports_to_tiled = settings.exports.contains_key(Export::TILED);
        Self {
            has_tiled: exports_to_tiled || has_seen_maps,
            has_godot: settings.exports.contains_key(Export::GODOT) && settings.grid.is_some(),
            has_unseen_maps: exports_to_tiled && !has_seen_maps,
            ..painted
        }
    }

    fn add(&mut self, id: Id, map: &'a str) {
        self.maps.entry(id).or_default().insert(map);
    }

    /// Adds the ids that maps use from the terrain whose exported files are named after `files`:
    /// that name, and the block (a variant's rows on the exported sheet) that each painted tile is
    /// in. `terrain` is `None` if the terrain is gone, and then only the name is added.
    pub fn add_terrain(&mut self, files: &str, terrain: Option<&Terrain>) {
        let (mut ids, mut layouts) = (Vec::new(), HashMap::new());
        for tile in self.terrain_tiles.get(&*stable::terrain_stem(files)).into_iter().flatten() {
            ids.push((Id::Files(files.into()), tile.map));
            if let Some(terrain) = terrain
                && let layout =
                    layouts.entry(tile.tiling).or_insert_with(|| Block::of(terrain, tile.tiling))
                && let Some((mask, block)) = layout.tile_and_block(tile.id)
                && let Some(list) = VariantList::of(terrain, files, mask)
            {
                ids.push((list.id(block), tile.map));
            }
        }
        for (id, map) in ids {
            self.add(id, map);
        }
    }

    pub fn is_on_a_map(&self, id: &Id) -> bool {
        self.maps.contains_key(id)
    }

    /// Returns the map files that use this id.
    pub fn maps_with(&self, id: &Id) -> Vec<&'a str> {
        self.maps.get(id).into_iter().flatten().copied().collect()
    }

    /// Returns whether the id is on a map, or may be in a file that is not read here, such as a
    /// Godot scene.
    pub fn may_be_in_use(&self, id: &Id) -> bool {
        let may_be_unseen = match id {
            Id::Godot(_) => self.has_godot,
            Id::Tiled(_) | Id::Files(_) => self.has_unseen_maps,
            Id::Block { .. } => self.has_godot || self.has_unseen_maps,
        };
        may_be_unseen || self.is_on_a_map(id)
    }
}

//! Decides which layer a Tiled map's slabs are drawn with.
//!
//! A slab is a tile that is set into the ground and has sides, such as a road with a thickness. The
//! ground in front of it must hide those sides. A map may have the slab on a layer above that
//! ground, so the slab is drawn among the tiles of the lower layer instead. That layer is called
//! its host.
//!
//! A terrain is an autotiled kind of ground, which may lie over a terrain beneath it. It has two
//! tilesets, blob and dual-grid. One of them may be opaque, which means that its tiles already show
//! the terrain beneath. "Layer" here always means a layer of the map.

use std::collections::BTreeMap;

use super::{Layer, Map, MapSprite, MapTile};
use crate::terrain::Tilesets;
use crate::{Grid, Manifest, Offset, TerrainId, Tiling};

/// The build extends a tile that has no sides by up to this many rows of pixels, to close the seams
/// between tiles.
const SEAM_ROWS: i32 = 2;

/// The hosts of a map's slabs. All fields are empty for a map that has no slabs.
#[derive(Default)]
pub(super) struct Slabs {
    /// For each of the map's tiles, the result of [`topmost_terrain`].
    terrains: Vec<Option<(TerrainId, Tiling)>>,
    /// For a layer's index and a terrain on that layer, the index of its host.
    hosts: BTreeMap<(usize, TerrainId), usize>,
    tilesets: Tilesets,
}

impl Slabs {
    /// Finds the hosts. A terrain with slabs on a layer is drawn with the host of the terrain
    /// directly beneath it, if that terrain is on a lower layer and not on this one. Hidden layers
    /// and layers that are shifted on the screen take no part, and a square grid has no slabs.
    pub fn new(map: &Map, manifest: &Manifest) -> Self {
        let is_slab = Vec::from_iter(map.tiles.iter().map(|tile| is_slab(tile, manifest)));
        if map.grid.is_some()
            || !manifest.grid.is_some_and(Grid::shows_sides)
            || !is_slab.contains(&true)
        {
            return Self::default();
        }
        let mut slabs = Self {
            terrains: map.tiles.iter().map(|tile| topmost_terrain(tile, manifest)).collect(),
            hosts: BTreeMap::new(),
            tilesets: Tilesets::new(manifest),
        };

        // For each terrain seen so far, the layer that its tiles on the highest layer so far are
        // drawn with.
        let mut drawn_with = BTreeMap::<TerrainId, usize>::new();
        for (index, layer) in map.layers.iter().enumerate() {
            if layer.hidden || layer.offset != Offset::ZERO {
                continue;
            }
            let on_layer = slabs.terrains_on(map, layer, &is_slab);
            for (&terrain, &has_slabs) in &on_layer {
                let mut host = index;
                if has_slabs
                    && let Some(beneath) = manifest.layers_downward(terrain).nth(1)
                    && !on_layer.contains_key(&beneath)
                    && let Some(&lower_layer) = drawn_with.get(&beneath)
                {
                    host = lower_layer;
                    slabs.hosts.insert((index, terrain), host);
                }
                drawn_with.insert(terrain, host);
            }
        }
        slabs
    }

    /// The terrains that a layer has tiles of, each with whether any of those tiles is a slab.
    /// `is_slab` has an entry for each of the map's tiles.
    fn terrains_on(&self, map: &Map, layer: &Layer, is_slab: &[bool]) -> BTreeMap<TerrainId, bool> {
        let mut on_layer = BTreeMap::new();
        for cell in map.size.rows() {
            if let Some(tile) = map.index_at(layer, cell.step(map.origin.x, map.origin.y))
                && let Some((terrain, _)) = self.terrains[usize::from(tile)]
            {
                *on_layer.entry(terrain).or_insert(false) |= is_slab[usize::from(tile)];
            }
        }
        on_layer
    }

    /// The indices of the higher layers that have slabs to be drawn with the layer `host`.
    pub fn layers_hosted_by(&self, host: usize) -> Vec<usize> {
        let mut layers = Vec::new();
        for (&(layer, _), &its_host) in &self.hosts {
            if its_host == host && layers.last() != Some(&layer) {
                layers.push(layer);
            }
        }
        layers
    }

    /// The index of the layer that a sprite is drawn with. That is its own layer, unless the sprite
    /// is a tile on a cell, not a freely placed object, and `hosts` has an entry for its layer and
    /// terrain.
    pub fn host_of(&self, sprite: &MapSprite) -> usize {
        if sprite.object.is_none()
            && let Some((terrain, _)) = self.terrain_of(sprite)
            && let Some(&host) = self.hosts.get(&(sprite.layer_index, terrain))
        {
            return host;
        }
        sprite.layer_index
    }

    /// Whether `upper` makes it needless to draw `lower`, because it is an opaque tile on the same
    /// cell that already shows the terrain beneath. Tiles that are autotiled in the game follow the
    /// same rule.
    pub fn hides(&self, upper: &MapSprite, lower: &MapSprite) -> bool {
        match (self.terrain_of(upper), self.terrain_of(lower)) {
            (Some((upper_terrain, tiling)), Some((lower_terrain, _))) => {
                upper.cell == lower.cell
                    && self.tilesets.replaces(upper_terrain, lower_terrain, tiling.into())
            }
            _ => false,
        }
    }

    fn terrain_of(&self, sprite: &MapSprite) -> Option<(TerrainId, Tiling)> {
        *self.terrains.get(usize::from(sprite.index))?
    }
}

/// Whether a tile has sides, and belongs to a terrain that is set into the ground beneath it. That
/// is a terrain whose opaque tileset the tile is from, or one with no opaque tileset and a
/// `thickness`, which is how many pixels its sides hang down.
fn is_slab(tile: &MapTile, manifest: &Manifest) -> bool {
    let Some((terrain, tiling)) = topmost_terrain(tile, manifest) else { return false };
    let terrain = &manifest.terrains[terrain];
    let is_set_into_ground = match terrain.opaque {
        Some(opaque_set) => opaque_set == tiling,
        None => terrain.thickness.is_some(),
    };
    is_set_into_ground && has_sides(tile, manifest)
}

/// Whether a tile has a `block_height` of 0, so that it raises nothing that is stacked on it, and
/// yet its image is taller than a cell. Its sides may hang below the surface of the ground, or rise
/// from it.
fn has_sides(tile: &MapTile, manifest: &Manifest) -> bool {
    let Some((sprite, grid)) = manifest.sprites.get(&tile.sprite).zip(manifest.grid) else {
        return false;
    };
    sprite.block_height == 0 && sprite.trimmed_size().height > grid.tile.height + SEAM_ROWS
}

/// The topmost terrain that a tile shows, and which of that terrain's two tilesets the tile is
/// from.
fn topmost_terrain(tile: &MapTile, manifest: &Manifest) -> Option<(TerrainId, Tiling)> {
    let (on_cell, on_corners) = tile.terrain_ids(manifest);
    if let Some(terrain) = on_cell {
        return Some((terrain, Tiling::Blob));
    }
    let on_corners = on_corners.into_iter().flatten();
    let topmost = on_corners.max_by_key(|&terrain| manifest.layers_downward(terrain).count())?;
    Some((topmost, Tiling::Dual))
}

//! A road on its own slab has sides that the ground in front must hide. A map may have it on a
//! layer above that ground, so it is drawn among the ground's tiles instead.

use std::collections::BTreeMap;

use super::{Layer, Map, MapSprite, MapTile};
use crate::{Grid, Manifest, Offset, TerrainId, Tiling};

/// Which layers' slabs are drawn among the tiles of a lower layer.
#[derive(Default)]
pub(super) struct Slabs {
    /// By tile: the topmost terrain that it shows, and the set that it is from.
    terrains: Vec<Option<(TerrainId, Tiling)>>,
    /// By a layer's place and a terrain: the place of the layer that its tiles are drawn with.
    hosts: BTreeMap<(usize, TerrainId), usize>,
}

impl Slabs {
    pub fn of(map: &Map, manifest: &Manifest) -> Self {
        let terrains = Vec::from_iter(map.tiles.iter().map(|tile| terrain_of(tile, manifest)));
        let is_slab = |(tile, terrain): (&MapTile, &Option<(TerrainId, Tiling)>)| {
            let Some((terrain, tiling)) = *terrain else { return false };
            let entry = &manifest.terrains[terrain];
            let lies_in_ground =
                entry.opaque.map_or(entry.thickness.is_some(), |opaque| opaque == tiling);
            lies_in_ground && has_sides(tile, manifest)
        };
        let are_slabs = Vec::from_iter(map.tiles.iter().zip(&terrains).map(is_slab));
        if !manifest.grid.is_some_and(Grid::shows_sides) || !are_slabs.contains(&true) {
            return Self::default();
        }

        // For each terrain so far, the layer that its highest tiles are drawn with.
        let (mut drawn_with, mut hosts) = (BTreeMap::<TerrainId, usize>::new(), BTreeMap::new());
        let is_ground = |layer: &Layer| !layer.hidden && layer.offset == Offset::ZERO;
        for (place, layer) in map.layers.iter().enumerate().filter(|(_, layer)| is_ground(layer)) {
            let mut on_layer = BTreeMap::new();
            for cell in map.size.rows() {
                let Some(tile) = map.index_at(layer, cell.step(map.origin.x, map.origin.y)) else {
                    continue;
                };
                if let Some((terrain, _)) = terrains[usize::from(tile)] {
                    *on_layer.entry(terrain).or_insert(false) |= are_slabs[usize::from(tile)];
                }
            }
            let mut own = Vec::new();
            for (&terrain, &is_slab) in &on_layer {
                let beneath = manifest
                    .layers_downward(terrain)
                    .nth(1)
                    .filter(|lower| !on_layer.contains_key(lower));
                let host =
                    if is_slab { beneath.and_then(|lower| drawn_with.get(&lower)) } else { None };
                hosts.extend(host.map(|&host| ((place, terrain), host)));
                own.push((terrain, host.copied().unwrap_or(place)));
            }
            drawn_with.extend(own);
        }
        Self { terrains, hosts }
    }

    /// The places of the higher layers that have tiles to be drawn with this one.
    pub fn guests_of(&self, host: usize) -> Vec<usize> {
        let guests =
            self.hosts.iter().filter(|(_, own)| **own == host).map(|(&(layer, _), _)| layer);
        let mut guests = Vec::from_iter(guests);
        guests.dedup();
        guests
    }

    /// The place of the layer that a sprite of the layer at `place` is drawn with.
    pub fn host_of(&self, sprite: &MapSprite, place: usize) -> usize {
        match (self.terrain_of(sprite), sprite.object) {
            (Some((terrain, _)), None) => {
                self.hosts.get(&(place, terrain)).copied().unwrap_or(place)
            }
            _ => place,
        }
    }

    /// Whether `upper` is drawn in place of `lower`, which is on the same cell.
    pub fn replaces(&self, upper: &MapSprite, lower: &MapSprite, manifest: &Manifest) -> bool {
        let Some(((upper, tiling), (lower, _))) =
            self.terrain_of(upper).zip(self.terrain_of(lower))
        else {
            return false;
        };
        manifest.terrains[upper].opaque == Some(tiling)
            && manifest.layers_downward(upper).skip(1).any(|beneath| beneath == lower)
    }

    fn terrain_of(&self, sprite: &MapSprite) -> Option<(TerrainId, Tiling)> {
        *self.terrains.get(usize::from(sprite.index))?
    }
}

/// Whether a tile of no height is deeper than a flat one. Its sides may hang below the floor, or
/// stand on it.
fn has_sides(tile: &MapTile, manifest: &Manifest) -> bool {
    /// The rows that sealing adds to a flat tile.
    const SEAL: i32 = 2;
    let Some((sprite, grid)) = manifest.sprites.get(&tile.sprite).zip(manifest.grid) else {
        return false;
    };
    sprite.block_height == 0 && sprite.trimmed_size().height > grid.tile.height + SEAL
}

fn terrain_of(tile: &MapTile, manifest: &Manifest) -> Option<(TerrainId, Tiling)> {
    let id = |name: &Option<String>| manifest.terrains.id(name.as_ref()?);
    let on_corners = tile.corners.iter().filter_map(id);
    let topmost = on_corners.max_by_key(|&terrain| manifest.layers_downward(terrain).count());
    id(&tile.terrain)
        .map(|terrain| (terrain, Tiling::Blob))
        .or(topmost.map(|terrain| (terrain, Tiling::Dual)))
}

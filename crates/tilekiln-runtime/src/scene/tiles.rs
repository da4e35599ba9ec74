//! Reads, changes and removes the tiles of a loaded map.
//!
//! A scene keeps a map's tile in one of three ways. A flat tile is a part of the ground. A tall or
//! raised one is a thing, which is ordered by depth. The tile of a terrain (an autotiled kind of
//! ground) stands for that terrain, and is chosen anew once a cell beside it is painted.

use serde::{Deserialize, Serialize};

use super::chunk::{LayerKey, locate};
use super::ground_sprites::TerrainTile;
use super::thing::Source;
use super::{Look, Scene, ThingId, boxes};
use crate::map::{Layer, LayerIndex};
use crate::terrain::TilingMode;
use crate::{Cell, Grid, Manifest, Position, Shift, SpriteId, TerrainId};

/// What a scene keeps of a layer of its map. `T` is the way in which terrains are named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapLayer<T = TerrainId> {
    /// How far the layer's tiles are from their cells.
    pub shift: Shift,
    pub tint: [u8; 4],
    /// The terrains that the layer has tiles of.
    pub terrains: Vec<T>,
}

impl MapLayer {
    pub fn new(layer: &Layer, grid: Grid) -> Self {
        Self { shift: layer.shift(grid), tint: layer.tint, terrains: Vec::new() }
    }

    pub fn note_terrain(&mut self, terrain: TerrainId) {
        if !self.terrains.contains(&terrain) {
            self.terrains.push(terrain);
        }
    }
}

impl Scene {
    /// The sprite of the tile that a layer of the map has on a cell. For a terrain, it is the tile
    /// that the terrain has there now.
    pub fn tile(&self, layer: LayerIndex, cell: Cell) -> Option<SpriteId> {
        let as_thing = || Some(self.things.get(self.tile_thing(layer, cell)?)?.look.sprite);
        let flat = self.flat_tile(layer, cell).map(|(_, look)| look.sprite);
        flat.or_else(as_thing).or_else(|| self.autotiled_tile(layer, cell))
    }

    /// The [tiles](Scene::tile) of all layers on a cell, from the bottom up.
    pub fn tiles(&self, cell: Cell) -> impl Iterator<Item = (LayerIndex, SpriteId)> {
        let (chunk, _) = locate(cell);
        let keys = self.ground.chunks.get(&chunk).into_iter().flat_map(|cells| cells.layers.keys());
        // A board, and a save of the first format, have flat tiles but no list of layers.
        let count = keys.map(|key| key.layer() as usize + 1).fold(self.layers.len(), usize::max);
        let layers = (0..count).map(LayerIndex::from);
        layers.filter_map(move |layer| Some((layer, self.tile(layer, cell)?)))
    }

    /// The thing that draws a tile of the map, if that tile is tall or raised.
    pub fn tile_thing(&self, layer: LayerIndex, cell: Cell) -> Option<ThingId> {
        let thing = *self.tile_things.get(&(cell, layer))?;
        self.things.get(thing).map(|thing| thing.id)
    }

    /// Puts a sprite on a cell of one of the map's layers, or with `None` takes the tile away. If
    /// the old tile was a terrain's, the cell loses that terrain, unless another lies over it. The
    /// new one is never a terrain's: use [`Scene::paint`] for those.
    ///
    /// Returns `false`, and changes nothing, if there is no such layer or sprite.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// # let json = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/map.json"));
    /// let (map, mut scene) = (Map::from_json(json, manifest)?, Scene::new(manifest));
    /// scene.load(manifest, &map);
    /// let (layer, barrel) = (map.layer_index("ground/water").unwrap(), manifest.sprites.id("props/barrel"));
    /// scene.set_tile(manifest, layer, Cell::new(0, 0), barrel);
    /// assert_eq!(scene.tile(layer, Cell::new(0, 0)), barrel);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_tile(
        &mut self,
        manifest: &Manifest,
        layer: LayerIndex,
        cell: Cell,
        sprite: Option<SpriteId>,
    ) -> bool {
        let has_layer = usize::from(layer) < self.layers.len() || self.tile(layer, cell).is_some();
        if !has_layer || sprite.is_some_and(|sprite| !self.has_sprite(sprite)) {
            return false;
        }
        let old_key = self.flat_tile(layer, cell).map(|(key, _)| key);
        self.remove_tile(layer, cell);
        if let Some(sprite) = sprite {
            self.add_tile(
                manifest,
                old_key.unwrap_or(LayerKey::new(layer.0, layer.0)),
                cell,
                sprite,
            );
        }
        if self.ground.has_hills() {
            // A cell that gains its first tile, or loses its last, changes the cliffs around it.
            self.ground.reshaped.insert(cell);
            cell.with_neighbours().for_each(|near| _ = self.ground.edit(near));
        }
        true
    }

    /// The map's own flat tile, if it still shows.
    fn flat_tile(&self, layer: LayerIndex, cell: Cell) -> Option<(LayerKey, Look)> {
        let (chunk, index) = locate(cell);
        let mut tiles = self.ground.map_tiles(self.ground.chunks.get(&chunk)?, index);
        tiles.find(|(key, _)| key.layer() == layer.0).map(|(key, tile)| (key, tile.look))
    }

    /// The top tile that the autotiler gives a cell, among the terrains of a layer.
    fn autotiled_tile(&self, layer: LayerIndex, cell: Cell) -> Option<SpriteId> {
        let (ground, terrains) = (&self.ground, &self.layers.get(usize::from(layer))?.terrains);
        let (chunk, index) = locate(cell);
        let mut tiles = Vec::new();
        if ground.chunks.get(&chunk)?.is_autotiled[index] {
            let mut note = |tile: TerrainTile| tiles.push((tile.terrain, tile.sprite));
            ground.for_each_terrain_tile(cell, &mut note);
            ground.for_each_cover_tile(cell, note);
        }
        let all = ground.autotiler(TilingMode::AllBlob).blob_tiles(cell, ground.terrain(cell));
        tiles.extend(
            all.filter(|tile| ground.is_tall(tile.terrain)).map(|tile| (tile.terrain, tile.sprite)),
        );
        tiles.into_iter().rfind(|(terrain, _)| terrains.contains(terrain)).map(|(_, sprite)| sprite)
    }

    fn remove_tile(&mut self, layer: LayerIndex, cell: Cell) {
        if let Some(thing) = self.tile_things.remove(&(cell, layer)) {
            self.remove(thing);
        }
        let (cells, index) = self.ground.edit(cell);
        for (_, numbers) in cells.layers.iter_mut().filter(|(key, _)| key.layer() == layer.0) {
            numbers[index] = 0;
        }

        let Some(MapLayer { terrains, .. }) = self.layers.get(usize::from(layer)) else { return };
        // The first corner has the numbers of the cell itself.
        let count = if self.ground.is_on_corners { 4 } else { 1 };
        for corner in cell.corners().into_iter().take(count) {
            let place = Cell::new(corner.x, corner.y);
            let mut own = self.ground.terrain(place);
            while let Some(removed) = own.filter(|own| terrains.contains(own)) {
                let is_on_map = |beneath: &TerrainId| {
                    self.layers.iter().any(|layer| layer.terrains.contains(beneath))
                };
                own = self
                    .ground
                    .tilesets
                    .layers(removed)
                    .iter()
                    .rev()
                    .skip(1)
                    .copied()
                    .find(is_on_map);
            }
            let covers =
                Vec::from_iter(self.ground.covers(place).filter(|cover| !terrains.contains(cover)));
            self.ground.repaint(place, own, &covers);
        }
    }

    fn add_tile(&mut self, manifest: &Manifest, key: LayerKey, cell: Cell, sprite: SpriteId) {
        let (layer, mut look) = (LayerIndex(key.layer()), Look::from(sprite));
        let mut shift = Shift::default();
        if let Some(settings) = self.layers.get(usize::from(layer)) {
            (shift, look.style.tint) = (settings.shift, settings.tint);
        }
        // A layer that is raised no higher than the cell's hill lies on that hill.
        let hill = i32::from(self.ground.heights(cell).lowest()) * Position::UNIT;
        let above_ground = Position::new(shift.x, shift.y, shift.z - shift.z.clamp(0, hill));
        if boxes::fit_to_art(&manifest.sprites[sprite], above_ground, self.grid).max().z <= 0 {
            let offset = self.grid.to_screen(above_ground);
            look.offset = [offset.x as f32, offset.y as f32];
            let number = self.ground.plain_tile(look, manifest);
            let (cells, index) = self.ground.edit(cell);
            cells.set_tile(index, key, number);
        } else {
            let at = Position::from(cell) + shift;
            let thing = self.things.add_on(&self.ground, look, at, Source::Tile(cell, layer));
            self.tile_things.insert((cell, layer), thing);
        }
    }

    /// Fills `tile_things`, after a map or a save has been loaded.
    pub(super) fn find_tile_things(&mut self) {
        let tiles = self.things.iter().filter_map(|thing| match thing.source {
            Source::Tile(cell, layer) => Some(((cell, layer), thing.id)),
            _ => None,
        });
        self.tile_things = tiles.collect();
    }
}

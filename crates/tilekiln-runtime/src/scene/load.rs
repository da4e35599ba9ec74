//! A map becomes a scene's ground, terrains and things.

use std::collections::HashMap;
use std::time::Duration;

use super::ground::{CHUNK_CELLS, Ground, GroundTile, layer_key};
use super::things::Source;
use super::{Look, Scene, ThingId, boxes};
use crate::map::{Content, MapTile, TileIndex};
use crate::{Manifest, Map, MapSprite, Offset, Position, TerrainId, Tiling};

impl Scene {
    /// Takes over a map, in place of all terrain and any earlier map. The things that the game has
    /// added stay.
    ///
    /// Its flat tiles at floor level become the ground, and are drawn under everything, layer by layer.
    /// The rest become things. The map must have been read with this manifest.
    pub fn load(&mut self, manifest: &Manifest, map: &Map) {
        self.clear_tall_tiles();
        let of_old_map = self.things.iter().filter(|thing| !thing.source.is_game());
        for thing in Vec::from_iter(of_old_map.map(|thing| thing.id)) {
            self.things.remove(thing);
        }
        self.ground = Ground::new(manifest, self.grid);
        self.load_terrains(manifest, map);
        self.animations.clear();
        let mut animation_of = |tile: &MapTile| {
            self.animations.push(tile.animation.clone()?);
            Some(self.animations.len() as u32 - 1)
        };
        let animations = Vec::from_iter(map.tiles.iter().map(&mut animation_of));
        // What a tile is on one cell of a layer, it is on all.
        let mut numbers = HashMap::<(usize, TileIndex), Option<u32>>::new();
        for placed in map.sprites(manifest, Duration::ZERO) {
            let look =
                |at| self.look_of(&placed, at, animations[usize::from(placed.index)], manifest);
            let (on_cell, standing) = (look(placed.cell.into()), look(placed.position));
            let host = placed.host as u32;
            let number = match placed.object {
                Some(_) => None,
                None => *numbers
                    .entry((placed.layer_index, placed.index))
                    .or_insert_with(|| self.add_ground_tile(&placed, on_cell, host, manifest)),
            };
            if let Some(number) = number {
                let (cells, cell) = self.ground.edit(placed.cell);
                let layer = cells.layers.entry(layer_key(placed.layer_index as u32, host));
                layer.or_insert_with(|| Box::new([0; CHUNK_CELLS]))[cell] = number;
            } else if !self.is_drawn_by_terrain(&placed, manifest) {
                let source =
                    placed.object.map_or(Source::MapTile, |object| Source::MapObject(object.id));
                self.things.add(standing, placed.position, source);
            }
        }
        self.ground.reload(manifest, self.grid);
        self.view.is_outdated = true;
    }

    /// The thing that draws the map's object with this number, if that is a tile.
    pub fn object(&self, number: u32) -> Option<ThingId> {
        self.things
            .iter()
            .find(|thing| thing.source == Source::MapObject(number))
            .map(|thing| thing.id)
    }

    fn load_terrains(&mut self, manifest: &Manifest, map: &Map) {
        let has_corners = map.tiles.iter().any(|tile| tile.corners.iter().any(Option::is_some));
        self.ground.is_on_corners =
            has_corners && map.tiles.iter().all(|tile| tile.terrain.is_none());
        self.ground.tiling = if self.ground.is_on_corners { Tiling::Dual } else { Tiling::Blob };
        let terrains = map.terrains(manifest, self.ground.tiling, |layer| {
            !layer.hidden && layer.offset == Offset::ZERO
        });
        for cell in terrains.size().rows() {
            let Some(terrain) = terrains.get(cell) else { continue };
            let (cells, place) = self.ground.edit(cell.step(map.origin.x, map.origin.y));
            cells.terrains[place] = Some(terrain).into();
        }
    }

    /// The terrains that a tile puts in the scene.
    fn terrains_of<'a>(
        &self,
        placed: &MapSprite<'a>,
        manifest: &'a Manifest,
    ) -> impl Iterator<Item = TerrainId> + use<'a> {
        let names = if self.ground.is_on_corners {
            &placed.tile.corners[..]
        } else {
            std::slice::from_ref(&placed.tile.terrain)
        };
        let counts = placed.object.is_none() && placed.layer.offset == Offset::ZERO;
        names.iter().flatten().filter(move |_| counts).filter_map(|name| manifest.terrains.id(name))
    }

    /// Whether it is the tile of a tall terrain that the scene draws itself.
    fn is_drawn_by_terrain(&self, placed: &MapSprite, manifest: &Manifest) -> bool {
        let mut terrains = self.terrains_of(placed, manifest);
        let is_on_top = |terrain| {
            self.ground.is_on_corners
                || self
                    .ground
                    .terrain(placed.cell)
                    .is_some_and(|top| manifest.layers_downward(top).any(|layer| layer == terrain))
        };
        terrains.any(|terrain| self.ground.is_tall(terrain) && is_on_top(terrain))
    }

    /// Its number among the ground's tiles, if it is one.
    fn add_ground_tile(
        &mut self,
        placed: &MapSprite,
        look: Look,
        layer: u32,
        manifest: &Manifest,
    ) -> Option<u32> {
        let terrains = Vec::from_iter(self.terrains_of(placed, manifest));
        let is_flat = match terrains[..] {
            _ if matches!(placed.layer.content, Content::Image(_)) => true,
            [] => {
                boxes::fit_to_art(&manifest.sprites[look.sprite], placed.position, self.grid)
                    .max()
                    .z
                    <= 0
            }
            _ => !terrains.iter().any(|&terrain| self.ground.is_tall(terrain)),
        };
        is_flat.then(|| {
            for &terrain in &terrains {
                self.ground.terrain_layers.entry(terrain).or_insert(layer);
            }
            self.ground.tiles.push(GroundTile { look, is_terrain: !terrains.is_empty() });
            self.ground.tiles.len() as u32
        })
    }

    /// What draws it just where the map does, from this position.
    fn look_of(
        &self,
        placed: &MapSprite,
        at: Position,
        animation: Option<u32>,
        manifest: &Manifest,
    ) -> Look {
        let look = Look { animation, style: placed.drawn.style, ..placed.drawn.sprite.into() };
        let plain = look.drawn_at(at, manifest, self.grid).anchor;
        Look { offset: [0, 1].map(|axis| placed.drawn.anchor[axis] - plain[axis]), ..look }
    }
}

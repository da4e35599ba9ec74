//! Loads a map into a scene. Its tiles become the scene's ground, terrains and things.
//!
//! A thing is a sprite that is ordered by depth, as opposed to the flat ground. A terrain is a kind
//! of ground, such as grass. It is tall if it, or one that it is declared to lie over, has a
//! height. A layer's offset is the distance by which the map shifts or raises that whole layer.

use std::collections::HashMap;
use std::time::Duration;

use super::chunk::LayerKey;
use super::ground::{Ground, GroundTile};
use super::thing::Source;
use super::tiles::MapLayer;
use super::{Look, Scene, ThingId, boxes};
use crate::map::{Content, LayerIndex, TileIndex};
use crate::{Cell, Grid, Manifest, Map, MapSprite, Offset, Position, TerrainId, Tiling};

impl Scene {
    /// Loads a map, in place of all terrain and any earlier map. The things that the game has added
    /// stay.
    ///
    /// The map's flat tiles at floor level become the ground, and are drawn under everything, layer
    /// by layer. So do its [hills](Map::hills). The rest become things, as do all tile objects, which are the tiles placed freely
    /// on object layers. An image layer is always ground, and hidden layers are left out. The map
    /// must have been read with this manifest, the description of the built sprites and terrains.
    pub fn load(&mut self, manifest: &Manifest, map: &Map) {
        self.clear_map(manifest, map.grid);
        self.layers = map.layers.iter().map(|layer| MapLayer::new(layer, self.grid)).collect();
        self.load_terrains(manifest, map);
        let animation_indices = self.load_animations(map);
        let hills = map.hills(manifest);
        for (&cell, &heights) in &hills {
            self.ground.store_heights(cell, heights);
        }

        // A tile that is ground on one cell of a layer is ground on all of them that are as high. So
        // the result of `add_ground_tile` is kept for each layer, tile and height.
        let mut ground_tiles = HashMap::<(usize, TileIndex, Option<u8>), Option<u32>>::new();
        let mut floor_host = None;
        for mut sprite in map.sprites(manifest, Duration::ZERO) {
            let animation = animation_indices[usize::from(sprite.index)];
            let repeats = sprite.layer.repeat != [false; 2];
            let hill = hills.get(&sprite.cell).map(|heights| heights.lowest());
            let hill = hill
                .filter(|&level| sprite.surface(manifest).is_some_and(|own| own.lowest() <= level));
            if hill.is_some() {
                // A hill is drawn among the floor's tiles, so that those in front hide its sides.
                sprite.host = floor_host.unwrap_or(sprite.host).min(sprite.host);
                self.load_hill_terrains(&sprite, manifest);
            }
            let ground_tile = match sprite.object {
                Some(_) => None,
                None if repeats => self.add_ground_tile(&sprite, animation, hill, manifest),
                None => *ground_tiles
                    .entry((sprite.layer_index, sprite.index, hill))
                    .or_insert_with(|| self.add_ground_tile(&sprite, animation, hill, manifest)),
            };
            if let Some(number) = ground_tile {
                if matches!(sprite.layer.content, Content::Tiles(_)) {
                    floor_host.get_or_insert(sprite.host);
                }
                self.put_ground_tile(&sprite, number);
            } else if !self.is_drawn_by_terrain(&sprite, manifest) {
                let look = self.look_of(&sprite, sprite.position, animation, manifest);
                let source = match sprite.object {
                    Some(object) => Source::MapObject(object.id),
                    None => Source::Tile(sprite.cell, LayerIndex::from(sprite.layer_index)),
                };
                // It stays where the map draws it, even if that is inside a hill.
                let ground_z = self.ground.z_under(sprite.position);
                self.things.add(look, sprite.position, source).ground_z = ground_z;
            }
        }
        // This measures how far the new tiles reach on the screen, and queues the cells with tall
        // terrains, whose things the next `Scene::update` makes.
        self.reload(manifest);
    }

    /// Whether the scene has a map with any layers, which it may have from a save.
    pub fn has_map(&self) -> bool {
        !self.layers.is_empty() || !self.ground.tiles.is_empty()
    }

    /// Puts the ground's tile that has this number on the cell of a map's sprite.
    fn put_ground_tile(&mut self, sprite: &MapSprite, number: u32) {
        let (cells, index) = self.ground.edit(sprite.cell);
        // Several copies of a small image may start on one cell. Each takes the number of a higher
        // layer, and is still drawn in the turn of its own.
        let mut layer = sprite.layer_index as u32;
        let key = |layer| LayerKey::new(layer, sprite.host as u32);
        while sprite.layer.repeat != [false; 2]
            && cells.layers.get(&key(layer)).is_some_and(|tiles| tiles[index] != 0)
        {
            layer += 1;
        }
        cells.set_tile(index, key(layer), number);
    }

    /// Gives the ground the terrains of a tile of a hill. The map's layers come from the bottom up,
    /// so the top tile's terrain stays, unless it is a path that lies on the one before.
    fn load_hill_terrains(&mut self, sprite: &MapSprite, manifest: &Manifest) {
        for (cell, terrain) in self.terrain_places(sprite.cell, terrain_ids(sprite, manifest)) {
            if self.ground.art(terrain).is_path {
                self.ground.stack_terrain(cell, terrain);
            } else {
                self.ground.store_terrains(cell, Some(terrain), &[]);
            }
            self.layers[sprite.layer_index].note_terrain(terrain);
        }
    }

    /// The terrains that a tile on a cell puts on the ground, each with the cell that stores it.
    fn terrain_places(
        &self,
        cell: Cell,
        (on_cell, on_corners): TileTerrains,
    ) -> impl Iterator<Item = (Cell, TerrainId)> + use<> {
        let terrains =
            if self.ground.is_on_corners { on_corners } else { [on_cell, None, None, None] };
        // The first corner has the numbers of the cell itself.
        let places = cell.corners().map(|corner| Cell::new(corner.x, corner.y));
        places.into_iter().zip(terrains).filter_map(|(place, terrain)| Some((place, terrain?)))
    }

    /// The thing that draws the map's object that has this id in the Tiled editor, if that object
    /// is a tile.
    pub fn object(&self, number: u32) -> Option<ThingId> {
        self.things
            .iter()
            .find(|thing| thing.source == Source::MapObject(number))
            .map(|thing| thing.id)
    }

    /// Removes the ground, and every thing that the game has not added itself. `map_grid` is the
    /// next map's own grid, if it has one.
    pub(super) fn clear_map(&mut self, manifest: &Manifest, map_grid: Option<Grid>) {
        (self.map_grid, self.grid) = (map_grid, map_grid.or(manifest.grid).unwrap_or(self.grid));
        self.clear_tall_tiles();
        let of_map = self.things.iter().filter(|thing| !thing.source.is_game());
        for thing in Vec::from_iter(of_map.map(|thing| thing.id)) {
            self.remove(thing);
        }
        self.ground = Ground::new(manifest, self.grid);
        self.animations.clear();
        self.layers.clear();
    }

    /// Gives the ground the terrains of the map's visible layers that have no offset. If the map's
    /// tiles have terrains on their corners only, and none for the tile as a whole, the ground
    /// keeps its terrains on the corners of its cells too. It then draws them with dual-grid tiles,
    /// each of which shows four such corners.
    fn load_terrains(&mut self, manifest: &Manifest, map: &Map) {
        let has_corners = map.tiles.iter().any(|tile| tile.corners.iter().any(Option::is_some));
        self.ground.is_on_corners =
            has_corners && map.tiles.iter().all(|tile| tile.terrain.is_none());
        self.ground.tiling = if self.ground.is_on_corners { Tiling::Dual } else { Tiling::Blob };
        let terrains = Vec::from_iter(map.tiles.iter().map(|tile| tile.terrain_ids(manifest)));
        for (index, layer) in map.layers.iter().enumerate() {
            if layer.hidden || layer.offset != Offset::ZERO {
                continue;
            }
            for cell in map.size.rows().map(|cell| cell.step(map.origin.x, map.origin.y)) {
                let Some(tile) = map.index_at(layer, cell) else { continue };
                for (place, terrain) in self.terrain_places(cell, terrains[usize::from(tile)]) {
                    self.ground.stack_terrain(place, terrain);
                    self.layers[index].note_terrain(terrain);
                }
            }
        }
    }

    /// Gives the scene the map's animations. For each of the map's tiles, it returns the
    /// index of that tile's animation, if it has one.
    fn load_animations(&mut self, map: &Map) -> Vec<Option<u32>> {
        let mut indices = vec![None; map.tiles.len()];
        for (tile, index) in map.tiles.iter().zip(&mut indices) {
            if let Some(animation) = &tile.animation {
                *index = Some(self.animations.len() as u32);
                self.animations.push(animation.clone());
            }
        }
        indices
    }

    /// The terrains that a map's sprite puts on the ground. Objects and layers with an offset put
    /// none.
    fn terrains_of(&self, sprite: &MapSprite, manifest: &Manifest) -> Vec<TerrainId> {
        if sprite.object.is_some() || sprite.layer.offset != Offset::ZERO {
            return Vec::new();
        }
        self.terrains_shown_by(sprite, manifest)
    }

    fn terrains_shown_by(&self, sprite: &MapSprite, manifest: &Manifest) -> Vec<TerrainId> {
        let (on_cell, on_corners) = terrain_ids(sprite, manifest);
        if self.ground.is_on_corners {
            on_corners.into_iter().flatten().collect()
        } else {
            on_cell.into_iter().collect()
        }
    }

    /// Whether a map's sprite is the tile of a tall terrain that the ground has too. The scene
    /// chooses such tiles itself, from the terrains of the cells around, so the map's sprite is
    /// left out.
    fn is_drawn_by_terrain(&self, sprite: &MapSprite, manifest: &Manifest) -> bool {
        let mut tall = self.terrains_of(sprite, manifest);
        tall.retain(|&terrain| self.ground.is_tall(terrain));
        if tall.is_empty() {
            return false;
        }
        if self.ground.is_on_corners {
            return true;
        }
        // A higher layer of the map may have put an unrelated terrain on the cell.
        let Some(top) = self.ground.terrain(sprite.cell) else { return false };
        manifest.layers_downward(top).any(|layer| tall.contains(&layer))
    }

    /// If a map's sprite is flat, adds it to the ground's `tiles` and returns its index there, plus
    /// one. An image layer's sprite is always flat. A terrain's tile is flat unless one of its
    /// terrains is tall. Any other tile is flat if the 3D box estimated from the size of its image
    /// does not rise above the ground. The first layer seen for each terrain is recorded as the one
    /// in whose turn that terrain is drawn. `hill` is the height of the cell's lowest corner, if the
    /// sprite is a tile of a hill.
    fn add_ground_tile(
        &mut self,
        sprite: &MapSprite,
        animation: Option<u32>,
        hill: Option<u8>,
        manifest: &Manifest,
    ) -> Option<u32> {
        let terrains = match hill {
            Some(_) => self.terrains_shown_by(sprite, manifest),
            None => self.terrains_of(sprite, manifest),
        };
        let is_flat = if hill.is_some() || matches!(sprite.layer.content, Content::Image(_)) {
            true
        } else if terrains.is_empty() {
            let art = &manifest.sprites[sprite.drawn.sprite];
            boxes::fit_to_art(art, sprite.position, self.grid).max().z <= 0
        } else {
            !terrains.iter().any(|&terrain| self.ground.is_tall(terrain))
        };
        if !is_flat {
            return None;
        }
        for &terrain in &terrains {
            self.ground.terrain_layers.entry(terrain).or_insert(sprite.host as u32);
        }
        let on_ground = Position::on(sprite.cell, hill.unwrap_or(0).into());
        let look = self.look_of(sprite, on_ground, animation, manifest);
        self.ground.tiles.push(GroundTile { look, is_terrain: !terrains.is_empty() });
        Some(self.ground.tiles.len() as u32)
    }

    /// A look (a sprite with its animation, offset in pixels, tint and transform) that, at the
    /// position `at`, draws a map's sprite exactly where the map does.
    fn look_of(
        &self,
        sprite: &MapSprite,
        at: Position,
        animation: Option<u32>,
        manifest: &Manifest,
    ) -> Look {
        let look = Look { animation, style: sprite.drawn.style, ..sprite.drawn.sprite.into() };
        let without_offset = look.drawn_at(at, manifest, self.grid).anchor;
        Look { offset: [0, 1].map(|axis| sprite.drawn.anchor[axis] - without_offset[axis]), ..look }
    }
}

/// The terrain that a tile puts on its cell, and those that it puts on the cell's corners.
type TileTerrains = (Option<TerrainId>, [Option<TerrainId>; 4]);

/// The terrains of a map's sprite. A drawn slope has its terrain on its cell and on all corners.
fn terrain_ids(sprite: &MapSprite, manifest: &Manifest) -> TileTerrains {
    if manifest.sprites[sprite.drawn.sprite].slope.is_none() {
        return sprite.tile.terrain_ids(manifest);
    }
    let owner = manifest.terrains.iter().find_map(|(id, _, terrain)| {
        terrain.slopes.iter().any(|slope| slope.sprites.contains(&sprite.tile.sprite)).then_some(id)
    });
    (owner, [owner; 4])
}

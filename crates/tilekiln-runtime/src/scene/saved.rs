//! Saves and restores a scene. A save refers to sprites and terrains (kinds of ground, such as
//! grass) by name, because their ids change when art is added or removed. The manifest, which
//! describes the built art, gives each name's current id.
//!
//! The names and the order of the fields here are a stored format, and must not change.
//!
//! A thing is a sprite that is ordered by depth, as opposed to the flat ground. A look is a sprite
//! with its animation, its offset in pixels and its style (a tint and a transform, such as a flip).
//! The ground is stored in chunks, which are squares of cells.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::chunk::{CHUNK_CELLS, CHUNK_SIDE, ChunkCells, LayerKey};
use super::ground::{Ground, GroundTile};
use super::roles::Role;
use super::thing::{Source, Thing};
use super::tiles::MapLayer;
use super::{Cutaway, Look, Scene, ThingId};
use crate::manifest::{Animation, Sprite, Terrain};
use crate::saving::{NameReader, NameWriter, RestoreError, RunLengths, require_format};
use crate::terrain::PackedTerrain;
use crate::{
    Chunk, Grid, Heights, Manifest, Position, Shape, Size, SpriteId, Style, TerrainId, Tiling, Top,
    Turn,
};

/// A save with a position further from 0 than this counts as damaged, so that arithmetic can't
/// overflow.
const MAX_COORDINATE: u32 = 1 << 26;
/// The same limit as [`MAX_COORDINATE`], in chunks.
const MAX_CHUNK_COORDINATE: u32 = MAX_COORDINATE / (CHUNK_SIDE * Position::UNIT) as u32;

/// The version of the format that is written. Version 2 added heights and one cover for each cell,
/// and version 3 the [`Extras`] and further covers.
const FORMAT: u32 = 3;
/// A binary format can't tell that a field is missing. So a chunk stores its heights and its covers
/// among its layers, under keys that no layer of a map has.
const HEIGHTS_KEY: u32 = u32::MAX;
/// The key of the first covers. Each further level has the next lower key.
const FIRST_COVERS_KEY: u32 = u32::MAX - 1;
const LAST_COVERS_KEY: u32 = u32::MAX - u16::MAX as u32;

/// The result of [`Scene::save`], which any serde format can store. It holds the whole scene,
/// including its map, and can still be restored after art has been added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedScene {
    format: u32,
    /// The names of the sprites. Other fields refer to them by number, from 1.
    sprites: Vec<String>,
    /// The names of the terrains. Other fields refer to them by number, from 1, with 0 for none.
    terrains: Vec<String>,
    animations: Vec<Animation>,
    #[serde(rename = "tiling")]
    setup: Setup,
    is_on_corners: bool,
    /// Pairs of a terrain's number and the index of the map's layer in whose turn it is drawn.
    terrain_layers: Vec<(u32, u32)>,
    /// The map's flat tiles, each with whether it is a terrain's tile.
    tiles: Vec<(SavedLook, bool)>,
    chunks: Vec<SavedChunk>,
    /// The thing in each of the scene's storage slots. The tiles of terrains with a height are left
    /// out, as the restored scene computes them again from the cells' terrains.
    things: Vec<Option<SavedThing>>,
    next_serial: u64,
}

/// Before version 3, this was the name of the tileset alone. A binary format can take a new variant,
/// but not a new field, so the format grows by a variant here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Setup {
    Blob,
    Dual,
    Extras(Extras),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Extras {
    tiling: Tiling,
    turn: Turn,
    cutaway: Option<Cutaway>,
    /// The map's layers, with their terrains by number.
    layers: Vec<MapLayer<u32>>,
    /// The role of each thing that has another than the default.
    roles: Vec<(ThingId, Role)>,
    /// The map's own grid, if it has one.
    grid: Option<SavedGrid>,
}

/// The fields of a [`Grid`], which itself leaves some out, as a binary format can't.
type SavedGrid = (Shape, Size, i32, i32, Option<Top>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLook {
    sprite: u32,
    animation: Option<u32>,
    /// The look's offset and style, or `None` if both are the defaults.
    manner: Option<([f32; 2], Style)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedChunk {
    at: Chunk,
    terrains: RunLengths,
    autotiled: RunLengths,
    layers: Vec<(u32, RunLengths)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedThing {
    serial: u64,
    source: Source,
    look: SavedLook,
    position: Position,
}

impl Scene {
    /// Saves all that is in the scene, with sprites and terrains by their names. Each [`ThingId`]
    /// stays valid in the restored scene, except for the tiles of terrains with a height, which are
    /// made anew.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let mut scene = Scene::new(manifest);
    /// let tree = scene.add(manifest.sprites.id("props/tree").unwrap(), Cell::new(3, 2));
    /// let json = serde_json::to_string(&scene.save(manifest))?;
    ///
    /// let restored = Scene::restore(&serde_json::from_str(&json)?, manifest)?;
    /// assert_eq!(restored.position(tree), Some(Cell::new(3, 2).into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, manifest: &Manifest) -> SavedScene {
        let mut sprites = NameWriter::new(&manifest.sprites);
        let mut tiles = Vec::new();
        for tile in &self.ground.tiles {
            tiles.push((SavedLook::new(tile.look, &mut sprites), tile.is_terrain));
        }
        let mut things = Vec::new();
        for slot in &self.things.slots {
            let thing = slot.as_ref().filter(|thing| thing.source != Source::Terrain);
            things.push(thing.map(|thing| SavedThing::new(thing, &self.ground, &mut sprites)));
        }

        let mut terrains = NameWriter::new(&manifest.terrains);
        let mut chunks = Vec::new();
        // The chunks are sorted so that one scene always gives the same save.
        for (&at, cells) in BTreeMap::from_iter(&self.ground.chunks) {
            chunks.push(SavedChunk::new(at, cells, &mut terrains));
        }
        let mut terrain_layers = Vec::new();
        for (&terrain, &layer) in &self.ground.terrain_layers {
            terrain_layers.push((terrains.number(terrain), layer));
        }

        SavedScene {
            format: FORMAT,
            setup: Setup::Extras(Extras::new(self, &mut terrains)),
            chunks,
            terrain_layers,
            sprites: sprites.names,
            terrains: terrains.names,
            animations: self.animations.clone(),
            is_on_corners: self.ground.is_on_corners,
            tiles,
            things,
            next_serial: self.things.next_serial,
        }
    }

    /// Restores a saved scene, with the ids that its sprites and terrains have in this manifest.
    ///
    /// # Errors
    ///
    /// If the save is damaged or of a newer format, or names a sprite or a terrain that the
    /// manifest lacks.
    ///
    /// # Panics
    ///
    /// If the manifest has no grid, which gives the shape and the size of a cell.
    pub fn restore(saved: &SavedScene, manifest: &Manifest) -> Result<Self, RestoreError> {
        require_format(saved.format, FORMAT)?;
        let sprites = NameReader::new(&saved.sprites, &manifest.sprites)?;
        let terrains = NameReader::new(&saved.terrains, &manifest.terrains)?;
        for animation in &saved.animations {
            // This only checks that the manifest has the sprite of every frame of the animation.
            NameReader::new(&animation.frames, &manifest.sprites)?;
            require(animation.is_playable())?;
        }
        let mut scene = Self::new(manifest);
        scene.animations.clone_from(&saved.animations);
        scene.ground.is_on_corners = saved.is_on_corners;
        for &(terrain, layer) in &saved.terrain_layers {
            scene.ground.terrain_layers.insert(terrains.require(terrain)?, layer);
        }
        for (look, is_terrain) in &saved.tiles {
            let look = look.restore(saved, &sprites)?;
            scene.ground.tiles.push(GroundTile { look, is_terrain: *is_terrain });
        }
        for chunk in &saved.chunks {
            scene.ground.chunks.insert(chunk.at, chunk.restore(saved, &terrains)?);
        }
        require(saved.next_serial < u64::MAX / 2)?;
        scene.things.next_serial = saved.next_serial;
        for (thing, slot) in saved.things.iter().zip(0..) {
            if let Some(thing) = thing {
                scene.things.slots.push(Some(thing.restore(slot, saved, &sprites)?));
            } else {
                scene.things.slots.push(None);
                scene.things.free_slots.push(slot);
            }
        }
        match &saved.setup {
            Setup::Blob => scene.ground.tiling = Tiling::Blob,
            Setup::Dual => scene.ground.tiling = Tiling::Dual,
            Setup::Extras(extras) => extras.restore(&mut scene, &terrains)?,
        }
        // This rebuilds what a save leaves out: at once, the index of where each chunk is on the
        // screen; and in the next `Scene::update`, the things' 3D boxes and depths, and the tiles
        // of terrains with a height.
        scene.reload(manifest);
        require(scene.grid.shows_sides() || !scene.ground.has_hills())?;
        for thing in scene.things.slots.iter_mut().flatten() {
            thing.ground_z = scene.ground.z_under(thing.position);
        }
        if let Setup::Extras(extras) = &saved.setup {
            extras.roles.iter().for_each(|(thing, role)| scene.set_group(*thing, role.leader));
        }
        Ok(scene)
    }
}

/// Reports the save as damaged unless a condition holds.
fn require(condition: bool) -> Result<(), RestoreError> {
    if condition { Ok(()) } else { Err(RestoreError::Damaged) }
}

impl Extras {
    fn new(scene: &Scene, terrains: &mut NameWriter<TerrainId, Terrain>) -> Self {
        let layers = scene.layers.iter().map(|layer| MapLayer {
            shift: layer.shift,
            tint: layer.tint,
            terrains: layer.terrains.iter().map(|&terrain| terrains.number(terrain)).collect(),
        });
        let special = scene
            .things
            .iter()
            .filter(|thing| thing.source != Source::Terrain && thing.role != Role::default());
        Self {
            tiling: scene.ground.tiling,
            turn: scene.turn,
            cutaway: scene.cutaway,
            grid: scene
                .map_grid
                .map(|grid| (grid.shape, grid.tile, grid.block_px, grid.side, grid.top)),
            layers: layers.collect(),
            roles: special.map(|thing| (thing.id, thing.role.clone())).collect(),
        }
    }

    /// Completes a scene that has its things already.
    fn restore(
        &self,
        scene: &mut Scene,
        terrains: &NameReader<TerrainId>,
    ) -> Result<(), RestoreError> {
        (scene.ground.tiling, scene.turn, scene.cutaway) = (self.tiling, self.turn, self.cutaway);
        scene.map_grid = self.grid.map(|(shape, tile, block_px, side, top)| Grid {
            shape,
            tile,
            block_px,
            side,
            top,
        });
        require(scene.map_grid.is_none_or(Grid::is_valid))?;
        require(self.layers.len() <= LayerKey::MAX_LAYERS as usize)?;
        for layer in &self.layers {
            require(is_in_range([layer.shift.x, layer.shift.y, layer.shift.z]))?;
            let terrains = layer.terrains.iter().map(|&number| terrains.require(number));
            scene.layers.push(MapLayer {
                shift: layer.shift,
                tint: layer.tint,
                terrains: terrains.collect::<Result<_, _>>()?,
            });
        }
        for (id, role) in &self.roles {
            let thing = scene.things.get_mut(*id).ok_or(RestoreError::Damaged)?;
            // Groups are joined once the things stand on the ground.
            thing.role = Role { leader: None, ..role.clone() };
        }
        Ok(())
    }
}

fn is_in_range(coordinates: [i32; 3]) -> bool {
    coordinates.iter().all(|along| along.unsigned_abs() <= MAX_COORDINATE)
}

impl SavedLook {
    fn new(look: Look, sprites: &mut NameWriter<SpriteId, Sprite>) -> Self {
        let is_plain = (look.offset, look.style) == Default::default();
        Self {
            sprite: sprites.number(look.sprite),
            animation: look.animation,
            manner: if is_plain { None } else { Some((look.offset, look.style)) },
        }
    }

    fn restore(
        &self,
        saved: &SavedScene,
        sprites: &NameReader<SpriteId>,
    ) -> Result<Look, RestoreError> {
        require(self.animation.is_none_or(|index| (index as usize) < saved.animations.len()))?;
        let (offset, style) = self.manner.unwrap_or_default();
        Ok(Look {
            sprite: sprites.require(self.sprite)?,
            animation: self.animation,
            offset,
            style,
            outline: None,
        })
    }
}

impl SavedThing {
    fn new(thing: &Thing, ground: &Ground, sprites: &mut NameWriter<SpriteId, Sprite>) -> Self {
        Self {
            serial: thing.id.serial,
            source: thing.source,
            look: SavedLook::new(thing.look, sprites),
            position: thing.position_on(ground),
        }
    }

    fn restore(
        &self,
        slot: u32,
        saved: &SavedScene,
        sprites: &NameReader<SpriteId>,
    ) -> Result<Thing, RestoreError> {
        let Position { x, y, z } = self.position;
        require(self.serial < saved.next_serial && is_in_range([x, y, z]))?;
        Ok(Thing::new(
            ThingId { serial: self.serial, slot },
            self.look.restore(saved, sprites)?,
            self.position,
            self.source,
        ))
    }
}

impl SavedChunk {
    fn new(at: Chunk, cells: &ChunkCells, terrains: &mut NameWriter<TerrainId, Terrain>) -> Self {
        let mut layers = Vec::from_iter(
            cells.layers.iter().map(|(key, tiles)| (key.0, tiles.iter().copied().collect())),
        );
        if let Some(heights) = &cells.heights {
            layers.push((
                HEIGHTS_KEY,
                heights.iter().map(|cell| u32::from_le_bytes(cell.corners())).collect(),
            ));
        }
        for (covers, key) in cells.covers.iter().zip((LAST_COVERS_KEY..=FIRST_COVERS_KEY).rev()) {
            layers.push((key, covers.iter().map(|cell| terrains.number(cell.get())).collect()));
        }
        Self {
            at,
            terrains: cells.terrains.iter().map(|cell| terrains.number(cell.get())).collect(),
            autotiled: cells.is_autotiled.into_iter().map(u32::from).collect(),
            layers,
        }
    }

    fn restore(
        &self,
        saved: &SavedScene,
        terrains: &NameReader<TerrainId>,
    ) -> Result<ChunkCells, RestoreError> {
        require(self.at.x.unsigned_abs().max(self.at.y.unsigned_abs()) <= MAX_CHUNK_COORDINATE)?;
        let mut cells = ChunkCells::empty();
        cells.is_autotiled = decode(&self.autotiled)?.map(|number| number != 0);
        for (cell, number) in cells.terrains.iter_mut().zip(decode(&self.terrains)?) {
            *cell = terrains.get(number)?.into();
        }
        for (layer, runs) in &self.layers {
            let numbers = decode(runs)?;
            match *layer {
                HEIGHTS_KEY => {
                    for (index, number) in numbers.into_iter().enumerate() {
                        let heights = Heights::new(number.to_le_bytes());
                        cells.set_heights(index, heights.map_err(|_| RestoreError::Damaged)?);
                    }
                }
                LAST_COVERS_KEY..=FIRST_COVERS_KEY => {
                    let mut covers = [PackedTerrain::default(); CHUNK_CELLS];
                    for (cell, number) in covers.iter_mut().zip(numbers) {
                        *cell = terrains.get(number)?.into();
                    }
                    cells.covers.push(covers);
                }
                _ => {
                    require(numbers.iter().all(|&number| number as usize <= saved.tiles.len()))?;
                    cells.layers.insert(LayerKey(*layer), numbers.into());
                }
            }
        }
        Ok(cells)
    }
}

/// Decodes a run-length encoded list that must have one number for each cell of a chunk.
fn decode(runs: &RunLengths) -> Result<[u32; CHUNK_CELLS], RestoreError> {
    let mut numbers = runs.numbers(CHUNK_CELLS)?;
    Ok(std::array::from_fn(|_| numbers.next().unwrap_or(0)))
}

//! A world that draws itself in the right order: ground, and the things that stand on it.
//!
//! A thing is a sprite that is ordered by depth, using its box: the room that it takes up on the
//! map. A terrain is tall if it, or one beneath it, has a height in blocks. Its tiles are then
//! things too.
//!
//! ```
//! # use std::time::Duration;
//! # use tilekiln_runtime::*;
//! # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
//! # let json = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/map.json"));
//! let mut scene = Scene::new(manifest);
//! scene.load(manifest, &Map::from_json(json, manifest)?);
//! let guest = scene.add(manifest.sprites.id("characters/guest").unwrap(), Cell::new(3, 2));
//!
//! // In each frame:
//! scene.move_to(guest, Position::new(790, 512, 0));
//! scene.paint(Cell::new(-4, 9), manifest.terrains.id("terrains/grass"));
//! let view = ScreenRect::from_edges(-320, 0, 320, 360);
//! let frame = scene.frame(manifest, view, Duration::ZERO);
//! for drawn in frame.sprites() {
//!     println!("draw {:?}", drawn.vertices(manifest));
//! }
//! assert!(frame.things().iter().any(|shown| shown.thing == guest));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boxes;
mod chunk;
mod frame;
mod ground;
mod load;
mod look;
mod pick;
mod saved;
mod things;
mod view;

use std::collections::HashMap;

pub use frame::{Frame, GroundSprite, SceneId, Shown};
pub use pick::Pick;
pub use saved::SavedScene;
pub use things::{Owner, ThingId};

use crate::depth::Volume;
pub use crate::depth::value::Depth;
use crate::manifest::Animation;
use crate::{Cell, Grid, Manifest, Position, SpriteId, TerrainId, Tiling};
use ground::Ground;
use look::Look;
use things::{Source, Things};
use view::View;

/// Terrain on a grid with no edges, a map's tiles, and sprites that are added, moved and removed.
///
/// Edits are cheap, and take effect in the next [`frame`](Self::frame) or [`update`](Self::update).
/// The cost of those depends on what has changed and what is in view, not on the size of the scene.
/// They allocate only when a frame is busier than those before it, or things reach a new place.
/// Every call must be given the same manifest, until a [`reload`](Self::reload).
///
/// ```
/// # use tilekiln_runtime::*;
/// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
/// let mut scene = Scene::new(manifest);
/// let wall = scene.add(manifest.sprites.id("blocks/wall").unwrap(), Cell::new(2, 2));
/// let guest = scene.add(manifest.sprites.id("characters/guest").unwrap(), Cell::new(1, 2));
/// scene.update(manifest);
/// assert!(scene.shown(guest).unwrap().depth < scene.shown(wall).unwrap().depth);
///
/// // The guest steps in front of the wall.
/// scene.move_to(guest, Cell::new(3, 2));
/// scene.update(manifest);
/// assert!(scene.shown(guest).unwrap().depth > scene.shown(wall).unwrap().depth);
/// # Ok::<(), ManifestError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    grid: Grid,
    ground: Ground,
    things: Things,
    /// For each cell, the things that draw its tall terrains. Those need a depth, unlike flat
    /// terrains.
    tall_tiles: HashMap<Cell, Vec<ThingId>>,
    /// The animations of the map's tiles. A [`Look`] refers to one by its index.
    animations: Vec<Animation>,
    view: View,
}

impl Scene {
    /// Creates an empty scene.
    ///
    /// # Panics
    ///
    /// If the manifest has no grid.
    pub fn new(manifest: &Manifest) -> Self {
        let grid = manifest.grid.expect("a scene needs a manifest with a `[grid]`");
        Self {
            grid,
            ground: Ground::new(manifest, grid),
            things: Things::new(grid),
            tall_tiles: HashMap::new(),
            animations: Vec::new(),
            view: View::default(),
        }
    }

    /// Switches to a [reloaded](Manifest::reload) manifest, and keeps all that is in the scene.
    pub fn reload(&mut self, manifest: &Manifest) {
        self.grid = manifest.grid.unwrap_or(self.grid);
        self.ground.reload(manifest, self.grid);
        // A terrain that was tall may be flat now. The ground has queued the cells that are still
        // tall, so the next update makes their things again.
        self.clear_tall_tiles();
        self.things.reload(self.grid);
        self.view.is_outdated = true;
    }

    /// Adds a sprite to the scene, with its north-west cell at this position. The next update
    /// estimates the thing's box from its art, unless the settings give it one.
    pub fn add(&mut self, sprite: SpriteId, at: impl Into<Position>) -> ThingId {
        self.things.add(sprite.into(), at.into(), Source::Game)
    }

    /// Removes a thing, and tells whether it was there. The other edits ignore a thing that is
    /// gone.
    pub fn remove(&mut self, thing: ThingId) -> bool {
        self.things.remove(thing)
    }

    /// Moves a thing to another position.
    pub fn move_to(&mut self, thing: ThingId, at: impl Into<Position>) {
        self.things.edit(thing, |thing| thing.position = at.into());
    }

    /// Changes the sprite that a thing shows, for example to its next frame. This ends any
    /// animation that the thing had from the map.
    pub fn set_sprite(&mut self, thing: ThingId, sprite: SpriteId) {
        self.things
            .edit(thing, |thing| thing.look = Look { sprite, animation: None, ..thing.look });
    }

    /// Sets the factors, out of 255, that a thing's red, green, blue and alpha are multiplied by.
    pub fn set_tint(&mut self, thing: ThingId, tint: [u8; 4]) {
        self.things.edit(thing, |thing| thing.look.style.tint = tint);
    }

    /// Gives an owner to a thing that the game has added. An engine's plugin uses the owner to find
    /// its entities' things in a restored scene.
    pub fn set_owner(&mut self, thing: ThingId, owner: Owner) {
        if let Some(thing) = self.things.get_mut(thing)
            && thing.source.is_game()
        {
            thing.source = Source::Owned(owner);
        }
    }

    /// The things that have [an owner](Self::set_owner).
    pub fn owned(&self) -> impl Iterator<Item = (ThingId, Owner)> {
        self.things.iter().filter_map(|thing| match thing.source {
            Source::Owned(owner) => Some((thing.id, owner)),
            _ => None,
        })
    }

    /// A thing's position, or `None` if the thing is gone.
    pub fn position(&self, thing: ThingId) -> Option<Position> {
        Some(self.things.get(thing)?.position)
    }

    /// A thing as of the last update, in view or not. It is `None` if the thing is gone, or was
    /// added since. An animated tile has its own sprite here, not its current frame.
    pub fn shown(&self, thing: ThingId) -> Option<Shown> {
        self.things.shown(thing)
    }

    /// The things whose boxes intersect this one, as of the last update. Each comes with its own
    /// box. Boxes that only touch do not intersect.
    pub fn intersecting(&self, volume: Volume) -> impl Iterator<Item = (ThingId, Volume)> {
        let near = self.things.near(volume.screen_bounds(self.grid));
        near.map(|thing| (thing.id, self.things.volume(thing.id)))
            .filter(move |(_, other)| other.intersects(volume))
    }

    /// Changes the terrain at a place, and tells whether that made a difference.
    ///
    /// On a map that was painted by its corners, this paints the corner nearest to the place. The
    /// map's own terrain tiles at and beside the place are replaced by autotiled ones.
    pub fn paint(&mut self, at: impl Into<Position>, terrain: Option<TerrainId>) -> bool {
        self.ground.paint(at.into(), terrain)
    }

    /// The terrain at a place, or at the nearest corner on a map that was painted by its corners.
    pub fn terrain(&self, at: impl Into<Position>) -> Option<TerrainId> {
        self.ground.terrain(self.ground.cell_of(at.into()))
    }

    /// The tileset that was last [chosen](Scene::set_tiling), or else the one that the map was
    /// painted with.
    pub fn tiling(&self) -> Tiling {
        self.ground.tiling
    }

    /// Draws all flat terrains from this tileset, the map's too. Until then, each is drawn from the
    /// tileset that the map has it in, or else the one that it was made for. Tall ones are always
    /// drawn cell by cell, since a thing may stand between the parts of a dual-grid tile, which
    /// reaches into four cells.
    pub fn set_tiling(&mut self, tiling: Tiling) {
        self.ground.set_tiling(tiling);
    }

    /// Removes the things that draw tall terrains.
    fn clear_tall_tiles(&mut self) {
        let mut tiles = Vec::from_iter(self.tall_tiles.drain().flat_map(|(_, tiles)| tiles));
        // The order of removal decides which storage slots later things get, so it must not vary by
        // run.
        tiles.sort_unstable();
        for tile in tiles {
            self.things.remove(tile);
        }
    }

    /// Applies the edits, by computing the tiles of tall terrains and each thing's box and depth.
    /// [`Scene::frame`] calls this itself.
    pub fn update(&mut self, manifest: &Manifest) {
        while let Some(cell) = self.ground.pop_tall_edit() {
            for old in self.tall_tiles.remove(&cell).into_iter().flatten() {
                self.things.remove(old);
            }
            for sprite in self.ground.tall_tiles(cell) {
                let tile =
                    self.things.add(sprite.into(), self.ground.position_of(cell), Source::Terrain);
                self.tall_tiles.entry(cell).or_default().push(tile);
            }
        }
        self.things.update(manifest, &self.animations);
    }
}

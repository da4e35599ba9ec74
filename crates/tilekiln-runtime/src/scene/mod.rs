//! A world that draws itself in the right order: ground, and the things that stand on it.
//!
//! A thing is a sprite that is ordered by depth, using its box: the 3D room that it takes up on the
//! map. The manifest is the file in which tilekiln describes the sprites and terrains that it has
//! built.
//!
//! A terrain is a kind of ground, such as grass, and may be declared to lie over another, such as
//! sand. It is tall if it, or one that it lies over, has a height, and otherwise flat. A tall
//! terrain's tiles are things too. Each terrain has two tilesets: blob tiles lie on cells, and
//! dual-grid tiles on the corners where four cells meet.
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

mod board;
mod boxes;
mod chunk;
mod covering;
mod frame;
mod ground;
mod ground_sprites;
mod groups;
mod hill_sprites;
mod load;
mod look;
mod outlines;
mod painting;
mod pick;
mod placing;
mod relief;
mod roles;
mod saved;
mod tall_ground;
mod terrain_art;
mod thing;
mod things;
mod tiles;
mod turned;
mod turned_art;
mod view;
mod walking;

use std::collections::{BTreeMap, BTreeSet, HashMap};

pub use frame::{Frame, GroundSprite, SceneId, Shown};
pub use pick::Pick;
pub use placing::Obstacle;
pub use roles::{Cutaway, Team};
pub use saved::SavedScene;
pub use thing::{Owner, ThingId};
pub use walking::Walker;

use crate::depth::Volume;
pub use crate::depth::value::Depth;
use crate::manifest::Animation;
use crate::map::LayerIndex;
use crate::{Cell, Grid, Manifest, Position, SpriteId, Tiling, Turn};
use ground::Ground;
use look::Look;
use thing::Source;
use things::Things;
use tiles::MapLayer;
use turned::Turned;
use view::View;

/// Terrain on a grid with no edges, a map's tiles, and sprites that are added, moved and removed.
///
/// Edits are cheap, and take effect in the next [`frame`](Self::frame) or [`update`](Self::update).
/// The cost of those depends on what has changed and what is in view, not on the size of the scene.
/// They allocate only when a frame has more to show or to change than those before it, or things
/// reach a part of the map where none has been. Every call must be given the same manifest, until a
/// [`reload`](Self::reload).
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
    /// The grid of the loaded map, if that is not the manifest's.
    map_grid: Option<Grid>,
    ground: Ground,
    things: Things,
    /// How many sprites the manifest has.
    sprite_count: usize,
    /// The other things in the group of each leader.
    followers: BTreeMap<ThingId, BTreeSet<ThingId>>,
    /// The layers of the map.
    layers: Vec<MapLayer>,
    /// The things that draw the map's tall and raised tiles. Some may have been removed.
    tile_things: HashMap<(Cell, LayerIndex), ThingId>,
    cutaway: Option<Cutaway>,
    turn: Turn,
    /// It is `None` if the view is not turned, and from a reload until the next update.
    turned: Option<Turned>,
    /// For each cell of the view, the things that draw its ground where that needs a depth.
    tall_tiles: HashMap<Cell, Vec<ThingId>>,
    /// The animations of the map's tiles. A [`Look`], which is a sprite with its animation and the
    /// way that it is drawn, refers to one by its index.
    animations: Vec<Animation>,
    view: View,
}

impl Scene {
    /// Creates an empty scene.
    ///
    /// # Panics
    ///
    /// If the manifest has no grid, which gives the shape and the size of a cell.
    pub fn new(manifest: &Manifest) -> Self {
        let grid = manifest.grid.expect("a scene needs a manifest with a `[grid]`");
        Self {
            grid,
            map_grid: None,
            ground: Ground::new(manifest, grid),
            things: Things::new(grid),
            sprite_count: manifest.sprites.len(),
            followers: BTreeMap::new(),
            layers: Vec::new(),
            tile_things: HashMap::new(),
            cutaway: None,
            turn: Turn::None,
            turned: None,
            tall_tiles: HashMap::new(),
            animations: Vec::new(),
            view: View::default(),
        }
    }

    /// Switches to a [reloaded](Manifest::reload) manifest, which describes newer art under the
    /// same ids, and keeps all that is in the scene.
    pub fn reload(&mut self, manifest: &Manifest) {
        self.grid = self.map_grid.or(manifest.grid).unwrap_or(self.grid);
        if self.grid.is_hexagonal() {
            self.turn = Turn::None;
        }
        self.ground.reload(manifest, self.grid);
        // A terrain that was tall may be flat now. The ground has queued the cells that are still
        // tall, so the next update makes their things again.
        self.clear_tall_tiles();
        self.things.reload(self.grid);
        self.sprite_count = manifest.sprites.len();
        self.find_tile_things();
        self.forget_turned();
    }

    /// The scene's grid. It is the manifest's, unless the loaded map has [its own](crate::Map::grid).
    pub fn grid(&self) -> Grid {
        self.grid
    }

    fn has_sprite(&self, sprite: SpriteId) -> bool {
        usize::from(sprite) < self.sprite_count
    }

    /// Adds a sprite to the scene, with the north-west one of the cells that it stands on at this
    /// position. The next update estimates the thing's box from the size of its image, unless the
    /// project's settings file gives the sprite a box.
    ///
    /// A position inside a hill stands for the point of the hill above it. A thing rises and falls
    /// with the ground under it. For a sprite that the manifest lacks, the result is the id of a
    /// thing that is gone.
    pub fn add(&mut self, sprite: SpriteId, at: impl Into<Position>) -> ThingId {
        if !self.has_sprite(sprite) {
            return self.things.unused_id();
        }
        self.things.add_on(&self.ground, sprite.into(), at.into(), Source::Game)
    }

    /// Removes a thing, and tells whether it was there. The other edits ignore a thing that is
    /// gone.
    pub fn remove(&mut self, thing: ThingId) -> bool {
        self.leave_group(thing);
        self.things.remove(thing)
    }

    /// Moves a thing to another position, or onto the hill above that. If it leads a
    /// [group](Scene::set_group), the others move as far.
    pub fn move_to(&mut self, thing: ThingId, at: impl Into<Position>) {
        let at = at.into();
        let from = self.followers.contains_key(&thing).then(|| self.position(thing)).flatten();
        self.things.edit(thing, |thing| thing.stand_at(at, &self.ground));
        if !self.followers.is_empty() {
            self.keep_group_together(thing, from, at.z);
        }
    }

    /// Changes the sprite that a thing shows, for example to the next frame of an animation. This
    /// ends any animation that the thing had from the map. A sprite that the manifest lacks is ignored.
    pub fn set_sprite(&mut self, thing: ThingId, sprite: SpriteId) {
        if self.has_sprite(sprite) {
            self.things
                .edit(thing, |thing| thing.look = Look { sprite, animation: None, ..thing.look });
        }
    }

    /// The sprite that a thing was given. A [turned view](Scene::set_view) may draw another.
    pub fn sprite(&self, thing: ThingId) -> Option<SpriteId> {
        Some(self.things.get(thing)?.look.sprite)
    }

    /// Sets the factors, out of 255, that a thing's red, green, blue and alpha are multiplied by.
    pub fn set_tint(&mut self, thing: ThingId, tint: [u8; 4]) {
        self.things.edit(thing, |thing| thing.look.style.tint = tint);
    }

    /// A thing's [tint](Scene::set_tint).
    pub fn tint(&self, thing: ThingId) -> Option<[u8; 4]> {
        Some(self.things.get(thing)?.look.style.tint)
    }

    /// Gives an owner to a thing that the game has added. An owner is a number of the game's
    /// choosing, which a saved scene keeps. A game engine's plugin uses the owner to find its
    /// entities' things in a scene that is restored from a save.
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
        let thing = self.things.get(thing)?;
        if thing.source == Source::Terrain {
            return Some(self.turn.inverse().position(thing.position));
        }
        Some(thing.position_on(&self.ground))
    }

    /// Whether a thing stands on a hill itself, and not above it. A `z` of 0 would put it there too.
    pub fn stands_on_hill(&self, thing: ThingId) -> bool {
        self.things
            .get(thing)
            .is_some_and(|thing| thing.ground_z > 0 && thing.position.z == thing.ground_z)
    }

    /// A thing as of the last update, in view or not. It is `None` if the thing is gone, or was
    /// added since. An animated tile has the sprite that it was placed with here, not the current
    /// frame of its animation.
    pub fn shown(&self, thing: ThingId) -> Option<Shown> {
        self.things.shown(thing)
    }

    /// Whether a thing is a part of the ground: of a hill, or of a terrain that has a height. The
    /// scene replaces such things as the ground changes.
    pub fn is_ground(&self, thing: ThingId) -> bool {
        self.things.get(thing).is_some_and(|thing| thing.source == Source::Terrain)
    }

    /// The things whose boxes intersect the box `volume`, as of the last update. Each comes with
    /// its own box. Boxes that only touch do not intersect. Hills have no boxes: see
    /// [`Scene::height_at`].
    pub fn intersecting(&self, volume: Volume) -> impl Iterator<Item = (ThingId, Volume)> {
        let mut in_view = self.turn.volume(volume).screen_bounds(self.grid);
        if self.turn != Turn::None {
            // A turned view may draw a thing on a saddle up to a block from its place.
            in_view = in_view.grown(self.grid.block_px);
        }
        let near = self.things.near(in_view);
        near.filter(|(thing, _)| thing.hill.is_none())
            .map(|(thing, volume)| (thing.id, volume))
            .filter(move |(_, other)| other.intersects(volume))
    }

    /// The tileset, blob or dual-grid, that was last [chosen](Scene::set_tiling), or else the one
    /// that the map was made with.
    pub fn tiling(&self) -> Tiling {
        self.ground.tiling
    }

    /// Draws all flat terrains from this tileset, including those that the map has placed. Until
    /// this is called, each is drawn from the tileset that the map uses for it, or else the one
    /// that its artist drew it for. Tall terrains are always drawn with blob tiles, since a thing
    /// may stand between the parts of a dual-grid tile, which reaches into four cells.
    pub fn set_tiling(&mut self, tiling: Tiling) {
        self.ground.set_tiling(tiling);
        if self.turned.is_some() {
            // The copy had edits to follow, which its things would now miss.
            self.forget_turned();
            self.clear_tall_tiles();
            self.things.reload(self.grid);
        }
    }

    /// Applies the edits, by computing the tiles of tall terrains and each thing's box and depth.
    /// [`Scene::frame`] calls this itself.
    pub fn update(&mut self, manifest: &Manifest) {
        self.update_turned(manifest);
        self.update_tall_ground(manifest);
        self.things.update(manifest, &self.animations, &self.ground, self.turned.as_ref());
    }
}

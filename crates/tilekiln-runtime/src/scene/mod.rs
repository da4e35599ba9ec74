//! A world that draws itself in the right order: ground, and the things that stand on it.
//!
//! ```
//! # use std::time::Duration;
//! # use tilekiln_runtime::*;
//! # let manifest = &Manifest::from_json(include_str!("../../../../tests/stored/island-1/manifest.json"))?;
//! # let json = include_str!("../../../../tests/stored/island-1/map.json");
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
mod frame;
mod ground;
mod load;
mod pick;
mod saved;
mod things;

use std::collections::HashMap;

pub use frame::{Frame, GroundSprite, SceneId, Shown};
pub use pick::Pick;
pub use saved::SavedScene;
pub use things::{Owner, ThingId};

use crate::depth::Volume;
pub use crate::depth::value::Depth;
use crate::manifest::Animation;
use crate::{Cell, Drawn, Grid, Manifest, Position, SpriteId, Style, TerrainId, Tiling};
use frame::View;
use ground::Ground;
use things::{Source, Things};

/// Terrain on a grid with no edges, a map's tiles, and sprites that are added, moved and removed.
///
/// Edits are cheap, and take effect in the next [`frame`](Self::frame) or [`update`](Self::update).
/// Those cost what has changed and what is in view, whatever the size of the scene, and allocate
/// only for a busier frame or a new place. Every call must be given the same manifest, until a
/// [`reload`](Self::reload).
#[derive(Clone, Debug)]
pub struct Scene {
    grid: Grid,
    ground: Ground,
    things: Things,
    /// The tiles of tall terrains, which are ordered among the things.
    tall_tiles: HashMap<Cell, Vec<ThingId>>,
    /// The frames of the map's tiles that move.
    animations: Vec<Animation>,
    view: View,
}

/// What is drawn for a thing or a tile, wherever that is.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Look {
    sprite: SpriteId,
    /// A place among the scene's animations.
    animation: Option<u32>,
    /// From where its position puts its anchor.
    offset: [f32; 2],
    style: Style,
}

impl From<SpriteId> for Look {
    fn from(sprite: SpriteId) -> Self {
        Self { sprite, animation: None, offset: [0.0; 2], style: Style::default() }
    }
}

impl Look {
    /// At its first frame.
    fn drawn_at(self, position: Position, manifest: &Manifest, grid: Grid) -> Drawn {
        let at = grid.to_screen(position)
            + grid.footprint_centre(manifest.sprites[self.sprite].footprint);
        Drawn {
            sprite: self.sprite,
            anchor: [at.x as f32 + self.offset[0], at.y as f32 + self.offset[1]],
            style: self.style,
        }
    }

    fn animation<'a>(
        self,
        manifest: &'a Manifest,
        animations: &'a [Animation],
    ) -> Option<&'a Animation> {
        self.animation
            .map(|place| &animations[place as usize])
            .or(manifest.sprites[self.sprite].animation.as_deref())
    }
}

impl Scene {
    /// An empty one.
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

    /// Takes over a [reloaded](Manifest::reload) manifest, and keeps all that is in the scene.
    pub fn reload(&mut self, manifest: &Manifest) {
        self.grid = manifest.grid.unwrap_or(self.grid);
        self.ground.reload(manifest, self.grid);
        // A terrain that was tall may be flat now.
        self.clear_tall_tiles();
        self.things.reload(self.grid);
        self.view.is_outdated = true;
    }

    /// Puts a sprite in the scene, with its smallest cell at this place. Its box follows from its art.
    pub fn add(&mut self, sprite: SpriteId, at: impl Into<Position>) -> ThingId {
        self.things.add(sprite.into(), at.into(), Source::Game)
    }

    /// Takes a thing out, and tells whether it was there. The other edits ignore one that is gone.
    pub fn remove(&mut self, thing: ThingId) -> bool {
        self.things.remove(thing)
    }

    /// Puts a thing somewhere else.
    pub fn move_to(&mut self, thing: ThingId, at: impl Into<Position>) {
        self.things.edit(thing, |thing| thing.position = at.into());
    }

    /// Has a thing show another sprite, such as its next frame.
    pub fn set_sprite(&mut self, thing: ThingId, sprite: SpriteId) {
        self.things
            .edit(thing, |thing| thing.look = Look { sprite, animation: None, ..thing.look });
    }

    /// Has a thing's red, green, blue and alpha multiplied by these, out of 255.
    pub fn set_tint(&mut self, thing: ThingId, tint: [u8; 4]) {
        self.things.edit(thing, |thing| thing.look.style.tint = tint);
    }

    /// Says whose a thing is that the game has added. An engine's plugin finds its entities' things in
    /// a restored scene by this.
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

    /// Where a thing is; none if it is gone.
    pub fn position(&self, thing: ThingId) -> Option<Position> {
        Some(self.things.get(thing)?.position)
    }

    /// A thing as of the last update, in view or not; none if it is gone, or was added since.
    pub fn shown(&self, thing: ThingId) -> Option<Shown> {
        self.things.shown(thing)
    }

    /// The things whose boxes share room with this one, as of the last update, each with its own.
    pub fn intersecting(&self, volume: Volume) -> impl Iterator<Item = (ThingId, Volume)> {
        let near = self.things.near(volume.screen_bounds(self.grid));
        near.map(|thing| (thing.id, self.things.volume(thing.id)))
            .filter(move |(_, other)| other.intersects(volume))
    }

    /// Changes the terrain at a place, and tells whether that made a difference.
    ///
    /// On a map that was painted by its corners, terrains are on those, and this is the nearest.
    pub fn paint(&mut self, at: impl Into<Position>, terrain: Option<TerrainId>) -> bool {
        self.ground.paint(at.into(), terrain)
    }

    /// The terrain at a place.
    pub fn terrain(&self, at: impl Into<Position>) -> Option<TerrainId> {
        self.ground.terrain(self.ground.cell_of(at.into()))
    }

    /// The set that was last [chosen](Scene::set_tiling), or else the one that the map was painted with.
    pub fn tiling(&self) -> Tiling {
        self.ground.tiling
    }

    /// Draws all flat terrains from this set, the map's too. Until then, each is drawn from the set
    /// that the map has it in, or else the one that it was made for. Tall ones are always drawn cell by
    /// cell, since a thing may stand between the parts of a display tile.
    pub fn set_tiling(&mut self, tiling: Tiling) {
        self.ground.set_tiling(tiling);
    }

    fn clear_tall_tiles(&mut self) {
        let mut tiles = Vec::from_iter(self.tall_tiles.drain().flat_map(|(_, tiles)| tiles));
        tiles.sort_unstable();
        tiles.into_iter().for_each(|tile| _ = self.things.remove(tile));
    }

    /// Works the edits in: boxes, tall terrains' tiles and depths. [`Scene::frame`] does this itself.
    pub fn update(&mut self, manifest: &Manifest) {
        while let Some(cell) = self.ground.next_tall_cell() {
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

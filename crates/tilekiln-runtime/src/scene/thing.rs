//! A thing of a scene: a sprite that is ordered by depth, as opposed to the flat ground.
//!
//! A thing's look is its sprite with its animation, its offset in pixels and its style (a tint and
//! a transform, such as a flip). Its box is the room that it takes up on the map, in three
//! dimensions.

use serde::{Deserialize, Serialize};

use super::ground::Ground;
use super::roles::Role;
use super::{Look, Shown};
use crate::depth::Volume;
use crate::map::LayerIndex;
use crate::{Cell, Drawn, Grid, Heights, Manifest, Position, Shift, Turn};

/// The id of a thing in one scene, which also holds in a scene that is restored from a save of it.
/// An id is never used again for another thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ThingId {
    /// A number that counts up as things are added. Of two things in one place, the later is in
    /// front.
    pub(super) serial: u64,
    /// The thing's index in [`Things::slots`].
    pub(super) slot: u32,
}

impl ThingId {
    pub(super) fn index(self) -> usize {
        self.slot as usize
    }
}

/// A number of the game's choosing that says which of the game's entities a thing belongs to. A
/// saved scene keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Owner(pub u64);

/// What put a thing in the scene. Binary saves store a variant by its number, so add new ones last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    /// The game added it.
    Game,
    /// It is a tile that rises above the flat ground, on a board or in a save that records no layers.
    MapTile,
    /// It is the map's tile object (a freely placed tile) that has this id in the Tiled editor.
    MapObject(u32),
    /// It is a part of the ground that needs a depth: a tile of a terrain (a kind of ground, such as
    /// rock) that has a height, or a part of a hill.
    Terrain,
    /// The game added it, and has given it an owner.
    Owned(Owner),
    /// It is the tile that this layer of the map has on this cell. It rises above the flat ground, by
    /// its own height or by its layer's.
    Tile(Cell, LayerIndex),
}

impl Source {
    pub fn is_game(self) -> bool {
        matches!(self, Self::Game | Self::Owned(_))
    }
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub id: ThingId,
    pub source: Source,
    pub look: Look,
    pub role: Role,
    /// As [`Scene::set_opacity`](super::Scene::set_opacity).
    pub opacity: u8,
    /// Where it is on the map. For a part of the ground, this is in the space of the turned view.
    pub position: Position,
    /// The `z` that the ground under it had when `position` was set. It rises and falls with the
    /// ground.
    pub ground_z: i32,
    /// How far it is above the leader of its group. It is `None` if it stands on the ground.
    pub above_leader: Option<i32>,
    /// The heights of its cell, if it is a part of a hill.
    pub hill: Option<Heights>,
    /// Where the last update put it. It is `None` until the thing's first update.
    pub placed: Option<Placed>,
    /// Whether it has been added or changed since the last update.
    pub is_edited: bool,
    /// The number of the last frame that showed it, and how that frame showed it.
    pub last_shown: Option<(u64, Shown)>,
}

/// A thing's sprite on the screen, and the position in the view that this was computed from.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub drawn: Drawn,
    pub position: Position,
    /// The thing's box on the map, which no turn of the view changes.
    pub volume: Volume,
}

impl Thing {
    pub fn new(id: ThingId, look: Look, position: Position, source: Source) -> Self {
        Self {
            id,
            source,
            look,
            role: Role::default(),
            opacity: u8::MAX,
            position,
            ground_z: 0,
            above_leader: None,
            hill: None,
            placed: None,
            is_edited: true,
            last_shown: None,
        }
    }

    /// The thing's position, once it has followed any change of the ground under it.
    pub fn position_on(&self, ground: &Ground) -> Position {
        if self.source == Source::Terrain {
            return self.position;
        }
        self.position + Shift::new(0, 0, ground.z_under(self.position) - self.ground_z)
    }

    /// Puts the thing at a position, or on the hill above it.
    pub fn stand_at(&mut self, at: Position, ground: &Ground) {
        self.ground_z = ground.z_under(at);
        self.position =
            if self.ground_z > 0 { Position { z: at.z.max(self.ground_z), ..at } } else { at };
    }

    /// The thing's position in a turned view.
    pub fn turned_position(&self, ground: &Ground, turn: Turn) -> Position {
        let mut position = turn.position(self.position);
        if self.ground_z > 0 {
            // A saddle is creased along the same line of the screen in every view, so its shape
            // differs between them.
            let cell = self.position.cell();
            let from_centre = turn.shift(self.position - Position::from(cell));
            position.z += turn.heights(ground.ground(cell)).z_at(from_centre) - self.ground_z;
        }
        position
    }

    /// The thing's sprite, with this look and at this position in the view.
    ///
    /// The projection from the map to the screen rounds each axis of the map on its own, which
    /// would make a walk straight down or straight across the screen wobble by a pixel. So a screen
    /// coordinate that the thing's last move should not have changed keeps its old value, as long
    /// as that is within a pixel of the true one.
    pub fn drawn_without_wobble(
        &self,
        look: Look,
        position: Position,
        manifest: &Manifest,
        grid: Grid,
    ) -> Drawn {
        let mut drawn = look.drawn_at(position, manifest, grid);
        if let Some(old) = self.placed
            && old.position != position
        {
            let is_unmoved = grid.unmoved_screen_axes(position - old.position);
            let projected = look.drawn_at(old.position, manifest, grid).anchor;
            for axis in 0..2 {
                if is_unmoved[axis] && (old.drawn.anchor[axis] - projected[axis]).abs() <= 1.0 {
                    drawn.anchor[axis] = old.drawn.anchor[axis];
                }
            }
        }
        drawn
    }
}

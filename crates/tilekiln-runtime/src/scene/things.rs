//! The things of a scene: the sprites that are ordered by depth, stored in slots and found by id.
//!
//! A thing's look is its sprite with its animation, its offset in pixels and its style (a tint and
//! a transform, such as a flip). Its box is the room that it takes up on the map, in three
//! dimensions. Edits take effect in the next update, which places each edited thing: it computes
//! the thing's place on the screen, its box and its depth.

use serde::{Deserialize, Serialize};

use super::ground::Ground;
use super::{Depth, Look, Shown, boxes};
use crate::depth::Volume;
use crate::depth::hill::{Footing, feet};
use crate::depth::tracker::DepthTracker;
use crate::manifest::Animation;
use crate::{Drawn, Grid, Heights, Manifest, Position, ScreenRect, Shift};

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
    fn index(self) -> usize {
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
    /// It is a tile of the map that rises above the flat ground, by its own height or by its
    /// layer's.
    MapTile,
    /// It is the map's tile object (a freely placed tile) that has this id in the Tiled editor.
    MapObject(u32),
    /// It is a part of the ground that needs a depth: a tile of a terrain (a kind of ground, such as
    /// rock) that has a height, or a part of a hill.
    Terrain,
    /// The game added it, and has given it an owner.
    Owned(Owner),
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
    pub position: Position,
    /// The `z` that the ground under it had when `position` was set. It rises and falls with the
    /// ground.
    pub ground_z: i32,
    /// The heights of its cell, if it is a part of a hill.
    pub hill: Option<Heights>,
    /// Where the last update put it. It is `None` until the thing's first update.
    placed: Option<Placed>,
    /// Whether it has been added or changed since the last update.
    is_edited: bool,
    /// The number of the last frame that showed it, and how that frame showed it.
    pub last_shown: Option<(u64, Shown)>,
}

/// A thing's sprite on the screen, and the position that this was computed from.
#[derive(Clone, Copy, Debug)]
struct Placed {
    drawn: Drawn,
    position: Position,
}

impl Thing {
    pub fn new(id: ThingId, look: Look, position: Position, source: Source) -> Self {
        Self {
            id,
            source,
            look,
            position,
            ground_z: 0,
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

    /// The thing's sprite at its current position.
    ///
    /// The projection from the map to the screen rounds each axis of the map on its own, which
    /// would make a walk straight down or straight across the screen wobble by a pixel. So a screen
    /// coordinate that the thing's last move should not have changed keeps its old value, as long
    /// as that is within a pixel of the true one.
    fn drawn_without_wobble(&self, manifest: &Manifest, grid: Grid) -> Drawn {
        let mut drawn = self.look.drawn_at(self.position, manifest, grid);
        if let Some(old) = self.placed
            && old.position != self.position
        {
            let is_unmoved = grid.unmoved_screen_axes(self.position - old.position);
            let projected = self.look.drawn_at(old.position, manifest, grid).anchor;
            for axis in 0..2 {
                if is_unmoved[axis] && (old.drawn.anchor[axis] - projected[axis]).abs() <= 1.0 {
                    drawn.anchor[axis] = old.drawn.anchor[axis];
                }
            }
        }
        drawn
    }
}

/// The rectangle around a drawn sprite, and around every frame of its animation if it has one.
fn art_bounds(drawn: Drawn, animation: Option<&Animation>, manifest: &Manifest) -> ScreenRect {
    let mut bounds = drawn.bounds(manifest);
    if let Some(animation) = animation {
        for sprite in animation.frames.iter().filter_map(|name| manifest.sprites.id(name)) {
            bounds = bounds.union(Drawn { sprite, ..drawn }.bounds(manifest));
        }
    }
    bounds
}

/// All the things of a scene.
#[derive(Clone, Debug)]
pub struct Things {
    pub slots: Vec<Option<Thing>>,
    /// The indices of the empty slots.
    pub free_slots: Vec<u32>,
    pub next_serial: u64,
    /// The things that were added or changed since the last update. Some may have been removed
    /// since.
    edited: Vec<ThingId>,
    /// The box, the screen rectangle around the sprite, and the depth of each placed thing, by its
    /// slot.
    depths: DepthTracker,
}

impl Things {
    pub fn new(grid: Grid) -> Self {
        Self {
            slots: Vec::new(),
            free_slots: Vec::new(),
            next_serial: 0,
            edited: Vec::new(),
            depths: DepthTracker::new(grid),
        }
    }

    /// Marks every thing as edited, because the sprites or the size and shape of a cell may have
    /// changed.
    pub fn reload(&mut self, grid: Grid) {
        self.depths.set_grid(grid);
        self.edited.clear();
        for thing in self.slots.iter_mut().flatten() {
            thing.is_edited = true;
            self.edited.push(thing.id);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Thing> {
        self.slots.iter().flatten()
    }

    pub fn get(&self, id: ThingId) -> Option<&Thing> {
        self.slots.get(id.index())?.as_ref().filter(|thing| thing.id == id)
    }

    pub fn get_mut(&mut self, id: ThingId) -> Option<&mut Thing> {
        self.slots.get_mut(id.index())?.as_mut().filter(|thing| thing.id == id)
    }

    /// Adds a thing at a position, or on the hill above it.
    pub fn add_on(&mut self, ground: &Ground, look: Look, at: Position, source: Source) -> ThingId {
        let thing = self.add(look, at, source);
        thing.stand_at(at, ground);
        thing.id
    }

    pub fn add(&mut self, look: Look, position: Position, source: Source) -> &mut Thing {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let id = ThingId { serial: self.next_serial, slot };
        self.next_serial += 1;
        self.edited.push(id);
        self.slots[id.index()].insert(Thing::new(id, look, position, source))
    }

    /// Removes a thing, and tells whether it was there.
    pub fn remove(&mut self, id: ThingId) -> bool {
        if self.get(id).is_none() {
            return false;
        }
        self.slots[id.index()] = None;
        self.depths.remove(id.index());
        self.free_slots.push(id.slot);
        true
    }

    /// Lets `change` alter a thing's look or position. If it does, the next update places the thing
    /// again.
    pub fn edit(&mut self, id: ThingId, change: impl FnOnce(&mut Thing)) {
        let Some(thing) = self.get_mut(id) else { return };
        let before = (thing.look, thing.position);
        change(thing);
        if (thing.look, thing.position) != before && !thing.is_edited {
            thing.is_edited = true;
            self.edited.push(id);
        }
    }

    /// Has the next update place again the things in a rectangle of the screen that `is_wanted`
    /// accepts.
    pub fn place_again(&mut self, rect: ScreenRect, is_wanted: impl Fn(&Thing) -> bool) {
        for slot in self.depths.boxes().near(rect) {
            if let Some(thing) =
                self.slots[slot].as_mut().filter(|thing| !thing.is_edited && is_wanted(thing))
            {
                thing.is_edited = true;
                self.edited.push(thing.id);
            }
        }
    }

    /// A thing as the last update left it. It is `None` if the thing is gone, or was added since.
    pub fn shown(&self, id: ThingId) -> Option<Shown> {
        let drawn = self.get(id)?.placed?.drawn;
        Some(Shown { thing: id, drawn, volume: self.volume(id), depth: self.depth(id) })
    }

    /// The depth of a thing, which must have been placed by an update.
    pub fn depth(&self, id: ThingId) -> Depth {
        self.depths.depth(id.index())
    }

    /// The box of a thing, which must have been placed by an update.
    pub fn volume(&self, id: ThingId) -> Volume {
        self.depths.boxes().volume(id.index())
    }

    /// The placed things whose sprite or box may reach into a rectangle of the screen.
    pub fn near(&self, rect: ScreenRect) -> impl Iterator<Item = &Thing> {
        self.depths.boxes().near(rect).filter_map(|slot| self.slots[slot].as_ref())
    }

    /// The placed things whose sprite reaches into a rectangle of the screen.
    pub fn visible_in(&self, rect: ScreenRect) -> impl Iterator<Item = &Thing> {
        self.near(rect)
            .filter(move |thing| self.depths.boxes().art(thing.id.index()).overlaps(rect))
    }

    /// Gives each edited thing its place on the screen, its box and its depth.
    pub fn update(&mut self, manifest: &Manifest, animations: &[Animation], ground: &Ground) {
        let grid = self.depths.boxes().grid;
        for id in self.edited.drain(..) {
            let Some(thing) = self.slots[id.index()].as_mut().filter(|thing| thing.id == id) else {
                continue;
            };
            let position = thing.position_on(ground);
            thing.ground_z += position.z - thing.position.z;
            thing.position = position;
            let drawn = thing.drawn_without_wobble(manifest, grid);
            let art = art_bounds(drawn, thing.look.animation(manifest, animations), manifest);
            // The box is estimated from the size of the sprite, unless the project's settings file
            // gives it a box. The look's offset and style do not affect it.
            let volume = match thing.hill {
                None => boxes::fit_to_art(&manifest.sprites[drawn.sprite], position, grid),
                Some(heights) => boxes::of_hill(position.cell(), heights),
            };
            thing.placed = Some(Placed { drawn, position: thing.position });
            thing.is_edited = false;
            self.depths.insert(id.index(), volume, art, id.serial);
            if ground.has_hills() {
                let sunk = |foot: Position| (ground.z_under(foot) - foot.z).max(0);
                let footing = thing
                    .hill
                    .map_or_else(|| Footing::Thing(feet(volume).map(sunk)), Footing::Hill);
                self.depths.set_footing(id.index(), footing);
            }
        }
        // The depths are assigned here. Things that were not edited may get a greater depth too, to
        // stay in front of an edited one.
        self.depths.settle();
    }
}

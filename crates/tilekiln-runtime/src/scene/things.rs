//! The things of a scene, by handle.

use serde::{Deserialize, Serialize};

use super::order::{Depth, Pushes};
use super::spatial::SpatialHash;
use super::{Look, Shown, boxes};
use crate::depth::Volume;
use crate::manifest::Animation;
use crate::{Drawn, Grid, Manifest, Position, ScreenRect};

/// A thing of one scene, or of one that is restored from that. It never comes to mean another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ThingId {
    /// It counts up, so that of two things in one place the later is in front.
    pub(super) serial: u64,
    pub(super) slot: u32,
}

/// Whose a thing is, by a number of the game's choosing. A save keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Owner(pub u64);

/// What put a thing in the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    Game,
    MapTile,
    /// With its number in Tiled.
    MapObject(u32),
    Terrain,
    /// The game did, and has said whose it is. Saves in binary formats number these, so it is last.
    Owned(Owner),
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub id: ThingId,
    pub source: Source,
    pub look: Look,
    pub position: Position,
    /// As of the last update.
    pub placed: Option<Placed>,
    pub is_edited: bool,
    /// The last frame that showed it, and how.
    pub seen: Option<(u64, Shown)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub drawn: Drawn,
    pub position: Position,
    pub volume: Volume,
    /// Around its art, in all its frames.
    pub art: ScreenRect,
    /// Around that and its box.
    bounds: ScreenRect,
    pub depth: Depth,
    /// The depth that it is being pushed to, if it is.
    pub pushed_to: Option<Depth>,
}

#[derive(Clone, Debug)]
pub struct Things {
    pub grid: Grid,
    pub slots: Vec<Option<Thing>>,
    pub free_slots: Vec<u32>,
    pub next_serial: u64,
    edited: Vec<ThingId>,
    index: SpatialHash<ThingId>,
    pub pushes: Pushes,
}

impl Thing {
    pub fn new(id: ThingId, look: Look, position: Position, source: Source) -> Self {
        Self { id, source, look, position, placed: None, is_edited: true, seen: None }
    }

    pub fn shown(&self) -> Option<Shown> {
        self.placed.map(|Placed { drawn, volume, depth, .. }| Shown {
            thing: self.id,
            drawn,
            volume,
            depth,
        })
    }

    fn place(&self, manifest: &Manifest, animations: &[Animation], grid: Grid) -> Placed {
        let mut drawn = self.look.at(self.position, manifest, grid);
        // Even steps along the map's axes make a walk straight down or across the screen wobble.
        if let Some(old) = self.placed.filter(|old| old.position != self.position) {
            let (step, before) =
                (self.position - old.position, self.look.at(old.position, manifest, grid));
            let is_steady = grid.unmoved_screen_axes(step);
            for axis in (0..2).filter(|&axis| {
                is_steady[axis] && (old.drawn.anchor[axis] - before.anchor[axis]).abs() <= 1.0
            }) {
                drawn.anchor[axis] = old.drawn.anchor[axis];
            }
        }
        let frames = self
            .look
            .frames(manifest, animations)
            .into_iter()
            .flat_map(|animation| &animation.frames);
        let frames = frames.filter_map(|name| {
            Some(Drawn { sprite: manifest.sprites.id(name)?, ..drawn }.bounds(manifest))
        });
        let art = frames.fold(drawn.bounds(manifest), ScreenRect::union);
        let volume = boxes::around(&manifest.sprites[drawn.sprite], self.position, grid);
        let depth = self.placed.map_or(Depth::natural(volume, grid), |old| old.depth);
        Placed {
            drawn,
            position: self.position,
            volume,
            art,
            bounds: art.union(boxes::outline(volume, grid)),
            depth,
            pushed_to: None,
        }
    }
}

impl Things {
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            slots: Vec::new(),
            free_slots: Vec::new(),
            next_serial: 0,
            edited: Vec::new(),
            index: SpatialHash::new(grid, 2),
            pushes: Pushes::default(),
        }
    }

    /// Has everything placed again.
    pub fn reload(&mut self, grid: Grid) {
        self.grid = grid;
        self.edited.clear();
        for thing in self.slots.iter_mut().flatten() {
            thing.is_edited = true;
            self.edited.push(thing.id);
        }
    }

    pub fn get(&self, id: ThingId) -> Option<&Thing> {
        self.slots.get(id.slot as usize)?.as_ref().filter(|thing| thing.id == id)
    }

    pub fn get_mut(&mut self, id: ThingId) -> Option<&mut Thing> {
        self.slots.get_mut(id.slot as usize)?.as_mut().filter(|thing| thing.id == id)
    }

    pub fn add(&mut self, look: Look, position: Position, source: Source) -> ThingId {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let id = ThingId { serial: self.next_serial, slot };
        self.next_serial += 1;
        self.slots[slot as usize] = Some(Thing::new(id, look, position, source));
        self.edited.push(id);
        id
    }

    pub fn remove(&mut self, id: ThingId) -> bool {
        let Some(thing) = self
            .slots
            .get_mut(id.slot as usize)
            .and_then(|slot| slot.take_if(|thing| thing.id == id))
        else {
            return false;
        };
        if let Some(placed) = thing.placed {
            self.index.remove(id, placed.bounds);
        }
        self.free_slots.push(id.slot);
        true
    }

    pub fn move_to(&mut self, id: ThingId, position: Position) {
        self.edit(id, |look, _| (look, position));
    }

    pub fn restyle(&mut self, id: ThingId, change: impl FnOnce(Look) -> Look) {
        self.edit(id, |look, position| (change(look), position));
    }

    fn edit(&mut self, id: ThingId, change: impl FnOnce(Look, Position) -> (Look, Position)) {
        let Some(thing) = self.get_mut(id) else { return };
        let changed = change(thing.look, thing.position);
        if changed != (thing.look, thing.position) {
            (thing.look, thing.position) = changed;
            if !std::mem::replace(&mut thing.is_edited, true) {
                self.edited.push(id);
            }
        }
    }

    /// The things whose art or box may reach into a rectangle.
    pub fn near(&self, rect: ScreenRect) -> impl Iterator<Item = (&Thing, &Placed)> {
        self.index
            .overlapping(rect)
            .filter_map(|id| self.get(id))
            .filter_map(|thing| Some((thing, thing.placed.as_ref()?)))
    }

    /// Those that are near a thing, and have their depths.
    pub fn neighbours(
        &self,
        id: ThingId,
        placed: &Placed,
    ) -> impl Iterator<Item = (ThingId, &Placed)> {
        self.near(placed.bounds)
            .filter(move |(other, _)| other.id != id && !other.is_edited)
            .map(|(other, placed)| (other.id, placed))
    }

    /// Places the edited things, and gives each a depth among those that have one.
    pub fn settle(&mut self, manifest: &Manifest, animations: &[Animation]) {
        let (mut edited, grid) = (std::mem::take(&mut self.edited), self.grid);
        edited.retain(|&id| {
            let Some(thing) = self.slots[id.slot as usize].as_mut().filter(|thing| thing.id == id)
            else {
                return false;
            };
            let placed = thing.place(manifest, animations, grid);
            let old_bounds = thing.placed.replace(placed).map(|old| old.bounds);
            if old_bounds != Some(placed.bounds) {
                old_bounds.into_iter().for_each(|old| self.index.remove(id, old));
                self.index.insert(id, placed.bounds);
            }
            true
        });
        // From the back, so that few have to make room.
        edited.sort_unstable_by_key(|&id| {
            (self.get(id).and_then(|thing| thing.placed).map(|placed| placed.depth), id)
        });
        edited.drain(..).for_each(|id| self.find_depth(id));
        self.edited = edited;
    }
}

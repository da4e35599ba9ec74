//! The things of a scene: the sprites that are ordered by depth, stored in slots and found by id.
//!
//! Edits take effect in the next update, which places each edited thing: it computes the thing's
//! place on the screen, its depth, and its box, which is the room that it takes up on the map.

use super::ground::Ground;
use super::thing::{Placed, Source, Thing};
use super::turned::Turned;
use super::{Depth, Look, Shown, ThingId, boxes};
use crate::depth::Volume;
use crate::depth::hill::{Footing, feet};
use crate::depth::tracker::DepthTracker;
use crate::manifest::Animation;
use crate::{Drawn, Grid, Manifest, Position, ScreenRect, Shift, Turn};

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
    /// The box in the view, the screen rectangle around the sprite, and the depth of each placed
    /// thing that is no overlay, by its slot.
    depths: DepthTracker,
    /// The same for overlays, which are ordered only among themselves.
    overlay_depths: DepthTracker,
}

impl Things {
    pub fn new(grid: Grid) -> Self {
        Self {
            slots: Vec::new(),
            free_slots: Vec::new(),
            next_serial: 0,
            edited: Vec::new(),
            depths: DepthTracker::new(grid),
            overlay_depths: DepthTracker::new(grid),
        }
    }

    /// Marks every thing as edited, because the sprites or the size and shape of a cell may have
    /// changed.
    pub fn reload(&mut self, grid: Grid) {
        self.depths.set_grid(grid);
        self.overlay_depths.set_grid(grid);
        self.edited.clear();
        for thing in self.slots.iter_mut().flatten() {
            thing.is_edited = true;
            self.edited.push(thing.id);
        }
    }

    /// Forgets where every thing is on the screen, and its depth. [`Things::reload`] must follow.
    pub fn forget_places(&mut self) {
        let grid = self.depths.boxes().grid;
        (self.depths, self.overlay_depths) = (DepthTracker::new(grid), DepthTracker::new(grid));
        self.slots.iter_mut().flatten().for_each(|thing| thing.placed = None);
    }

    /// Makes a thing an overlay or a plain thing. If that is a change, the next update places it anew.
    pub fn set_overlay(&mut self, id: ThingId, is_overlay: bool) {
        let Some(thing) = self.get_mut(id).filter(|thing| thing.role.is_overlay != is_overlay)
        else {
            return;
        };
        (thing.role.is_overlay, thing.placed) = (is_overlay, None);
        if !std::mem::replace(&mut thing.is_edited, true) {
            self.edited.push(id);
        }
        self.depths.remove(id.index());
        self.overlay_depths.remove(id.index());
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

    /// An id that stands for no thing, now or later.
    pub fn unused_id(&mut self) -> ThingId {
        self.next_serial += 1;
        ThingId { serial: self.next_serial - 1, slot: u32::MAX }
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
        self.overlay_depths.remove(id.index());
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
        for slot in self.depths.boxes().near(rect).chain(self.overlay_depths.boxes().near(rect)) {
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
        let thing = self.get(id)?;
        let Placed { mut drawn, volume, .. } = thing.placed?;
        let alpha = &mut drawn.style.tint[3];
        *alpha = (u16::from(*alpha) * u16::from(thing.opacity) / u16::from(u8::MAX)) as u8;
        Some(Shown { thing: id, drawn, volume, depth: self.depth(thing) })
    }

    /// The depth of a thing, which must have been placed by an update.
    pub fn depth(&self, thing: &Thing) -> Depth {
        if thing.role.is_overlay {
            self.overlay_depths.depth(thing.id.index()).of_overlay()
        } else {
            self.depths.depth(thing.id.index())
        }
    }

    /// The placed things whose sprite or box may reach into a rectangle of the screen, each with its
    /// box on the map. Overlays are left out.
    pub fn near(&self, rect: ScreenRect) -> impl Iterator<Item = (&Thing, Volume)> {
        let things = self.depths.boxes().near(rect).filter_map(|slot| self.slots[slot].as_ref());
        things.filter_map(|thing| Some((thing, thing.placed?.volume)))
    }

    /// The placed things whose sprite reaches into a rectangle of the screen.
    pub fn drawn_in(&self, rect: ScreenRect) -> impl Iterator<Item = &Thing> {
        [&self.depths, &self.overlay_depths].into_iter().flat_map(move |depths| {
            let slots = depths
                .boxes()
                .near(rect)
                .filter(move |&slot| depths.boxes().art(slot).overlaps(rect));
            slots.filter_map(|slot| self.slots[slot].as_ref())
        })
    }

    /// Gives each edited thing its place on the screen, its box and its depth.
    pub fn update(
        &mut self,
        manifest: &Manifest,
        animations: &[Animation],
        ground: &Ground,
        turned: Option<&Turned>,
    ) {
        let grid = self.depths.boxes().grid;
        let (turn, drawn_ground) =
            turned.map_or((Turn::None, ground), |turned| (turned.art.turn, &turned.ground));
        for id in self.edited.drain(..) {
            let Some(thing) = self.slots[id.index()].as_mut().filter(|thing| thing.id == id) else {
                continue;
            };
            let on_ground = thing.position_on(ground);
            thing.ground_z += on_ground.z - thing.position.z;
            thing.position = on_ground;
            // The box is estimated from the size of the sprite, unless the project's settings file
            // gives it a box. The look's offset and style do not affect it.
            let own_box = match thing.hill {
                None => boxes::fit_to_art(&manifest.sprites[thing.look.sprite], on_ground, grid),
                Some(heights) => boxes::of_hill(on_ground.cell(), heights),
            };
            let (mut look, mut position, mut volume) = (thing.look, on_ground, own_box);
            if thing.source == Source::Terrain {
                volume = turn.inverse().volume(own_box);
            } else if let Some(turned) = turned {
                (look, position) =
                    (turned.art.look(look, manifest), thing.turned_position(ground, turn));
            }
            let in_view = turn.volume(volume).moved(Shift::new(0, 0, position.z - on_ground.z));

            let drawn = thing.drawn_without_wobble(look, position, manifest, grid);
            let art = art_bounds(drawn, look.animation(manifest, animations), manifest);
            thing.placed = Some(Placed { drawn, position, volume });
            thing.is_edited = false;
            let depths =
                if thing.role.is_overlay { &mut self.overlay_depths } else { &mut self.depths };
            depths.insert(id.index(), in_view, art, id.serial);
            if drawn_ground.has_hills() {
                let sunk = |foot: Position| (drawn_ground.z_under(foot) - foot.z).max(0);
                let footing = thing
                    .hill
                    .map_or_else(|| Footing::Thing(feet(in_view).map(sunk)), Footing::Hill);
                depths.set_footing(id.index(), footing);
            }
        }
        // The depths are assigned here. Things that were not edited may get a greater depth too, to
        // stay in front of an edited one.
        self.depths.settle();
        self.overlay_depths.settle();
    }
}

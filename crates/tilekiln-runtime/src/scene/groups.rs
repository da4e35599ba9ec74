//! Groups of things, such as the floors of a tower. Each group has a leader, which stands for it.

use super::{Scene, ThingId};
use crate::Position;

impl Scene {
    /// Puts a thing in the group of another, or with `None` takes it out of its group. If the thing
    /// leads a group, that whole group joins. Parts of the ground join no group.
    ///
    /// A group moves with its leader, picking any of it gives the leader, and it
    /// [covers](Scene::covering) and is covered as one. It breaks up when its leader is removed.
    ///
    /// ```
    /// # use tilekiln_runtime::*;
    /// # let manifest = &Manifest::from_json(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/stored/island-1/manifest.json")))?;
    /// let (mut scene, wall) = (Scene::new(manifest), manifest.sprites.id("blocks/wall").unwrap());
    /// let [base, top] = [0, 2].map(|level| scene.add(wall, Position::on(Cell::new(0, 0), level)));
    /// scene.set_group(top, Some(base));
    /// scene.move_to(base, Cell::new(4, 1));
    /// assert_eq!(scene.position(top), Some(Position::on(Cell::new(4, 1), 2)));
    /// # Ok::<(), ManifestError>(())
    /// ```
    pub fn set_group(&mut self, thing: ThingId, other: Option<ThingId>) {
        let can_join = |id| self.things.get(id).is_some() && !self.is_ground(id);
        let leader = other.map(|other| self.leader(other));
        if !can_join(thing) || leader.is_some_and(|leader| leader == thing || !can_join(leader)) {
            return;
        }
        if leader.is_some() {
            for follower in self.followers.remove(&thing).unwrap_or_default() {
                self.set_leader(follower, leader);
            }
        }
        self.set_leader(thing, leader);
    }

    /// The leader of a thing's [group](Scene::set_group). A thing that is in no group leads itself.
    pub fn leader(&self, thing: ThingId) -> ThingId {
        self.things.get(thing).and_then(|thing| thing.role.leader).unwrap_or(thing)
    }

    /// The things of a thing's [group](Scene::set_group), with the leader first. There are none if
    /// the thing is gone.
    pub fn group(&self, thing: ThingId) -> impl Iterator<Item = ThingId> {
        let leader = self.things.get(self.leader(thing)).map(|leader| leader.id);
        let followers = leader.and_then(|leader| self.followers.get(&leader));
        leader.into_iter().chain(followers.into_iter().flatten().copied())
    }

    /// Follows a move of a thing to the height `z`. If it leads a group, `from` is where it was.
    pub(super) fn keep_group_together(&mut self, moved: ThingId, from: Option<Position>, z: i32) {
        self.note_height_in_group(moved, z);
        let Some((from, to)) = from.zip(self.position(moved)) else { return };
        for &follower in self.followers.get(&moved).into_iter().flatten() {
            self.things.edit(follower, |follower| {
                let z = follower.above_leader.map_or(0, |height| to.z + height);
                follower.stand_at(Position { z, ..follower.position + (to - from) }, &self.ground);
            });
        }
    }

    /// Records how far above its leader a thing belongs, so that it comes back down after a hill has
    /// pushed it up.
    fn note_height_in_group(&mut self, id: ThingId, z: i32) {
        let Some(leader) = self.things.get(id).and_then(|thing| self.position(thing.role.leader?))
        else {
            return;
        };
        if let Some(thing) = self.things.get_mut(id) {
            thing.above_leader = (!(0..=thing.ground_z).contains(&z)).then_some(z - leader.z);
        }
    }

    /// Takes a thing out of its group, which breaks up if the thing led it.
    pub(super) fn leave_group(&mut self, thing: ThingId) {
        self.set_leader(thing, None);
        for follower in self.followers.remove(&thing).unwrap_or_default() {
            self.set_leader(follower, None);
        }
    }

    fn set_leader(&mut self, id: ThingId, leader: Option<ThingId>) {
        let Some(thing) = self.things.get_mut(id) else { return };
        let old = std::mem::replace(&mut thing.role.leader, leader);
        if old == leader {
            return;
        }
        if let Some(followers) = old.and_then(|old| self.followers.get_mut(&old)) {
            followers.remove(&id);
        }
        if let Some(leader) = leader {
            self.followers.entry(leader).or_default().insert(id);
            let z =
                if self.stands_on_hill(id) { 0 } else { self.position(id).map_or(0, |at| at.z) };
            self.note_height_in_group(id, z);
        }
    }
}

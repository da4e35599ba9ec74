//! Which entity each thing belongs to, also once the game has put another scene in place of the last.
//!
//! A restored scene may use a [`ThingId`] for one thing that the last scene used for another. So
//! each entity marks its thing with an [`Owner`], which a save keeps, and which no other run makes.

use std::collections::HashMap;

use bevy::asset::uuid::Uuid;
use bevy::prelude::*;
use tilekiln_runtime::scene::{Owner, SceneId};
use tilekiln_runtime::{Scene, ThingId};

use crate::things::{Tint, colour};
use crate::{Art, GridPosition, TileScene, TileSprite};

/// The thing in the [`TileScene`] that a [`TileSprite`] is. The plugin inserts it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref)]
pub struct InScene(ThingId);

/// Triggered for an entity that the plugin has spawned, because a restored scene has the thing of
/// an entity that is gone. It has a [`TileSprite`] and a [`GridPosition`], as they were saved.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The new entity.
    pub entity: Entity,
    /// What the old one's [`InScene`] was.
    pub thing: ThingId,
}

/// The game's entities.
#[derive(Resource, Default)]
pub struct Entities {
    /// The scene that the things are in.
    scene: Option<SceneId>,
    by_thing: HashMap<ThingId, Entity>,
    owners: HashMap<Entity, Owner>,
}

impl Entities {
    pub fn of(&self, thing: ThingId) -> Option<Entity> {
        self.by_thing.get(&thing).copied()
    }

    /// Forgets the things that the game has removed.
    pub fn keep_those_in(&mut self, scene: &Scene) {
        self.by_thing.retain(|&thing, _| scene.position(thing).is_some());
    }

    /// Gives an entity a thing that has just been added.
    pub fn claim(&mut self, entity: Entity, thing: ThingId, scene: &mut Scene) -> InScene {
        let random = || Owner(Uuid::new_v4().as_u64_pair().1);
        scene.set_owner(thing, *self.owners.entry(entity).or_insert_with(random));
        self.by_thing.insert(thing, entity);
        InScene(thing)
    }
}

/// In a scene that is new here, each entity finds its own thing, and each other one gets an entity.
pub fn match_up(
    art: Res<Art>,
    mut scene: ResMut<TileScene>,
    mut entities: ResMut<Entities>,
    mut commands: Commands,
) {
    if entities.scene.replace(scene.id()) == Some(scene.id()) {
        return;
    }
    // A scene that was kept aside knows neither the newest art nor what is on screen.
    scene.reload(&art);
    scene.update(&art);
    let mut alive = HashMap::<Owner, Entity>::from_iter(
        entities.owners.iter().map(|(&entity, &owner)| (owner, entity)),
    );
    entities.by_thing.clear();
    for (thing, owner) in scene.owned() {
        let (Some(shown), Some(position)) = (scene.shown(thing), scene.position(thing)) else {
            continue;
        };
        let tint = shown.drawn.style.tint;
        let entity = match alive.remove(&owner) {
            Some(entity) => commands.entity(entity).try_insert((InScene(thing), Tint(tint))).id(),
            None => {
                let look = (
                    TileSprite::new(shown.drawn.sprite),
                    Sprite { color: colour(tint), ..default() },
                );
                let entity =
                    commands.spawn((look, GridPosition(position), InScene(thing), Tint(tint))).id();
                commands.trigger(Restored { entity, thing });
                entity
            }
        };
        entities.by_thing.insert(thing, entity);
        entities.owners.insert(entity, owner);
    }
}

pub fn leave(removed: On<Remove, TileSprite>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(InScene, Tint, Sprite)>();
}

pub fn remove(
    removed: On<Remove, InScene>,
    things: Query<&InScene>,
    mut scene: If<ResMut<TileScene>>,
    mut entities: ResMut<Entities>,
) -> Result {
    let &InScene(thing) = things.get(removed.entity)?;
    entities.owners.remove(&removed.entity);
    // A game that loads despawns the entities of the last scene, perhaps after it has replaced that.
    if entities.scene == Some(scene.id()) && entities.of(thing) == Some(removed.entity) {
        scene.remove(thing);
        entities.by_thing.remove(&thing);
    }
    Ok(())
}

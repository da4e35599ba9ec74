//! Tracks which entity each thing belongs to, even after the game has replaced the scene: the
//! `TileScene` resource, which holds the map and all that stands on it. A thing is a sprite that
//! the scene orders by depth, as opposed to its flat ground.
//!
//! A scene that is restored from a save may use a [`ThingId`] for one thing that the last scene
//! used for another. So each entity marks its thing with an [`Owner`], a number that stands for the
//! entity. A save keeps that number, and it is random, so no entity of another run of the game has
//! the same one.

use std::collections::HashMap;

use bevy::asset::uuid::Uuid;
use bevy::prelude::*;
use tilekiln_runtime::scene::{Owner, SceneId};
use tilekiln_runtime::{Scene, ThingId};

use crate::things::{Tint, colour};
use crate::{Art, GridPosition, TileScene, TileSprite};

/// The thing in the [`TileScene`] that stands for an entity's [`TileSprite`], the component that
/// says which sprite it shows. The plugin inserts this component.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref)]
pub struct InScene(ThingId);

/// Triggered for an entity that the plugin has spawned, because a restored scene has the thing of
/// an entity that is gone. The new entity has the saved sprite in a [`TileSprite`], and the saved
/// place on the map in a [`GridPosition`].
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The new entity.
    pub entity: Entity,
    /// The thing that the old entity had in its [`InScene`].
    pub thing: ThingId,
}

/// The links between the game's entities and their things.
#[derive(Resource, Default)]
pub struct Entities {
    /// The scene that the things are in.
    scene: Option<SceneId>,
    by_thing: HashMap<ThingId, Entity>,
    owners: HashMap<Entity, Owner>,
}

impl Entities {
    /// The entity that a thing belongs to. The things that came from the map have none, nor do
    /// those that the game adds to the scene directly.
    pub fn of(&self, thing: ThingId) -> Option<Entity> {
        self.by_thing.get(&thing).copied()
    }

    /// Forgets the things that the game has removed.
    pub fn forget_removed_things(&mut self, scene: &Scene) {
        self.by_thing.retain(|&thing, _| scene.position(thing).is_some());
    }

    /// Links an entity to a thing that has just been added, and returns the component to insert.
    /// The thing is marked with the entity's owner, which is made on first use.
    pub fn claim(&mut self, entity: Entity, thing: ThingId, scene: &mut Scene) -> InScene {
        let random = || Owner(Uuid::new_v4().as_u64_pair().1);
        scene.set_owner(thing, *self.owners.entry(entity).or_insert_with(random));
        self.by_thing.insert(thing, entity);
        InScene(thing)
    }
}

/// When the game has replaced the scene, links each entity to the thing that is marked with that
/// entity's owner number. An owned thing whose entity is gone gets a new entity, for which
/// [`Restored`] is triggered.
pub fn adopt_new_scene(
    art: Res<Art>,
    mut scene: ResMut<TileScene>,
    mut entities: ResMut<Entities>,
    mut commands: Commands,
) {
    if entities.scene == Some(scene.id()) {
        return;
    }
    entities.scene = Some(scene.id());
    // The game may have kept this scene aside for a while. `reload` gives it the sprites that were
    // loaded last, and makes its next frame report everything as changed.
    scene.reload(&art);
    // `shown` gives `None` for a restored thing until the scene has been updated.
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

/// Takes the plugin's components off an entity that has lost its [`TileSprite`].
pub fn on_remove_tile_sprite(removed: On<Remove, TileSprite>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(InScene, Tint, Sprite)>();
}

/// Removes an entity's thing from the scene, when the entity is despawned or loses its [`InScene`].
pub fn on_remove_in_scene(
    removed: On<Remove, InScene>,
    things: Query<&InScene>,
    mut scene: If<ResMut<TileScene>>,
    mut entities: ResMut<Entities>,
) -> Result {
    let &InScene(thing) = things.get(removed.entity)?;
    entities.owners.remove(&removed.entity);
    // A game that loads a save may despawn its old entities after it has replaced the scene. Their
    // ids may mean other things in the new scene, which must stay.
    if entities.scene == Some(scene.id()) && entities.of(thing) == Some(removed.entity) {
        scene.remove(thing);
        entities.by_thing.remove(&thing);
    }
    Ok(())
}

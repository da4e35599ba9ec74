//! Tracks which entity each thing belongs to, even after the game has replaced a scene. A thing is a
//! sprite that a scene orders by depth, as opposed to its flat ground.
//!
//! A scene that is restored from a save may use a [`ThingId`] for one thing that the last scene
//! used for another. So each entity marks its thing with an [`Owner`], a number that stands for the
//! entity. A save keeps that number, and it is random, so no entity of another run of the game has
//! the same one.

use bevy::asset::uuid::Uuid;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use tilekiln_runtime::scene::{Owner, SceneId, Shown};
use tilekiln_runtime::{Position, Scene, Team, ThingId};

use crate::scene::SceneKey;
use crate::sprites::colour;
use crate::stage::Stages;
use crate::{
    Art, FromMap, GridPosition, InTeam, OnMap, Overlay, PartOf, Scenes, TileSprite, Unpickable,
};

/// The bit of an [`Owner`] that says that its entity is [`FromMap`]. The random part of an owner comes
/// from a UUID, which never sets it.
const FROM_MAP_BIT: u64 = 1 << 62;

/// The thing in a scene that stands for an entity's [`TileSprite`], the component that says which
/// sprite it shows. The plugin inserts this component.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref)]
pub struct InScene(ThingId);

/// Triggered for an entity that the plugin has spawned, because a restored scene has the thing of
/// an entity that is gone. The new entity has the saved sprite in a [`TileSprite`], the saved place in
/// a [`GridPosition`], and the plugin's other components that a scene keeps.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The new entity.
    pub entity: Entity,
    /// The thing that the old entity had in its [`InScene`].
    pub thing: ThingId,
    /// The map whose scene was restored. It is `None` for a main scene that has no map.
    pub map: Option<Entity>,
}

/// An entity's thing, and what the two last had in common. If the entity now differs from that, the
/// game has changed it, and the change is copied to the thing.
#[derive(Component)]
pub struct Link {
    pub key: SceneKey,
    pub scene: SceneId,
    pub thing: ThingId,
    pub owner: Owner,
    pub leader: Option<ThingId>,
    pub flags: Flags,
    pub team: Option<Team>,
    /// The thing's tint.
    pub tint: [u8; 4],
    /// The colour of the entity's `Sprite`, which is the tint with any fade.
    pub colour: [u8; 4],
    /// What the entity's `Sprite` was made from. It is `None` for a link that is new in this frame.
    pub shown: Option<(Shown, Option<Team>)>,
    /// The transform that goes with that, on a map that has none.
    pub local: Transform,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Flags {
    pub is_hidden: bool,
    pub is_overlay: bool,
    pub is_unpickable: bool,
}

impl Flags {
    fn of(thing: ThingId, scene: &Scene) -> Self {
        Self {
            is_hidden: scene.is_hidden(thing),
            is_overlay: scene.is_overlay(thing),
            is_unpickable: !scene.is_pickable(thing),
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            is_hidden: self.is_hidden || other.is_hidden,
            is_overlay: self.is_overlay || other.is_overlay,
            is_unpickable: self.is_unpickable || other.is_unpickable,
        }
    }

    pub fn apply(self, thing: ThingId, scene: &mut Scene) {
        scene.set_hidden(thing, self.is_hidden);
        scene.set_overlay(thing, self.is_overlay);
        scene.set_pickable(thing, !self.is_unpickable);
    }
}

impl Link {
    /// The link of an entity that is just as its thing is.
    pub fn new(key: SceneKey, scene: &Scene, thing: ThingId, owner: Owner) -> Self {
        let tint = scene.tint(thing).unwrap_or_default();
        Self {
            key,
            scene: scene.id(),
            thing,
            owner,
            leader: Some(scene.leader(thing)).filter(|&leader| leader != thing),
            flags: Flags::of(thing, scene),
            team: scene.team(thing).cloned(),
            tint,
            colour: tint,
            shown: None,
            local: Transform::IDENTITY,
        }
    }

    pub fn new_owner() -> Owner {
        Owner(Uuid::new_v4().as_u64_pair().1)
    }

    /// Records in the thing's owner whether the entity is [`FromMap`] the map that it is on.
    pub fn mark(&mut self, is_from_map: bool, scene: &mut Scene) {
        let owner =
            Owner(self.owner.0 & !FROM_MAP_BIT | if is_from_map { FROM_MAP_BIT } else { 0 });
        if std::mem::replace(&mut self.owner, owner) != owner {
            scene.set_owner(self.thing, owner);
        }
    }

    /// The link, with the component that tells the game its thing.
    pub fn with_marker(self) -> (InScene, Self) {
        (InScene(self.thing), self)
    }

    /// Whether this is the link's scene, and still has its thing.
    pub fn holds_in(&self, scene: &Scene) -> bool {
        self.scene == scene.id() && scene.sprite(self.thing).is_some()
    }

    /// The tint that a colour of the `Sprite` stands for. An alpha that the plugin has faded is not
    /// the game's, so the tint keeps its own.
    pub fn tint_for(&self, [red, green, blue, alpha]: [u8; 4]) -> [u8; 4] {
        [red, green, blue, if alpha == self.colour[3] { self.tint[3] } else { alpha }]
    }

    /// Tints the thing with the colour of the entity's `Sprite`, if the game has changed that.
    pub fn take_colour(&mut self, colour: [u8; 4], scene: &mut Scene) {
        if colour != self.colour {
            (self.tint, self.colour, self.shown) = (self.tint_for(colour), colour, None);
            scene.set_tint(self.thing, self.tint);
        }
    }

    /// Takes the thing out of its scene. A game that loads a save may despawn its old entities after
    /// it has replaced the scene. Their ids may mean other things in the new scene, which must stay.
    pub fn remove_thing(&self, scenes: &mut Scenes, stages: &mut Stages) {
        if let Some(scene) = scenes.by_key_mut(self.key).filter(|scene| self.holds_in(scene)) {
            scene.remove(self.thing);
            stages.entry(self.key).or_default().entities.remove(&self.thing);
        }
    }
}

/// When the game has replaced a scene, links each entity to the thing that is marked with that
/// entity's owner number. An owned thing whose entity is gone gets a new entity, for which
/// [`Restored`] is triggered.
pub fn adopt_new_scenes(
    art: Res<Art>,
    (mut scenes, mut stages): (Scenes, ResMut<Stages>),
    links: Query<(Entity, &Link)>,
    mut commands: Commands,
) {
    for (&key, stage) in stages.iter_mut() {
        let map = scenes.map_of(key);
        let Some(scene) = scenes.by_key_mut(key) else { continue };
        let last = stage.scene.replace(scene.id());
        stage.is_new = last != Some(scene.id()) && stage.loaded != Some(scene.id());
        if last == Some(scene.id()) {
            continue;
        }
        // The game may have kept this scene aside for a while. `reload` gives it the sprites that were
        // loaded last, and makes its next frame report everything as changed.
        scene.reload(&art);
        let mut alive = HashMap::<Owner, _>::from_iter(
            links.iter().map(|linked| (Owner(linked.1.owner.0 & !FROM_MAP_BIT), linked)),
        );
        stage.entities.clear();
        stage.fades.clear();
        scene.reset_opacities();
        let mut restored = Vec::new();
        for (thing, owner) in Vec::from_iter(scene.owned()) {
            let mut link = Link::new(key, scene, thing, owner);
            let entity = match alive.remove(&Owner(owner.0 & !FROM_MAP_BIT)) {
                // The entity has gone to another map since, and stays there.
                Some((_, old)) if old.key != key => {
                    scene.remove(thing);
                    continue;
                }
                Some((entity, old)) => {
                    (link.tint, link.colour) = (old.tint, old.colour);
                    scene.set_tint(thing, old.tint);
                    entity
                }
                None => {
                    let entity = commands.spawn_empty().id();
                    restored.push((entity, thing, owner));
                    entity
                }
            };
            commands.entity(entity).try_insert(link.with_marker());
            stage.entities.insert(thing, entity);
        }

        for &(entity, thing, owner) in &restored {
            let leader = scene.leader(thing);
            let whole = if leader == thing { None } else { stage.entities.get(&leader) };
            let mut entity = commands.entity(entity);
            restore_components(&mut entity, scene, thing, whole.copied());
            // A part is on the map of its whole.
            if let (SceneKey::Other(map), None) = (key, whole) {
                entity.insert(OnMap(map));
            }
            if let Some(map) = map
                && owner.0 & FROM_MAP_BIT != 0
            {
                entity.insert(FromMap(map));
            }
        }
        for (entity, thing, _) in restored {
            commands.trigger(Restored { entity, thing, map });
        }
    }
}

/// Gives a new entity the components that describe a thing. `whole` is the entity of its leader.
fn restore_components(
    entity: &mut EntityCommands,
    scene: &Scene,
    thing: ThingId,
    whole: Option<Entity>,
) {
    let (Some(sprite), Some(tint), Some(mut position)) =
        (scene.sprite(thing), scene.tint(thing), scene.position(thing))
    else {
        return;
    };
    let (mut flags, mut team) = (Flags::of(thing, scene), scene.team(thing));
    if whole.is_none() && scene.stands_on_hill(thing) {
        // This makes it follow the ground down again.
        position.z = 0;
    }
    if let Some(whole) = whole {
        // A part needs only the components that it does not take from its whole.
        let leader = scene.leader(thing);
        let taken = Flags::of(leader, scene);
        position = Position::default() + (position - scene.position(leader).unwrap_or_default());
        flags.is_hidden &= !taken.is_hidden;
        flags.is_overlay &= !taken.is_overlay;
        flags.is_unpickable &= !taken.is_unpickable;
        team = team.filter(|&own| scene.team(leader) != Some(own));
        entity.insert(PartOf(whole));
    }
    entity
        .insert((
            TileSprite::new(sprite),
            Sprite { color: colour(tint), ..default() },
            GridPosition(position),
        ))
        .insert_if(Visibility::Hidden, || flags.is_hidden)
        .insert_if(Overlay, || flags.is_overlay)
        .insert_if(Unpickable, || flags.is_unpickable);
    if let Some(team) = team {
        entity.insert(InTeam(team.clone()));
    }
}

/// Takes the plugin's components off an entity that has lost its [`TileSprite`].
pub fn on_remove_tile_sprite(removed: On<Remove, TileSprite>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(InScene, Link, Sprite)>();
}

/// Removes an entity's thing from its scene, when the entity is despawned or loses its [`InScene`].
pub fn on_remove_in_scene(
    removed: On<Remove, InScene>,
    links: Query<&Link>,
    mut scenes: If<Scenes>,
    mut stages: ResMut<Stages>,
    mut commands: Commands,
) {
    if let Ok(link) = links.get(removed.entity) {
        link.remove_thing(&mut scenes, &mut stages);
    }
    commands.entity(removed.entity).try_remove::<Link>();
}

//! Entities that stand in a scene. Each has a thing: its counterpart in that scene, which orders
//! things by depth.
//!
//! In each frame, what the game has set on an entity is copied to its thing. Once the scene has
//! placed its things, the entity gets the sprite and the transform that draw it.

use bevy::ecs::query::{QueryData, QueryFilter};
use bevy::prelude::*;
use bevy::sprite::Anchor;
use tilekiln_runtime::scene::Shown;
use tilekiln_runtime::{Position, Scene, SpriteId, Team, ThingId};

use crate::entities::{Flags, Link};
use crate::sprites::{Sprites, place, translation};
use crate::stage::{Hidden, Stages};
use crate::{Art, FromMap, InScene, InTeam, Named, OnMap, Overlay, PartOf, Scenes, Unpickable};

/// Parts are followed up to their whole for this many steps at most, in case they form a ring.
const MAX_NESTING: usize = 16;

/// Shows a sprite at the entity's [`GridPosition`], in front of or behind other sprites as that
/// position requires.
///
/// The plugin sets the entity's `Sprite` and `Transform`, so the entity should have no parent that
/// moves. The colour of the `Sprite` and the tint (the colour multiplier) of its thing in the scene
/// are kept equal, and you may set either. While the entity is cut away, or its map is hidden, its
/// scale is zero, which hides its children too.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(GridPosition, Sprite, Transform::from_scale(Vec3::ZERO))]
pub struct TileSprite(pub Named<SpriteId>);

/// Where on the map an entity stands, in 256ths of a cell along `x` and `y`, and of a block, the
/// unit of height, along `z`. On a hill, a `z` that is too low stands for the hill's surface.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, DerefMut)]
pub struct GridPosition(pub Position);

impl TileSprite {
    /// Shows the sprite that has this id or name.
    pub fn new(sprite: impl Into<Named<SpriteId>>) -> Self {
        Self(sprite.into())
    }
}

impl GridPosition {
    /// Puts an entity on a cell, on a corner where four cells meet, or at any position.
    pub fn new(at: impl Into<Position>) -> Self {
        Self(at.into())
    }
}

/// The components by which the game says where and how an entity stands.
#[derive(QueryData)]
pub struct Stated {
    position: &'static GridPosition,
    in_scene: Option<&'static InScene>,
    map: Option<&'static OnMap>,
    whole: Option<&'static PartOf>,
    team: Option<&'static InTeam>,
    is_overlay: Has<Overlay>,
    is_unpickable: Has<Unpickable>,
    visibility: Option<&'static Visibility>,
    parent: Option<&'static ChildOf>,
}

/// What an entity's thing should be like, by its own components and those of what it is a part of.
struct Wanted<'a> {
    map: Option<Entity>,
    position: Position,
    /// The thing and the `GridPosition` of the whole, if the entity is a part.
    whole: Option<(ThingId, Position)>,
    flags: Flags,
    team: Option<&'a Team>,
}

impl<'a> Wanted<'a> {
    fn of(own: &StatedItem<'a, '_>, hidden: &Hidden) -> Self {
        let is_hidden =
            own.visibility.is_some_and(|&visibility| hidden.is_hidden(visibility, own.parent));
        Self {
            map: own.map.map(|map| map.0),
            position: **own.position,
            whole: None,
            flags: Flags {
                is_hidden,
                is_overlay: own.is_overlay,
                is_unpickable: own.is_unpickable,
            },
            team: own.team.map(|team| &team.0),
        }
    }

    /// What a part should be like, once its `whole` is taken into account.
    fn within(self, whole: &StatedItem<'a, '_>, hidden: &Hidden) -> Self {
        let outer = Self::of(whole, hidden);
        Self {
            map: outer.map,
            position: outer.position + (self.position - Position::default()),
            whole: whole.in_scene.map(|thing| (**thing, outer.position)),
            flags: self.flags.or(outer.flags),
            team: self.team.or(outer.team),
        }
    }
}

/// The components of an entity that has a [`TileSprite`]. `link` is `None` until it has a thing.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Standing {
    entity: Entity,
    name: Ref<'static, TileSprite>,
    sprite: Ref<'static, Sprite>,
    stated: Stated,
    source: Option<&'static FromMap>,
    link: Option<&'static mut Link>,
}

/// Copies the components of each entity that passes the filter `F` to its thing, and adds the thing if
/// it has none. This runs for wholes first, and then for their parts.
pub fn sync_things_from_entities<F: QueryFilter>(
    mut standing: Query<Standing, F>,
    (wholes, hidden): (Query<Stated>, Hidden),
    art: Res<Art>,
    (mut scenes, mut stages): (Scenes, ResMut<Stages>),
    mut commands: Commands,
) {
    for StandingItem { entity, name, sprite, stated, source, link } in &mut standing {
        let (mut wanted, mut next) = (Wanted::of(&stated, &hidden), stated.whole);
        for _ in 0..MAX_NESTING {
            let Some(whole) = next.and_then(|whole| wholes.get(whole.0).ok()) else { break };
            (wanted, next) = (wanted.within(&whole, &hidden), whole.whole);
        }
        let key = scenes.key(wanted.map);
        if let Some(link) = link.as_ref().filter(|link| link.key != key) {
            link.remove_thing(&mut scenes, &mut stages);
        }
        let is_from_map = source.is_some_and(|source| scenes.map_of(key) == Some(source.0));
        let Some(scene) = scenes.by_key_mut(key) else { continue };
        let is_renamed = name.is_changed() || art.is_changed();
        // This logs an error if the manifest, which lists all that tilekiln has built, has no such
        // sprite.
        let find = || name.0.find(&art.sprites, "sprite");
        let colour = || sprite.color.to_srgba().to_u8_array();

        match link {
            Some(mut link) if link.holds_in(scene) => {
                if (is_renamed || link.shown.is_none())
                    && let Some(sprite) = find()
                {
                    scene.set_sprite(link.thing, sprite);
                }
                if sprite.is_changed() || link.shown.is_none() {
                    link.take_colour(colour(), scene);
                }
                link.mark(is_from_map, scene);
                apply(&wanted, &mut link, scene);
            }
            // A name that was not found is looked up again only after a change, or its error would
            // be logged in every frame.
            None if !is_renamed && name.0.id_in(&art.sprites).is_none() => {}
            old => {
                let Some(sprite) = find() else {
                    commands.entity(entity).remove::<(InScene, Link)>();
                    continue;
                };
                let entities = &mut stages.entry(key).or_default().entities;
                if let Some(old) = old.as_ref().filter(|old| old.scene == scene.id()) {
                    // The game has removed the thing from the scene, but has kept its entity.
                    entities.remove(&old.thing);
                }
                let thing = scene.add(sprite, wanted.position);
                let owner = old.as_ref().map_or_else(Link::new_owner, |old| old.owner);
                // A faded sprite's alpha is not the game's.
                let tint = old.map_or(colour(), |old| old.tint_for(colour()));
                scene.set_owner(thing, owner);
                scene.set_tint(thing, tint);
                let mut link = Link { colour: colour(), ..Link::new(key, scene, thing, owner) };
                link.mark(is_from_map, scene);
                apply(&wanted, &mut link, scene);
                entities.insert(thing, entity);
                commands.entity(entity).insert(link.with_marker());
            }
        }
    }
}

/// Moves a linked thing, and gives it what has changed of its role.
fn apply(wanted: &Wanted, link: &mut Link, scene: &mut Scene) {
    let (thing, mut position) = (link.thing, wanted.position);
    if let Some((whole, stated)) = wanted.whole {
        // The whole may stand on a hill, which lifts its parts as well.
        position += scene.position(whole).unwrap_or(stated) - stated;
    }
    let leader = wanted.whole.map(|(whole, _)| whole);
    if std::mem::replace(&mut link.leader, leader) != leader {
        scene.set_group(thing, leader);
    }
    scene.move_to(thing, position);
    if std::mem::replace(&mut link.flags, wanted.flags) != wanted.flags {
        wanted.flags.apply(thing, scene);
    }
    if link.team.as_ref() != wanted.team {
        link.team = wanted.team.cloned();
        scene.set_team(thing, link.team.clone());
    }
}

/// Gives each of the game's entities the sprite, anchor and transform of its thing, in view or not.
pub fn sync_entities_from_things(
    mut drawn: Query<(&mut Link, &mut Sprite, &mut Anchor, &mut Transform)>,
    (art, scenes, stages): (Res<Art>, Scenes, Res<Stages>),
    mut sprites: Sprites,
) {
    for (mut link, mut sprite, mut anchor, mut transform) in &mut drawn {
        let scene = scenes.by_key(link.key).filter(|scene| link.holds_in(scene));
        let (Some(scene), Some(stage)) = (scene, stages.get(&link.key)) else {
            // The entity's map has no scene, for example because it is still loading.
            transform.scale = Vec3::ZERO;
            continue;
        };
        let (Some(shown), team) = (scene.shown(link.thing), scene.team(link.thing)) else {
            continue;
        };
        let looks_the_same = |(old, old_team): &(Shown, Option<Team>)| {
            (old.drawn.sprite, old.drawn.style, old_team.as_ref())
                == (shown.drawn.sprite, shown.drawn.style, team)
        };
        if art.is_changed() || !link.shown.as_ref().is_some_and(looks_the_same) {
            let (new_sprite, new_anchor, local) = sprites.components(&shown, team);
            (sprite.image, sprite.rect, sprite.custom_size) =
                (new_sprite.image, new_sprite.rect, new_sprite.custom_size);
            if std::mem::replace(&mut link.colour, shown.drawn.style.tint) != shown.drawn.style.tint
            {
                sprite.color = new_sprite.color;
            }
            anchor.set_if_neq(new_anchor);
            (link.shown, link.local) = (Some((shown, team.cloned())), local);
            link.tint = scene.tint(link.thing).unwrap_or(link.tint);
        }
        let mut placed = place(link.local.with_translation(translation(&shown)), stage.placement);
        if !stage.is_visible || !scene.is_visible(link.thing) {
            placed.scale = Vec3::ZERO;
        }
        transform.set_if_neq(placed);
    }
}

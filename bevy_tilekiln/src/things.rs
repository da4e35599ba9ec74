//! Entities that stand in the scene, and the sprites that draw them.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy::sprite::Anchor;
use tilekiln_runtime::scene::Shown;
use tilekiln_runtime::{Position, SpriteId, ThingId};

use crate::{Art, Named, TileScene};

/// A power of two, so that no two depths become one `z`.
const DEPTHS_PER_Z: f32 = 32_768.0;

/// Shows a sprite at the entity's [`GridPosition`], in the right order.
///
/// The plugin sets the entity's `Transform`, and all of its `Sprite` but the colour. So it should have
/// no parent that moves.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(GridPosition, Sprite)]
pub struct TileSprite(pub Named<SpriteId>);

/// Where on the map an entity stands, in 256ths of a cell or a block.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, DerefMut)]
pub struct GridPosition(pub Position);

/// The thing in the [`TileScene`] that a [`TileSprite`] is. The plugin inserts it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Deref)]
pub struct InScene(ThingId);

/// The game's entities, by their things.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Entities(HashMap<ThingId, Entity>);

impl TileSprite {
    /// By its id or its name.
    pub fn new(sprite: impl Into<Named<SpriteId>>) -> Self {
        Self(sprite.into())
    }
}

impl GridPosition {
    /// On a cell, a corner or any position.
    pub fn new(at: impl Into<Position>) -> Self {
        Self(at.into())
    }
}

pub fn place(
    sprites: Query<(Entity, Ref<TileSprite>, &GridPosition, Option<&InScene>)>,
    art: Res<Art>,
    mut scene: ResMut<TileScene>,
    mut entities: ResMut<Entities>,
    mut commands: Commands,
) {
    // The game may have put another scene in place of the last.
    entities.retain(|&thing, _| scene.position(thing).is_some());
    for (entity, sprite, position, was) in &sprites {
        let thing = was.filter(|thing| entities.get(&thing.0) == Some(&entity));
        let is_new = sprite.is_changed() || art.is_changed() || scene.is_added() || was != thing;
        let sprite = is_new.then(|| sprite.0.find(&art.sprites, "sprite")).flatten();
        match (thing, sprite) {
            (Some(&InScene(thing)), _) => {
                scene.move_to(thing, **position);
                sprite.into_iter().for_each(|sprite| scene.set_sprite(thing, sprite));
            }
            (None, Some(sprite)) => {
                let thing = scene.add(sprite, **position);
                entities.insert(thing, entity);
                commands.entity(entity).insert(InScene(thing));
            }
            (None, None) => {}
        }
    }
}

pub fn leave(removed: On<Remove, TileSprite>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(InScene, Sprite)>();
}

pub fn remove(
    removed: On<Remove, InScene>,
    things: Query<&InScene>,
    mut scene: If<ResMut<TileScene>>,
    mut entities: ResMut<Entities>,
) -> Result {
    let InScene(thing) = things.get(removed.entity)?;
    if entities.get(thing) == Some(&removed.entity) {
        scene.remove(*thing);
        entities.remove(thing);
    }
    Ok(())
}

/// The game's entities follow their things, in view or not.
pub fn follow(
    mut sprites: Query<(&InScene, &mut Sprite, &mut Anchor, &mut Transform)>,
    art: Res<Art>,
    scene: Res<TileScene>,
) {
    for (thing, mut sprite, mut anchor, mut transform) in &mut sprites {
        let Some(wanted) = scene.shown(thing.0).map(|shown| components(&shown, &art)) else {
            continue;
        };
        if (&sprite.image, sprite.rect) != (&wanted.0.image, wanted.0.rect) {
            (sprite.image, sprite.rect, sprite.custom_size) =
                (wanted.0.image, wanted.0.rect, wanted.0.custom_size);
        }
        anchor.set_if_neq(wanted.1);
        transform.set_if_neq(wanted.2);
    }
}

/// The transform is at the sprite's anchor, and undoes any turn that it has on its page.
pub fn components(Shown { drawn, depth, .. }: &Shown, art: &Art) -> (Sprite, Anchor, Transform) {
    let baked = &art.sprites[drawn.sprite];
    let [x, y, width, height] = <[i32; 4]>::from(baked.rect).map(|pixels| pixels as f32);
    let [red, green, blue, alpha] = drawn.style.tint;
    let scale = art.textures.drawn.scale;
    let sprite = Sprite {
        image: art.page(baked.page).clone(),
        rect: Some(Rect::new(x * scale, y * scale, (x + width) * scale, (y + height) * scale)),
        custom_size: Some(Vec2::new(width, height)),
        color: Color::srgba_u8(red, green, blue, alpha),
        ..default()
    };
    let in_world = |[x, y]: [f32; 2]| Vec2::new(x, -y);
    let (right, up) = (in_world(drawn.style.axes[0]), -in_world(drawn.style.axes[1]));
    let anchor = Vec2::from(baked.anchor_y_up()) - 0.5;
    let (axes, anchor) = if baked.rotated {
        (Mat2::from_cols(up, -right), -anchor.perp())
    } else {
        (Mat2::from_cols(right, up), anchor)
    };
    let transform = Transform {
        translation: in_world(drawn.anchor).extend(depth.0 as f32 / DEPTHS_PER_Z),
        rotation: Quat::from_rotation_z(axes.x_axis.to_angle()),
        scale: Vec3::new(
            axes.x_axis.length(),
            axes.y_axis.length().copysign(axes.determinant()),
            1.0,
        ),
    };
    (sprite, Anchor(anchor), transform)
}

//! Entities that stand in the scene, and the sprites that draw them.
//!
//! Each such entity has a thing: its counterpart in the scene. The scene is the `TileScene`
//! resource, which holds the map and all that stands on it, and orders things by depth. A greater
//! depth is drawn later.

use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use tilekiln_runtime::scene::{Depth, Shown};
use tilekiln_runtime::{Position, SpriteId};

use crate::entities::Entities;
use crate::{Art, InScene, Named, TileScene};

/// A thing's depth is divided by this to give the `z` of its `Transform`. It is a power of two, so
/// that the division is exact and no two depths become the same `z`.
const DEPTHS_PER_Z: f32 = 32_768.0;

/// Shows a sprite at the entity's [`GridPosition`], in front of or behind other sprites as that
/// position requires.
///
/// The plugin sets the entity's `Sprite` and `Transform`, so the entity should have no parent that
/// moves. The colour of the `Sprite` and the tint (the colour multiplier) of its thing in the scene
/// are kept equal, and you may set either.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(GridPosition, Sprite)]
pub struct TileSprite(pub Named<SpriteId>);

/// Where on the map an entity stands, in 256ths of a cell along `x` and `y`, and of a block, the
/// unit of height, along `z`. On a hill, a `z` that is too low stands for the hill's surface.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, DerefMut)]
pub struct GridPosition(pub Position);

/// The colour that an entity's `Sprite` and its thing last had in common. If one of the two now
/// differs from it, the game has changed that one, and the change is copied to the other.
#[derive(Component, Clone, Copy, PartialEq)]
pub struct Tint(pub [u8; 4]);

pub fn z_of(depth: Depth) -> f32 {
    depth.0 as f32 / DEPTHS_PER_Z
}

pub fn colour([red, green, blue, alpha]: [u8; 4]) -> Color {
    Color::srgba_u8(red, green, blue, alpha)
}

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

/// The components of an entity that has a [`TileSprite`]. `in_scene` is `None` until it has a
/// thing.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Standing {
    entity: Entity,
    wanted: Ref<'static, TileSprite>,
    position: &'static GridPosition,
    sprite: &'static Sprite,
    in_scene: Option<(Ref<'static, InScene>, &'static mut Tint)>,
}

/// Copies each entity's position, sprite and colour to its thing, and adds the thing if it has
/// none.
pub fn sync_things_from_entities(
    mut standing: Query<Standing>,
    art: Res<Art>,
    mut scene: ResMut<TileScene>,
    mut entities: ResMut<Entities>,
    mut commands: Commands,
) {
    entities.forget_removed_things(&scene);
    for StandingItem { entity, wanted, position, sprite, in_scene } in &mut standing {
        let (had_thing, tint) = (in_scene.is_some(), sprite.color.to_srgba().to_u8_array());
        let needs_lookup = wanted.is_changed() || art.is_changed() || scene.is_added();
        // This logs an error if the manifest, which lists all that tilekiln has built, has no such
        // sprite.
        let find = || wanted.0.find(&art.sprites, "sprite");
        match in_scene.filter(|(thing, _)| entities.of(***thing) == Some(entity)) {
            Some((thing, mut agreed)) => {
                scene.move_to(**thing, **position);
                if (needs_lookup || thing.is_changed())
                    && let Some(sprite) = find()
                {
                    scene.set_sprite(**thing, sprite);
                }
                if agreed.set_if_neq(Tint(tint)) {
                    scene.set_tint(**thing, tint);
                }
            }
            None => {
                // A name that was not found is looked up again only after a change, or its error
                // would be logged in every frame.
                if !needs_lookup && !had_thing {
                    continue;
                }
                let Some(sprite) = find() else { continue };
                let thing = scene.add(sprite, **position);
                scene.set_tint(thing, tint);
                commands
                    .entity(entity)
                    .insert((entities.claim(entity, thing, &mut scene), Tint(tint)));
            }
        }
    }
}

/// Gives each of the game's entities the sprite, anchor and transform of its thing, in view or not.
pub fn sync_entities_from_things(
    mut sprites: Query<(Entity, &InScene, &mut Tint, &mut Sprite, &mut Anchor, &mut Transform)>,
    (art, scene, entities): (Res<Art>, Res<TileScene>, Res<Entities>),
) {
    for (entity, thing, mut agreed, mut sprite, mut anchor, mut transform) in &mut sprites {
        if entities.of(**thing) != Some(entity) {
            continue;
        }
        let Some(shown) = scene.shown(**thing) else { continue };
        let (new_sprite, new_anchor, new_transform) = components(&shown, &art);
        if agreed.set_if_neq(Tint(shown.drawn.style.tint)) {
            sprite.color = new_sprite.color;
        }
        if (&sprite.image, sprite.rect) != (&new_sprite.image, new_sprite.rect) {
            (sprite.image, sprite.rect, sprite.custom_size) =
                (new_sprite.image, new_sprite.rect, new_sprite.custom_size);
        }
        anchor.set_if_neq(new_anchor);
        transform.set_if_neq(new_transform);
    }
}

/// The components that draw a thing. The transform is at the sprite's anchor, the point of its
/// image by which it is placed, and turns the sprite upright if it lies rotated on its atlas page.
pub fn components(Shown { drawn, depth, .. }: &Shown, art: &Art) -> (Sprite, Anchor, Transform) {
    let baked = &art.sprites[drawn.sprite];
    let [x, y, width, height] = <[i32; 4]>::from(baked.rect).map(|pixels| pixels as f32);
    let scale = art.textures.drawn.scale;
    let sprite = Sprite {
        image: art.page(baked.page).clone(),
        rect: Some(Rect::new(x * scale, y * scale, (x + width) * scale, (y + height) * scale)),
        custom_size: Some(Vec2::new(width, height)),
        color: colour(drawn.style.tint),
        ..default()
    };
    let in_world = |[x, y]: [f32; 2]| Vec2::new(x, -y);
    // `axes` has the steps on the screen for one pixel across the sprite, and one pixel down it.
    let (right, up) = (in_world(drawn.style.axes[0]), -in_world(drawn.style.axes[1]));
    // `anchor_y_up` is in fractions of the sprite without its transparent margins, from the bottom
    // left. Bevy measures from the centre.
    let anchor = Vec2::from(baked.anchor_y_up()) - 0.5;
    let (axes, anchor) = if baked.rotated {
        (Mat2::from_cols(up, -right), -anchor.perp())
    } else {
        (Mat2::from_cols(right, up), anchor)
    };
    let transform = Transform {
        translation: in_world(drawn.anchor).extend(z_of(*depth)),
        rotation: Quat::from_rotation_z(axes.x_axis.to_angle()),
        scale: Vec3::new(
            axes.x_axis.length(),
            axes.y_axis.length().copysign(axes.determinant()),
            1.0,
        ),
    };
    (sprite, Anchor(anchor), transform)
}

//! The scene, which holds the map and all that stands on it, and the entities that draw what the
//! cameras see of it.
//!
//! A thing is a sprite that the scene orders by depth, as opposed to its flat ground.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;
use tilekiln_runtime::scene::Shown;
use tilekiln_runtime::{Scene, ScreenRect, ThingId};

use crate::Art;
use crate::entities::Entities;
use crate::ground::GroundMeshes;
use crate::things::components;

/// The ground and the things that are drawn. Use it to change a cell's terrain (such as grass or
/// water), to ask which things take up a space, or to save it all. It exists once the [`Art`]
/// resource does, which holds the loaded sprites and their textures.
///
/// To load a game, replace it with a scene that is restored from a save. The
/// [`Restored`](crate::Restored) event then tells of each entity that the plugin spawns for a saved
/// thing whose own entity is gone.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct TileScene(pub Scene);

/// A thing in view, and whether a mesh draws it. A scene that replaces another may use the same id
/// for a thing of the other kind.
type Key = (ThingId, bool);

fn key(shown: &Shown) -> Key {
    (shown.thing, needs_mesh(shown))
}

/// Whether a thing is cut or sheared, as the parts of hills are.
fn needs_mesh(shown: &Shown) -> bool {
    let [across, down] = shown.drawn.style.axes.map(Vec2::from);
    shown.drawn.outline.is_some() || across.normalize().dot(down.normalize()).abs() > 1e-3
}

/// Computes the scene's frame, which is what to draw within the cameras' `views`, and updates the
/// ground's meshes and the sprites of the things that belong to none of the game's entities. Those
/// things have entities only while they are in view.
pub fn draw(
    In(views): In<Vec<ScreenRect>>,
    (art, time, game_entities): (Res<Art>, Res<Time>, Res<Entities>),
    mut scene: ResMut<TileScene>,
    mut in_view: Local<HashMap<Key, Entity>>,
    mut ground: GroundMeshes,
    mut commands: Commands,
) {
    let frame = scene.frame_of_views(&art, &views, time.elapsed());
    ground.update(frame, &art);
    // The frame's `gone_things` would not do here. If the game has replaced the scene, the new one
    // knows nothing of what the old one showed.
    let shown = HashSet::<Key>::from_iter(frame.things().iter().map(key));
    for (_, gone) in
        in_view.extract_if(|key, _| !shown.contains(key) || game_entities.of(key.0).is_some())
    {
        commands.entity(gone).try_despawn();
    }
    // A new theme (another look for the same sprites, such as night) changes every thing's texture,
    // which the frame knows nothing of.
    let changed = if art.is_changed() { frame.things() } else { frame.changed_things() };
    for shown in changed.iter().filter(|shown| game_entities.of(shown.thing).is_none()) {
        let entity = *in_view.entry(key(shown)).or_insert_with(|| commands.spawn_empty().id());
        if needs_mesh(shown) {
            commands.entity(entity).try_insert(ground.components(shown, &art));
        } else {
            commands.entity(entity).try_insert(components(shown, &art));
        }
    }
}

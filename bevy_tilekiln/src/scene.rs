//! The scene, and the entities for what the cameras see of it.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;
use tilekiln_runtime::{Scene, ScreenRect, ThingId};

use crate::Art;
use crate::entities::Entities;
use crate::ground::GroundMeshes;
use crate::things::components;

/// The terrain and the things that are drawn: paint on it, ask what is in the way, or save it. It is
/// there once the [`Art`] is.
///
/// Put a restored scene in its place to load a game. See [`Restored`](crate::Restored).
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct TileScene(pub Scene);

/// The map's things have entities only while they are in view.
pub fn draw(
    In(views): In<Vec<ScreenRect>>,
    (art, time, of_game): (Res<Art>, Res<Time>, Res<Entities>),
    mut scene: ResMut<TileScene>,
    mut in_view: Local<HashMap<ThingId, Entity>>,
    mut ground: GroundMeshes,
    mut commands: Commands,
) {
    let frame = scene.frame_of_views(&art, &views, time.elapsed());
    ground.update(frame, &art);
    // A scene that the game has put in place of the last knows nothing of what that one showed.
    let shown = HashSet::<ThingId>::from_iter(frame.things().iter().map(|shown| shown.thing));
    for (_, gone) in
        in_view.extract_if(|thing, _| !shown.contains(thing) || of_game.of(*thing).is_some())
    {
        commands.entity(gone).try_despawn();
    }
    let changed = if art.is_changed() { frame.things() } else { frame.changed_things() };
    for shown in changed.iter().filter(|shown| of_game.of(shown.thing).is_none()) {
        let entity = *in_view.entry(shown.thing).or_insert_with(|| commands.spawn_empty().id());
        commands.entity(entity).try_insert(components(shown, &art));
    }
}

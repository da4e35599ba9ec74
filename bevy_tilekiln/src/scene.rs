//! The scene, and the entities for what the cameras see of it.

use std::collections::{HashMap, HashSet};

use bevy::prelude::*;
use tilekiln_runtime::{Scene, ScreenRect, ThingId};

use crate::Art;
use crate::ground::GroundMeshes;
use crate::things::{Entities, components};

/// Far beyond any map, and near enough that no arithmetic on a view overflows.
const REACH: f32 = (1 << 28) as f32;

/// The terrain and the things that are drawn: paint on it, ask what is in the way, or save it. It is
/// there once the [`Art`] is.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct TileScene(pub Scene);

/// The rectangle around all that the 2D cameras see.
pub fn find_view(
    cameras: Query<(Entity, &Camera, &Projection), With<Camera2d>>,
    transforms: TransformHelper,
) -> ScreenRect {
    let mut seen = Rect::EMPTY;
    for (entity, _, projection) in cameras.iter().filter(|(_, camera, _)| camera.is_active) {
        let (Projection::Orthographic(OrthographicProjection { area, .. }), Ok(transform)) =
            (projection, transforms.compute_global_transform(entity))
        else {
            continue;
        };
        for corner in [area.min, area.max, area.min.with_x(area.max.x), area.max.with_x(area.min.x)]
        {
            seen = seen.union_point(transform.transform_point(corner.extend(0.0)).truncate());
        }
    }
    if seen.is_empty() {
        return ScreenRect::default();
    }
    let [min, max] = [seen.min.floor(), seen.max.ceil()]
        .map(|at| at.clamp(Vec2::splat(-REACH), Vec2::splat(REACH)).as_ivec2());
    ScreenRect::from_edges(min.x, -max.y, max.x, -min.y)
}

/// The map's things have entities only while they are in view.
pub fn draw(
    In(view): In<ScreenRect>,
    (art, time, of_game): (Res<Art>, Res<Time>, Res<Entities>),
    mut scene: ResMut<TileScene>,
    mut in_view: Local<HashMap<ThingId, Entity>>,
    mut ground: GroundMeshes,
    mut commands: Commands,
) {
    let frame = scene.frame(&art, view, time.elapsed());
    ground.update(frame, &art);
    // A scene that the game has put in place of the last knows nothing of what that one showed.
    let shown = HashSet::<ThingId>::from_iter(frame.things().iter().map(|shown| shown.thing));
    for (_, gone) in
        in_view.extract_if(|thing, _| !shown.contains(thing) || of_game.contains_key(thing))
    {
        commands.entity(gone).try_despawn();
    }
    let changed = if art.is_changed() { frame.things() } else { frame.changed_things() };
    for shown in changed.iter().filter(|shown| !of_game.contains_key(&shown.thing)) {
        let entity = *in_view.entry(shown.thing).or_insert_with(|| commands.spawn_empty().id());
        commands.entity(entity).try_insert(components(shown, &art));
    }
}

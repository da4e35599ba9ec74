//! Dots mark the dry path from the guest to the mouse, and the corners of the outline of the thing
//! under the mouse, which is what a physics engine would collide with.

mod common;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::Walker;
use pathfinding::prelude::dijkstra;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island).add_systems(Update, mark.run_if(resource_exists::<Art>));
    app.world_mut()
        .spawn((TileSprite::new("characters/guest"), GridPosition::new(Cell::new(7, 10))));
}

#[derive(Component)]
struct Dot;

fn mark(
    guest: Single<(&GridPosition, &InScene)>,
    (art, hovered, scenes): (Res<Art>, Res<Hovered>, Scenes),
    old_dots: Query<Entity, With<Dot>>,
    mut commands: Commands,
) {
    old_dots.iter().for_each(|dot| commands.entity(dot).despawn());
    let (Some(hit), Some(scene)) = (**hovered, scenes.get(None)) else { return };
    let dry_steps = |&cell: &Cell| {
        let mut steps = scene.steps(cell, Walker::default(), |thing| thing != **guest.1);
        steps.retain(|&(to, _)| scene.terrain(to) != art.terrains.id("terrains/water"));
        steps
    };
    let (path, _) =
        dijkstra(&guest.0.cell(), dry_steps, |&cell| cell == hit.cell).unwrap_or_default();
    let outline = hit.thing.and_then(|thing| scene.outline(thing)).into_iter().flatten();
    let places = path.into_iter().map(|cell| scene.on_ground(cell)).chain(outline);
    for point in places.filter_map(|at| scenes.to_world(None, at)) {
        let dot = Sprite::from_color(Color::WHITE, Vec2::splat(2.0));
        commands.spawn((Dot, dot, Transform::from_translation(point.extend(999.0))));
    }
}

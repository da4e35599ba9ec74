//! Two islands, each with a scene of its own. The mouse paints on either, and H hides the small one,
//! which keeps its painting.

mod common;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island)
        .add_systems(Update, (paint, hide).run_if(resource_exists::<Art>))
        .add_observer(populate);
    let small = Transform::from_xyz(-150.0, 10.0, 0.0).with_scale(Vec3::new(0.3, 0.3, 1.0));
    app.world_mut().spawn((TileMap::new("maps/island"), small));
}

/// What is spawned here stands on the map that was loaded, and a reload does not double it.
fn populate(_: On<Insert, LoadedMap>, mut commands: Commands) {
    commands.spawn((TileSprite::new("characters/guest"), GridPosition::new(Cell::new(7, 10))));
}

fn paint(
    buttons: Res<ButtonInput<MouseButton>>,
    (art, hovered): (Res<Art>, Res<Hovered>),
    mut scenes: Scenes,
) {
    if buttons.pressed(MouseButton::Left)
        && let Some(hit) = **hovered
        && let Some(scene) = scenes.get_mut(hit.map)
    {
        scene.paint(hit.ground_cell, art.terrains.id("terrains/sand"));
    }
}

fn hide(keys: Res<ButtonInput<KeyCode>>, mut small: Single<&mut Visibility, With<MapScene>>) {
    if keys.just_pressed(KeyCode::KeyH) {
        small.toggle_inherited_hidden();
    }
}

//! The left button lays a road on any ground, and the right one peels a layer off. X takes the map's
//! tile under the mouse off its layer `things`.

mod common;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island).add_systems(Update, edit.run_if(resource_exists::<Art>));
}

fn edit(
    (buttons, keys): (Res<ButtonInput<MouseButton>>, Res<ButtonInput<KeyCode>>),
    (art, hovered, map): (Res<Art>, Res<Hovered>, Single<&LoadedMap>),
    mut scene: ResMut<TileScene>,
) -> Result {
    let Some(hit) = **hovered else { return Ok(()) };
    if buttons.pressed(MouseButton::Left) {
        scene.lay(hit.ground_cell, art.terrains.id("terrains/road").ok_or("no road")?);
    } else if buttons.just_pressed(MouseButton::Right) {
        scene.peel(hit.ground_cell);
    } else if keys.just_pressed(KeyCode::KeyX) {
        scene.set_tile(&art, map.layer_index("things").ok_or("no such layer")?, hit.cell, None);
    }
    Ok(())
}

//! R turns the view by a quarter, about the ground in the middle of the window.

mod common;

use bevy::input::common_conditions::input_just_pressed as pressed;
use bevy::prelude::*;
use bevy_tilekiln::prelude::*;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island)
        .add_systems(Update, turn.run_if(resource_exists::<Art>.and_then(pressed(KeyCode::KeyR))));
    app.world_mut()
        .spawn((TileAnimation::new("characters/hero/walk"), GridPosition::new(Cell::new(7, 10))));
}

fn turn(
    mut camera: Single<&mut Transform, With<Camera>>,
    art: Res<Art>,
    mut scenes: Scenes,
) -> Result {
    let focus = scenes.ground_at(None, camera.translation.xy()).ok_or("no scene")?;
    let scene = scenes.get_mut(None).ok_or("no scene")?;
    scene.set_view(&art, scene.view().then(Turn::Quarter));
    camera.translation = scenes.to_world(None, focus).ok_or("no scene")?.round().extend(0.0);
    Ok(())
}

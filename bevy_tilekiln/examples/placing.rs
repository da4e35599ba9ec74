//! The ghost of a house follows the mouse, and is red where it does not fit. A click builds it.

mod common;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island).add_systems(Update, place.run_if(resource_exists::<Art>));
    app.world_mut().spawn((TileSprite::new(HOUSE), Overlay));
}

const HOUSE: &str = "buildings/house";

fn place(
    ghost: Single<(&mut GridPosition, &mut Sprite), With<Overlay>>,
    (buttons, hovered): (Res<ButtonInput<MouseButton>>, Res<Hovered>),
    (art, scene): (Res<Art>, Res<TileScene>),
    mut commands: Commands,
) {
    let (Some(hit), Some(house)) = (**hovered, art.sprites.get(HOUSE)) else { return };
    let (mut position, mut sprite) = ghost.into_inner();
    **position = hit.ground_cell.into();
    match scene.fit(house.footprint, hit.ground_cell, |_| true) {
        Ok(at) if buttons.just_pressed(MouseButton::Left) => {
            commands.spawn((TileSprite::new(HOUSE), GridPosition(at)));
        }
        Ok(_) => sprite.color = Color::srgba(1.0, 1.0, 1.0, 0.6),
        Err(_) => sprite.color = Color::srgba(1.0, 0.2, 0.2, 0.6),
    }
}

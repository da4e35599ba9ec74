//! The sample's island. Arrows walk, the mouse paints sand, and T changes the theme.
//!
//! Run `cargo build` at the root first. With `tilekiln watch` running there, saved art shows at
//! once.

mod common;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::Direction::{East, North, South, West};

/// The hero's walking speed, in 256ths of a cell each second.
const SPEED: f32 = 900.0;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island)
        .add_systems(Update, (walk, paint, change_theme).run_if(resource_exists::<Art>));
    app.world_mut()
        .spawn((TileAnimation::new("characters/hero/walk"), GridPosition::new(Cell::new(7, 10))));
}

fn walk(
    hero: Single<(&mut GridPosition, &mut Facing, &mut TileAnimation)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut position, mut facing, mut animation) = hero.into_inner();
    let directions = [
        (KeyCode::ArrowUp, North),
        (KeyCode::ArrowRight, East),
        (KeyCode::ArrowDown, South),
        (KeyCode::ArrowLeft, West),
    ];
    let Some((_, direction)) = directions.into_iter().find(|&(key, _)| keys.pressed(key)) else {
        animation.elapsed = default();
        return;
    };
    let ((east, south), stride) = (direction.step(), (SPEED * time.delta_secs()) as i32);
    **position += Shift::new(east * stride, south * stride, 0);
    **facing = direction;
}

fn paint(
    mouse: Res<ButtonInput<MouseButton>>,
    hovered: Res<Hovered>,
    art: Res<Art>,
    mut scene: ResMut<TileScene>,
) {
    if mouse.pressed(MouseButton::Left)
        && let Some(hit) = **hovered
    {
        scene.paint(hit.position, art.terrains.id("terrains/sand"));
    }
}

fn change_theme(keys: Res<ButtonInput<KeyCode>>, art: Res<Art>, mut theme: ResMut<ActiveTheme>) {
    if keys.just_pressed(KeyCode::KeyT) {
        let later = art.themes.keys().filter(|name| **name > **theme);
        **theme = later.chain(art.themes.keys()).next().cloned().unwrap_or_default();
    }
}

//! A bar of icons, which follow the theme while N is held.

mod common;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island).add_systems(Update, change_theme);
    let bar = Node { column_gap: px(8), align_items: AlignItems::End, ..default() };
    let icons = ["props/tree", "props/barrel", "buildings/house"].map(TileIcon::new);
    app.world_mut().spawn((bar, Children::spawn(SpawnIter(icons.into_iter()))));
}

fn change_theme(keys: Res<ButtonInput<KeyCode>>, mut theme: ResMut<ActiveTheme>) {
    let name = if keys.pressed(KeyCode::KeyN) { "night" } else { "default" };
    theme.set_if_neq(ActiveTheme(name.into()));
}

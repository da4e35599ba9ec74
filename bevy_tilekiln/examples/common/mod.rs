//! What the short examples share. Run `cargo build` at the root first, which bakes their art.

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;

/// Runs a game in a window.
pub fn run(game: fn(&mut App)) -> AppExit {
    let assets = AssetPlugin { file_path: "../out".into(), ..default() };
    let defaults = DefaultPlugins.set(assets).set(ImagePlugin::default_nearest());
    App::new().add_plugins((defaults, game)).run()
}

/// Shows the sample's island, at twice its size.
pub fn island(app: &mut App) {
    app.add_plugins(TilekilnPlugin::new("manifest.json"));
    let zoomed = Transform::from_xyz(0.0, -104.0, 0.0).with_scale(Vec3::new(0.5, 0.5, 1.0));
    app.world_mut().spawn((Camera2d, Msaa::Off, zoomed));
    app.world_mut().spawn(TileMap::new("maps/island"));
}

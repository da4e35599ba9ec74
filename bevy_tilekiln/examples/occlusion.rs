//! The guest follows the mouse, and fades what hides her. The innkeeper shows through a tower.
//! C cuts the upper floors away.

mod common;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::Cutaway;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island)
        .add_systems(Startup, set_up)
        .add_systems(Update, (follow_mouse, cut_away).run_if(resource_exists::<Art>));
}

fn set_up(mut commands: Commands) {
    let stand = |name, x, y| (TileSprite::new(name), GridPosition::new(Cell::new(x, y)));
    commands.spawn((stand("characters/guest", 2, 9), FadesCover::default()));
    commands.spawn((stand("characters/innkeeper", 6, 10), Silhouette::default()));
    let tower = commands.spawn(stand("blocks/wall", 7, 11)).id();
    let two_blocks_up = GridPosition(Position::new(0, 0, 2 * Position::UNIT));
    commands.spawn((TileSprite::new("blocks/window"), two_blocks_up, PartOf(tower)));
}

fn follow_mouse(hovered: Res<Hovered>, mut guest: Single<&mut GridPosition, With<FadesCover>>) {
    if let Some(hit) = **hovered {
        guest.0 = hit.ground;
    }
}

fn cut_away(keys: Res<ButtonInput<KeyCode>>, mut scene: ResMut<TileScene>) {
    scene.set_cutaway(keys.pressed(KeyCode::KeyC).then_some(Cutaway::above(Position::UNIT)));
}

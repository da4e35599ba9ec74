//! A guest of each team. The sample's art has no `team` channel, so these teams are themes.

mod common;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;

fn main() -> AppExit {
    common::run(game)
}

pub fn game(app: &mut App) {
    app.add_plugins(common::island);
    for (x, theme) in (5..).zip(["default", "voxel", "cozy-clean"]) {
        let guest = (TileSprite::new("characters/guest"), GridPosition::new(Cell::new(x, 10)));
        app.world_mut().spawn((guest, InTeam::theme(theme)));
    }
}

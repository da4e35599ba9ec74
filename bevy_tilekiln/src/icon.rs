//! Shows sprites in Bevy's UI.

use bevy::prelude::*;
use tilekiln_runtime::SpriteId;

use crate::sprites::Sprites;
use crate::{Art, InTeam, Named};

/// Shows a sprite in a UI node, without its transparent margins. The plugin sets the `image` of the
/// entity's `ImageNode`, which follows the theme, new builds and an [`InTeam`].
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(ImageNode)]
pub struct TileIcon(pub Named<SpriteId>);

impl TileIcon {
    /// Shows the sprite that has this id or name.
    pub fn new(sprite: impl Into<Named<SpriteId>>) -> Self {
        Self(sprite.into())
    }
}

type Icon<'a> = (Entity, Ref<'a, TileIcon>, Option<Ref<'a, InTeam>>, &'a mut ImageNode);

/// Gives each icon that is new or outdated its image.
pub fn update(
    mut icons: Query<Icon>,
    mut left_team: RemovedComponents<InTeam>,
    art: Res<Art>,
    mut sprites: Sprites,
) {
    let left_team = Vec::from_iter(left_team.read());
    for (entity, icon, team, mut node) in &mut icons {
        let has_new_team =
            team.as_ref().is_some_and(Ref::is_changed) || left_team.contains(&entity);
        if (art.is_changed() || icon.is_changed() || has_new_team)
            && let Some(sprite) = icon.0.find(&art.sprites, "sprite")
        {
            node.image = sprites.cut_out(sprite, team.as_deref().map(|team| &team.0), true);
        }
    }
}

//! What the mouse is over: the ground, or a thing, which is a sprite that the scene orders by
//! depth. The scene is the `TileScene` resource, which holds the map and all that stands on it.

use bevy::prelude::*;
use tilekiln_runtime::{Cell, PageId, PagePoint, Position, ScreenPoint, ThingId};

use crate::cameras::Cursor;
use crate::entities::Entities;
use crate::pages::Textures;
use crate::{Art, TileScene};

/// What is seen under the mouse, to the pixel. It is `None` while the mouse is outside the primary
/// window, or where no camera shows the scene.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Deref)]
pub struct Hovered(pub Option<Hit>);

/// What is seen at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The game's entity that is seen, if the thing belongs to one.
    pub entity: Option<Entity>,
    /// The thing that is seen, which may have come from the map and not from the game. It is `None`
    /// for the ground, and for a terrain (a kind of ground, such as grass or rock) that has a
    /// height.
    pub thing: Option<ThingId>,
    /// The map's cell under `position`.
    pub cell: Cell,
    /// The point that is seen, on the ground or on the thing's 3D bounding box.
    pub position: Position,
}

/// Updates [`Hovered`] from the mouse's position and the last frame that was drawn. A thing is hit
/// only where its pixel's alpha is at least a half. If none is hit, the ground is, even beyond the
/// map.
pub fn hover(
    cursor: Cursor,
    (art, scene, entities): (Res<Art>, Res<TileScene>, Res<Entities>),
    images: Res<Assets<Image>>,
    mut hovered: ResMut<Hovered>,
) {
    // An atlas page whose pixels can't be read counts as opaque.
    let is_opaque = |page: PageId, at: PagePoint| {
        let Textures { images: pages, scale } = &art.textures.picked;
        let [x, y] = [at.x, at.y].map(|pixels| (pixels as f32 * scale) as u32);
        let colour =
            images.get(&pages[usize::from(page)]).and_then(|image| image.get_color_at(x, y).ok());
        colour.is_none_or(|colour| colour.alpha() >= 0.5)
    };
    let pick = cursor.in_world().map(|point| {
        scene.pick_opaque(
            &art,
            ScreenPoint::new(point.x.floor() as i32, (-point.y).floor() as i32),
            is_opaque,
        )
    });
    let entity = pick.and_then(|pick| entities.of(pick.thing?));
    hovered.set_if_neq(Hovered(pick.map(|pick| Hit {
        entity,
        thing: pick.thing,
        cell: pick.cell,
        position: pick.position,
    })));
}

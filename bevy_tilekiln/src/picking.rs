//! What the mouse is over.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use tilekiln_runtime::{Cell, PageId, PagePoint, Position, ScreenPoint, ThingId};

use crate::pages::Textures;
use crate::things::Entities;
use crate::{Art, TileScene};

/// What is seen under the mouse, to the pixel. None while that is outside the primary window.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Deref)]
pub struct Hovered(pub Option<Hit>);

/// What is seen at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The game's entity, if it is one.
    pub entity: Option<Entity>,
    /// The thing, which may be the map's. None for the ground, and for a tall terrain.
    pub thing: Option<ThingId>,
    /// The cell that it stands on.
    pub cell: Cell,
    /// The point of the ground, or of the thing's box.
    pub position: Position,
}

pub fn hover(
    window: Query<&Window, With<PrimaryWindow>>,
    cameras: Query<(&Camera, &GlobalTransform), With<Camera2d>>,
    (art, scene, entities): (Res<Art>, Res<TileScene>, Res<Entities>),
    images: Res<Assets<Image>>,
    mut hovered: ResMut<Hovered>,
) {
    let cursor = window.iter().find_map(Window::cursor_position);
    let sees_cursor = |camera: &Camera| {
        camera
            .logical_viewport_rect()
            .zip(cursor)
            .is_some_and(|(viewport, cursor)| viewport.contains(cursor))
    };
    let camera = cameras
        .iter()
        .filter(|(camera, _)| camera.is_active && sees_cursor(camera))
        .min_by_key(|(camera, _)| camera.order);
    let point = camera.zip(cursor).and_then(|((camera, transform), cursor)| {
        camera.viewport_to_world_2d(transform, cursor).ok()
    });
    // A page whose pixels can't be read is taken for opaque.
    let is_opaque = |page: PageId, at: PagePoint| {
        let Textures { images: pages, scale } = &art.textures.picked;
        let [x, y] = [at.x, at.y].map(|pixels| (pixels as f32 * scale) as u32);
        let colour =
            images.get(&pages[usize::from(page)]).and_then(|image| image.get_color_at(x, y).ok());
        colour.is_none_or(|colour| colour.alpha() >= 0.5)
    };
    let pick = point.map(|point| {
        scene.pick_opaque(
            &art,
            ScreenPoint::new(point.x.floor() as i32, (-point.y).floor() as i32),
            is_opaque,
        )
    });
    let entity = pick.and_then(|pick| entities.get(&pick.thing?)).copied();
    hovered.set_if_neq(Hovered(pick.map(|pick| Hit {
        entity,
        thing: pick.thing,
        cell: pick.cell,
        position: pick.position,
    })));
}

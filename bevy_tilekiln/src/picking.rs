//! What the mouse is over: the ground, or a thing, which is a sprite that the scene orders by
//! depth. A scene holds a map and all that stands on it.

use bevy::math::FloatOrd;
use bevy::prelude::*;
use tilekiln_runtime::{Cell, Position, ThingId};

use crate::cameras::Cursor;
use crate::scene::to_pixel;
use crate::stage::Stages;
use crate::{Art, Scenes};

/// What is seen under the mouse, to the pixel. It is `None` while the mouse is outside the primary
/// window, or where no camera shows the scene.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Deref)]
pub struct Hovered(pub Option<Hit>);

/// What is seen at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The game's entity that is seen, if the thing belongs to one. For a part, it is the whole.
    pub entity: Option<Entity>,
    /// The thing that is seen, which may have come from the map and not from the game. It is `None`
    /// for the ground, and for a terrain (a kind of ground, such as grass or rock) that has a
    /// height.
    pub thing: Option<ThingId>,
    /// The map's cell under `position`.
    pub cell: Cell,
    /// The point that is seen, on the ground or on the thing's 3D bounding box.
    pub position: Position,
    /// The point of the ground that is under the mouse, whatever stands on it.
    pub ground: Position,
    /// The cell of `ground`. On a cliff, it is the cell whose side is seen.
    pub ground_cell: Cell,
    /// The map that all of this is on. It is `None` for a main scene that has no map.
    pub map: Option<Entity>,
}

/// Updates [`Hovered`] from the mouse's position and the last frame that was drawn. A thing is hit
/// only where its pixel's alpha is at least a half. If none is hit, the ground is, even beyond the
/// map. Of several maps, one that has something there wins, and then the one in front.
pub fn hover(
    cursor: Cursor,
    (art, scenes, stages): (Res<Art>, Scenes, Res<Stages>),
    images: Res<Assets<Image>>,
    mut hovered: ResMut<Hovered>,
) {
    let is_opaque = |page, at| art.textures.picked.is_opaque(page, at, &images);
    let point = cursor.in_world();
    let hits = stages.iter().filter(|(_, stage)| stage.is_visible).filter_map(|(&key, stage)| {
        let (scene, pixel) = (scenes.by_key(key)?, to_pixel(point?, stage.placement));
        let (seen, ground) =
            (scene.pick_opaque(&art, pixel, is_opaque), scene.pick_ground(&art, pixel));
        let hit = Hit {
            entity: seen.thing.and_then(|thing| stage.entities.get(&thing).copied()),
            thing: seen.thing,
            cell: seen.cell,
            position: seen.position,
            ground: ground.position,
            ground_cell: ground.cell,
            map: scenes.map_of(key),
        };
        let has_ground =
            scene.terrain(ground.cell).is_some() || scene.tiles(ground.cell).next().is_some();
        let rank = (
            seen.thing.is_some() || has_ground,
            FloatOrd(stage.placement.translation().z),
            seen.thing.is_some(),
        );
        // Where all maps are empty, the key makes the choice steady, and a map wins over a bare scene.
        Some((rank, hit.map.is_some(), std::cmp::Reverse(key), hit))
    });
    let best = hits.max_by_key(|&(rank, has_map, key, _)| (rank, has_map, key));
    hovered.set_if_neq(Hovered(best.map(|(.., hit)| hit)));
}

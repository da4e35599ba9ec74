//! The scenes, each of which holds a map and all that stands on it.
//!
//! The main scene is a resource, and is all that a game with one map needs. Each further map has a
//! scene of its own, in a component.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use tilekiln_runtime::{Position, Scene, ScreenPoint};

use crate::Art;
use crate::map::Maps;

/// The main scene: the ground and the things of the first [`TileMap`](crate::TileMap), and every
/// entity that is [on no other](OnMap). Use it to change a cell's terrain (such as grass or water),
/// to ask which things take up a space, or to save it all. It exists once the [`Art`] resource does,
/// which holds the loaded sprites and their textures.
///
/// To load a game, replace it with a scene that is restored from a save. The
/// [`Restored`](crate::Restored) event then tells of each entity that the plugin spawns for a saved
/// thing whose own entity is gone.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct TileScene(pub Scene);

/// A further scene, which is placed and hidden by its entity's `Transform` and `Visibility`. The
/// plugin gives one to each [`TileMap`](crate::TileMap) but the first. Spawn one yourself for a place
/// that the game builds, and replace it to load a save.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform, Visibility)]
pub struct MapScene(pub Scene);

/// Puts an entity on a map, which is an entity with a [`TileMap`](crate::TileMap) or a [`MapScene`].
/// The entity is despawned with that map. Without this, it is in the main scene.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[relationship(relationship_target = MapEntities)]
pub struct OnMap(pub Entity);

/// The entities that are [`OnMap`] this one.
#[derive(Component, Debug, Deref)]
#[relationship_target(relationship = OnMap, linked_spawn)]
pub struct MapEntities(Vec<Entity>);

/// Names one of the scenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SceneKey {
    Main,
    /// The entity that has the [`MapScene`].
    Other(Entity),
}

/// The scene of any map, main or not. A map is given by its entity, and `None` stands for the main
/// scene. Like [`TileScene`], this can be used once the [`Art`] resource exists.
#[derive(SystemParam)]
pub struct Scenes<'w, 's> {
    art: Res<'w, Art>,
    maps: Res<'w, Maps>,
    main: ResMut<'w, TileScene>,
    others: Query<'w, 's, (Entity, &'static mut MapScene)>,
    transforms: Query<'w, 's, &'static GlobalTransform>,
}

impl Scenes<'_, '_> {
    /// A map's scene, or `None` if the entity has none.
    pub fn get(&self, map: impl Into<Option<Entity>>) -> Option<&Scene> {
        self.by_key(self.key(map.into()))
    }

    /// A map's scene, to change it.
    pub fn get_mut(&mut self, map: impl Into<Option<Entity>>) -> Option<&mut Scene> {
        self.by_key_mut(self.key(map.into()))
    }

    /// The point of Bevy's world where a map shows a place, however the map is moved and its view is
    /// turned.
    pub fn to_world(
        &self,
        map: impl Into<Option<Entity>>,
        at: impl Into<Position>,
    ) -> Option<Vec2> {
        let map = map.into();
        let ScreenPoint { x, y, .. } = self.get(map)?.to_screen(at);
        Some(self.transform(map).transform_point(Vec3::new(x as f32, -y as f32, 0.0)).truncate())
    }

    /// The point of a map's ground that is seen at a point of Bevy's world.
    pub fn ground_at(&self, map: impl Into<Option<Entity>>, point: Vec2) -> Option<Position> {
        let map = map.into();
        Some(self.get(map)?.pick_ground(&self.art, to_pixel(point, self.transform(map))).position)
    }

    fn transform(&self, map: Option<Entity>) -> GlobalTransform {
        let transform = map.or(self.maps.main).and_then(|map| self.transforms.get(map).ok());
        transform.copied().unwrap_or_default()
    }

    pub(crate) fn key(&self, map: Option<Entity>) -> SceneKey {
        match map {
            Some(map) if self.maps.main != Some(map) => SceneKey::Other(map),
            _ => SceneKey::Main,
        }
    }

    /// The entity of a scene's map. The main scene may have none.
    pub(crate) fn map_of(&self, key: SceneKey) -> Option<Entity> {
        match key {
            SceneKey::Main => self.maps.main,
            SceneKey::Other(map) => Some(map),
        }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = SceneKey> {
        [SceneKey::Main].into_iter().chain(self.others.iter().map(|(map, _)| SceneKey::Other(map)))
    }

    pub(crate) fn by_key(&self, key: SceneKey) -> Option<&Scene> {
        match key {
            SceneKey::Main => Some(&self.main),
            SceneKey::Other(map) => Some(self.others.get(map).ok()?.1),
        }
    }

    pub(crate) fn by_key_mut(&mut self, key: SceneKey) -> Option<&mut Scene> {
        match key {
            SceneKey::Main => Some(&mut self.main),
            SceneKey::Other(map) => Some(self.others.get_mut(map).ok()?.1.into_inner()),
        }
    }
}

/// The pixel of a scene that is at a point of the world, where `placement` is its map's transform.
pub(crate) fn to_pixel(point: Vec2, placement: GlobalTransform) -> ScreenPoint {
    let local = placement.affine().inverse().transform_point3(point.extend(0.0));
    // Bevy's y points up, and the scene's y points down.
    ScreenPoint::new(local.x.floor() as i32, (-local.y).floor() as i32)
}

//! The map that the scene shows. The scene is the `TileScene` resource, which holds all that is
//! drawn: the map's tiles, each cell's terrain (such as grass or water) and the game's sprites.

use bevy::prelude::*;
use tilekiln_runtime::{Map, MapId};

use crate::{Art, Named, TileScene};

/// Shows a map: its ground, its terrains and what stands on it. A Bevy world shows one map at a
/// time, until this component is changed or removed.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct TileMap(pub Named<MapId>);

impl TileMap {
    /// Shows the map that has this id or name.
    pub fn new(map: impl Into<Named<MapId>>) -> Self {
        Self(map.into())
    }
}

/// A [`TileMap`]'s layers, objects and custom properties, as they were made in the Tiled editor. It
/// is inserted each time that the map is loaded, so an observer of `Insert` can spawn what the
/// objects stand for.
#[derive(Component, Clone, Debug, Deref)]
pub struct LoadedMap {
    #[deref]
    map: Map,
    /// The digest of the map's file, which tells whether a new build (a later run of tilekiln) has
    /// changed the map.
    sha256: String,
}

/// Loads a [`TileMap`] into the scene when the component is new or changed, or a new build has
/// changed its file. That replaces all terrain and the last map's sprites, but not the game's own.
pub fn load(
    maps: Query<(Entity, Ref<TileMap>, Option<&LoadedMap>)>,
    art: Res<Art>,
    mut scene: ResMut<TileScene>,
    mut commands: Commands,
) {
    for (entity, wanted, loaded) in
        maps.iter().filter(|(_, wanted, _)| wanted.is_changed() || art.is_changed())
    {
        // `find` logs an error if the manifest, which lists all that tilekiln has built, has no
        // such map.
        let Some(id) = wanted.0.find(&art.maps, "map") else { continue };
        let sha256 = &art.maps[id].sha256;
        // The game's changes to the terrain stay, unless the map itself has changed.
        if !wanted.is_changed() && loaded.is_some_and(|loaded| loaded.sha256 == *sha256) {
            continue;
        }
        match art.map(id) {
            Ok(map) => {
                scene.load(&art, &map);
                commands.entity(entity).insert(LoadedMap { map, sha256: sha256.clone() });
            }
            Err(cause) => error!("the map stays as it was: {cause}"),
        }
    }
}

/// Clears the map out of the scene when its [`TileMap`] is removed.
pub fn unload(
    removed: On<Remove, TileMap>,
    art: If<Res<Art>>,
    mut scene: If<ResMut<TileScene>>,
    mut commands: Commands,
) {
    // This also clears the terrain that the game has set with `Scene::paint`. The game's own
    // sprites stay.
    scene.load(&art, &Map::default());
    commands.entity(removed.entity).try_remove::<LoadedMap>();
}

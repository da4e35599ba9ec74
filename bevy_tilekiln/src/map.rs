//! Loads maps into their scenes. A scene holds all that is drawn of a map: its tiles, each cell's
//! terrain (such as grass or water) and the game's sprites.

use bevy::prelude::*;
use tilekiln_runtime::{Map, MapId, Offset, Scene};

use crate::scene::SceneKey;
use crate::stage::Stages;
use crate::{Art, GridPosition, MapScene, Named, OnMap, PartOf, Scenes, TileScene};

/// Shows a map or a world: its ground, its terrains and what stands on it. The entity's `Transform`
/// and `Visibility` place and hide all of that.
///
/// A map is loaded into the [`TileScene`] if no other is there, and otherwise gets a [`MapScene`] of its
/// own. A scene that the game restores from a save at the same time is kept as it is.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(Transform, Visibility)]
pub struct TileMap(pub Named<MapId>);

impl TileMap {
    /// Shows the map that has this id or name, or else the world that has the name. A world's name may
    /// end with `.world`.
    pub fn new(map: impl Into<Named<MapId>>) -> Self {
        Self(map.into())
    }

    /// The maps to load, each with its place. It logs an error if the manifest, which lists all that
    /// tilekiln has built, has none of this name.
    fn find(&self, art: &Art) -> Option<Vec<(MapId, Offset)>> {
        if let Named::Name(name) = &self.0
            && art.maps.id(name).is_none()
            && let Some(world) = art.worlds.get(name.strip_suffix(".world").unwrap_or(name))
        {
            return Some(
                world
                    .maps
                    .iter()
                    .filter_map(|one| Some((art.maps.id(&one.map)?, one.offset)))
                    .collect(),
            );
        }
        Some(vec![(self.0.find(&art.maps, "map or world")?, Offset::ZERO)])
    }
}

/// A [`TileMap`]'s layers, objects and custom properties, as they were made in the Tiled editor. It
/// is inserted each time that the map is loaded, so an observer of `Insert` can spawn what the
/// objects stand for. What it spawns with a [`GridPosition`] is put on this map, and is [`FromMap`].
#[derive(Component, Clone, Debug, Deref)]
pub struct LoadedMap {
    #[deref]
    map: Map,
    /// The digest and the place of each file, which tell whether a new build (a later run of tilekiln)
    /// has changed the map.
    files: Vec<(String, Offset)>,
}

/// Marks an entity as spawned from a map's objects. When a new build changes that map, the entity is
/// despawned before the map's [`LoadedMap`] is inserted again, so that it is not doubled.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct FromMap(pub Entity);

#[derive(Resource, Default)]
pub struct Maps {
    /// The map that is in the [`TileScene`].
    pub main: Option<Entity>,
    /// The maps that have no scene yet, in the order in which they were spawned.
    waiting: Vec<Entity>,
    /// The map whose [`LoadedMap`] is being inserted.
    loading: Option<Entity>,
    /// Whether that map's scene comes from a save, which has what the map's objects stand for.
    is_restored: bool,
}

pub fn on_add_map(added: On<Add, TileMap>, mut maps: ResMut<Maps>) {
    maps.waiting.push(added.entity);
}

/// Gives each new [`TileMap`] the main scene if that is free, or else one of its own.
pub fn assign_scenes(
    without_scene: Query<(), (With<TileMap>, Without<MapScene>)>,
    art: Res<Art>,
    mut maps: ResMut<Maps>,
    mut commands: Commands,
) {
    let Maps { main, waiting, .. } = &mut *maps;
    for map in waiting.drain(..).filter(|&map| without_scene.contains(map)) {
        if *main.get_or_insert(map) != map {
            commands.entity(map).insert(MapScene(Scene::new(&art)));
        }
    }
}

/// Loads a [`TileMap`] into its scene when the component is new or changed, or a new build has
/// changed its file. That replaces all terrain and the last map's sprites, but not the game's own.
pub fn load(
    maps: Query<(Entity, Ref<TileMap>, Option<&LoadedMap>)>,
    spawned: Query<(Entity, &FromMap)>,
    art: Res<Art>,
    (mut scenes, mut stages): (Scenes, ResMut<Stages>),
    mut commands: Commands,
) {
    for (entity, wanted, loaded) in
        maps.iter().filter(|(_, wanted, _)| wanted.is_changed() || art.is_changed())
    {
        let key = scenes.key(Some(entity));
        let (Some(places), Some(scene)) = (wanted.find(&art), scenes.get_mut(entity)) else {
            continue;
        };
        let files = Vec::from_iter(
            places.iter().map(|&(id, offset)| (art.maps[id].sha256.clone(), offset)),
        );
        // The game's changes to the terrain stay, unless the map itself has changed.
        let is_same_map = loaded.is_some_and(|loaded| loaded.files == files);
        if is_same_map && !wanted.is_changed() {
            continue;
        }
        let map = match read(&places, &art) {
            Ok(map) => map,
            Err(cause) => {
                error!("the map stays as it was: {cause}");
                continue;
            }
        };
        // A game that loads a save may name its map at the same time.
        let is_restored = wanted.is_changed() && stages.has_just_restored(key, scene);
        if !is_restored {
            scene.load(&art, &map);
            stages.entry(key).or_default().loaded = Some(scene.id());
        }
        for (old, _) in spawned.iter().filter(|(_, from)| from.0 == entity && !is_restored) {
            if is_same_map || !wanted.is_changed() {
                commands.entity(old).try_despawn();
            } else {
                // The game has gone on to another map, and decides itself what it takes along.
                commands.entity(old).try_remove::<FromMap>();
            }
        }
        commands.queue(move |world: &mut World| {
            let mut maps = world.resource_mut::<Maps>();
            (maps.loading, maps.is_restored) = (Some(entity), is_restored);
            world.commands().entity(entity).try_insert(LoadedMap { map, files });
            // This runs the game's observers, and the commands that they give.
            world.flush();
            world.resource_mut::<Maps>().loading = None;
        });
    }
}

fn read(places: &[(MapId, Offset)], art: &Art) -> Result<Map, String> {
    if let [(id, _)] = places {
        return art.map(*id);
    }
    let maps = places.iter().map(|&(id, offset)| Ok((art.map(id)?, offset)));
    let (maps, grid) =
        (maps.collect::<Result<Vec<_>, String>>()?, art.grid.ok_or("the manifest has no grid")?);
    Map::join(&maps, grid).map_err(|cause| cause.to_string())
}

/// Ties an entity to the map that is being loaded, if there is one.
pub fn on_add_position(
    added: On<Add, GridPosition>,
    parts: Query<(), With<PartOf>>,
    maps: Res<Maps>,
    mut commands: Commands,
) {
    let Some(map) = maps.loading else { return };
    if maps.is_restored {
        return commands.entity(added.entity).try_despawn();
    }
    commands.entity(added.entity).try_insert_if_new(FromMap(map));
    // A part is on the map of its whole.
    if maps.main != Some(map) && !parts.contains(added.entity) {
        commands.entity(added.entity).try_insert_if_new(OnMap(map));
    }
}

/// Clears a map out of its scene when its [`TileMap`] is removed. This also clears the terrain that
/// the game has painted. The game's own sprites stay.
pub fn unload(
    removed: On<Remove, TileMap>,
    (art, mut main): (If<Res<Art>>, If<ResMut<TileScene>>),
    mut others: Query<&mut MapScene>,
    (mut maps, stages): (ResMut<Maps>, Res<Stages>),
    mut commands: Commands,
) {
    if maps.main.take_if(|map| *map == removed.entity).is_some() {
        // A scene that the game has only just put in place has another map than this one.
        if stages.get(&SceneKey::Main).is_none_or(|stage| stage.scene == Some(main.id())) {
            main.load(&art, &Map::default());
        }
    } else if let Ok(mut scene) = others.get_mut(removed.entity) {
        scene.load(&art, &Map::default());
    }
    commands.entity(removed.entity).try_remove::<LoadedMap>();
}

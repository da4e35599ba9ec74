//! What the plugin keeps for each scene: where it is shown, and the entities that draw it.
//!
//! A thing is a sprite that a scene orders by depth, as opposed to its flat ground. The game's
//! entities draw their own things. Every other thing has an entity only while it is in view.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use tilekiln_runtime::scene::{SceneId, Shown};
use tilekiln_runtime::{Scene, ThingId};

use crate::cameras::{self, Views};
use crate::ground::{Batches, GroundMeshes};
use crate::scene::SceneKey;
use crate::sprites::{Sprites, place};
use crate::{Art, Scenes};

/// The stage of each scene.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct Stages(HashMap<SceneKey, Stage>);

#[derive(Default)]
pub struct Stage {
    /// The scene whose things are linked to entities. The game may have replaced it since.
    pub scene: Option<SceneId>,
    /// Whether that scene took the place of another in the last frame.
    pub is_new: bool,
    /// The scene that the plugin has last loaded a map into, which therefore is not from a save.
    pub loaded: Option<SceneId>,
    /// The game's entity that each thing belongs to. The things that came from the map have none, nor
    /// do those that the game adds to the scene directly.
    pub entities: HashMap<ThingId, Entity>,
    /// The transform of the scene's map.
    pub placement: GlobalTransform,
    pub is_visible: bool,
    /// Whether `placement` or `is_visible` has changed in this frame.
    pub has_moved: bool,
    /// The opacity of each thing that is faded, from 0 to 1.
    pub fades: HashMap<ThingId, f32>,
    in_view: HashMap<Key, Entity>,
    ground: Batches,
}

impl Stages {
    /// Whether the game has just put a scene in place that has a map already, as a restored one does.
    pub fn has_just_restored(&self, key: SceneKey, scene: &Scene) -> bool {
        scene.has_map()
            && self.get(&key).is_none_or(|stage| stage.is_new || stage.scene != Some(scene.id()))
    }
}

/// A thing in view, and whether a mesh draws it. A scene that replaces another may use the same id
/// for a thing of the other kind.
type Key = (ThingId, bool);

fn key(shown: &Shown) -> Key {
    (shown.thing, needs_mesh(shown))
}

/// Whether a thing is cut or sheared, as the parts of hills are.
fn needs_mesh(shown: &Shown) -> bool {
    let [across, down] = shown.drawn.style.axes.map(Vec2::from);
    shown.drawn.outline.is_some() || across.normalize().dot(down.normalize()).abs() > 1e-3
}

/// Tells which entities are hidden. Bevy's own answer comes later in the frame.
#[derive(SystemParam)]
pub struct Hidden<'w, 's>(Query<'w, 's, (&'static Visibility, Option<&'static ChildOf>)>);

impl Hidden<'_, '_> {
    pub fn contains(&self, entity: Entity) -> bool {
        self.0.get(entity).is_ok_and(|(&visibility, parent)| self.is_hidden(visibility, parent))
    }

    /// Whether an entity that has these components is hidden.
    pub fn is_hidden(&self, visibility: Visibility, parent: Option<&ChildOf>) -> bool {
        match (visibility, parent) {
            (Visibility::Inherited, Some(parent)) => self.contains(parent.parent()),
            _ => visibility == Visibility::Hidden,
        }
    }
}

/// Gives each scene a stage that is placed as its map is, and clears the stages of scenes that are
/// gone.
pub fn follow_maps(
    scenes: Scenes,
    (transforms, hidden): (TransformHelper, Hidden),
    mut stages: ResMut<Stages>,
    mut commands: Commands,
) {
    for (_, gone) in stages.extract_if(|&key, _| scenes.by_key(key).is_none()) {
        for entity in gone.in_view.values().copied().chain(gone.ground.entities()) {
            commands.entity(entity).try_despawn();
        }
    }
    for key in scenes.keys() {
        let (stage, map) = (stages.entry(key).or_default(), scenes.map_of(key));
        let placement = map.and_then(|map| transforms.compute_global_transform(map).ok());
        let now = (placement.unwrap_or_default(), !map.is_some_and(|map| hidden.contains(map)));
        stage.has_moved = now != (stage.placement, stage.is_visible);
        (stage.placement, stage.is_visible) = now;
    }
}

/// Computes each scene's frame, which is what to draw within the cameras' views, and updates the
/// ground's meshes and the sprites of the things that belong to none of the game's entities.
pub fn draw(
    In(views): In<Views>,
    (art, time): (Res<Art>, Res<Time>),
    (mut scenes, mut stages): (Scenes, ResMut<Stages>),
    mut sprites: Sprites,
    mut ground: GroundMeshes,
    mut commands: Commands,
) {
    for (&scene, stage) in stages.iter_mut() {
        let Some(scene) = scenes.by_key_mut(scene) else { continue };
        let rects =
            if stage.is_visible { cameras::in_scene(&views, stage.placement) } else { Vec::new() };
        let frame = scene.frame_of_views(&art, &rects, time.elapsed());
        if ground.update(&mut stage.ground, frame, &art) || stage.has_moved {
            ground.place(&stage.ground, stage.placement);
        }

        let is_ours = |shown: &&Shown| !stage.entities.contains_key(&shown.thing);
        // The frame's `gone_things` would not do here. If the game has replaced the scene, the new one
        // knows nothing of what the old one showed.
        let shown = HashSet::<Key>::from_iter(frame.things().iter().filter(is_ours).map(key));
        for (_, gone) in stage.in_view.extract_if(|key, _| !shown.contains(key)) {
            commands.entity(gone).try_despawn();
        }
        // The frame knows nothing of a new theme (another look for the same sprites, such as night),
        // or of the map's transform.
        let is_all_changed = art.is_changed() || stage.has_moved;
        let changed = if is_all_changed { frame.things() } else { frame.changed_things() };
        for shown in changed.iter().filter(is_ours) {
            let entity =
                *stage.in_view.entry(key(shown)).or_insert_with(|| commands.spawn_empty().id());
            if needs_mesh(shown) {
                commands.entity(entity).try_insert(ground.components(shown, stage.placement, &art));
            } else {
                let (sprite, anchor, transform) =
                    sprites.components(shown, frame.scene().team(shown.thing));
                commands.entity(entity).try_insert((
                    sprite,
                    anchor,
                    place(transform, stage.placement),
                ));
            }
        }
    }
}

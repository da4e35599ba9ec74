//! Entities and their things, when another scene takes the place of the last.

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::{Scene, ThingId};

use crate::stage::Stage;
use crate::{assert_alike, drawn_without_bevy};

pub fn save(world: &World) -> String {
    serde_json::to_string(&world.resource::<TileScene>().save(world.resource::<Art>())).unwrap()
}

pub fn restore(world: &mut World, json: &str) {
    let scene = Scene::restore(&serde_json::from_str(json).unwrap(), world.resource::<Art>());
    world.insert_resource(TileScene(scene.unwrap()));
}

fn run_with(sprite: &str, at: Cell) -> (Stage, Entity) {
    let mut stage = Stage::new(|app| {
        app.add_plugins(TilekilnPlugin::new("manifest.json"));
        app.world_mut().spawn((Camera2d, Msaa::Off));
    });
    let entity = stage.app.world_mut().spawn((TileSprite::new(sprite), GridPosition::new(at))).id();
    (stage.loaded(), entity)
}

fn thing_of(stage: &Stage, entity: Entity) -> ThingId {
    **stage.app.world().get::<InScene>(entity).unwrap()
}

/// Each entity, with the name and the cell of its thing.
fn standing(stage: &mut Stage) -> Vec<(String, Cell, Entity)> {
    stage.app.update();
    let world = stage.app.world_mut();
    let mut entities = world.query::<(Entity, &InScene)>();
    let (art, scene) = (world.resource::<Art>(), world.resource::<TileScene>());
    let mut all = Vec::from_iter(entities.iter(world).map(|(entity, thing)| {
        let name = art.sprites.name(scene.shown(**thing).unwrap().drawn.sprite);
        (name.to_owned(), scene.position(**thing).unwrap().cell(), entity)
    }));
    all.sort_by(|one, other| one.0.cmp(&other.0));
    all
}

#[test]
fn in_a_new_run_no_entity_takes_a_saved_thing_and_each_of_those_gets_its_own() {
    let (first, wall) = run_with("blocks/wall", Cell::new(3, 4));
    let (json, saved_thing) = (save(first.app.world()), thing_of(&first, wall));

    #[derive(Resource, Default)]
    struct Announced(Vec<(Entity, ThingId)>);
    let (mut stage, tree) = run_with("props/tree", Cell::new(6, 5));
    assert_eq!(thing_of(&stage, tree), saved_thing);
    stage.app.init_resource::<Announced>().add_observer(
        |restored: On<Restored>, mut all: ResMut<Announced>| {
            all.0.push((restored.entity, restored.thing));
        },
    );
    for _twice in 0..2 {
        restore(stage.app.world_mut(), &json);
        let found = standing(&mut stage);
        let [(wall, thing)] = stage.app.world().resource::<Announced>().0[..] else { panic!() };
        assert_eq!(thing, saved_thing);
        assert_eq!(
            found,
            [
                ("blocks/wall".into(), Cell::new(3, 4), wall),
                ("props/tree".into(), Cell::new(6, 5), tree)
            ]
        );
        assert_alike(&stage.picture(), &drawn_without_bevy(&stage));
    }
}

#[test]
fn two_scenes_that_take_turns_are_each_drawn_as_they_are() {
    let (mut stage, tree) = run_with("props/tree", Cell::new(6, 5));
    let mut other = TileScene(Scene::new(stage.app.world().resource::<Art>()));
    for (turn, terrain) in (0..).zip(["terrains/grass", "terrains/sand", "", ""]) {
        let world = stage.app.world_mut();
        let terrain = world.resource::<Art>().terrains.id(terrain);
        std::mem::swap(&mut *world.resource_mut::<TileScene>(), &mut other);
        world.resource_mut::<TileScene>().paint(Cell::new(4 + turn, 6), terrain);
        assert_alike(&stage.picture(), &drawn_without_bevy(&stage));
        assert_eq!(standing(&mut stage), [("props/tree".into(), Cell::new(6, 5), tree)]);
    }
}

#[test]
fn a_thing_s_tint_and_its_entity_s_colour_follow_each_other() {
    let (mut stage, tree) = run_with("props/tree", Cell::new(6, 5));
    let (thing, plain) = (thing_of(&stage, tree), stage.picture());
    stage.app.world_mut().resource_mut::<TileScene>().set_tint(thing, [255, 0, 0, 255]);
    let red = stage.next_frame();
    assert!(red != plain && red.pixels().all(|pixel| pixel[1] == 0));

    stage.app.world_mut().get_mut::<Sprite>(tree).unwrap().color = Color::WHITE;
    assert!(stage.picture() == plain);
    let shown = stage.app.world().resource::<TileScene>().shown(thing).unwrap();
    assert_eq!(shown.drawn.style.tint, [255; 4]);
}

//! A lock, a baked map and saved scenes, as they were stored. Every later release must read them whole.

use std::fs;
use std::time::Duration;

use serde_json::{Value, json};
use tilekiln::Rule;
use tilekiln_runtime::{Cell, Cutaway, Manifest, Map, Position, Scene, ScreenRect, Team, Turn};
use tilekiln_testkit::{Studio, open, repository, shifted};

fn stored(path: &str) -> String {
    fs::read_to_string(repository().join("tests/stored").join(path)).unwrap()
}

fn manifest() -> Manifest {
    Manifest::from_json(&stored("island-1/manifest.json")).unwrap()
}

/// Asserts that the scene draws what is listed in a folder of `tests/stored`.
fn assert_draws(folder: &str, scene: &mut Scene, manifest: &Manifest) {
    let view = ScreenRect::from_edges(-500, -200, 500, 500);
    let frame = scene.frame(manifest, view, Duration::ZERO);
    let drawn =
        Vec::from_iter(frame.sprites().map(|one| (manifest.sprites.name(one.sprite), one.anchor)));
    let wanted: Value = serde_json::from_str(&stored(&format!("{folder}/drawn.json"))).unwrap();
    // The order of sprites that do not overlap may change.
    let sorted = |list: Value| {
        let mut items = Vec::from_iter(list.as_array().unwrap().iter().map(Value::to_string));
        items.sort();
        items
    };
    assert_eq!(sorted(json!(drawn)), sorted(wanted));
}

#[test]
fn a_baked_map_draws_what_it_drew() {
    let manifest = manifest();
    let mut scene = Scene::new(&manifest);
    scene.load(&manifest, &Map::from_json(&stored("island-1/map.json"), &manifest).unwrap());
    assert_draws("island-1", &mut scene, &manifest);
}

#[test]
fn a_saved_scene_draws_what_it_drew() {
    let (manifest, saved) =
        (manifest(), serde_json::from_str(&stored("island-1/scene.json")).unwrap());
    assert_draws("island-1", &mut Scene::restore(&saved, &manifest).unwrap(), &manifest);
}

#[test]
fn a_lock_guards_what_it_guarded() {
    let studio = Studio::new(&stored("release-0.1/tilekiln.toml"));
    studio.import(&repository().join("tests/stored/release-0.1/assets"));
    let report = studio.write("config/tilekiln.lock", stored("lock-1/tilekiln.lock")).check();
    assert!(report.summary.guarded > 0 && report.summary.unguarded() == 0);
    assert!(report.findings.is_empty() && report.unaccepted.is_empty(), "{report:?}");

    let moved = shifted(&open(studio.path("assets/props/tree.png")), 0, -1);
    let finding = studio.draw("props/tree", &moved).finding();
    assert_eq!((finding.rule, finding.offset), (Rule::ArtMoved, Some([0, -1].into())));
}

#[test]
fn a_saved_scene_of_format_2_has_its_hills() {
    let manifest = Manifest::from_json(&stored("island-1/manifest.json")).unwrap();
    let [grass, stone, wood] =
        ["grass", "stone", "wood"].map(|name| manifest.terrains.id(&format!("terrains/{name}")));
    let scene =
        Scene::restore(&serde_json::from_str(&stored("hills-2/scene.json")).unwrap(), &manifest)
            .unwrap();
    assert_eq!(scene.heights(Cell::new(3, 2)).corners(), [2, 1, 1, 2]);
    let plateau = Cell::new(5, 5);
    let terrains = [Cell::new(0, 0).into(), plateau.into(), scene.on_ground(plateau)]
        .map(|at: Position| scene.terrain(at));
    assert_eq!(terrains, [grass, stone, wood]);
    let (tree, _) = scene.owned().next().unwrap();
    assert_eq!(scene.position(tree), Some(Position::on(Cell::new(2, 2), 2)));
}

#[test]
fn a_scene_of_format_3_keeps_its_layers_its_roles_and_its_view() {
    let manifest = Manifest::from_json(&stored("island-1/manifest.json")).unwrap();
    let saved = serde_json::from_str(&stored("town-3/scene.json")).unwrap();
    let scene = Scene::restore(&saved, &manifest).unwrap();
    let names = scene.terrains(Cell::new(0, 0)).map(|terrain| manifest.terrains.name(terrain));
    assert!(names.eq(["terrains/water", "terrains/grass", "terrains/wood"]));
    let top_tile =
        scene.tiles(Cell::new(3, 2)).last().map(|(_, sprite)| manifest.sprites.name(sprite));
    assert_eq!(top_tile, Some("blocks/wall"));

    let cutaway = Cutaway::above(256).within(Cell::new(3, 2), Cell::new(10, 8));
    assert_eq!((scene.view(), scene.cutaway()), (Turn::Quarter, Some(cutaway)));
    let (base, _) = scene.owned().next().unwrap();
    let top = scene.group(base).nth(1).unwrap();
    assert!(!scene.is_pickable(base) && scene.is_hidden(top) && scene.is_overlay(top));
    assert_eq!(scene.team(base), Some(&Team::Theme("night".into())));
    assert_eq!(scene.team(top), Some(&Team::Colour([1, 2, 3])));
}

#[test]
fn a_map_of_format_2_and_its_saved_scene_keep_their_hexagons() {
    let manifest = Manifest::from_json(&stored("grids-2/manifest.json")).unwrap();
    let map = Map::from_json(&stored("grids-2/map.json"), &manifest).unwrap();
    assert!(map.format == 2 && map.grid.unwrap().is_hexagonal());
    let mut scene = Scene::new(&manifest);
    scene.load(&manifest, &map);
    assert_draws("grids-2", &mut scene, &manifest);

    let saved = serde_json::from_str(&stored("grids-2/scene.json")).unwrap();
    assert_draws("grids-2", &mut Scene::restore(&saved, &manifest).unwrap(), &manifest);
}

#[test]
fn a_manifest_with_cliffs_and_overlays_is_read_whole() {
    let json = stored("grids-2/manifest.json");
    let read = Manifest::from_json(&json).unwrap();
    assert_eq!(json!(read), serde_json::from_str::<Value>(&json).unwrap());
}

#[test]
fn settings_and_a_lock_with_ids_give_the_same_art_the_same_ids() {
    let (studio, lock) =
        (Studio::new(&stored("grids-2/tilekiln.toml")), stored("grids-2/tilekiln.lock"));
    studio.import(&repository().join("tests/stored/release-0.1/assets"));
    studio
        .write("assets/hexes.tmx", stored("grids-2/hexes.tmx"))
        .write("config/tilekiln.lock", &lock);
    let report = studio.check();
    assert!(report.findings.is_empty() && report.summary.unguarded() == 0, "{report:?}");

    let (built, was) =
        (studio.build().manifest, Manifest::from_json(&stored("grids-2/manifest.json")).unwrap());
    assert_eq!(json!((&built.animations, &built.boards)), json!((&was.animations, &was.boards)));
    for (_, name, sprite) in was.sprites.iter() {
        assert_eq!(built.sprites.get(name).map(|now| now.anchor), Some(sprite.anchor), "{name}");
    }
    assert_eq!(studio.read("out/ids.json"), stored("grids-2/ids.json"));
    assert_eq!(studio.read("config/tilekiln.lock"), lock);
}

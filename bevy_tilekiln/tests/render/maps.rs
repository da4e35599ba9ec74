//! Several maps at once, worlds, and maps that are edited while the game runs.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::{AnimationId, Grid, Scene, Size, SpriteId, Top};

use crate::saving::{restore, save};
use crate::stage::{Stage, baked, copy, copy_sample};
use crate::{assert_alike, differences, drawn_without_bevy, examples, scene_without_bevy};

#[test]
fn each_map_has_its_own_painting_place_and_visibility() {
    let mut stage = Stage::new(examples::maps::game).loaded();
    let (small, main) =
        (stage.only::<With<MapScene>>(), stage.only::<(With<TileMap>, Without<MapScene>)>());
    let (cell, sand) =
        (Cell::new(14, 14), stage.app.world().resource::<Art>().terrains.id("terrains/sand"));
    assert_eq!(stage.point_at(Some(main), cell).map, Some(main));
    stage.click(Some(small), cell);
    assert_eq!(stage.app.world().get::<MapScene>(small).unwrap().terrain(cell), sand);
    assert_ne!(stage.app.world().resource::<TileScene>().terrain(cell), sand);
    let both = stage.kept_picture("maps");

    stage.tap(KeyCode::KeyH);
    assert_alike(&stage.picture(), &drawn_without_bevy(&stage));
    assert_eq!(stage.point_at(Some(small), cell).map, Some(main));
    stage.tap(KeyCode::KeyH);
    assert!(stage.picture() == both);

    // Moved with the camera, the second map is drawn as it would be at the origin, in that same frame.
    let far = Vec3::new(5000.0, -3000.0, 0.0);
    stage.app.world_mut().entity_mut(small).insert(Transform::default());
    stage.app.world_mut().entity_mut(main).insert(Visibility::Hidden);
    stage.picture();
    let wanted = scene_without_bevy(&stage, stage.app.world().get::<MapScene>(small).unwrap());
    for moved in [small, stage.camera] {
        stage.app.world_mut().get_mut::<Transform>(moved).unwrap().translation += far;
    }
    assert_alike(&stage.next_frame(), &wanted);

    stage.app.world_mut().despawn(small);
    assert!(stage.picture().pixels().all(|pixel| pixel.0 == [0, 0, 0, 255]));
    stage.only::<With<InScene>>();
}

#[test]
fn an_edited_map_does_not_double_what_was_spawned_from_it_even_after_a_load() {
    let mut stage = Stage::new(examples::maps::game).loaded();
    let own =
        stage.app.world_mut().spawn((TileSprite::new("props/tree"), GridPosition::default())).id();
    let manifest = stage.folder.path().join("manifest.json");
    for (edit, digest) in ["first", "second"].into_iter().enumerate() {
        let old =
            stage.app.world().resource::<Art>().maps.get("maps/island").unwrap().sha256.clone();
        fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replace(&old, digest)).unwrap();
        stage.run_until(|world| {
            world.resource::<Art>().maps.get("maps/island").unwrap().sha256 == digest
        });
        stage.picture();
        assert_eq!(stage.all::<With<InScene>>().len(), 3, "edit {edit}");
        assert!(edit > 0 || stage.app.world().get::<InScene>(own).is_some());

        let saved = save(stage.app.world());
        restore(stage.app.world_mut(), &saved);
        for entity in stage.all::<(With<InScene>, Without<OnMap>)>() {
            stage.app.world_mut().despawn(entity);
        }
        stage.picture();
    }
}

#[test]
fn a_save_that_is_loaded_as_its_map_is_spawned_is_kept_whole() {
    let start = || {
        let mut stage = Stage::new(examples::maps::game).loaded();
        let small = stage.only::<With<MapScene>>();
        stage.app.world_mut().despawn(small);
        stage
    };
    let mut stage = start();
    stage.app.world_mut().resource_mut::<TileScene>().flatten(Cell::new(7, 10), 1).unwrap();
    let (wanted, saved) = (stage.picture(), save(stage.app.world()));

    let mut stage = start();
    restore(stage.app.world_mut(), &saved);
    for entity in stage.all::<Or<(With<InScene>, With<TileMap>)>>() {
        stage.app.world_mut().despawn(entity);
    }
    stage.app.world_mut().spawn(TileMap::new("maps/island"));
    assert!(stage.picture() == wanted);
    let guest = stage.only::<With<InScene>>();
    assert_eq!(stage.app.world().get::<GridPosition>(guest).unwrap().z, 0);
}

#[test]
fn a_world_is_one_map() {
    let project = baked(|root| {
        copy_sample(root, "");
        fs::copy(root.join("assets/maps/island.tmx"), root.join("assets/maps/twin.tmx")).unwrap();
        let maps = r#"{"maps": [{"fileName": "island.tmx", "x": 0, "y": 0}, {"fileName": "twin.tmx", "x": 240, "y": 120}]}"#;
        fs::write(root.join("assets/maps/sea.world"), maps).unwrap();
    });
    let mut stage = Stage::with_art(&project.path().join("out"), |app| {
        app.add_plugins(TilekilnPlugin::new("manifest.json"));
        app.world_mut().spawn((Camera2d, Msaa::Off));
        app.world_mut().spawn(TileMap::new("maps/sea"));
    })
    .loaded();
    let scene = stage.app.world().resource::<TileScene>();
    for cell in [Cell::new(9, 9), Cell::new(5, 5)] {
        let [first, second] =
            [cell, cell.step(15, 0)].map(|cell| Vec::from_iter(scene.tiles(cell)));
        assert!(first.len() > 3, "{first:?}");
        assert_eq!(first, second);
    }
    assert_alike(&stage.picture(), &drawn_without_bevy(&stage));
}

#[test]
fn wrong_names_and_stale_entities_are_logged_or_ignored() {
    let mut stage = Stage::new(examples::island::game).loaded();
    let first = stage.picture();
    let world = stage.app.world_mut();
    let gone = world.spawn(MapScene(Scene::new(world.resource::<Art>()))).id();
    world.despawn(gone);
    let (no_map, at) = (world.spawn_empty().id(), GridPosition::new(Cell::new(40, 40)));
    world.spawn(TileMap::new("maps/atlantis"));
    world.spawn((TileSprite::new("props/unicorn"), Silhouette::default(), FadesCover(f32::NAN)));
    world.spawn(TileSprite::new(SpriteId::new(1 << 20)));
    world.spawn(TileAnimation::new(AnimationId::new(1 << 20)));
    world.spawn(TileIcon::new("icons/unicorn"));
    world.spawn((TileSprite::new("props/tree"), at, OnMap(no_map)));
    world.spawn((TileSprite::new("props/tree"), at, PartOf(gone), InTeam::theme("plaid")));
    world.spawn((TileSprite::new("props/tree"), at, InTeam::colour(Color::WHITE)));
    let ring = [(); 2].map(|()| world.spawn((TileSprite::new("props/tree"), at)).id());
    world.entity_mut(ring[0]).insert(PartOf(ring[1]));
    world.entity_mut(ring[1]).insert(PartOf(ring[0]));
    for words in [
        "maps/atlantis",
        "props/unicorn",
        "icons/unicorn",
        "sprite of that id",
        "no theme plaid",
        "[channels.team]",
    ] {
        stage.run_until_logged(&[words]);
    }
    assert_eq!(differences(&stage.picture(), &first), 0);
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn a_level_from_ldtk_loads_with_its_entities() {
    let samples = Path::new(&std::env::var("TILEKILN_CORPUS").unwrap()).join("games/ldtk");
    let name = "Typical_TopDown_example";
    let project = baked(|root| {
        copy(&samples, &root.join("assets"));
        let settings = format!(
            "grid = {{ shape = 'square', tile = [16, 16] }}\nmaps = [{{ match = '{name}.ldtk' }}]"
        );
        fs::create_dir(root.join("config")).unwrap();
        fs::write(root.join("config/tilekiln.toml"), settings).unwrap();
    });
    let mut stage = Stage::with_art(&project.path().join("out"), |app| {
        app.add_plugins(TilekilnPlugin::new("manifest.json"));
        app.world_mut().spawn((Camera2d, Msaa::Off, Transform::from_xyz(250.0, -120.0, 0.0)));
        app.world_mut().spawn(TileMap::new("Typical_TopDown_example/World_Level_0"));
    })
    .loaded();
    assert_alike(&stage.kept_picture("ldtk"), &drawn_without_bevy(&stage));

    let json = fs::read(samples.join(format!("{name}.ldtk"))).unwrap();
    let level = &serde_json::from_slice::<serde_json::Value>(&json).unwrap()["levels"][0];
    let layers = level["layerInstances"].as_array().unwrap().iter();
    let entities = layers.flat_map(|layer| layer["entityInstances"].as_array().unwrap());
    let wanted = BTreeSet::from_iter(
        entities.map(|one| ["iid", "__identifier"].map(|key| one[key].as_str().unwrap())),
    );
    let map = stage.only::<With<LoadedMap>>();
    let objects = stage.app.world().get::<LoadedMap>(map).unwrap().objects();
    assert!(wanted.len() > 5);
    assert_eq!(BTreeSet::from_iter(objects.map(|object| [&*object.name, &*object.class])), wanted);
}

#[test]
fn hexagons_are_drawn_and_picked() {
    let project = baked(|root| {
        let settings = "grid = { shape = 'hexagonal', tile = [32, 28] }\nassets = [{ match = '*', terrain = 'single' }]";
        let grid = Grid::hexagonal(Size::new(32, 28), 16, Top::Flat);
        let tile = image::RgbaImage::from_fn(32, 28, |x, y| {
            let is_inside = grid.pick([x as i32 - 16, y as i32 - 14].into()) == Cell::new(0, 0);
            image::Rgba([8 * x as u8, 200, 8 * y as u8, if is_inside { 255 } else { 0 }])
        });
        for folder in ["config", "assets"] {
            fs::create_dir(root.join(folder)).unwrap();
        }
        fs::write(root.join("config/tilekiln.toml"), settings).unwrap();
        tile.save(root.join("assets/grass.png")).unwrap();
    });
    let mut stage = Stage::with_art(&project.path().join("out"), |app| {
        app.add_plugins(TilekilnPlugin::new("manifest.json"));
        app.world_mut().spawn((Camera2d, Msaa::Off));
    });
    stage.run_until(|world| world.contains_resource::<TileScene>());
    let grass = stage.app.world().resource::<Art>().terrains.id("grass");
    let cells = (-4..4).flat_map(|x| (-4..4).map(move |y| Cell::new(x, y)));
    for cell in cells.filter(|cell| (cell.x * 3 + cell.y * cell.y) % 5 != 2) {
        stage.app.world_mut().resource_mut::<TileScene>().paint(cell, grass);
    }
    assert_alike(&stage.kept_picture("hexagons"), &drawn_without_bevy(&stage));
    assert_eq!(stage.point_at(None, Cell::new(2, -1)).ground_cell, Cell::new(2, -1));
}

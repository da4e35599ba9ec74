//! Several maps at once, worlds, and maps that are edited while the game runs.

use std::fs;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::{AnimationId, Scene, SpriteId};

use crate::saving::{restore, save};
use crate::stage::{Stage, baked, copy_sample};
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

//! Plays the town example from start to end.

use std::fs;
use std::path::{Path, PathBuf};

use bevy::input::ButtonState::{Pressed, Released};
use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::{Heights, Scene};
use image::RgbaImage;
use image::imageops::{FilterType, resize};

use crate::examples::town::{Hero, Places, game};
use crate::stage::{Stage, baked, copy, published};
use crate::{differences, scene_without_bevy};

fn scene(stage: &Stage, map: Entity) -> &Scene {
    stage.app.world().get::<MapScene>(map).unwrap()
}

fn houses(stage: &mut Stage) -> Vec<Cell> {
    let world = stage.app.world_mut();
    let mut built = world.query_filtered::<(&InScene, &OnMap), Without<Overlay>>();
    let house = world.resource::<Art>().sprites.id("buildings/house");
    let cells = built.iter(world).filter_map(|(thing, map)| {
        let scene = world.get::<MapScene>(map.0)?;
        (scene.sprite(**thing) == house).then(|| scene.position(**thing).unwrap().cell())
    });
    cells.collect()
}

/// Plays the game. `look` is called at each step with its name and the map that should be seen, and
/// returns the picture.
fn play(mut stage: Stage, look: impl Fn(&mut Stage, &str, Entity) -> RgbaImage) {
    stage.run_until(|world| world.contains_resource::<Places>());
    let &Places { town, room } = stage.app.world().resource();
    let (map, road) =
        (Some(town), stage.app.world().resource::<Art>().terrains.id("terrains/road"));
    let start = look(&mut stage, "start", town);

    stage.point_at(map, Cell::new(1, 9));
    stage.button(MouseButton::Left, Pressed);
    (2..14).for_each(|x| _ = stage.point_at(map, Cell::new(x, 9)));
    stage.button(MouseButton::Left, Released);
    assert!((1..14).all(|x| scene(&stage, town).terrain(Cell::new(x, 9)) == road));
    assert_eq!(scene(&stage, town).terrains(Cell::new(12, 9)).count(), 2);
    assert!(look(&mut stage, "road", town) != start);

    stage.tap(KeyCode::Digit2);
    stage.click(map, Cell::new(3, 9));
    stage.click(map, Cell::new(9, 3));
    stage.click(map, Position::on(Cell::new(9, 3), 1));
    assert_eq!(scene(&stage, town).heights(Cell::new(9, 3)), Heights::new([2; 4]).unwrap());
    look(&mut stage, "hills", town);

    // A slope, the tower, the end of the ground and the first house each refuse a house.
    stage.tap(KeyCode::Digit3);
    let ghost = stage.only::<With<Overlay>>();
    for (cell, fits) in
        [([6, 3], false), ([5, 5], false), ([13, 11], false), ([8, 11], true), ([7, 10], false)]
    {
        let before = houses(&mut stage).len();
        stage.point_at(map, Cell::from(cell));
        let is_red = stage.app.world().get::<Sprite>(ghost).unwrap().color.to_srgba().green < 0.5;
        look(&mut stage, &format!("ghost-{}", cell[0]), town);
        stage.click(map, Cell::from(cell));
        assert_eq!((!is_red, houses(&mut stage).len() > before), (fits, fits), "{cell:?}");
    }

    // The hero walks round the tower, and then behind it.
    stage.tap(KeyCode::Digit4);
    let hero = stage.only::<With<Hero>>();
    for goal in [Cell::new(7, 6), Cell::new(4, 6), Cell::new(5, 5)] {
        stage.click(map, goal);
        for _ in 0..40 {
            stage.wait(1);
            assert_ne!(
                stage.app.world().get::<GridPosition>(hero).unwrap().cell(),
                Cell::new(6, 6)
            );
        }
        assert_eq!(**stage.app.world().get::<GridPosition>(hero).unwrap(), goal.into());
    }
    let with_silhouette = look(&mut stage, "silhouette", town);
    stage.app.world_mut().entity_mut(hero).remove::<Silhouette>();
    assert!(differences(&with_silhouette, &look(&mut stage, "behind", town)) > 30);
    stage.app.world_mut().entity_mut(hero).insert(Silhouette::default());

    stage.tap(KeyCode::KeyR);
    let turned = look(&mut stage, "turned", town);
    assert_eq!(stage.point_at(map, Cell::new(6, 9)).ground_cell, Cell::new(6, 9));
    stage.tap(KeyCode::F5);

    stage.tap(KeyCode::KeyI);
    look(&mut stage, "indoors", room);
    assert_eq!(stage.point_at(Some(room), Cell::new(4, 2)).map, Some(room));
    stage.tap(KeyCode::KeyI);
    stage.tap(KeyCode::Digit3);
    stage.click(map, Cell::new(7, 7));
    assert_eq!(houses(&mut stage).len(), 2);
    stage.tap(KeyCode::Digit4);
    stage.tap(KeyCode::KeyI);

    for _twice in 0..2 {
        stage.tap(KeyCode::F9);
        assert_eq!(differences(&look(&mut stage, "loaded", town), &turned), 0);
        assert_eq!(houses(&mut stage), [Cell::new(8, 11)]);
    }
    let (hero, _, _) =
        (stage.only::<With<Hero>>(), stage.only::<With<Overlay>>(), stage.only::<With<PartOf>>());
    stage.click(map, Cell::new(5, 8));
    stage.wait(20);
    assert_eq!(stage.app.world().get::<GridPosition>(hero).unwrap().cell(), Cell::new(5, 8));
}

#[test]
fn the_town_is_played_on_the_sample_s_art() {
    play(Stage::new(game), |stage, step, map| {
        let picture = stage.kept_picture(&format!("town-{step}"));
        let off = differences(&picture, &scene_without_bevy(stage, scene(stage, map)));
        assert!(step == "silhouette" || off < 150, "{step}: {off} pixels differ");
        picture
    });
}

/// Gives Kenney's art the names that the example uses.
fn copy_kenney(root: &Path) {
    let corpus = PathBuf::from(std::env::var_os("TILEKILN_CORPUS").unwrap());
    let assets = root.join("assets");
    copy(&corpus.join("games/kenney-roads"), &assets);
    let scaled = |from: &str, to: &str, width: u32| {
        let image = image::open(corpus.join(from)).unwrap().into_rgba8();
        let path = assets.join(format!("{to}.png"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        resize(&image, width, image.height() * width / image.width(), FilterType::Triangle)
            .save(path)
            .unwrap();
    };
    scaled("iso/kenney_buildings/buildingTiles_003.png", "buildings/house", 200);
    for (number, name) in [("01", "blocks/wall"), ("05", "blocks/window"), ("09", "props/table")] {
        scaled(&format!("iso/kenney_blocks/abstractTile_{number}.png"), name, 100);
    }
    for (view, facing) in [("NE", "n"), ("SE", "e"), ("SW", "s"), ("NW", "w")] {
        scaled(
            &format!("games/kenney-vehicles/Taxi/taxi_{view}.png"),
            &format!("characters/hero/walk_{facing}"),
            40,
        );
    }
    let roads = published().join("../crates/tilekiln/tests/games/kenney-roads-hills.toml");
    let more = "
[terrains.'terrains/wood']
joins = 'none'
pieces = { dirt = '' }
[[assets]]
match = '{buildings,blocks,props,characters}/**'
base = 'free'
thickness = 0
[[assets]]
match = 'buildings/house.png'
footprint = [2, 2]
[[assets]]
match = 'characters/**'
pattern = '_{facing}'";
    fs::create_dir(root.join("config")).unwrap();
    fs::write(root.join("config/tilekiln.toml"), fs::read_to_string(roads).unwrap() + more)
        .unwrap();
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn the_town_is_played_on_kenney_s_packs() {
    let project = baked(copy_kenney);
    let mut stage = Stage::with_art(&project.path().join("out"), game);
    let wide = Transform::from_xyz(0.0, -320.0, 0.0).with_scale(Vec3::new(3.0, 3.0, 1.0));
    stage.app.world_mut().entity_mut(stage.camera).insert(wide);
    play(stage, |stage, step, _| stage.kept_picture(&format!("kenney-{step}")));
}

//! What Bevy draws, against tilekiln's own pictures.

mod cameras;
mod copies;
mod histories;
mod maps;
mod occlusion;
mod player;
mod saving;
mod stage;
mod teams;
mod town;

#[allow(dead_code, clippy::duplicate_mod)]
#[path = "../../examples"]
mod examples {
    #[path = "icons.rs"]
    pub mod icons;
    #[path = "island.rs"]
    pub mod island;
    #[path = "layers.rs"]
    pub mod layers;
    #[path = "maps.rs"]
    pub mod maps;
    #[path = "moving.rs"]
    pub mod moving;
    #[path = "occlusion.rs"]
    pub mod occlusion;
    #[path = "placing.rs"]
    pub mod placing;
    #[path = "teams.rs"]
    pub mod teams;
    #[path = "town.rs"]
    pub mod town;
    #[path = "turning.rs"]
    pub mod turning;
}

use std::fs;
use std::sync::LazyLock;
use std::time::Duration;

use bevy::asset::processor::{AssetProcessor, FileTransactionLogFactory};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_tilekiln::prelude::*;
use bevy_tilekiln::runtime::{Direction, Embedded, Heights, Manifest, ScreenPoint, ScreenRect};
use image::{Pixel, Rgba, RgbaImage};
use stage::{SIZE, Stage, published};

#[track_caller]
fn assert_alike(found: &RgbaImage, wanted: &RgbaImage) {
    assert_eq!(found.dimensions(), wanted.dimensions());
    for ((x, y, found), wanted) in found.enumerate_pixels().zip(wanted.pixels()) {
        let on_black = |channel| (u32::from(wanted[channel]) * u32::from(wanted[3]) / 255) as u8;
        assert!(
            (0..3).all(|channel| found[channel].abs_diff(on_black(channel)) <= 2),
            "({x}, {y}) is {found:?}, not {wanted:?}"
        );
    }
}

/// How many pixels differ plainly. On a slope, one on the edge between two texels may take either.
fn differences(found: &RgbaImage, wanted: &RgbaImage) -> usize {
    let is_off = |(a, b): &(&Rgba<u8>, &Rgba<u8>)| (0..3).any(|at| a[at].abs_diff(b[at]) > 6);
    found.pixels().zip(wanted.pixels()).filter(is_off).count()
}

fn island_in(theme: &str) -> RgbaImage {
    image::open(published().join(theme).join("maps/maps/island.png")).unwrap().into()
}

/// Draws the runtime's own frame pixel by pixel, as the reference for what Bevy should draw.
fn drawn_without_bevy(stage: &Stage) -> RgbaImage {
    scene_without_bevy(stage, stage.app.world().resource::<TileScene>())
}

/// The same for any scene, where the camera looks.
fn scene_without_bevy(stage: &Stage, scene: &bevy_tilekiln::runtime::Scene) -> RgbaImage {
    let (art, mut scene) = (stage.app.world().resource::<Art>(), scene.clone());
    let IVec3 { x, y, .. } =
        stage.app.world().get::<Transform>(stage.camera).unwrap().translation.as_ivec3();
    let page = image::open(stage.folder.path().join(&art.themes["default"].pages[0].file))
        .unwrap()
        .into_rgba8();
    let (view, mut picture) = (
        ScreenRect::from_edges(x - 240, -y - 128, x + 240, -y + 128),
        RgbaImage::from_pixel(SIZE[0], SIZE[1], Rgba([0, 0, 0, 255])),
    );
    for drawn in scene.frame(art, view, stage.app.world().resource::<Time>().elapsed()).sprites() {
        for at in drawn.bounds(art).intersection(view).pixels() {
            let (Some(source), within) = (drawn.pixel_at(art, at), at - view.origin) else {
                continue;
            };
            let pixel = page.get_pixel(source.x as u32, source.y as u32).0;
            let tinted = [0, 1, 2, 3]
                .map(|at| (u32::from(pixel[at]) * u32::from(drawn.style.tint[at]) / 255) as u8);
            picture.get_pixel_mut(within.x as u32, within.y as u32).blend(&Rgba(tinted));
        }
    }
    picture
}

/// Starts the example game, and returns it with the entity of its hero.
fn example() -> (Stage, Entity) {
    let mut stage = Stage::new(examples::island::game);
    stage.run_until(|world| world.query::<&LoadedMap>().iter(world).count() == 1);
    let world = stage.app.world_mut();
    let hero = world.query_filtered::<Entity, With<TileAnimation>>().single(world).unwrap();
    (stage, hero)
}

fn press(stage: &mut Stage, key: KeyCode) {
    stage.app.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(key);
    stage.app.world_mut().run_schedule(Update);
}

#[test]
fn the_example_draws_the_island_as_the_pipeline_does_in_each_theme() {
    let (mut stage, hero) = example();
    stage.app.world_mut().despawn(hero);
    assert_alike(&stage.picture(), &island_in("default"));
    press(&mut stage, KeyCode::KeyT);
    assert_alike(&stage.picture(), &island_in("night"));
}

#[test]
fn the_hero_walks_behind_the_lamp_on_painted_ground() {
    let (mut stage, hero) = example();
    let (before, world) = (stage.picture(), stage.app.world_mut());
    let stone = world.resource::<Art>().terrains.id("terrains/stone");
    for cell in [Cell::new(8, 10), Cell::new(3, 12), Cell::new(-1, 0)] {
        world.resource_mut::<TileScene>().paint(cell, stone);
    }
    world.entity_mut(hero).insert(GridPosition::new(Cell::new(6, 8)));
    world.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    press(&mut stage, KeyCode::ArrowRight);
    stage.run_until(|world| world.get::<GridPosition>(hero).unwrap().x >= 8 * 256);
    stage.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    let picture = stage.picture();
    assert_alike(&picture, &drawn_without_bevy(&stage));
    assert_eq!(**stage.app.world().get::<Facing>(hero).unwrap(), Direction::East);
    // The lamp on cell (9, 9) hides a column of the hero, who shows beside it.
    let at = |picture: &RgbaImage, x: i32| *picture.get_pixel((240 + x) as u32, 24 + 120);
    assert!(at(&picture, 0) == at(&before, 0) && (3..8).any(|x| at(&picture, x) != at(&before, x)));
}

#[test]
fn hills_are_drawn_as_the_runtime_says_and_a_cliff_hides_the_hero() {
    let (mut stage, hero) = example();
    let world = stage.app.world_mut();
    let mut scene = world.resource_mut::<TileScene>();
    scene.flatten(Cell::new(3, 11), 1).unwrap();
    scene.set_heights(Cell::new(8, 11), Heights::new([3, 3, 2, 2]).unwrap()).unwrap();
    world.entity_mut(hero).insert(GridPosition::new(Cell::new(3, 11)));
    let on_hill = stage.picture();
    let off = differences(&on_hill, &drawn_without_bevy(&stage));
    assert!(off < 150, "{off} pixels differ");
    let transform = stage.app.world().get::<Transform>(hero).unwrap();
    assert_eq!(transform.translation.y, -(14.0 * 8.0 - 16.0));

    stage.app.world_mut().entity_mut(hero).insert(GridPosition::new(Cell::new(7, 10)));
    let behind_cliff = stage.picture();
    stage.app.world_mut().despawn(hero);
    assert!(behind_cliff == stage.picture());
}

#[test]
fn a_scene_that_is_put_back_is_drawn_as_it_was_and_a_new_one_gets_the_hero() {
    let (mut stage, hero) = example();
    let (before, world) = (stage.picture(), stage.app.world_mut());
    let (kept, stone) = (
        world.resource::<TileScene>().clone(),
        world.resource::<Art>().terrains.id("terrains/stone"),
    );
    world.resource_mut::<TileScene>().paint(Cell::new(3, 12), stone);
    assert!(stage.picture() != before);
    stage.app.insert_resource(kept);
    assert!(stage.picture() == before);

    let empty = bevy_tilekiln::runtime::Scene::new(stage.app.world().resource::<Art>());
    stage.app.insert_resource(TileScene(empty));
    assert_alike(&stage.picture(), &drawn_without_bevy(&stage));
    let world = stage.app.world();
    let thing = **world.get::<bevy_tilekiln::InScene>(hero).unwrap();
    assert_eq!(
        world.resource::<TileScene>().position(thing),
        Some(**world.get::<GridPosition>(hero).unwrap())
    );
}

#[test]
fn a_new_build_is_taken_over_and_a_broken_one_is_logged_and_is_not() {
    let (mut stage, hero) = example();
    stage.app.world_mut().despawn(hero);
    let folder = stage.folder.path().to_owned();
    let (page, manifest) = (
        folder.join("default/main-0.png"),
        fs::read_to_string(folder.join("manifest.json")).unwrap(),
    );
    fs::write(&page, "no picture").unwrap();
    stage.run_until_logged(&["default/main-0.png", "stays as it was"]);
    fs::write(folder.join("manifest.json"), manifest.replace("default/main-0", "default/gone"))
        .unwrap();
    stage.run_until_logged(&["default/gone.png"]);
    fs::write(folder.join("manifest.json"), "{").unwrap();
    stage.run_until_logged(&["manifest.json", "damaged"]);
    assert_alike(&stage.picture(), &island_in("default"));

    fs::copy(folder.join("night/main-0.png"), page).unwrap();
    fs::write(folder.join("maps/maps/island.json"), "{").unwrap();
    let sha256 =
        Manifest::from_json(&manifest).unwrap().maps.get("maps/island").unwrap().sha256.clone();
    fs::write(folder.join("manifest.json"), manifest.replace(&sha256, "another")).unwrap();
    stage.run_until_logged(&["maps/maps/island.json", "damaged"]);
    assert_alike(&stage.picture(), &island_in("night"));
}

#[test]
fn the_art_loads_through_the_asset_processor() {
    static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
    let assets = AssetPlugin {
        mode: AssetMode::Processed,
        use_asset_processor_override: Some(true),
        processed_file_path: FOLDER.path().join("processed").display().to_string(),
        ..default()
    };
    let mut stage = Stage::with_assets(&published(), assets, |app| {
        let log = FileTransactionLogFactory { file_path: FOLDER.path().join("log") };
        app.world().resource::<AssetProcessor>().data().set_log_factory(Box::new(log)).unwrap();
        app.add_plugins(TilekilnPlugin::new("manifest.json"));
        app.world_mut().spawn((Camera2d, Msaa::Off));
        app.world_mut().spawn(TileMap::new("maps/island"));
    })
    .loaded();
    assert_alike(&stage.picture(), &island_in("default"));
    std::fs::remove_dir_all(FOLDER.path()).unwrap();
}

/// A stand-in for the generated `Theme`. Its art has every sprite turned on its page, and one
/// animation that ends.
#[derive(Clone, Copy)]
struct Turned;

static TURNED: LazyLock<(Manifest, Vec<u8>, String)> = LazyLock::new(|| {
    let read = |file| fs::read_to_string(published().join(file)).unwrap();
    let mut manifest =
        Manifest::from_json(&read("manifest.json").replace("\"loop\":true", "\"loop\":false"))
            .unwrap();
    let (page, mut png) =
        (image::open(published().join("default/main-0.png")).unwrap(), Vec::new());
    page.rotate90().write_to(std::io::Cursor::new(&mut png), image::ImageFormat::Png).unwrap();
    manifest.pages[0].size = manifest.pages[0].size.turned();
    manifest.sprites = manifest
        .sprites
        .iter()
        .map(|(_, name, sprite)| {
            let (mut turned, [x, y, width, height]) = (sprite.clone(), sprite.rect.into());
            (turned.rotated, turned.rect) =
                (true, [page.height() as i32 - y - height, x, height, width].into());
            (name.to_owned(), turned)
        })
        .collect();
    (manifest, png, read("maps/maps/island.json"))
});

impl Embedded for Turned {
    const THEMES: &'static [Self] = &[Self];

    fn name(self) -> &'static str {
        "default"
    }

    fn pages(self) -> &'static [&'static [u8]] {
        vec![&*TURNED.1].leak()
    }

    fn manifest() -> &'static Manifest {
        &TURNED.0
    }

    fn maps() -> &'static [&'static str] {
        vec![&*TURNED.2].leak()
    }
}

#[test]
fn embedded_art_is_drawn_upright_and_picked_and_an_animation_ends_once() {
    let mut stage = Stage::new(|app| {
        app.add_plugins(TilekilnPlugin::embedded::<Turned>());
        app.world_mut().spawn((Camera2d, Msaa::Off));
        app.world_mut().spawn(TileMap::new("maps/island"));
    });
    assert_alike(&stage.picture(), &island_in("default"));

    #[derive(Resource, Default)]
    struct Ends(u32);
    let world = stage.app.init_resource::<Ends>().world_mut();
    let mut hero = world
        .spawn((TileAnimation::new("characters/hero/walk"), GridPosition::new(Cell::new(7, 10))));
    let hero = hero.observe(|_: On<AnimationEnded>, mut ends: ResMut<Ends>| ends.0 += 1).id();
    let (mut window, head) = (Window::default(), ScreenPoint::new(-48, 136 - 20));
    window.set_cursor_position(Some(Vec2::new(240.5 + head.x as f32, 24.5 + head.y as f32)));
    world.spawn((window, bevy::window::PrimaryWindow));
    world.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(200)));
    (0..20).for_each(|_| stage.app.update());
    let world = stage.app.world();
    assert_eq!(
        (world.resource::<Ends>().0, world.resource::<Hovered>().and_then(|hit| hit.entity)),
        (1, Some(hero))
    );
}

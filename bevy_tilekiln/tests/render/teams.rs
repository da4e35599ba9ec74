//! Team colours and icons.

use std::fs;

use bevy::prelude::*;
use bevy_tilekiln::prelude::*;
use image::{Rgba, RgbaImage};

use crate::stage::{Stage, baked};
use crate::{differences, examples};

/// A car with a body of this colour, which blends into a dark tyre and into the air. With no tyre, it
/// is the body's layer alone.
fn car(body: [u8; 3], has_tyre: bool) -> RgbaImage {
    RgbaImage::from_fn(24, 10, |x, y| {
        let (share, alpha) =
            ((x as f32 / 8.0 - 1.0).clamp(0.0, 1.0), ((y + 1) as f32 / 4.0).min(1.0));
        let [red, green, blue] = body.map(|value| {
            let shaded = f32::from(value) * (1.0 - y as f32 / 20.0);
            if has_tyre { shaded * share + 30.0 * (1.0 - share) } else { shaded }
        });
        let alpha = 255.0 * if has_tyre { alpha } else { alpha * share };
        Rgba([red, green, blue, alpha].map(|value| value.round() as u8))
    })
}

#[test]
fn a_red_car_in_the_blue_team_is_the_car_that_was_painted_blue() {
    let blue = [40, 90, 250];
    let project = baked(|root| {
        ["assets", "config"].iter().for_each(|folder| fs::create_dir(root.join(folder)).unwrap());
        let settings = "grid.tile = [32, 16]\nassets = [{ match = '*', base = 'none' }]\nchannels.team.suffix = '_team'";
        fs::write(root.join("config/tilekiln.toml"), settings).unwrap();
        for (name, image) in [
            ("red", car([255, 0, 0], true)),
            ("red_team", car([255, 0, 0], false)),
            ("blue", car(blue, true)),
        ] {
            image.save(root.join(format!("assets/{name}.png"))).unwrap();
        }
    });
    let mut stage = Stage::with_art(&project.path().join("out"), |app| {
        app.add_plugins(TilekilnPlugin::new("manifest.json"));
        app.world_mut().spawn((Camera2d, Msaa::Off));
    })
    .loaded();
    let world = stage.app.world_mut();
    let car = world.spawn((TileSprite::new("blue"), GridPosition::new(Cell::new(5, 5)))).id();
    let icon = world.spawn(TileIcon::new("blue")).id();
    let wanted = stage.picture();

    let team = InTeam::colour(Color::srgb_u8(blue[0], blue[1], blue[2]));
    stage.app.world_mut().entity_mut(car).insert((TileSprite::new("red"), team.clone()));
    stage.app.world_mut().entity_mut(icon).insert((TileIcon::new("red"), team));
    assert_eq!(differences(&stage.picture(), &wanted), 0);

    let mut red_pixels = Vec::new();
    for entity in [car, icon] {
        stage.app.world_mut().entity_mut(entity).remove::<InTeam>();
        red_pixels.push(differences(&stage.picture(), &wanted));
    }
    assert!(red_pixels[0] > 100 && red_pixels[1] > red_pixels[0] + 100, "{red_pixels:?}");
}

#[test]
fn a_thing_in_a_theme_s_team_is_drawn_as_that_theme_draws_it() {
    let mut stage = Stage::new(examples::teams::game).loaded();
    stage.kept_picture("teams");
    let map = stage.only::<With<TileMap>>();
    stage.app.world_mut().despawn(map);
    let guests = stage.all::<With<InTeam>>();
    let mut picture_with = |team: &str, active: &str| {
        guests.iter().for_each(|&guest| {
            stage.app.world_mut().entity_mut(guest).insert(InTeam::theme(team));
        });
        stage.app.insert_resource(ActiveTheme(active.into()));
        stage.picture()
    };
    let voxel = picture_with("voxel", "voxel");
    assert!(picture_with("voxel", "night") == voxel && picture_with("night", "night") != voxel);
}

#[test]
fn an_icon_is_its_sprite_and_follows_the_theme_and_a_new_build() {
    let mut stage = Stage::new(examples::icons::game).loaded();
    // Bevy's UI does not draw in the colour space that the other tests blend in.
    stage.app.world_mut().entity_mut(stage.camera).remove::<bevy::camera::CompositingSpace>();
    let day = stage.kept_picture("icons");
    let tree = stage.app.world().resource::<Art>().sprites.get("props/tree").unwrap().clone();
    let assert_shows = |stage: &mut Stage, theme: &str| {
        let page = image::open(stage.folder.path().join(format!("{theme}/main-0.png"))).unwrap();
        let [x, y, width, height] = <[i32; 4]>::from(tree.rect).map(|pixels| pixels as u32);
        let wanted = page.crop_imm(x, y, width, height).into_rgba8().into_raw();
        let (nodes, world) = (stage.all::<With<TileIcon>>(), stage.app.world());
        let image = |node| {
            world
                .resource::<Assets<Image>>()
                .get(&world.get::<ImageNode>(node)?.image)?
                .data
                .as_ref()
        };
        assert!(nodes.into_iter().any(|node| image(node) == Some(&wanted)), "{theme}");
    };
    assert_shows(&mut stage, "default");
    stage.key(KeyCode::KeyN, bevy::input::ButtonState::Pressed);
    assert!(stage.picture() != day);
    assert_shows(&mut stage, "night");

    let old = stage.app.world().resource::<Art>().page(tree.page).clone();
    fs::copy(
        stage.folder.path().join("voxel/main-0.png"),
        stage.folder.path().join("night/main-0.png"),
    )
    .unwrap();
    stage.run_until(|world| *world.resource::<Art>().page(tree.page) != old);
    assert_shows(&mut stage, "voxel");
}

//! Each terrain is drawn as it was made: from its own set, and with its slabs' sides hidden.

use std::time::Duration;

use fastrand::Rng;
use image::imageops;
use tilekiln_runtime::{Cell, Drawn, Manifest, Scene, ScreenRect, Tiling};
use tilekiln_testkit::*;

use crate::pieces::GRID;

fn all() -> ScreenRect {
    ScreenRect::from_edges(-400, -100, 400, 400)
}

fn names(manifest: &Manifest, drawn: impl Iterator<Item = Drawn>) -> Vec<(String, [f32; 2])> {
    drawn.map(|drawn| (manifest.sprites.name(drawn.sprite).to_owned(), drawn.anchor)).collect()
}

/// The terrain `land`, from a piece for each set of corners, over plain `sea`.
fn coasts(more: &str) -> Studio {
    let slots = Vec::from_iter((1..16).map(|mask| {
        let corners = ["nw", "ne", "se", "sw"].into_iter().zip(0..);
        Vec::from_iter(corners.filter(|(_, bit)| mask >> bit & 1 == 1).map(|(name, _)| name))
            .join(" ")
    }));
    let lines = String::from_iter(slots.iter().map(|at| format!("'coast/{at}' = '{at}'\n")));
    let studio = Studio::new(&format!(
        "exports = ['preview', 'tiled']\n{GRID}[terrains.sea]\njoins = 'none'\npieces.water = ''\n\
         [terrains.land]\njoins = 'corners'\nover = 'sea'\nopaque = true\n[terrains.land.pieces]\n{lines}{more}"
    ));
    slots.iter().for_each(|at| _ = studio.draw(&format!("coast/{at}"), &coast(at, GREEN, BLUE)));
    studio.draw("water", &diamond([64, 32], |_, _| BLUE));
    studio
}

#[test]
fn a_terrain_from_corners_is_drawn_with_its_dual_set_unless_the_game_chooses() {
    let board =
        "[boards.b]\nrows = ['....', '.ll.', '.l..', '....']\nlegend = { '.' = 'sea', l = 'land' }";
    let studio = coasts(board);
    let Built { manifest, .. } = &studio.build();
    let sets_of_land = |names: &mut dyn Iterator<Item = &str>| {
        let mut sets = Vec::from_iter(
            names.filter_map(|name| Some(name.strip_prefix("land#")?[..4].to_owned())),
        );
        let count = sets.len();
        sets.dedup();
        (sets, count)
    };
    let on_eight_corners = (vec!["dual".to_owned()], 8);

    let sprites = manifest.board_sprites(&manifest.boards["b"]);
    assert_eq!(
        sets_of_land(&mut sprites.iter().map(|one| manifest.sprites.name(one.sprite))),
        on_eight_corners
    );
    assert!(studio.read("out/default/tiled/b.tmx").contains("land.dual.tsx"));

    let mut scene = Scene::new(manifest);
    for cell in [Cell::new(1, 1), Cell::new(2, 1), Cell::new(1, 2)] {
        scene.paint(cell, manifest.terrains.id("land"));
    }
    let shown = |scene: &mut Scene| {
        let mut restored = Scene::restore(&scene.save(manifest), manifest).unwrap();
        let [live, restored] = [scene, &mut restored]
            .map(|scene| names(manifest, scene.frame(manifest, all(), Duration::ZERO).sprites()));
        assert_eq!(live, restored);
        sets_of_land(&mut live.iter().map(|(name, _)| &**name))
    };
    assert_eq!(shown(&mut scene), on_eight_corners);
    scene.set_tiling(Tiling::Blob);
    assert_eq!(shown(&mut scene), (vec!["blob".to_owned()], 3));
}

/// A top on sides of red earth, 8 px deep.
fn slab(top: &RgbaImage) -> RgbaImage {
    let mut art = RgbaImage::new(64, 40);
    (1..=8).for_each(|down| imageops::overlay(&mut art, &diamond([64, 32], |_, _| RED), 0, down));
    imageops::overlay(&mut art, top, 0, 0);
    art
}

#[test]
#[cfg(feature = "maps")]
fn slabs_on_a_layer_for_each_terrain_look_as_they_do_on_one_layer() {
    // The sides hang below the floor, or stand on it.
    ["thickness = 8", ""].into_iter().for_each(assert_layers_make_no_difference);
}

#[cfg(feature = "maps")]
fn assert_layers_make_no_difference(thickness: &str) {
    const SIDE: usize = 7;
    let studio = Studio::new(&format!(
        "exports = ['preview', 'tiled']\n{GRID}{thickness}\n[[maps]]\nmatch = '*.tmx'\n\
         [terrains.grass]\njoins = 'none'\npieces.lawn = ''\n\
         [terrains.road]\njoins = 'sides'\nover = 'grass'\nopaque = true\npieces = {{ ns = 'n s', ew = 'e w' }}"
    ));
    studio.draw("lawn", &slab(&diamond([64, 32], |_, _| GREEN)));
    studio
        .draw("ns", &slab(&road("n s", BLUE, GREEN)))
        .draw("ew", &slab(&road("e w", BLUE, GREEN)));
    let mut rng = Rng::with_seed(3);
    let roads =
        Vec::from_iter((0..SIDE * SIDE).map(|_| (rng.u8(..3) == 0).then(|| 101 + rng.u32(..40))));
    let map = |layers: &[&dyn Fn(Option<u32>) -> u32]| {
        let layer = |gid: &&dyn Fn(_) -> _| {
            tile_layer("l", [SIDE; 2], &Vec::from_iter(roads.iter().map(|&road| gid(road))))
        };
        let tilesets = "<tileset firstgid='1' source='../out/default/tiled/tiles/grass.blob.tsx'/><tileset firstgid='101' source='../out/default/tiled/tiles/road.blob.tsx'/>";
        tmx([SIDE; 2], &(tilesets.to_owned() + &String::from_iter(layers.iter().map(layer))))
            .replace("tilewidth=\"32\" tileheight=\"16\"", "tilewidth=\"64\" tileheight=\"32\"")
    };
    studio.write("assets/one.tmx", map(&[&|road| road.unwrap_or(1)]));
    studio.write("assets/two.tmx", map(&[&|_| 1, &|road| road.unwrap_or(0)]));

    let [one, two] = ["one", "two"].map(|name| {
        let (manifest, map) = &studio.map(name);
        let mut scene = Scene::new(manifest);
        scene.load(manifest, map);
        let of_map = names(manifest, map.sprites(manifest, Duration::ZERO).map(|one| one.drawn));
        let built = Built::read(&studio.path("out"));
        let mut in_scene = RgbaImage::new(800, 500);
        for drawn in scene.frame(manifest, all(), Duration::ZERO).sprites() {
            let (sprite, [x, y]) =
                (&manifest.sprites[drawn.sprite], drawn.anchor.map(|at| at as i64));
            let art = built.sprite(manifest.sprites.name(drawn.sprite));
            imageops::overlay(
                &mut in_scene,
                &art,
                400 + x - i64::from(sprite.anchor.x),
                100 + y - i64::from(sprite.anchor.y),
            );
        }
        (of_map.len(), in_scene, open(studio.path(&format!("out/default/maps/{name}.png"))))
    });
    assert_eq!(one.0, two.0);
    assert_same(&two.1, &one.1, "the scene");
    assert_same(&two.2, &one.2, "the picture");
    // Earth shows only along the map's two front edges.
    assert!(cropped(&two.1, [400 - 88, 100 + 44, 176, 88]).pixels().all(|&pixel| pixel != RED));
}

//! The manual's pictures that the pipeline draws.

use std::fs;

use image::imageops::{self, FilterType};
use tilekiln::tools::{Guide, template};
use tilekiln_runtime::{Cell, MapSize, Scene, ScreenRect};
use tilekiln_testkit::{
    ISO, LAYOUTS, RgbaImage, Set, Studio, View, assert_generated, open, padded, png, repository,
    sheet,
};

fn assert_picture(name: &str, zoom: u32, image: &RgbaImage) {
    let (width, height) = (image.width() * zoom, image.height() * zoom);
    let zoomed = imageops::resize(image, width, height, FilterType::Nearest);
    assert_generated(&format!("docs/pictures/{name}.png"), png(&zoomed));
}

/// With an even clear border.
fn framed(image: &RgbaImage) -> RgbaImage {
    let seen = || image.enumerate_pixels().filter(|(.., pixel)| pixel[3] != 0);
    let (columns, rows) = (|| seen().map(|at| at.0), || seen().map(|at| at.1));
    let (left, top) = (columns().min().unwrap(), rows().min().unwrap());
    let (right, bottom) = (columns().max().unwrap(), rows().max().unwrap());
    let content = imageops::crop_imm(image, left, top, right - left + 1, bottom - top + 1);
    padded(&content.to_image(), [4; 4])
}

fn island() -> Vec<Vec<bool>> {
    let rows = ["###..#", "####..", "#.####", "####.#", "..#..#", "#.#.##"];
    rows.map(|row| row.chars().map(|cell| cell == '#').collect()).into()
}

#[test]
fn the_inn() {
    let board = |theme| open(repository().join(format!("out/{theme}/maps/maps/island.png")));
    assert_picture("inn", 2, &framed(&board("default")));
    let themes = ["default", "cozy-clean", "voxel", "night"].map(|theme| framed(&board(theme)));
    assert_picture("themes", 1, &sheet(&themes, 2));
}

#[test]
fn hills_from_flat_tiles() {
    let studio = Studio::new(&format!(
        "{ISO}block_px = 8\n[[assets]]\nmatch = '**'\nignore = true\n\
         [[assets]]\nmatch = ['terrains/{{water,sand,grass*}}.png', 'roads/*', 'props/tree.png']\nignore = false\nbase = 'free'\n\
         [[assets]]\nmatch = 'terrains/{{water,grass*}}.png'\nterrain = 'minitiles'\n\
         [[assets]]\nmatch = 'terrains/sand.png'\nterrain = 'single'\nover = 'terrains/water'\n\
         [[assets]]\nmatch = 'terrains/grass*.png'\nover = 'terrains/sand'\n\
         [terrains.road]\njoins = 'sides'\nover = 'terrains/grass'\n\
         pieces = {{ 'roads/n-s' = 'n s', 'roads/e-w' = 'e w', 'roads/e-s' = 'e s' }}"
    ));
    let built = studio.import(&repository().join("assets")).build();
    let (manifest, mut scene) = (&built.manifest, Scene::new(&built.manifest));
    for cell in MapSize::new(14, 14).rows() {
        let from_edge = cell.x.min(cell.y).min(13 - cell.x).min(13 - cell.y);
        let name = match from_edge {
            0 => "terrains/water",
            1 => "terrains/sand",
            _ if cell.x.min(cell.y) == 5 => "road",
            _ => "terrains/grass",
        };
        scene.paint(cell, manifest.terrains.id(name));
    }
    for (corner, height) in [
        ([4, 4], 3),
        ([5, 5], 3),
        ([4, 5], 3),
        ([5, 4], 3),
        ([4, 8], 1),
        ([6, 8], 1),
        ([5, 8], 1),
        ([10, 10], 2),
    ] {
        scene.flatten(corner.into(), height).unwrap();
    }
    for cell in [[4, 4], [10, 10], [9, 3]] {
        scene.add(manifest.sprites.id("props/tree").unwrap(), Cell::from(cell));
    }
    let rect = ScreenRect::from_edges(-240, -40, 240, 240);
    let frame = scene.frame(manifest, rect, Default::default());
    assert_picture("hills", 2, &framed(&built.screen(frame.sprites(), View::plain(rect)).picture));
}

#[test]
fn a_guide_beside_the_art_that_fills_it() {
    let studio = Studio::new(ISO);
    let mut guide = Guide::default();
    guide.height = 2;
    let guide = open(&template(&studio.project(), &guide).unwrap()[0]);
    let art = |name| open(repository().join(format!("assets/blocks/{name}.png")));
    let row = [guide, art("wall"), art("window")].map(|image| padded(&image, [4; 4]));
    assert_picture("guide", 4, &sheet(&row, 3));
}

#[test]
fn a_strip_and_the_map_that_it_draws() {
    let strip = repository().join("assets/terrains/stone.png");
    let studio = Studio::new(&format!("{ISO}[[assets]]\nmatch = '*'\nterrain = 'minitiles'"));
    let built = studio.write("assets/stone.png", fs::read(&strip).unwrap()).build();
    assert_picture("stone-strip", 2, &open(strip));
    assert_picture("stone-map", 2, &framed(&built.map("default", "stone", Set::Blob, &island())));
}

#[test]
fn each_layout_and_the_map_that_it_draws() {
    for layout in LAYOUTS {
        let grid = "grid = { shape = 'square', tile = [24, 24] }";
        let studio = Studio::new(&format!("{grid}\n[[assets]]\nmatch = '*'\nterrain = '{layout}'"));
        let mut guide = Guide::default();
        guide.terrain = Some(layout.into());
        let source = open(template(&studio.project(), &guide).unwrap().pop().unwrap());
        let map =
            studio.draw("ground", &source).build().map("default", "ground", Set::Dual, &island());
        assert_picture(&format!("{layout}-sheet"), 1, &source);
        assert_picture(&format!("{layout}-map"), 1, &framed(&map));
    }
}

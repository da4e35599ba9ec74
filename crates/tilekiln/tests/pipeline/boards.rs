use std::collections::BTreeMap;

use fastrand::Rng;
use tilekiln_runtime::Cell;
use tilekiln_testkit::*;

const REFERENCE: &str = "[boards.inn]\nmax_occlusion = 3\n\
    rows = [\n'........',\n'.#...C..',\n'..#.....',\n'...#....',\n'....#...',\n'........',\n'........',\n'........']\n\
    legend = { '.' = 'floor', '#' = 'wall', C = ['floor', 'counter'] }\n";

fn inn(more: &str) -> Studio {
    let studio = Studio::new(&format!("exports = ['preview']\n{ISO}{REFERENCE}{more}"));
    studio.draw("floor", &block(0)).draw("wall", &block(32)).draw("counter", &block(16));
    studio
}

#[test]
fn a_cell_over_the_cap_is_found_on_its_line() {
    let finding = inn("").finding();
    assert_eq!((finding.cell, finding.line), (Some(Cell::new(0, 0)), Some(7)));
    assert!(finding.message.contains("depth of 4"), "{finding}");
}

#[test]
fn the_manifest_has_the_reference_board() {
    let studio = inn("allow = ['occlusion-over-cap']");
    studio.build();
    let json: serde_json::Value = serde_json::from_str(&studio.read("out/manifest.json")).unwrap();
    let board = &json["boards"]["inn"];
    assert_eq!(board["bounds"].to_string(), "[-128,-8,128,120]");
    assert_eq!(board["violations"].to_string(), r#"[{"cell":[0,0],"depth":4}]"#);
    assert_eq!(board["heights"][1].to_string(), "[0,2,0,0,0,1,0,0]");
    assert_eq!(board["depth"][0].to_string(), "[4,0,0,0,1,0,0,0]");
    assert_eq!(board["cells"][1][5].to_string(), r#"["floor","counter"]"#);
    assert!(board["order"].to_string().starts_with("[[0,0],[0,1],[1,0],[0,2]"));
}

#[test]
fn a_board_s_picture_is_its_sources_drawn_back_to_front() {
    let mut rng = Rng::with_seed(1);
    let art = [speckled(&mut rng, 32, 16), speckled(&mut rng, 20, 40)];
    let studio = Studio::new(&format!(
        "exports = ['preview']\n{ISO}[atlas]\nrotate = true\nmax_size = 44\n\
         [[assets]]\nmatch = '*'\nbase = 'free'\n\
         [boards.b]\nrows = ['ab', 'ca']\nlegend = {{ a = 'a', b = 'b', c = ['b', 'a'] }}"
    ));
    studio.draw("a", &art[0]).draw("b", &art[1]).build();
    let mut wanted = RgbaImage::new(64, 48);
    for (index, x, y) in [(0, 16, 16), (1, 6, 0), (0, 0, 8), (1, 38, 0), (0, 16, 32)] {
        image::imageops::overlay(&mut wanted, &art[index], x, y);
    }
    assert_same(&open(studio.path("out/default/boards/b.png")), &wanted, "the board");
}

#[test]
fn hides_counts_the_covered_pixels_of_each_floor() {
    let (wall, floor) = (block(32), block(0));
    let mut wanted = BTreeMap::new();
    for (x, y) in (-4..=0).flat_map(|x| (-4..=0).map(move |y| (x, y))).filter(|&at| at != (0, 0)) {
        let is_covered = |(px, py, pixel): &(u32, u32, &Rgba<u8>)| {
            let at = (*px as i32 + (x - y) * 16, *py as i32 + 32 + (x + y) * 8);
            pixel[3] > 0
                && wall.get_pixel_checked(at.0 as u32, at.1 as u32).is_some_and(|p| p[3] > 0)
        };
        let covered = floor.enumerate_pixels().filter(is_covered).count();
        wanted.extend(
            (covered > 0).then(|| (Cell::new(x, y), (covered as f64 / 0.256).round() as u16)),
        );
    }
    let manifest = Studio::new(ISO).draw("wall", &wall).build().manifest;
    let hides = &manifest.sprites.get("wall").unwrap().hides;
    assert_eq!((hides[0].cell, hides[0].permille), (Cell::new(-1, -1), 1000));
    assert_eq!(hides.iter().map(|h| (h.cell, h.permille)).collect::<BTreeMap<_, _>>(), wanted);
}

#[test]
fn layers_are_drawn_from_the_bottom_up() {
    let studio = Studio::new(&format!(
        "exports = ['preview']\n{ISO}[[assets]]\nmatch = '*'\nterrain = 'single'\n\
         [[assets]]\nmatch = 'dirt.png'\nover = 'water'\n[[assets]]\nmatch = 'grass.png'\nover = 'dirt'\n\
         [boards.b]\nrows = ['wwwww', 'wdddw', 'wdgdw', 'wdddw', 'wwwww']\n\
         legend = {{ w = 'water', d = 'dirt', g = 'grass' }}"
    ));
    for (name, colour) in [("water", BLUE), ("dirt", RED), ("grass", GREEN)] {
        let mut tile = block(0);
        tile.pixels_mut().filter(|pixel| pixel[3] > 0).for_each(|pixel| *pixel = colour);
        studio.draw(name, &tile);
    }
    assert_eq!(
        studio.build().manifest.terrains.get("grass").unwrap().over.as_deref(),
        Some("dirt")
    );
    let picture = open(studio.path("out/default/boards/b.png"));
    let mut bands: Vec<_> = (0..picture.width()).map(|x| *picture.get_pixel(x, 40)).collect();
    bands.dedup();
    assert_eq!(bands, [CLEAR, BLUE, RED, GREEN, RED, BLUE, CLEAR]);
}

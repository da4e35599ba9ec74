use tilekiln::tools::{Guide, template};
use tilekiln_runtime::Cell;
use tilekiln_testkit::*;

use crate::pieces::BOTH;
use crate::terrains::{assert_terrain_is_where_masks_say, terrain};

fn draw(studio: &Studio, describe: impl FnOnce(&mut Guide)) -> RgbaImage {
    let mut guide = Guide::default();
    describe(&mut guide);
    open(template(&studio.project(), &guide).unwrap().last().unwrap())
}

#[test]
fn art_that_fills_a_template_passes() {
    for tile in [[16, 8], [30, 14], [32, 16], [36, 18], [112, 64], [132, 66]] {
        for (footprint, height) in [([1, 1], 0), ([1, 1], 2), ([2, 1], 1), ([1, 4], 0), ([3, 2], 3)]
        {
            let studio = Studio::new(&format!(
                "grid = {{ tile = {tile:?}, block_px = 13 }}\n[[assets]]\nmatch = '*'\nfootprint = {footprint:?}"
            ));
            let art = draw(&studio, |guide| {
                (guide.footprint, guide.height) = (Some(footprint.into()), height);
            });
            let report = studio.draw("a", &art).check();
            assert_eq!(
                (report.summary.verified, report.findings),
                (1, vec![]),
                "{tile:?} {footprint:?}"
            );
            assert_eq!(
                studio.build().manifest.sprites.get("a").unwrap().block_height,
                i32::from(height),
                "{tile:?} {footprint:?}"
            );
        }
    }
}

#[test]
fn every_layout_s_template_bakes_to_terrain_where_the_masks_say() {
    for layout in LAYOUTS {
        for (shape, tile) in [("square", [32, 32]), ("isometric", [64, 32])] {
            let studio = terrain(shape, tile, layout, "");
            studio.draw("t", &draw(&studio, |guide| guide.terrain = Some(layout.into())));
            assert_eq!(studio.check().findings, [], "{shape} {layout}");
            assert_terrain_is_where_masks_say(&studio.build(), &format!("{shape} {layout}"));
        }
    }
}

#[test]
fn tall_templates_pass_and_draw_one_picture_in_both_sets() {
    let cells = ["##.#", "###.", "#.##", ".###"].map(|row| row.chars().map(|c| c == '#').collect());
    let mut first = None;
    for layout in LAYOUTS.into_iter().filter(|&layout| layout != "dual-prototypes") {
        let studio = Studio::new(&format!(
            "{ISO}[[assets]]\nmatch = '*'\nterrain = '{layout}'\nblock_height = 1"
        ));
        studio.draw(
            "t",
            &draw(&studio, |guide| (guide.terrain, guide.height) = (Some(layout.into()), 1)),
        );
        assert_eq!(studio.check().findings, [], "{layout}");
        let built = studio.build();
        for set in [Set::Blob, Set::Dual] {
            let map = built.map("default", "t", set, &cells);
            assert_same(
                &map,
                first.get_or_insert_with(|| map.clone()),
                &format!("{layout} as {set:?}"),
            );
        }
    }
}

#[test]
fn a_template_that_was_drawn_on_is_not_overwritten() {
    let studio = Studio::new(ISO);
    draw(&studio, |_| {});
    draw(&studio, |_| {});
    studio.write("templates/block-1x1-h0.png", "an hour's work");
    assert!(template(&studio.project(), &Guide::default()).is_err());
    assert_eq!(studio.read("templates/block-1x1-h0.png"), "an hour's work");
}

#[test]
fn a_tall_terrain_has_the_same_outline_in_every_layout() {
    let cells = ["##.#", "####", "#.##", "###."].map(|row| row.chars().map(|c| c == '#').collect());
    let line = |layout: &str, set| {
        let keys = "block_height = 1\n[themes.t]\noutline.color = '#ff0000'";
        let studio = terrain("isometric", [32, 16], layout, keys);
        let art = draw(&studio, |guide| (guide.terrain, guide.height) = (Some(layout.into()), 1));
        let map = studio.draw("t", &art).build().map("t", "t", set, &cells);
        Vec::from_iter(map.enumerate_pixels().filter(|at| *at.2 == RED).map(|(x, y, _)| (x, y)))
    };
    let wanted = line("minitiles", Set::Blob);
    assert!(wanted.len() > 200);
    for layout in LAYOUTS.into_iter().filter(|&layout| layout != "dual-prototypes") {
        for found in [Set::Blob, Set::Dual].map(|set| line(layout, set)) {
            assert!(found.iter().all(|pixel| wanted.contains(pixel)), "{layout} has a stray line");
            assert_eq!(found.len(), wanted.len(), "{layout}");
        }
    }
}

#[test]
fn a_guide_of_pieces_builds_with_the_settings_beside_it() {
    for joins in ["sides", "corners", "blob", "none"] {
        for (grid, height) in [
            ("tile = [64, 32]", 0),
            ("tile = [32, 16]", 1),
            ("shape = 'square'\ntile = [32, 32]", 0),
        ] {
            let studio = Studio::new(&format!("[grid]\n{grid}"));
            let art =
                draw(&studio, |guide| (guide.terrain, guide.height) = (Some(joins.into()), height));
            let (name, what) = (format!("{joins}-h{height}"), format!("{joins} on {grid}"));
            studio.settings(&format!(
                "[grid]\n{grid}\n{}",
                studio.read(&format!("templates/{name}.toml"))
            ));
            let report = studio.draw(&name, &art).check();
            assert_eq!((report.findings, report.composed), (vec![], vec![]), "{what}");

            let (built, terrain) = (studio.build(), format!("terrains/{joins}"));
            let cells = ["##.#", "###.", "#.##", ".###"];
            let is_held = |cell: Cell| cells[cell.y as usize].as_bytes()[cell.x as usize] == b'#';
            let map = built.terrain_map(4, |cell| if is_held(cell) { &terrain } else { "" });
            let [blob, dual] = BOTH.map(|tiling| built.ground(&map, tiling, Default::default()));
            for cell in map.size().rows().filter(|_| height == 0) {
                let shows =
                    [&blob, &dual].map(|ground| ground.at(cell.x.into(), cell.y.into())[3] > 0);
                assert_eq!(shows, [is_held(cell); 2], "{what}: {cell:?}");
            }
            assert_same(&dual.picture, &blob.picture, &what);
        }
    }
}

#[test]
fn the_key_of_a_thin_tile_is_not_zoomed_without_bound() {
    let studio = Studio::new("grid.tile = [2, 2048]");
    let mut guide = Guide::default();
    guide.terrain = Some("single".into());
    assert!(open(&template(&studio.project(), &guide).unwrap()[0]).height() < 2200);
}

//! Ground tiles on a square grid.

use tilekiln::Rule;
use tilekiln_testkit::*;

const SQUARE: &str = "grid = { shape = 'square', tile = [16, 16] }\n";

fn among_ground(art: &image::RgbaImage) -> Studio {
    let studio = Studio::new(SQUARE);
    for index in 0..4 {
        studio.draw(&format!("ground/{index}"), &solid(16, 16, GREEN));
    }
    studio.draw("ground/new", art);
    studio
}

pub fn example(is_faulty: bool) -> Studio {
    among_ground(&shifted(&solid(16, 16, RED), -i32::from(is_faulty), 0))
}

#[test]
fn a_ground_tile_that_is_short_or_large_at_any_edge_fails() {
    let tile = solid(16, 16, RED);
    for (art, message) in [
        (shifted(&tile, 1, 0), "1 px at the left"),
        (shifted(&tile, 0, 2), "2 px at the top"),
        (shifted(&tile, 0, -1), "1 px at the bottom"),
        (solid(15, 16, RED), "1 px at the left"),
        (solid(17, 16, RED), "is 17×16 px"),
    ] {
        let finding = among_ground(&art).finding();
        assert!(finding.rule == Rule::GroundGap && finding.message.contains(message), "{finding}");
    }
    assert_eq!(among_ground(&padded(&solid(8, 8, RED), [4; 4])).check().findings, []);
}

#[test]
fn a_lone_tile_is_judged_only_if_it_is_the_bottom_terrain() {
    let short = shifted(&solid(16, 16, RED), 1, 0);
    assert_eq!(Studio::new(SQUARE).draw("a", &short).check().findings, []);
    for keys in [
        "terrains.g = { joins = 'none', pieces.a = '' }",
        "assets = [{ match = '*', terrain = 'single' }]",
    ] {
        let findings = Studio::new(&format!("{SQUARE}{keys}")).draw("a", &short).check().findings;
        assert!(
            findings.iter().any(|finding| finding.rule == Rule::GroundGap),
            "{keys}: {findings:?}"
        );
    }
}

//! Anchors and footprints by rule, walls, boxes, heights in pixels, and data.

use image::imageops;
use serde::Deserialize;
use tilekiln::Rule;
use tilekiln_runtime::depth::{Piece, Sorter, Volume};
use tilekiln_runtime::{Cell, Position};
use tilekiln_testkit::*;

use crate::rules::iso;

/// A box on part of one 32×16 cell. `ground` is its west, north, east and south in 16ths.
fn boxed(ground: [u32; 4], rise: u32) -> RgbaImage {
    let [west, north, east, south] = ground.map(f64::from);
    let art = RgbaImage::from_fn(32, 16 + rise, |x, y| {
        let is_inside = |eighths: u32| {
            let (across, down) =
                (f64::from(x) - 15.5, 2.0 * (f64::from(y) - f64::from(eighths) / 8.0) + 1.0);
            (west..east).contains(&((down + across) / 2.0))
                && (north..south).contains(&((down - across) / 2.0))
        };
        if (0..=8 * rise).any(is_inside) { RED } else { CLEAR }
    });
    padded(&art, [8, 8, 8, 8])
}

#[test]
fn one_rule_anchors_canvases_of_any_size() {
    for (rule, wanted) in [
        ("'bottom'", [[3, 9], [10, 30]]),
        ("'centre'", [[3, 4], [10, 15]]),
        ("{ bottom = 4 }", [[3, 5], [10, 26]]),
    ] {
        let studio = iso(&format!("base = 'none'\nanchor = {rule}"));
        let sprites = studio
            .draw("a", &solid(7, 9, RED))
            .draw("b", &solid(20, 30, RED))
            .build()
            .manifest
            .sprites;
        assert_eq!(
            ["a", "b"].map(|name| <[i32; 2]>::from(sprites.get(name).unwrap().anchor)),
            wanted
        );
    }
}

#[test]
fn cropped_blocks_are_verified_by_their_anchor_and_mended_by_fix() {
    let studio = iso("anchor = { bottom = 8 }");
    let report = studio.draw("a", &block(3)).draw("b", &block(13)).check();
    assert_eq!((report.findings, report.summary.verified), (vec![], 2));
    assert_eq!(
        studio.draw("a", &padded(&block(3), [0, 0, 0, 2])).finding().offset,
        Some([0, -2].into())
    );
    let fixed = tilekiln::tools::fix(&studio.project(), false).unwrap();
    assert_eq!((fixed.mended.len(), fixed.report.findings), (1, vec![]));
}

#[test]
fn a_footprint_follows_the_canvas_and_is_square_unless_the_base_shows_otherwise() {
    let studio = iso("footprint = 'canvas'\nbase = 'auto'");
    let footprints = [[1, 1], [2, 2], [3, 1], [1, 3], [2, 3], [5, 5]];
    footprints
        .iter()
        .for_each(|&[x, y]| _ = studio.draw(&format!("{x}x{y}"), &prism([32, 16], [x, y], 8)));
    let manifest =
        studio.draw("tree", &padded(&solid(4, 40, RED), [46, 0, 46, 24])).build().manifest;
    for [x, y] in footprints {
        assert_eq!(
            manifest.sprites.get(&format!("{x}x{y}")).unwrap().footprint,
            [x as i32, y as i32].into()
        );
    }
    let tree = manifest.sprites.get("tree").unwrap();
    assert_eq!((tree.footprint, tree.anchor), ([3, 3].into(), [48, 40].into()));
}

#[test]
fn a_wall_of_any_thickness_is_verified_and_each_slip_is_measured() {
    for thickness in [1, 2, 3, 4, 6] {
        let south = boxed([0, 16 - thickness, 16, 16], 16);
        let north = boxed([0, 0, 16, thickness], 16);
        let [east, west] = [&south, &north].map(imageops::flip_horizontal);
        for (side, art) in [("n", north), ("e", east), ("s", south), ("w", west)] {
            let studio = iso(&format!("side = '{side}'\nmargin = 8"));
            let report = studio.draw("a", &art).check();
            assert_eq!(
                (report.findings, report.summary.verified),
                (vec![], 1),
                "{side}, {thickness} thick"
            );
            for [x, y] in [[0, 1], [0, -1], [2, 0], [-2, 0], [3, -2], [-4, 3]] {
                let finding = studio.draw("a", &shifted(&art, x, y)).finding();
                assert_eq!(finding.offset, Some([x, y].into()), "{side}, {thickness} thick");
            }
        }
    }
}

#[test]
fn a_wall_on_another_side_than_it_says_fails() {
    let art = boxed([0, 14, 16, 16], 16);
    for side in ["n", "e", "w"] {
        assert!(
            iso(&format!("side = '{side}'\nmargin = 8")).draw("a", &art).check().has_errors(),
            "{side}"
        );
    }
}

#[test]
fn a_small_prop_is_judged_by_its_box() {
    let (studio, art) =
        (iso("box = [0.25, 0.25, 0.75, 0.75]\nmargin = 8"), boxed([4, 4, 12, 12], 8));
    assert_eq!(studio.draw("a", &art).check().summary.verified, 1);
    let volume = studio.build().manifest.sprites.get("a").unwrap().volume(Cell::new(0, 0));
    assert_eq!(volume, Volume::new(Position::new(-64, -64, 0), Position::new(64, 64, 128)));
    let finding = studio.draw("a", &shifted(&art, 0, -1)).finding();
    assert_eq!((finding.rule, finding.offset), (Rule::BaseOffGrid, Some([0, -1].into())));
}

#[test]
fn an_actor_stands_between_the_two_walls_of_its_cell() {
    let studio = iso("margin = 8\nside = 's'\n[[assets]]\nsprites = 'far'\nside = 'n'");
    studio.draw("near", &boxed([0, 15, 16, 16], 24)).draw("far", &boxed([0, 0, 16, 1], 24));
    let (manifest, cell) = (studio.build().manifest, Cell::new(2, 2));
    let walls = ["near", "far"].map(|name| manifest.sprites.get(name).unwrap().volume(cell));
    let mut sorter = Sorter::new(manifest.grid.unwrap(), walls);
    let order = Vec::from_iter(sorter.sort([Volume::standing(cell.into(), 128, 300)]).pieces());
    assert_eq!(order, [Piece::Still(1), Piece::Mover(0), Piece::Still(0)]);
}

#[test]
fn things_stack_by_their_height_in_pixels() {
    let studio = iso(
        "height_px = 21\nanchor = { bottom = 8 }\n[boards.b]\nrows = ['a']\nlegend.a = ['a', 'a', 'a']",
    );
    let manifest = studio.draw("a", &block(21)).build().manifest;
    let placed = manifest.board_sprites(&manifest.boards["b"]);
    let heights = placed.iter().map(|one| manifest.grid.unwrap().to_screen(one.position()).y);
    assert_eq!(Vec::from_iter(heights), [0, -21, -42]);
}

#[test]
fn data_is_merged_key_by_key_and_read_into_the_game_s_type() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Traits<'a> {
        solid: bool,
        #[serde(borrow)]
        sounds: std::collections::BTreeMap<&'a str, f32>,
    }
    let studio = iso("data = { solid = true, sounds = { step = 0.5 } }\n\
                      [[assets]]\nsprites = 'a'\ndata = { solid = false, sounds = { hit = 1 } }\n\
                      [[assets]]\nmatch = 't.png'\nterrain = 'single'");
    let manifest = studio.draw("a", &block(0)).draw("t", &block(0)).build().manifest;
    let (sprite, terrain) =
        (manifest.sprites.get("a").unwrap(), manifest.terrains.get("t").unwrap());
    assert_eq!(
        sprite.data.read::<Traits>().unwrap(),
        Traits { solid: false, sounds: [("hit", 1.0), ("step", 0.5)].into() }
    );
    assert_eq!(
        terrain.data.read::<Traits>().unwrap(),
        Traits { solid: true, sounds: [("step", 0.5)].into() }
    );
}

#[test]
fn data_can_t_take_the_name_of_a_property_that_tiled_is_given() {
    let studio = Studio::new("exports = ['tiled']\n[[assets]]\nmatch = '*'\ndata.sprite = 1");
    assert_eq!(studio.draw("a", &block(0)).finding().rule, Rule::ExportRefused);
}

//! Terrains from loose pieces.

use std::time::Duration;

use fastrand::Rng;
use tilekiln::Rule;
use tilekiln_runtime::{Cell, Outside, Tiling};
use tilekiln_testkit::*;

pub const BOTH: [Tiling; 2] = [Tiling::Blob, Tiling::Dual];
pub const GRID: &str = "[grid]\ntile = [64, 32]\n[[assets]]\nmatch = '**'\nbase = 'free'\n";
pub const STRAIGHTS_AND_BENDS: [&str; 6] = ["n s", "e w", "n e", "e s", "s w", "n w"];
/// All but the diagonals, the fill and the empty tile.
pub const COASTS: [&str; 12] = [
    "nw", "ne", "se", "sw", "nw ne", "ne se", "se sw", "nw sw", "nw ne se", "ne se sw", "nw se sw",
    "nw ne sw",
];
pub const GREY: Rgba<u8> = Rgba([120, 120, 120, 255]);

/// The table of a terrain whose pieces are `NAME/AT`.
pub fn table(name: &str, keys: &str, slots: &[&str]) -> String {
    let pieces = String::from_iter(slots.iter().map(|at| format!("'{name}/{at}' = '{at}'\n")));
    format!("[terrains.{name}]\n{keys}\n[terrains.{name}.pieces]\n{pieces}")
}

/// A grey `road` over green `grass`.
pub fn roads(keys: &str, slots: &[&str], verge: Rgba<u8>) -> Studio {
    let grass = "[terrains.grass]\njoins = 'none'\npieces.lawn = ''\n";
    let road_table = table("road", &format!("joins = 'sides'\nover = 'grass'\n{keys}"), slots);
    let studio = Studio::new(&format!("{GRID}{grass}{road_table}"));
    studio.draw("lawn", &diamond([64, 32], |_, _| GREEN));
    slots.iter().for_each(|at| _ = studio.draw(&format!("road/{at}"), &road(at, GREY, verge)));
    studio
}

/// Green `land` over red `sand` over blue `sea`, which has no piece.
pub fn coasts() -> Studio {
    let over = |lower| format!("joins = 'corners'\nopaque = true\nover = '{lower}'");
    let tables = table("sand", &over("sea"), &COASTS) + &table("land", &over("sand"), &COASTS);
    let studio = Studio::new(&format!("{GRID}[terrains.sea]\njoins = 'none'\n{tables}"));
    for at in COASTS {
        studio.draw(&format!("sand/{at}"), &coast(at, RED, BLUE));
        studio.draw(&format!("land/{at}"), &coast(at, GREEN, RED));
    }
    studio
}

fn add_settings(studio: &Studio, more: &str) {
    studio.settings(&(studio.read("config/tilekiln.toml") + more));
}

#[test]
fn two_straights_make_a_road_that_leads_to_each_neighbour_and_nowhere_else() {
    for (keys, verge) in [("", CLEAR), ("opaque = true", GREEN)] {
        let studio = roads(keys, &["n s", "e w"], verge);
        let report = studio.check();
        assert_eq!(report.findings, []);
        assert!(report.composed[0].starts_with(
            "`road` is composed from its other pieces for the lone piece, `n`, `e`, `n e`"
        ));

        let built = studio.build();
        assert_eq!(built.manifest.terrains.get("road").unwrap().composed.len(), 14);
        let mut rng = Rng::with_seed(1);
        let map = built.terrain_map(12, |_| if rng.bool() { "road" } else { "grass" });
        let is_road = |cell| map.get(cell) == built.manifest.terrains.id("road");
        for tiling in BOTH {
            let ground = built.ground(&map, tiling, Duration::ZERO);
            for (cell, [x, y]) in map.size().rows().flat_map(|cell| {
                [[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1], [1, 1]].map(|step| (cell, step))
            }) {
                let leads_there = is_road(cell) && is_road(cell.step(x, y)) && x * y == 0;
                let found = ground.at(
                    f64::from(cell.x) + 0.4 * f64::from(x),
                    f64::from(cell.y) + 0.4 * f64::from(y),
                );
                assert_eq!(
                    found,
                    if leads_there { GREY } else { GREEN },
                    "{keys} {tiling:?} {cell:?} {x},{y}"
                );
            }
        }
    }
}

#[test]
fn a_chain_of_opaque_coasts_shows_each_cell_s_terrain_from_both_sets() {
    let studio = coasts();
    assert_eq!(studio.check().findings, []);
    let built = studio.build();
    let mut rng = Rng::with_seed(2);
    // Land keeps a cell of sand between itself and the sea.
    let names = |cell: Cell| {
        if cell.x < 5 {
            ["sea", "sand"]
        } else if cell.x == 5 {
            ["sand"; 2]
        } else {
            ["sand", "land"]
        }
    };
    let map = built.terrain_map(11, |cell| names(cell)[rng.usize(..2)]);
    for tiling in BOTH {
        let ground = built.ground(&map, tiling, Duration::ZERO);
        assert!(ground.inland().all(|pixel| [RED, GREEN, BLUE].contains(&pixel)), "{tiling:?}");
        for cell in
            map.size().rows().filter(|cell| (1..10).contains(&cell.x) && (1..10).contains(&cell.y))
        {
            let wanted = match built.manifest.terrains.name(map.get(cell).unwrap()) {
                "sea" => BLUE,
                "sand" => RED,
                _ => GREEN,
            };
            for [x, y] in [[-0.3, -0.3], [0.3, -0.3], [0.3, 0.3], [-0.3, 0.3]] {
                assert_eq!(
                    ground.at(f64::from(cell.x) + x, f64::from(cell.y) + y),
                    wanted,
                    "{tiling:?} {cell:?}"
                );
            }
        }
    }
}

#[test]
fn an_opaque_tile_is_drawn_in_place_of_the_terrain_beneath() {
    for (keys, wanted) in [("", &["grass", "road"][..]), ("opaque = true", &["road"])] {
        let studio = roads(keys, &STRAIGHTS_AND_BENDS, GREEN);
        add_settings(&studio, "[boards.b]\nrows = ['r']\nlegend.r = 'road'");
        let built = studio.build();
        let (manifest, map) = (&built.manifest, built.terrain_map(1, |_| "road"));
        let on_map =
            map.blob_tiles(Cell::new(0, 0)).map(|tile| manifest.terrains.name(tile.terrain));
        assert_eq!(Vec::from_iter(on_map), wanted);
        let on_board = manifest.board_sprites(&manifest.boards["b"]).into_iter();
        assert_eq!(
            Vec::from_iter(on_board.map(|one| manifest.terrains.name(one.terrain.unwrap()))),
            wanted
        );
    }
}

#[test]
fn pieces_are_placed_by_their_anchors_and_stay_sprites() {
    let tile = |studio: &Studio| {
        let built = studio.build();
        built.ground(&built.terrain_map(3, |_| "road"), Tiling::Blob, Duration::ZERO).picture
    };
    let studio = roads("", &["n s", "e w"], CLEAR);
    let wanted = tile(&studio);
    let larger = padded(&road("n s", GREY, CLEAR), [3, 9, 20, 5]);
    add_settings(
        studio.draw("road/n s", &larger),
        "[[assets]]\nmatch = 'road/n s.png'\nanchor = [35, 25]",
    );
    assert_same(&tile(&studio), &wanted, "the map");
    assert_same(&studio.build().sprite("road/n s"), &larger, "the piece");
}

#[test]
fn variants_are_chosen_by_their_weights() {
    let studio = Studio::new(&format!(
        "{GRID}[terrains.t]\njoins = 'none'\npieces = {{ 'red?' = '', blue = {{ weight = 6 }} }}"
    ));
    for (name, colour) in [("red1", RED), ("red2", RED), ("blue", BLUE)] {
        studio.draw(name, &diamond([64, 32], |_, _| colour));
    }
    let built = studio.build();
    let map = built.terrain_map(40, |_| "t");
    for tiling in BOTH {
        let map = map.clone().with_outside(Outside::Nearest);
        let blue = map
            .tiles(tiling)
            .filter(|(_, tile)| built.manifest.sprites.name(tile.sprite).ends_with("-2"));
        let share = blue.count() as f64 / map.tiles(tiling).count() as f64;
        assert!((0.71..0.79).contains(&share), "{share}");
    }
}

#[test]
fn a_road_runs_on_into_what_it_connects_to() {
    let studio = roads("connects = 'bridge'", &["n s", "e w"], CLEAR);
    add_settings(
        &studio,
        "[terrains.bridge]\njoins = 'none'\npieces.lawn = ''\n[boards.b]\nrows = ['rb']\nlegend = { r = 'road', b = 'bridge' }",
    );
    let built = studio.build();
    let name = |sprite| built.manifest.sprites.name(sprite);
    let map = built.terrain_map(2, |cell| {
        [["road", "bridge"], ["grass"; 2]][cell.y as usize][cell.x as usize]
    });
    assert_eq!(name(map.blob_tiles(Cell::new(0, 0)).last().unwrap().sprite), "road#blob-4-0");
    let on_board = built.manifest.board_sprites(&built.manifest.boards["b"]);
    assert_eq!(
        Vec::from_iter(on_board.iter().map(|one| name(one.sprite))),
        ["grass#blob-0-0", "bridge#blob-0-0", "road#blob-4-0"]
    );
}

#[test]
fn a_slot_that_can_t_be_composed_takes_the_fallback_or_is_an_error() {
    let finding = roads("", &["n s"], CLEAR).finding();
    assert_eq!((finding.rule, finding.line), (Rule::PieceMissing, Some(9)));
    assert!(finding.message.contains("`e w`") && !finding.message.contains("`n s`"), "{finding}");

    let studio = roads("fallback = 'plaza'", &["n s"], CLEAR);
    let report = studio.draw("plaza", &diamond([64, 32], |_, _| RED)).check();
    assert!(
        report.findings.is_empty()
            && report.composed[0].starts_with("`road` falls back on `plaza` for the lone piece")
    );
    let built = studio.build();
    assert_eq!(
        built.ground(&built.terrain_map(1, |_| "road"), Tiling::Blob, Duration::ZERO).at(0.0, 0.0),
        RED
    );
}

#[test]
fn pieces_whose_cuts_would_show_are_not_composed() {
    let studio = roads("", &["n s", "e w"], CLEAR);
    assert_eq!(
        studio.draw("road/e w", &road("e w", RED, CLEAR)).finding().rule,
        Rule::PieceMissing
    );
}

#[test]
fn a_theme_recolours_and_replaces_pieces_and_what_is_composed_from_them() {
    let studio = roads("", &["n s", "e w"], CLEAR);
    add_settings(
        &studio,
        "[themes.dim]\nmultiply = '#808080'\n[themes.red]\n[themes.lined]\noutline.color = '#0000ff'",
    );
    for at in ["n s", "e w"] {
        studio.draw(&format!("themes/red/road/{at}"), &road(at, RED, CLEAR));
    }
    let built = studio.build();
    let colours = |theme| {
        let tile = built.themed_sprite(theme, "road#blob-0-0");
        std::collections::BTreeSet::from_iter(
            tile.pixels().filter(|pixel| pixel[3] > 0).map(|pixel| pixel.0),
        )
    };
    assert_eq!(
        [colours("dim"), colours("red"), colours("lined")],
        [[[60, 60, 60, 255]].into(), [RED.0].into(), [GREY.0, BLUE.0].into()]
    );
}

#[test]
fn square_pieces_join_too() {
    let slots = ["nw", "ne", "se", "sw", "nw ne", "ne se", "se sw", "nw sw"];
    let studio = Studio::new(&format!(
        "grid = {{ shape = 'square', tile = [16, 16] }}\n{}",
        table("t", "joins = 'corners'", &slots)
    ));
    for at in slots {
        let has = |x: u32, y: u32| {
            at.contains([["nw", "ne"], ["sw", "se"]][y as usize / 8][x as usize / 8])
        };
        studio.draw(
            &format!("t/{at}"),
            &RgbaImage::from_fn(16, 16, |x, y| if has(x, y) { RED } else { CLEAR }),
        );
    }
    let built = studio.build();
    assert_eq!(built.sprite("t#dual-15-0"), solid(16, 16, RED));
    let mut rng = Rng::with_seed(3);
    let map = built.terrain_map(8, |_| if rng.bool() { "t" } else { "" });
    let [blob, dual] = BOTH.map(|tiling| built.ground(&map, tiling, Duration::ZERO));
    assert_same(&blob.picture, &dual.picture, "the blob map");
    assert!(
        map.size()
            .rows()
            .all(|cell| (dual.at(cell.x.into(), cell.y.into()) == RED) == map.get(cell).is_some())
    );
}

#[test]
fn wrong_settings_are_told_their_line_and_remedy() {
    let error = |keys: &str| {
        Studio::new(&format!("{GRID}[terrains.t]\n{keys}")).draw("a", &block(0)).error()
    };
    assert!(error("joins = 'sides'\npieces.a = 'north'").contains("choose from n, e, s, w"));
    assert!(error("joins = 'corners'\npieces.a = 'n'").contains("choose from nw, ne, se, sw"));
    assert!(error("joins = 'blob'\npieces.a = 'n ne'").contains("only where both sides"));
    assert!(error("joins = 'none'\npieces.a = { weight = 0 }").contains("from 1 to 100"));
    assert!(error("joins = 'none'\nover = 't'\npieces.a = ''").contains("would lie over itself"));
    assert!(
        error("joins = 'none'\npieces.a = ''\n[[assets]]\nmatch = '*'\nfootprint = [2, 2]")
            .contains("more than one cell")
    );

    let finding =
        |table: &str| Studio::new(&format!("{GRID}{table}")).draw("lawn", &block(0)).finding();
    let typo = finding("[terrains.t]\njoins = 'none'\npieces.lwan = ''");
    assert_eq!(
        (typo.rule, typo.line, &*typo.help),
        (Rule::BrokenReference, Some(8), "did you mean `lawn`?")
    );
    assert_eq!(
        finding("[terrains.t]\njoins = 'none'\npieces.'lawn.png' = ''").help,
        "names have no extension: write `lawn`"
    );
    assert_eq!(finding("[terrains.t]\njoins = 'none'").rule, Rule::PieceMissing);
    assert_eq!(
        finding("[terrains.lawn]\njoins = 'none'\npieces.lawn = ''").rule,
        Rule::NameCollision
    );
    assert_eq!(
        finding("[terrains.t]\njoins = 'none'\nconnects = 'u'\npieces.lawn = ''").rule,
        Rule::BrokenReference
    );
    let far = "anchor = [9000, 0]\nallow = ['anchor-off-art']\n[terrains.t]\njoins = 'none'\npieces.lawn = ''\n[rules]\nbase-overhang = 'allow'";
    assert_eq!(finding(far).rule, Rule::SpriteTooLarge);
}

#[test]
fn a_coast_that_is_nearly_the_colour_of_its_ground_is_whole_in_the_blob_set() {
    let (dark, darker) = (Rgba([120, 40, 40, 255]), Rgba([100, 30, 44, 255]));
    let mud = table("mud", "joins = 'corners'\nopaque = true\nover = 'dirt'", &COASTS);
    let studio = Studio::new(&format!("{GRID}[terrains.dirt]\njoins = 'none'\n{mud}"));
    COASTS.iter().for_each(|at| _ = studio.draw(&format!("mud/{at}"), &coast(at, darker, dark)));
    let built = studio.build();
    let map = built.terrain_map(5, |cell| if cell.x == 2 { "mud" } else { "dirt" });
    let [blob, dual] = BOTH.map(|tiling| built.ground(&map, tiling, Duration::ZERO));
    assert!(blob.inland().eq(dual.inland()) && blob.at(2.4, 2.0) == darker);
}

#[test]
fn the_middle_of_a_variant_of_plain_ground_stays_whole_in_the_dual_set() {
    let flower = diamond([64, 32], |east, south| if east.hypot(south) < 0.3 { RED } else { GREEN });
    let studio = Studio::new(&format!("{GRID}[terrains.t]\njoins = 'none'\npieces.'*' = ''"));
    let built =
        studio.draw("bare", &diamond([64, 32], |_, _| GREEN)).draw("flower", &flower).build();
    let map = built.terrain_map(6, |_| "t");
    let ground = built.ground(&map, Tiling::Dual, Duration::ZERO);
    let petals = |art: &RgbaImage| art.pixels().filter(|&&pixel| pixel == RED).count();
    let flowers = map
        .size()
        .rows()
        .filter(|cell| ground.at(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5) == RED)
        .count();
    assert!(flowers > 0 && petals(&ground.picture) == flowers * petals(&flower));
}

//! Hills in the settings, in the rule for slopes, and in scenes.

use std::time::Duration;

use tilekiln::Rule;
use tilekiln::tools::{GridChoice, Guide, init, template};
use tilekiln_runtime::{Cell, Heights, Manifest, MapSize, Scene, ScreenRect};
use tilekiln_testkit::*;

const STEEP: &str = "nw nw ne sw";

pub fn file_of(raised: &str) -> String {
    format!("grass/{}", raised.replace(' ', "-"))
}

/// A project whose terrain `terrains/grass` has a flat tile and thirteen drawn slopes.
pub fn with_slopes(tile: [u32; 2], rise: u32, thickness: u32) -> Studio {
    let listed = SLOPES.into_iter().chain([STEEP]);
    let slopes = String::from_iter(
        listed.clone().map(|raised| format!("'{}' = '{raised}'\n", file_of(raised))),
    );
    let studio = Studio::new(&format!(
        "grid = {{ tile = {tile:?}, block_px = {rise} }}\nrules = {{ canvas-off-grid = 'allow', unused-match = 'allow' }}\n\
         [[assets]]\nmatch = 'grass/*'\nthickness = {thickness}\n[[assets]]\nmatch = 'cars/*'\nbase = 'free'\n\
         [terrains.'terrains/grass']\njoins = 'none'\npieces = {{ 'grass/flat' = '' }}\n[terrains.'terrains/grass'.slopes]\n{slopes}"
    ));
    for raised in listed {
        studio.draw(&file_of(raised), &slope(tile, raised, rise, thickness, true));
    }
    studio.draw("grass/flat", &slope(tile, "", rise, thickness, true));
    studio
}

pub fn amend(studio: &Studio, more: &str) {
    studio.settings(&(studio.read("config/tilekiln.toml") + more));
}

pub fn example(is_faulty: bool) -> Studio {
    let studio = with_slopes([32, 16], 8, 0);
    studio.draw(
        "grass/nw-ne",
        &slope([32, 16], if is_faulty { "nw sw" } else { "nw ne" }, 8, 0, true),
    );
    studio
}

pub fn names_drawn<'a>(scene: &mut Scene, manifest: &'a Manifest) -> Vec<&'a str> {
    let frame = scene.frame(manifest, ScreenRect::from_edges(-999, -999, 999, 999), Duration::ZERO);
    frame.sprites().map(|drawn| manifest.sprites.name(drawn.sprite)).collect()
}

#[test]
fn a_slope_with_other_corners_is_told_by_the_corners_that_it_has() {
    for (tile, rise, thickness) in [([32, 16], 8, 0), ([64, 32], 11, 7), ([100, 50], 15, 15)] {
        let studio = with_slopes(tile, rise, thickness);
        assert_eq!(studio.check().findings, [], "{tile:?}");
        // Each file gets the art of the next, so that each differs from its listing.
        for turn in [1, 3, 4] {
            let drawn_for = |index: usize| SLOPES[(index + turn) % SLOPES.len()];
            for (index, listed) in SLOPES.into_iter().enumerate() {
                studio
                    .draw(&file_of(listed), &slope(tile, drawn_for(index), rise, thickness, true));
            }
            let findings = studio.check().findings;
            for (index, listed) in SLOPES.into_iter().enumerate() {
                let found = Heights::new(corners_of(drawn_for(index))).unwrap();
                let finding = findings
                    .iter()
                    .find(|finding| finding.file == format!("assets/{}.png", file_of(listed)));
                let is_told = finding
                    .is_some_and(|finding| finding.help.starts_with(&format!("write \"{found}\"")));
                assert!(is_told, "{tile:?}: {listed} is {found}: {finding:?}");
            }
        }
    }
}

#[test]
fn a_wrong_rise_is_measured_and_the_report_shows_both_surfaces() {
    let studio = with_slopes([64, 32], 16, 0);
    let finding = studio.draw("grass/nw-ne", &slope([64, 32], "nw ne", 12, 0, true)).finding();
    assert!(finding.message.ends_with("it rises 12 px, and a block is 16 px"), "{finding}");
    assert!(studio.project().build().unwrap().has_errors());
    let report = studio.read("out/report.html");
    assert!(report.contains("the slope that is listed") && report.contains("the slope as drawn"));
}

#[test]
fn slabs_without_a_thickness_and_a_theme_s_wrong_slope_are_found() {
    let studio = with_slopes([64, 32], 10, 10);
    let settings = studio.read("config/tilekiln.toml");
    let finding = studio.settings(&settings.replace("thickness = 10", "margin = 0")).finding();
    assert!(
        finding.rule == Rule::SlopeMismatch && finding.help.contains("`thickness`"),
        "{finding}"
    );

    // Sides that are less than a block high don't make the terrain tall.
    let thin = with_slopes([64, 32], 20, 12);
    let too_thin = thin.read("config/tilekiln.toml").replace("thickness = 12", "thickness = 4");
    let finding = thin.settings(&too_thin).finding();
    assert!(finding.help.starts_with("add 8 to the `thickness`"), "{finding}");

    studio
        .settings(&(settings + "[themes.snow]"))
        .draw("themes/snow/grass/nw", &slope([64, 32], "ne", 10, 10, true));
    assert_eq!(studio.finding().file, "assets/themes/snow/grass/nw.png");
}

#[test]
fn slopes_and_heights_that_can_t_be_drawn_are_refused_with_their_line() {
    let board = |heights: &str| {
        format!("[boards.b]\nrows = ['..']\nlegend = {{ '.' = 'a' }}\ncorner_heights = {heights}")
    };
    let slopes = |joins: &str, value: &str| {
        format!("[terrains.t]\njoins = '{joins}'\npieces.a = ''\nslopes.b = {value}")
    };
    for (settings, wanted) in [
        (board("['000']"), "this has 1 rows, and a board of 2×1 cells needs 2"),
        (board("['000', '00']"), "this has 2 heights"),
        (board("['000', '0x0']"), "`x` is no height"),
        (board("['000', '020']"), "cell (0, 0) can't be drawn"),
        (slopes("none", "'n'"), "`n` is no corner"),
        (slopes("none", "'nw nw'"), "one block at most"),
        (slopes("none", "'nw ne se sw'"), "no slope"),
        (slopes("none", "'nw nw ne se sw'"), "write \"nw\""),
        (slopes("sides", "'nw ne'"), "which sides it joins"),
        (slopes("none", "3"), "corners in quotes"),
        (
            "[terrains.t]\njoins = 'none'\npieces.a = ''\nslopes.'*' = 'nw'".into(),
            "`a` is a flat piece already",
        ),
        ("[terrains.t]\njoins = 'none'\npieces.a = ''\ncliff = 'a'".into(), "no block"),
    ] {
        let error = Studio::new(&format!("{ISO}{settings}")).draw("a", &block(0)).error();
        assert!(error.contains(wanted) && error.contains("tilekiln.toml:6"), "{error}");
    }
    let square =
        Studio::new("grid = { shape = 'square', tile = [16, 16] }\nterrains.t.slopes.a = 'nw'");
    assert!(square.error().contains("isometric"));
}

#[test]
fn a_drawn_slope_wins_and_a_road_takes_its_ramp_only_where_it_runs_through() {
    let studio = with_slopes([64, 32], 12, 0);
    amend(
        &studio,
        "[terrains.road]\njoins = 'sides'\nover = 'terrains/grass'\npieces = { 'cars/ns' = 'n s', 'cars/ew' = 'e w' }\nslopes.'cars/ramp' = { raised = 'nw ne', at = 'n s' }",
    );
    let flat = |sides| road(sides, BLUE, CLEAR);
    let ramp = RgbaImage::from_fn(64, 48, |x, y| {
        let (across, down) = ((f64::from(x) + 0.5) / 64.0 - 0.5, f64::from(y) + 0.5 - 32.0);
        // On this slope, y = 32 × down − 12 × (0.5 − down + across).
        let down = (down + 6.0 + 12.0 * across) / 44.0;
        if (down + across).abs() < 0.25 && (down - across).abs() < 0.5 { BLUE } else { CLEAR }
    });
    let manifest = &studio
        .draw("cars/ns", &flat("n s"))
        .draw("cars/ew", &flat("e w"))
        .draw("cars/ramp", &ramp)
        .build()
        .manifest;
    let mut scene = Scene::new(manifest);
    scene.set_heights(Cell::new(0, 1), Heights::new([1, 1, 0, 0]).unwrap()).unwrap();
    (0..3).for_each(|y| _ = scene.paint(Cell::new(0, y), manifest.terrains.id("road")));
    // The road ends at the cliff behind the ramp.
    let drawn = names_drawn(&mut scene, manifest);
    assert!(drawn.contains(&"grass/nw-ne") && !drawn.contains(&"cars/ramp"), "{drawn:?}");
    scene.set_heights(Cell::new(0, 0), Heights::new([1; 4]).unwrap()).unwrap();
    assert!(names_drawn(&mut scene, manifest).contains(&"cars/ramp"));

    let crosswise = studio.read("config/tilekiln.toml").replace("at = 'n s'", "at = 'e w'");
    let findings = studio.settings(&crosswise).check().findings;
    assert!(matches!(&findings[..], [one] if one.rule == Rule::SlopeMismatch), "{findings:?}");
}

#[test]
fn a_cliff_that_slopes_is_found() {
    let studio = with_slopes([64, 32], 12, 12);
    let settings = studio.read("config/tilekiln.toml");
    let with_cliff =
        |name: &str| settings.replace("joins =", &format!("cliff = '{name}'\njoins ="));
    assert_eq!(studio.settings(&with_cliff("grass/flat")).check().findings, []);
    let finding = studio.settings(&with_cliff("grass/nw-ne")).finding();
    assert!(finding.message.ends_with("its top is not level"), "{finding}");
}

#[test]
fn a_terrain_from_a_sheet_takes_slopes_which_may_be_animated() {
    let studio = Studio::new(
        "grid = { tile = [32, 16], block_px = 8 }\n[[assets]]\nmatch = 'sea.png'\nterrain = 'single'\n\
         [[assets]]\nmatch = 'fall_*'\nframe_ms = 100\n[terrains.sea.slopes]\nfall = 'nw ne'",
    );
    let fall = slope([32, 16], "nw ne", 8, 0, true);
    let manifest =
        &studio.draw("sea", &block(0)).draw("fall_0", &fall).draw("fall_1", &fall).build().manifest;
    let mut scene = Scene::new(manifest);
    MapSize::new(3, 3).rows().for_each(|cell| _ = scene.paint(cell, manifest.terrains.id("sea")));
    scene.set_heights(Cell::new(1, 1), Heights::new([1, 1, 0, 0]).unwrap()).unwrap();
    let frame =
        scene.frame(manifest, ScreenRect::from_edges(-99, -99, 99, 99), Duration::from_millis(150));
    assert!(frame.ground().any(|drawn| manifest.sprites.name(drawn.sprite) == "fall_1"));
}

#[test]
fn a_road_lies_on_a_plateau_and_flat_art_with_a_height_is_lifted() {
    let studio = Studio::new(&format!(
        "{ISO}[terrains]\nrock = {{ joins = 'none', pieces.block = '' }}\npath = {{ joins = 'none', pieces.blue = '' }}\n\
         mesa = {{ joins = 'none', pieces.flat = '', block_height = 2 }}"
    ));
    let built = studio
        .draw("block", &block(16))
        .draw("flat", &block(0))
        .draw("blue", &diamond([32, 16], |_, _| BLUE))
        .build();
    let (manifest, rect) = (&built.manifest, ScreenRect::from_edges(-40, -60, 40, 40));
    let [rock, path, mesa] = ["rock", "path", "mesa"].map(|name| manifest.terrains.id(name));
    for (plateau, blocks) in [(rock, 1), (mesa, 2)] {
        let (mut scene, cell) = (Scene::new(manifest), Cell::new(0, 0));
        let colour_on_top = |scene: &mut Scene| {
            let screen = built
                .screen(scene.frame(manifest, rect, Duration::ZERO).sprites(), View::plain(rect));
            assert_eq!(screen.at([-4.0, 0.0])[3], 255, "the side shows");
            screen.at([0.0, -16.0 * f64::from(blocks)])
        };
        scene.paint(cell, plateau);
        assert_eq!(colour_on_top(&mut scene), GREEN);
        let top = scene.pick(manifest, [0, -16 * blocks].into()).position;
        assert_eq!(
            (top.cell(), top.z, scene.on_ground(cell).z),
            (cell, 256 * blocks, 256 * blocks)
        );

        assert!(scene.paint(top, path));
        let mut scene = Scene::restore(&scene.save(manifest), manifest).unwrap();
        assert_eq!(colour_on_top(&mut scene), BLUE);
        assert_eq!((scene.terrain(top), scene.terrain(cell)), (path, plateau));
        assert!(scene.paint(top, None));
        assert_eq!(colour_on_top(&mut scene), GREEN);
        assert!(scene.paint(cell, path));
        assert_eq!(scene.height_at(cell), 0);
    }
}

#[test]
fn the_guide_for_slopes_passes_with_its_own_settings() {
    for (tile, block_px) in [([32, 16], 8), ([32, 16], 16), ([100, 50], 15), ([64, 32], 40)] {
        let studio = Studio::new(&format!("grid = {{ tile = {tile:?}, block_px = {block_px} }}\n"));
        let mut guide = Guide::default();
        guide.terrain = Some("slopes".into());
        let files = template(&studio.project(), &guide).unwrap();
        amend(&studio, &std::fs::read_to_string(&files[0]).unwrap());
        assert_eq!(
            studio.draw("slopes", &open(&files[1])).check().findings,
            [],
            "{tile:?} {block_px}"
        );
        assert_eq!(
            studio.build().manifest.terrains.get("terrains/hills").unwrap().slopes.len(),
            12
        );
    }
}

/// Returns the settings that `init` wrote, with all its suggestions for terrains switched on.
pub fn with_suggested_slopes(settings: &str) -> String {
    let advice = settings.replace("\n# ", " ");
    let block_px = advice.split_once("set `").unwrap().1.split('`').next().unwrap();
    let hints = settings.split("\n\n").filter(|part| part.contains("# [terrains"));
    let hints = String::from_iter(
        hints.map(|part| part[part.find("# [").unwrap()..].replace("# ", "") + "\n"),
    );
    settings.replace("[grid]\n", &format!("[grid]\n{block_px}\n")) + &hints
}

#[test]
fn init_finds_slopes_with_their_rise_and_their_thickness() {
    for (rise, thickness) in [(8, 0), (13, 9)] {
        let studio = Studio::without_settings();
        for raised in SLOPES.into_iter().chain(["flat"]) {
            studio.draw(&file_of(raised), &slope([64, 32], raised, rise, thickness, true));
        }
        init(&studio.project(), GridChoice::Infer).unwrap();
        let manifest = studio
            .settings(&with_suggested_slopes(&studio.read("config/tilekiln.toml")))
            .build()
            .manifest;
        assert_eq!(manifest.grid.unwrap().block_px, rise as i32);
        for raised in SLOPES {
            assert_eq!(
                manifest.sprites.get(&file_of(raised)).unwrap().slope.map(Heights::corners),
                Some(corners_of(raised))
            );
        }
    }
}

use tilekiln::tools::{GridChoice, init};
use tilekiln_runtime::Size;
use tilekiln_testkit::*;

fn pack(tile: [u32; 2], padding: [u32; 4]) -> Studio {
    let studio = Studio::without_settings();
    (0..6).for_each(|n| {
        _ = studio.draw(&format!("ground/{n}"), &padded(&prism(tile, [1, 1], 3 * n), padding));
    });
    studio
}

#[test]
fn the_tile_and_the_margin_come_from_the_pixels() {
    for (tile, sides) in
        [([32, 16], 0), ([64, 32], 8), ([112, 64], 0), ([132, 66], 0), ([48, 32], 0)]
    {
        let studio = pack(tile, [sides, 0, sides, 3]);
        let report = init(&studio.project(), GridChoice::Infer).unwrap().report;
        assert_eq!((report.summary.verified, report.findings.len()), (6, 0), "{tile:?}");
        let settings = studio.read("config/tilekiln.toml");
        assert!(
            settings.contains(&format!("tile = {tile:?}")) && settings.contains("margin = 3"),
            "{settings}"
        );
    }
}

#[test]
fn only_the_art_that_is_off_is_waived_whatever_its_name() {
    let studio = pack([32, 16], [0; 4]);
    (0..9).for_each(|n| {
        _ = studio.draw(&format!("houses [old]/{n}"), &prism([32, 16], [2, 2], 8 * n));
    });
    studio.draw("houses [old]/long", &prism([32, 16], [3, 1], 8)).draw("tree", &solid(4, 20, RED));
    studio
        .draw("ground/{é}!", &padded(&block(6), [0, 0, 0, 2]))
        .draw("themes/dusk/tree", &solid(4, 20, BLUE));
    let report = init(&studio.project(), GridChoice::Infer).unwrap().report;
    assert_eq!((report.summary.verified, report.summary.not_judged), (16, 2));
    assert_eq!(report.findings, []);
    assert_eq!(
        studio.build().manifest.sprites.get("houses [old]/long").unwrap().footprint,
        [3, 1].into()
    );

    let finding = studio.draw("ground/new", &padded(&block(6), [0, 0, 0, 2])).finding();
    assert_eq!(finding.file, "assets/ground/new.png");
}

#[test]
fn it_declines_to_guess_and_takes_a_tile() {
    let studio = Studio::without_settings();
    let project = studio.draw("only", &block(0)).project();
    let error = init(&project, GridChoice::Infer).unwrap_err().to_string();
    assert!(error.contains("can't tell the tile size") && error.contains("--tile"), "{error}");
    assert_eq!(
        init(&project, GridChoice::Isometric(Size::new(32, 16))).unwrap().report.summary.verified,
        1
    );
}

#[test]
fn a_cargo_package_gets_a_build_script_and_nothing_is_overwritten() {
    let studio = Studio::without_settings();
    let project = studio.write("Cargo.toml", "[package]\nname = 'game'").project();
    let done = init(&project, GridChoice::Infer).unwrap();
    assert_eq!(done.created, ["config/tilekiln.toml", "build.rs"]);
    assert!(done.advice.concat().contains("[build-dependencies]"));
    studio.write("Cargo.toml", "package.name = 'game'\nbuild-dependencies.tilekiln.path = '..'");
    assert!(!init(&project, GridChoice::Plain).unwrap().advice.concat().contains("dependencies"));

    let before = snapshot(&studio.settings("# mine").write("build.rs", "// mine").path(""));
    assert!(init(&project, GridChoice::Plain).unwrap().created.is_empty());
    assert_eq!(snapshot(&studio.path("")), before);
}

#[test]
fn characters_do_not_sway_the_tile() {
    let studio = Studio::without_settings();
    init(&studio.import(&repository().join("assets")).project(), GridChoice::Infer).unwrap();
    let settings = studio.read("config/tilekiln.toml");
    assert!(settings.contains("tile = [32, 16]"), "{settings}");
}

#[test]
fn art_in_another_folder_is_named_as_the_source() {
    let studio = Studio::without_settings();
    let project =
        studio.write("art/a.png", png(&block(0))).project().with_assets(studio.path("art"));
    tilekiln::tools::init(&project, tilekiln::tools::GridChoice::Plain).unwrap();
    assert_eq!(studio.build().names(), ["a"]);
}

fn settings_for(studio: &Studio, grid: GridChoice) -> String {
    let done = init(&studio.project(), grid).unwrap();
    assert_eq!(done.report.findings, []);
    assert!(done.advice.last().unwrap().contains("tilekiln accept"));
    studio.read("config/tilekiln.toml")
}

const TILE: GridChoice = GridChoice::Isometric(Size::new(32, 16));

#[test]
fn the_folder_of_art_is_found() {
    for (folders, source) in
        [(["content/gfx/a", "content/gfx/b"], "content/gfx"), (["a", "b"], ".")]
    {
        let studio = Studio::without_settings();
        studio.write("docs/shot.png", png(&block(0))).write("assets/tune.ogg", "");
        folders
            .iter()
            .for_each(|folder| _ = studio.write(&format!("{folder}/x.png"), png(&block(0))));
        assert!(settings_for(&studio, TILE).contains(&format!("source = \"{source}\"")));
        studio.build();
        assert!(studio.build().names().ends_with(if source == "." {
            &["docs/shot"]
        } else {
            &["a/x", "b/x"]
        }));
    }
}

#[test]
fn sheets_are_cut_by_their_sidecars_or_by_their_bases() {
    let studio = Studio::without_settings();
    studio.draw("grid", &sheet(&vec![padded(&block(5), [0, 3, 0, 0]); 6], 3));
    studio
        .draw("packed", &block(0))
        .write("assets/packed.xml", "<SubTexture name='b' x='0' y='0' width='32' height='16'/>");
    studio
        .draw("plain", &block(0))
        .write("assets/plain.json", "{\"hit_points\": 3}")
        .write("assets/photo.TIFF", "");
    settings_for(&studio, TILE);
    let built = studio.build();
    assert_eq!(built.names()[5..], ["grid/5", "packed/b", "plain"]);
    assert_eq!(studio.check().summary.verified, 8);
}

#[test]
fn ground_at_several_levels_keeps_one_anchor() {
    let studio = Studio::without_settings();
    for (folder, height) in [("grass", 3), ("sand", 1)] {
        (0..5).for_each(|n| {
            _ = studio.draw(
                &format!("{folder}/{n}"),
                &padded(&block(n), [0, 16 - n - height, 0, height]),
            );
        });
    }
    assert!(settings_for(&studio, GridChoice::Infer).contains("levels = [-3]"));
    assert!(
        studio.build().manifest.sprites.iter().all(|(.., sprite)| sprite.anchor == [16, 24].into())
    );
    assert_eq!(studio.check().summary.verified, 10);
}

#[test]
fn facings_and_frames_are_found_in_names_and_other_numbers_are_left_alone() {
    let studio = Studio::without_settings();
    let mut pebble = solid(6, 5, RED);
    pebble.put_pixel(0, 0, CLEAR);
    let draw = |name: String| _ = studio.draw(&name, &pebble);
    for frame in 0..2 {
        ["up", "down", "left", "right"]
            .iter()
            .for_each(|way| draw(format!("cat/walk-{way}-{frame}")));
        (0..8).for_each(|turn| draw(format!("orc/{}/{frame}", 45 * turn)));
        (0..9).for_each(|row| draw(format!("rocks/rock_{row}_{frame}")));
        draw(format!("torch/idle{frame}"));
    }
    let settings = settings_for(&studio, TILE);
    assert!(settings.contains("# Unsure: these are cropped"), "{settings}");
    let manifest = studio.build().manifest;
    assert_eq!(
        Vec::from_iter(manifest.facings.iter().map(|(_, name, _)| name)),
        ["cat/walk", "orc"]
    );
    assert_eq!(manifest.animations.get("cat/walk/ne").unwrap().frames[0], "cat/walk-right-0");
    assert_eq!(manifest.animations.len(), 4 + 8 + 1);
    assert!(manifest.sprites.iter().all(|(.., sprite)| sprite.anchor == [3, 5].into()));
}

#[test]
fn the_lines_for_cargo_have_the_features_that_the_settings_need() {
    let studio = Studio::new("atlas = { formats = ['webp'], mipmaps = 1 }");
    studio.write("Cargo.toml", "[package]\nname = 'game'");
    let advice = init(&studio.project(), GridChoice::Infer).unwrap().advice.concat();
    assert!(advice.contains(r#"tilekiln = { features = ["scaling", "webp"], "#), "{advice}");
}

#[test]
fn the_folder_of_art_holds_the_maps_too() {
    let studio = Studio::without_settings();
    (0..20).for_each(|n| _ = studio.write(&format!("people/{n}.png"), png(&solid(4, 4, RED))));
    studio.write("level/floor.png", png(&block(0)));
    studio.write(
        "level/m.tmx",
        tmx([1, 1], &(collection(&["floor"]) + &tile_layer("l", [1, 1], &[1]))),
    );
    init(&studio.project(), GridChoice::Infer).unwrap();
    assert!(studio.build().manifest.maps.get("level/m").is_some());
}

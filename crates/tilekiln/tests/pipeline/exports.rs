//! What the exports promise whatever program reads them. `checks/` loads them in the real ones.

use fastrand::Rng;
use serde_json::Value;
use tilekiln::{Finding, Rule};
use tilekiln_testkit::*;

const ALL: &str = r#"exports = ["preview", "tiled", "godot", "pixi", "phaser"]"#;

#[test]
fn rotation_is_refused_where_it_cannot_be_drawn() {
    for (export, reader) in [("phaser", "Phaser"), ("godot", "Godot")] {
        let error = Studio::new(&format!("exports = ['{export}']\natlas.rotate = true")).error();
        assert!(error.contains(reader) && error.contains("rotate = false"), "{error}");
    }
}

#[test]
fn tiled_gets_rotated_and_trimmed_sprites_as_they_were_drawn() {
    let studio = Studio::new("exports = ['tiled']\natlas.rotate = true");
    let rng = &mut Rng::with_seed(0);
    let art = [speckled(rng, 60, 7), speckled(rng, 7, 60), speckled(rng, 61, 9)];
    art.iter()
        .zip(0..)
        .for_each(|(picture, number)| _ = studio.draw(&format!("{number}"), picture));
    assert!(studio.build().manifest.sprites.iter().any(|(.., sprite)| sprite.rotated));
    for (picture, number) in art.iter().zip(0..) {
        let file = format!("out/default/tiled/sprites/{number}.png");
        assert_same(&open(studio.path(&file)), picture, &file);
    }
}

#[test]
fn ids_and_file_names_follow_from_the_name_alone() {
    let studio = Studio::new(&format!(
        "{ALL}\ngrid = {{ shape = 'square', tile = [8, 8] }}\nassets = [{{ match = 'grass.png', terrain = 'single' }}]"
    ));
    let picture = speckled(&mut Rng::with_seed(0), 8, 8);
    studio.draw("props/v1.2", &picture).draw("grass", &picture).build();
    // The first eight bytes of each name's SHA-256, modulo the format's limit.
    assert!(studio.read("out/default/tiled/sprites.tsx").contains(r#"<tile id="140510044">"#));
    assert!(studio.read("out/default/godot/tileset.tres").contains("sources/28916 "));
    assert!(studio.path("out/default/godot/sprites/props/v1+2E2.tres").exists());
}

/// The first thing that an export refuses. A check must find all that a build does.
fn refusal(studio: &Studio) -> Finding {
    let mut findings = studio.project().build().unwrap().findings;
    assert_eq!(studio.check().findings, findings);
    assert!(findings.iter().all(|finding| finding.rule == Rule::ExportRefused), "{findings:?}");
    findings.remove(0)
}

#[test]
fn a_name_that_is_too_long_once_escaped_gets_a_shorter_path() {
    let studio = Studio::new("exports = ['tiled', 'godot']");
    let long = "「あ」".repeat(12);
    studio
        .draw(&format!("{long}1"), &solid(2, 2, RED))
        .draw(&format!("{long}2"), &solid(2, 2, BLUE));
    studio.build();
    let pictures = files_under(&studio.path("out/default/tiled/sprites"));
    assert_eq!(pictures.len(), 2);
    for name in pictures.keys() {
        assert!(name.len() <= 255 && studio.read("out/default/tiled/sprites.tsx").contains(name));
    }
}

#[test]
fn a_board_that_is_too_large_for_a_picture_is_scaled_down() {
    let row = "a".repeat(33);
    let studio = Studio::new(&format!(
        "exports = ['preview']\ngrid.tile = [2048, 4]\nassets = [{{ match = '*', base = 'free' }}]\n\
         [boards.b]\nrows = ['{row}']\nlegend.a = 'a'"
    ));
    let art = speckled(&mut Rng::with_seed(1), 9, 4);
    let manifest = studio.draw("a", &art).build().manifest;
    let picture = open(studio.path("out/default/boards/b.png"));
    assert_eq!(picture.dimensions(), (17 * 1024, 34));

    let anchor = manifest.sprites.get("a").unwrap().anchor;
    let mut full = RgbaImage::new(34 * 1024, 68);
    for (cell, (x, y, &pixel)) in
        (0..33).flat_map(|cell| art.enumerate_pixels().map(move |one| (cell, one)))
    {
        full.put_pixel(
            (cell + 1) * 1024 + x - anchor.x as u32,
            (cell + 1) * 2 + y - anchor.y as u32,
            pixel,
        );
    }
    let halved = RgbaImage::from_fn(17 * 1024, 34, |x, y| *full.get_pixel(2 * x, 2 * y));
    assert_same(&picture, &halved, "the board");
}

#[test]
fn pixi_gets_each_animation_whole_in_one_file_or_a_finding() {
    let settings =
        "exports = ['pixi']\nassets = [{ match = 'clips/*', frame_ms = 50 }]\natlas.max_size";
    let studio = Studio::new(&format!("{settings} = 96"));
    let rng = &mut Rng::with_seed(0);
    for number in 0..36 {
        let (width, height) = (rng.u32(10..36), rng.u32(10..36));
        let picture = speckled(rng, width, height);
        studio.draw(&format!("clips/c{}_{}", number / 4, number % 4), &picture);
        studio.draw(&format!("still{number}"), &speckled(rng, 12, 9));
    }
    let pages = studio.build().manifest.pages.len();
    let mut animations = 0;
    for page in 0..pages {
        let sheet: Value =
            serde_json::from_str(&studio.read(&format!("out/default/pixi/main-{page}.json")))
                .unwrap();
        for frames in sheet["animations"].as_object().unwrap().values() {
            let mut frames = frames.as_array().unwrap().iter();
            assert!(frames.all(|frame| sheet["frames"][frame.as_str().unwrap()].is_object()));
            animations += 1;
        }
    }
    assert!(pages > 2 && animations == 9, "{pages} pages, {animations} animations");

    let finding = refusal(studio.settings(&format!("{settings} = 40")));
    assert!(finding.message.contains("on one page"), "{finding}");
}

#[test]
fn a_rebuild_of_every_export_equals_a_clean_build_and_leaves_nothing_stale() {
    let studio = Studio::new(ALL);
    let rng = &mut Rng::with_seed(0);
    studio.build();
    studio.draw("a/gone", &speckled(rng, 9, 9)).draw("kept", &speckled(rng, 5, 9)).build();
    std::fs::remove_file(studio.path("assets/a/gone.png")).unwrap();
    studio.draw("kept", &speckled(rng, 5, 9)).build();
    assert_eq!(studio.output(), studio.clean_output());
}

#[test]
fn a_waived_collision_with_a_tile_s_name_does_not_stop_an_export() {
    let studio = Studio::new(&format!(
        "exports = ['tiled']\nrules.name-collision = 'allow'\n{ISO}[[assets]]\nmatch = 't.png'\n\
         terrain = 'single'\n[boards.b]\nrows = ['.']\nlegend.'.' = ['t', 't#dual-1-0']"
    ));
    studio.draw("t", &block(0)).draw("t#dual-1-0", &block(8)).build();
    assert!(studio.read("out/default/tiled/b.tmx").contains("<layer"));
}

/// The colour of the fill in each block of a terrain's exported blob sheet, and the brush's ids.
fn blob_sheet_in_tiled(studio: &Studio) -> (Vec<Rgba<u8>>, Vec<u32>) {
    studio.build();
    let picture = open(studio.path("out/default/tiled/tiles/g.blob.png"));
    let fills =
        (0..picture.height() / 48).map(|block| *picture.get_pixel(6 * 8 + 4, block * 48 + 44));
    let tileset = studio.read("out/default/tiled/tiles/g.blob.tsx");
    let ids = tileset
        .split("<wangtile tileid=\"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap().parse().unwrap());
    (fills.collect(), ids.filter(|id| id % 48 == 46).collect())
}

#[test]
fn a_variant_s_ids_follow_its_number_and_those_that_it_had_in_a_gap_still_show_it() {
    let studio = Studio::new(
        "exports = ['tiled']\ngrid = { shape = 'square', tile = [8, 8] }\n[[assets]]\nmatch = '*'\nterrain = 'single'",
    );
    studio.draw("g", &solid(8, 8, RED)).draw("g~3", &solid(8, 8, BLUE));
    assert_eq!(blob_sheet_in_tiled(&studio), (vec![RED, BLUE, BLUE], vec![46, 142]));
    studio.draw("g~2", &solid(8, 8, GREEN));
    assert_eq!(blob_sheet_in_tiled(&studio), (vec![RED, BLUE, BLUE, GREEN], vec![46, 142, 190]));
}

#[test]
fn variants_on_canvases_of_different_heights_are_all_whole_on_an_exported_sheet() {
    let studio = Studio::new(&format!(
        "exports = ['tiled']\n{ISO}[[assets]]\nmatch = '*'\nterrain = 'minitiles'"
    ));
    let built = studio
        .draw("g", &sheet(&vec![block(0); 5], 5))
        .draw("g~2", &sheet(&vec![block(16); 5], 5))
        .build();
    let picture = open(studio.path("out/default/tiled/tiles/g.blob.png"));
    for (slot, names) in (0..).zip(&built.manifest.terrains.get("g").unwrap().blob) {
        for (variant, name) in (0..).zip(names) {
            let wanted = padded(&built.sprite(name), [0, 0, 0, 16 - 16 * variant]);
            assert_same(
                &cropped(&picture, [slot % 8 * 32, (slot / 8 + 6 * variant) * 32, 32, 32]),
                &wanted,
                name,
            );
        }
    }
}

#[test]
fn the_sheet_that_a_tileset_names_repeats_each_tile_s_edges() {
    let studio = Studio::new(
        "exports = ['tiled']\ngrid = { shape = 'square', tile = [8, 8] }\nassets = [{ match = '*', terrain = 'single' }]",
    );
    studio.draw("g", &solid(8, 8, RED)).build();
    let tileset = tiled::Loader::new()
        .load_tsx_tileset(studio.path("out/default/tiled/tiles/g.blob.tsx"))
        .unwrap();
    assert_eq!((tileset.margin, tileset.spacing), (1, 2));
    assert_same(
        &cropped(&open(tileset.image.unwrap().source), [60, 50, 10, 10]),
        &solid(10, 10, RED),
        "the fill",
    );
}

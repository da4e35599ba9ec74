//! Sheets that the settings describe: counts, several grids, rows, rectangles, strips, lists of
//! frames, and `scale`.

use image::imageops;
use serde_json::json;
use tilekiln::Rule;
use tilekiln_testkit::*;

fn cell(index: u32) -> RgbaImage {
    solid(4, 4, Rgba([index as u8, 0, 0, 255]))
}

fn cells(count: u32, columns: u32) -> RgbaImage {
    sheet(&Vec::from_iter((0..count).map(cell)), columns)
}

fn described(keys: &str, art: &RgbaImage) -> Studio {
    let studio = Studio::new(&format!("[[assets]]\nmatch = '*'\n{keys}"));
    studio.draw("a", art);
    studio
}

#[test]
fn a_count_leaves_out_the_rest_and_a_size_only_what_is_clear() {
    let mut credited = solid(11, 9, GREEN);
    imageops::replace(&mut credited, &cells(2, 2), 0, 0);
    for (keys, art) in [
        ("{ size = [4, 4], count = [2, 1] }", &credited),
        ("{ count = [2, 1] }", &cells(2, 2)),
        ("[4, 4]", &padded(&cells(2, 2), [0, 0, 1, 3])),
    ] {
        let built = described(&format!("slice = {keys}"), art).build();
        assert_eq!((built.names(), built.sprite("a/1")), (vec!["a/0", "a/1"], cell(1)), "{keys}");
    }
    for keys in ["[4, 4]", "{ count = [2, 1] }", "{ size = [4, 4], count = [3, 1] }"] {
        assert_eq!(
            described(&format!("slice = {keys}"), &credited).finding().rule,
            Rule::SliceSize,
            "{keys}"
        );
    }
}

#[test]
fn each_grid_of_a_sheet_has_its_own_names_and_animation() {
    let grids = "slice = [{ size = [4, 4], count = [2, 1] }, { name = 'small', origin = [4, 4], size = [2, 4], count = [2, 1] }]";
    let built = described(&format!("{grids}\nframe_ms = 50"), &cells(4, 2)).build();
    assert_eq!(built.names(), ["a/0", "a/1", "a/small/0", "a/small/1"]);
    assert_eq!(built.sprite("a/small/1"), cropped(&cell(3), [0, 0, 2, 4]));
    assert_eq!(
        built.manifest.animations.get("a/small").unwrap().frames,
        ["a/small/0", "a/small/1"]
    );
    let error = described("slice = [{ size = [4, 4] }, { size = [2, 2] }]", &cell(0)).error();
    assert!(error.contains("tilekiln.toml:3") && error.contains("`name`"), "{error}");
}

#[test]
fn named_rows_are_ready_for_a_pattern_and_forget_no_art() {
    let keys = |rows| {
        format!(
            "slice = {{ size = [4, 4], rows = {rows} }}\npattern = '*_{{facing}}_{{frame}}'\nfacings = {{ n = 'n', s = 's' }}"
        )
    };
    let built = described(&keys("['walk_s', '', 'walk_n']"), &cells(6, 2)).build();
    assert_eq!(
        built.manifest.animations.get("a/walk/n").unwrap().frames,
        ["a/walk_n_0", "a/walk_n_1"]
    );
    assert_eq!((built.names().len(), built.sprite("a/walk_n_1")), (4, cell(5)));
    assert_eq!(
        described(&keys("['walk_s', 'walk_n']"), &cells(6, 2)).finding().rule,
        Rule::SliceSize
    );
}

#[test]
fn a_rectangle_has_keys_of_its_own_which_a_later_section_overrides() {
    let keys = "anchor = [0, 0]\n[assets.regions]\ndoor = [4, 0, 4, 8]\nkey = { rect = [0, 4, 4, 4], anchor = [1, 2], data.cost = 3 }\n";
    let built = described(keys, &cells(4, 2)).build();
    assert_eq!(built.sprite("a/door"), sheet(&[cell(1), cell(3)], 1));
    let [door, key] = ["a/door", "a/key"].map(|name| built.manifest.sprites.get(name).unwrap());
    assert_eq!(
        (door.anchor, key.anchor, json!(key.data)),
        ([0, 0].into(), [1, 2].into(), json!({"cost": 3}))
    );

    let later =
        described(&format!("{keys}[[assets]]\nsprites = 'a/key'\nanchor = [3, 3]"), &cells(4, 2));
    assert_eq!(later.build().manifest.sprites.get("a/key").unwrap().anchor, [3, 3].into());
    let finding = described(keys, &cells(2, 2)).finding();
    assert!(finding.rule == Rule::SliceSize && finding.message.contains("`door`"), "{finding}");
}

#[test]
fn a_name_gives_the_footprint_and_the_footprint_the_cells() {
    let studio = Studio::new(&format!(
        "{ISO}[[assets]]\nmatch = '*'\nfootprint = 'name'\nslice = 'footprint'"
    ));
    let inn = prism([32, 16], [2, 3], 8);
    studio
        .draw("inn_2x3_red", &sheet(&[inn.clone(), inn.clone()], 2))
        .draw("hall_2x2", &prism([32, 16], [2, 2], 8));
    let built = studio.draw("grass", &sheet(&[block(0), block(0), block(0)], 3)).build();
    assert_eq!(
        built.names(),
        ["grass/0", "grass/1", "grass/2", "hall_2x2", "inn_2x3_red/0", "inn_2x3_red/1"]
    );
    assert_eq!(built.manifest.sprites.get("inn_2x3_red/1").unwrap().footprint, [2, 3].into());
    assert_eq!(studio.check().summary.verified, 6);
}

#[test]
fn one_list_of_frames_serves_every_character_and_follows_a_new_one() {
    let studio = Studio::new(
        "[[assets]]\nmatch = 'people/*'\nslice = [4, 4]\n\
         [animations.'people/*/walk']\nframes = ['people/*/1', 'people/*/0', 'people/*/2', 'people/*/0']\nframe_ms = 90\n\
         [animations.wave]\nframes = ['people/0/2', 'flag']\nplay = 'once'",
    );
    (0..400).for_each(|person| _ = studio.draw(&format!("people/{person}"), &cells(3, 3)));
    let manifest = studio.draw("flag", &cell(9)).build().manifest;
    let walk = manifest.animations.get("people/399/walk").unwrap();
    assert_eq!((manifest.animations.len(), &walk.ms[..]), (401, &[90; 4][..]));
    assert_eq!(walk.frames, [1, 0, 2, 0].map(|frame| format!("people/399/{frame}")));
    assert!(!manifest.animations.get("wave").unwrap().loops);

    let finding = studio.draw("people/new", &cells(2, 2)).finding();
    assert_eq!((finding.rule, &*finding.file), (Rule::IncompleteSet, "assets/people/new.png"));
    studio.draw("people/new", &cells(3, 3)).build();
    assert_eq!(studio.output(), studio.clean_output());
    std::fs::remove_file(studio.path("assets/flag.png")).unwrap();
    let finding = studio.finding();
    assert_eq!((finding.rule, finding.line), (Rule::BrokenReference, Some(8)));
}

#[test]
fn scaled_art_is_judged_on_the_project_s_grid_and_leaves_no_gap() {
    for tile in [[48, 24], [100, 50], [132, 66]] {
        let studio = Studio::new(&format!(
            "grid.tile = [64, 32]\n[[assets]]\nmatch = '*'\nscale = {}\nslice = {{ count = [2, 1] }}\n\
             [terrains.t]\njoins = 'none'\npieces = {{ 'a/*' = '' }}",
            64.0 / f64::from(tile[0])
        ));
        let flat = prism(tile, [1, 1], 0);
        let built = studio.draw("a", &sheet(&[flat.clone(), flat], 2)).build();
        assert_eq!(built.sprite("a/1").dimensions(), (64, 32));
        let report = studio.check();
        assert_eq!((report.findings, report.summary.verified), (vec![], 2), "{tile:?}");
        let ground = built.ground(
            &built.terrain_map(5, |_| "t"),
            tilekiln_runtime::Tiling::Blob,
            Default::default(),
        );
        assert_eq!(ground.inland().filter(|pixel| pixel[3] < 255).count(), 0, "{tile:?}");
    }
}

#[test]
fn a_slip_in_scaled_art_is_caught_and_fix_leaves_the_file() {
    let studio = Studio::new(&format!("{ISO}[[assets]]\nmatch = '*'\nscale = 0.5"));
    let art = padded(&prism([64, 32], [1, 1], 16), [0, 16, 0, 0]);
    assert_eq!(studio.draw("a", &art).check().summary.verified, 1);
    assert_eq!(studio.draw("a", &shifted(&art, 0, -4)).finding().offset, Some([0, -2].into()));
    let before = snapshot(&studio.path("assets"));
    assert_eq!(tilekiln::tools::fix(&studio.project(), false).unwrap().refused.len(), 1);
    assert_eq!(snapshot(&studio.path("assets")), before);
}

#[test]
fn a_scale_that_makes_too_large_a_sprite_is_refused() {
    let finding = described("scale = 64", &solid(300, 300, RED)).finding();
    assert!(finding.message.contains("the limit"), "{finding}");
    for scale in ["0", "-1", "65", "nan"] {
        assert!(
            described(&format!("scale = {scale}"), &cell(0)).error().contains("tilekiln.toml:3"),
            "{scale}"
        );
    }
}

#[test]
fn a_theme_recolours_and_replaces_art_before_it_is_scaled() {
    let stripes =
        RgbaImage::from_fn(8, 4, |x, _| if x % 2 == 0 { RED } else { Rgba([0, 255, 0, 255]) });
    let hex = |Rgba([red, green, blue, _]): Rgba<u8>| format!("'#{red:02x}{green:02x}{blue:02x}'");
    let keys = format!(
        "slice = [4, 4]\nscale = 1.5\n[palette]\nstripes = [{}, '#00ff00']\n[themes.blue.tokens]\nstripes = [{1}, {1}]\n[themes.new]",
        hex(RED),
        hex(BLUE)
    );
    let studio = described(&keys, &stripes);
    studio.settings(&studio.read("config/tilekiln.toml").replace("'*'", "'a.png'"));
    let built = studio.draw("themes/new/a/1", &solid(4, 4, BLUE)).build();
    assert_same(&built.themed_sprite("blue", "a/0"), &solid(6, 6, BLUE), "recoloured");
    assert_same(&built.themed_sprite("new", "a/1"), &solid(6, 6, BLUE), "replaced");
}

#[test]
fn a_map_s_image_can_t_be_scaled() {
    let studio = Studio::new(&format!(
        "{ISO}[[assets]]\nmatch = '*.png'\nscale = 2\nbase = 'none'\n[[maps]]\nmatch = '*.tmx'"
    ));
    studio.draw("a", &block(0));
    studio
        .write("assets/m.tmx", tmx([1, 1], &(collection(&["a"]) + &tile_layer("l", [1, 1], &[1]))));
    let finding = studio.finding();
    assert!(finding.rule == Rule::TilesetMismatch && finding.help.contains("`scale`"), "{finding}");
}

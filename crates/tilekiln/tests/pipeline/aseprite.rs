use std::fs;
use std::time::Duration;

use ::aseprite::{
    AsepriteFile, BlendMode, CelOptions, ColorMode, ColorProfile, LayerOptions, LayerRef,
    LoopDirection, NinePatch, Pixels, Slice, SliceKey, Tileset, TilesetData, TilesetFlags,
};
use fastrand::Rng;
use tilekiln::Rule;
use tilekiln_testkit::*;

fn pixels(image: &RgbaImage) -> Pixels {
    Pixels { data: image.to_vec(), width: image.width() as u16, height: image.height() as u16 }
}

/// One layer. Frame `n` lasts `n + 1` times 10 ms.
pub fn film(frames: &[RgbaImage]) -> AsepriteFile {
    let Pixels { width, height, .. } = pixels(&frames[0]);
    let mut file = AsepriteFile::new(width, height, ColorMode::Rgba);
    let layer = file.add_layer("art");
    for (image, number) in frames.iter().zip(1..) {
        let frame = file.add_frame(10 * number);
        if image.pixels().any(|pixel| pixel[3] != 0) {
            file.set_cel(layer, frame, pixels(image), 0, 0).unwrap();
        }
    }
    file
}

pub fn saved(file: &AsepriteFile) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.write_to(&mut bytes).unwrap();
    bytes
}

fn build(file: &AsepriteFile) -> Built {
    Studio::new("").write("assets/a.aseprite", saved(file)).build()
}

fn fill(file: &mut AsepriteFile, layer: LayerRef, colour: Rgba<u8>, options: CelOptions) {
    let options = CelOptions { pixels: pixels(&solid(2, 1, colour)), ..options };
    file.set_cel_with(layer, 0, options).unwrap();
}

#[test]
fn tags_keep_their_ranges_directions_and_times_over_a_blank_frame() {
    let frames = [RED, CLEAR, GREEN, BLUE].map(|colour| solid(4, 4, colour));
    let mut file = film(&frames);
    file.add_tag("on", 0..=2, LoopDirection::Forward).unwrap();
    file.add_tag("back", 1..=3, LoopDirection::Reverse).unwrap();
    file.add_tag("swing", 0..=3, LoopDirection::PingPong).unwrap();
    file.add_tag_with("once", 1..=3, LoopDirection::PingPongReverse, 2).unwrap();
    let built = build(&file);

    let wanted: [(_, &[u32], _); 4] = [
        ("a/on", &[0, 1, 2], true),
        ("a/back", &[3, 2, 1], true),
        ("a/swing", &[0, 1, 2, 3, 2, 1], true),
        ("a/once", &[3, 2, 1, 2, 3], false),
    ];
    for (name, numbers, loops) in wanted {
        let animation = built.manifest.animations.get(name).unwrap();
        assert_eq!(animation.ms, numbers.iter().map(|n| 10 * (n + 1)).collect::<Vec<_>>());
        assert_eq!(animation.loops, loops);
        for (sprite, &number) in animation.frames.iter().zip(numbers) {
            assert_same(&built.sprite(sprite), &frames[number as usize], name);
        }
    }
    let once = built.manifest.animations.id("a/once").unwrap();
    assert_eq!(built.manifest.sprites.name(built.manifest.frame(once, Duration::MAX)), "a/3");
}

#[test]
fn a_frame_takes_the_last_slice_key_at_or_before_it() {
    let key = |frame, x| SliceKey {
        frame,
        x,
        y: 1,
        width: 5,
        height: 5,
        pivot: Some((2, 3)),
        nine_patch: Some(NinePatch { center_x: 1, center_y: 1, center_width: 2, center_height: 2 }),
    };
    let mut file = film(&vec![solid(8, 8, RED); 4]);
    let (name, keys) = ("feet".into(), vec![key(1, 0), key(3, 2)]);
    file.add_slice(Slice { name, keys, has_nine_patch: true, has_pivot: true, user_data: None });
    let sprites = build(&file).manifest.sprites;
    let anchors: Vec<[i32; 2]> =
        sprites.iter().map(|(_, _, sprite)| sprite.anchor.into()).collect();
    assert_eq!(anchors, [[4, 4], [2, 4], [2, 4], [4, 4]]);
    assert_eq!(sprites.get("a/3").unwrap().nine_slice, Some([3, 2, 3, 4].into()));
}

#[test]
fn hidden_groups_reference_layers_and_profiles_change_nothing() {
    let mut file = film(&[solid(2, 1, RED)]);
    let hidden = file.add_group_with("off", LayerOptions { visible: false, ..Default::default() });
    let inside = file.add_layer_in("on", hidden);
    let reference = LayerOptions { reference_layer: true, ..Default::default() };
    for layer in [inside, file.add_layer_with("photo", reference)] {
        fill(&mut file, layer, BLUE, CelOptions::default());
    }
    file.set_color_profile(ColorProfile::Icc { flags: 0, gamma: 0, data: vec![7; 40] });
    assert_eq!(build(&file).sprite("a"), solid(2, 1, RED));
}

#[test]
fn a_cel_has_its_own_opacity_and_z_index() {
    let mut file = film(&[solid(2, 1, CLEAR)]);
    let lower = file.add_layer("lower");
    fill(&mut file, lower, RED, CelOptions { opacity: 128, ..Default::default() });
    assert_eq!(build(&file).sprite("a"), solid(2, 1, Rgba([255, 0, 0, 128])));

    let upper = file.add_layer("upper");
    fill(&mut file, upper, BLUE, CelOptions::default());
    assert_eq!(build(&file).sprite("a"), solid(2, 1, BLUE));
    fill(&mut file, lower, RED, CelOptions { z_index: 1, ..Default::default() });
    assert_eq!(build(&file).sprite("a"), solid(2, 1, RED));
}

#[test]
fn a_z_index_counts_hidden_layers_and_never_passes_the_background() {
    let mut file = film(&[solid(2, 1, CLEAR)]);
    let lower = file.add_layer("lower");
    let hidden = file.add_group_with("off", LayerOptions { visible: false, ..Default::default() });
    file.add_layer_in("inside", hidden);
    let upper = file.add_layer("upper");
    fill(&mut file, upper, BLUE, CelOptions::default());
    for (z_index, on_top) in [(2, BLUE), (3, RED)] {
        fill(&mut file, lower, RED, CelOptions { z_index, ..Default::default() });
        assert_eq!(build(&file).sprite("a"), solid(2, 1, on_top));
    }

    let mut file = AsepriteFile::new(2, 1, ColorMode::Rgba);
    file.add_frame(10);
    let background =
        file.add_layer_with("sky", LayerOptions { background: true, ..Default::default() });
    let upper = file.add_layer("upper");
    fill(&mut file, background, RED, CelOptions::default());
    fill(&mut file, upper, BLUE, CelOptions { z_index: -1, ..Default::default() });
    assert_eq!(build(&file).sprite("a"), solid(2, 1, BLUE));
}

#[test]
fn grey_takes_all_saturation_away_and_a_grey_file_has_no_such_modes() {
    let blended = |colours: ColorMode, blend_mode, below: &[u8], above: &[u8]| {
        let mut file = AsepriteFile::new(1, 1, colours);
        file.add_frame(10);
        for (blend_mode, data) in [(BlendMode::Normal, below), (blend_mode, above)] {
            let layer = file.add_layer_with("a", LayerOptions { blend_mode, ..Default::default() });
            file.set_cel(layer, 0, Pixels { data: data.into(), width: 1, height: 1 }, 0, 0)
                .unwrap();
        }
        build(&file).sprite("a").get_pixel(0, 0).0
    };
    let grey = [128, 128, 128, 255];
    assert_eq!(
        blended(ColorMode::Rgba, BlendMode::Saturation, &[200, 60, 60, 255], &grey),
        [102, 102, 102, 255]
    );
    for mode in [BlendMode::Hue, BlendMode::Saturation, BlendMode::Color, BlendMode::Luminosity] {
        assert_eq!(
            blended(ColorMode::Grayscale, mode, &[50, 255], &[200, 255]),
            [200, 200, 200, 255]
        );
    }
}

pub fn with_a_tilemap(tile: u32, flags: u32, data: TilesetData) -> AsepriteFile {
    let mut file = film(&[solid(2, 1, CLEAR)]);
    file.add_tileset(Tileset {
        id: 0,
        flags: TilesetFlags(flags),
        name: "tiles".into(),
        tile_count: 2,
        tile_width: 2,
        tile_height: 1,
        base_index: 1,
        data,
        user_data: None,
        tile_user_data: Vec::new(),
    });
    let layer = file.add_tilemap_layer("map", 0);
    file.set_tilemap_cel(layer, 0, vec![tile], 1, 1, 0, 0).unwrap();
    file
}

pub fn red_then_blue() -> TilesetData {
    let pixels = [CLEAR.0, CLEAR.0, RED.0, BLUE.0].concat();
    TilesetData::Embedded { pixels, original_compressed: None }
}

#[test]
fn a_flipped_tile_is_drawn_flipped() {
    let plain = with_a_tilemap(1, 6, red_then_blue());
    let cel = plain.cel(plain.layer_ref(1).unwrap(), 0).unwrap();
    let ::aseprite::CelKind::Tilemap { x_flip_bitmask, .. } = cel.kind else { unreachable!() };
    assert!(build(&plain).sprite("a").pixels().eq(&[RED, BLUE]));
    let flipped = with_a_tilemap(1 | x_flip_bitmask, 6, red_then_blue());
    assert!(build(&flipped).sprite("a").pixels().eq(&[BLUE, RED]));
}

#[test]
fn what_can_t_be_drawn_is_refused_by_name() {
    let elsewhere = TilesetData::External { external_file_id: 1, tileset_id_in_external: 0 };
    let file = saved(&with_a_tilemap(1, 1, elsewhere));
    let finding = Studio::new("").write("assets/a.ase", file).finding();
    assert_eq!(finding.rule, Rule::UnreadableImage);
    assert!(finding.message.contains("a tileset that is kept in another file"), "{finding}");
}

#[test]
fn terrains_and_replacements_come_out_as_they_do_from_a_png() {
    let settings = "grid = { shape = 'square', tile = [8, 8] }\n[themes.dusk]\n\
                    [[assets]]\nmatch = 't.*'\nterrain = 'minitiles'";
    let (from_png, from_aseprite) = (Studio::new(settings), Studio::new(settings));
    for (name, seed) in [("t", 1), ("themes/dusk/t", 2)] {
        let art = speckled(&mut Rng::with_seed(seed), 40, 8);
        from_png.draw(name, &art);
        from_aseprite.write(&format!("assets/{name}.aseprite"), saved(&film(&[art])));
    }
    let (found, wanted) = (from_aseprite.build(), from_png.build());
    assert!(found.manifest == wanted.manifest && found.pages["dusk"] != found.pages["default"]);
}

#[test]
fn fix_leaves_an_aseprite_file_as_it_is() {
    let file = saved(&film(&[padded(&block(7), [0, 0, 0, 1])]));
    let studio = Studio::new(ISO);
    studio.write("assets/a.aseprite", &file);
    let fixed = tilekiln::tools::fix(&studio.project(), false).unwrap();
    assert!(fixed.mended.is_empty() && fixed.report.has_errors());
    assert_eq!(fs::read(studio.path("assets/a.aseprite")).unwrap(), file);
}

fn build_corpus(folder: &str) -> Built {
    let studio = Studio::new("[[assets]]\nmatch = '*.png'\nignore = true");
    studio.import(&corpus("aseprite").join(folder)).build()
}

/// For the hue and saturation modes, which give the colours of one `layer` the saturation of the other.
///
/// The reference pictures come from an Aseprite before 1.3.18, and we follow the later ones. The two
/// differ in just two cases, and every other pixel must be exact:
///
/// - The old one sorted the channels wrongly where green tied with another for the least.
/// - It set the greatest channel to the saturation, where the new one multiplies and then divides by
///   the old saturation. If that loses the last bit of the float, a channel can come out 1 off.
fn assert_same_but_for_ties(built: &Built, name: &str, layer: usize) {
    let path = corpus("aseprite/asefile").join(name);
    let file =
        AsepriteFile::from_reader(&fs::read(path.with_extension("aseprite")).unwrap()[..]).unwrap();
    let [colours, others] = [layer, 1 - layer].map(|layer| {
        let cel = &file.cel(file.layer_ref(layer).unwrap(), 0).unwrap().kind;
        let ::aseprite::CelKind::Compressed { pixels, x, y, .. } = cel else { unreachable!() };
        let cel =
            RgbaImage::from_raw(pixels.width.into(), pixels.height.into(), pixels.data.clone())
                .unwrap();
        let mut colours = RgbaImage::new(file.width().into(), file.height().into());
        image::imageops::replace(&mut colours, &cel, (*x).into(), (*y).into());
        colours
    });
    let saturation = |&Rgba([red, green, blue, _]): &Rgba<u8>| {
        f64::from(red.max(green).max(blue)) / 255.0 - f64::from(red.min(green).min(blue)) / 255.0
    };

    let (found, wanted) = (built.sprite(name), open(path.with_extension("png")));
    for (x, y, colour @ &Rgba([red, green, blue, _])) in colours.enumerate_pixels() {
        let is_tie = green == red.min(blue);
        let (old, new) = (saturation(colour), saturation(others.get_pixel(x, y)));
        let tolerance = u8::from(old * new / old != new);
        let (found, wanted) = (found.get_pixel(x, y), wanted.get_pixel(x, y));
        let is_right = (0..3).all(|channel| found[channel].abs_diff(wanted[channel]) <= tolerance);
        assert!(
            found[3] == wanted[3] && (is_right || is_tie || found[3] == 0),
            "{name} at ({x}, {y})"
        );
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn real_files_match_their_reference_pictures() {
    let built = build_corpus("asefile");
    let has = |name: &String| built.manifest.sprites.id(name).is_some();
    // These are named after a sprite, and show one of its layers, tilesets or another size.
    let others = ["layers_and_tags.png", "tileset.png", "util_extrude.png"];
    let mut matched = 0;
    for (file, path) in files_under(&corpus("aseprite/asefile")) {
        let stem = file.strip_suffix(".png").filter(|_| !others.contains(&file.as_str()));
        let Some(stem) = stem else { continue };
        let numbered = stem.rsplit_once("_0").map(|(name, number)| (name, number.parse::<u8>()));
        let names = match numbered {
            Some(("indexed", _)) => vec!["indexed/0".into(), "indexed".into()],
            Some((name, Ok(number))) => vec![format!("{name}/{}", number - 1)],
            _ => vec![stem.to_owned(), format!("{stem}/0")],
        };
        if let Some(name) = names.iter().find(|name| has(name)) {
            match name.as_str() {
                "blend_hue" => assert_same_but_for_ties(&built, name, 1),
                "blend_saturation" | "blend_saturation_bug" => {
                    assert_same_but_for_ties(&built, name, 0);
                }
                _ => assert_same(&built.sprite(name), &open(path), &file),
            }
            matched += 1;
        }
    }
    assert_eq!(matched, 39);
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn files_written_from_the_specification_have_their_expected_values() {
    let built = build_corpus("generated");
    let expected = [
        ("cel_opacity", Rgba([255, 0, 0, 128])),
        ("hidden_group", CLEAR),
        ("reference_layer", CLEAR),
        ("z_index", RED),
        ("icc", RED),
        ("pixel_ratio", RED),
    ];
    for (name, colour) in expected {
        assert!(built.sprite(name).pixels().all(|&pixel| pixel == colour), "{name}");
    }
    assert!(built.sprite("tile_xflip").pixels().eq(&[BLUE, RED]));
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn aseprite_s_own_test_sprites_load() {
    let animations = build_corpus("aseprite").manifest.animations;
    let frames = |name| animations.get(name).unwrap().frames.len();
    assert_eq!(["tags3/forward", "tags3/reverse", "tags3/pingpong"].map(frames), [4, 4, 6]);
}

#[test]
fn a_replacement_goes_to_the_original_in_its_own_format() {
    let studio = Studio::new("[themes.x]");
    studio.write("assets/hero.aseprite", saved(&film(&[RED, GREEN].map(|one| solid(4, 4, one)))));
    let built =
        studio.draw("hero", &solid(2, 2, RED)).draw("themes/x/hero", &solid(2, 2, BLUE)).build();
    assert_eq!(built.themed_sprite("x", "hero"), solid(2, 2, BLUE));
    assert_eq!(built.themed_sprite("x", "hero/0"), solid(4, 4, RED));
}

#[test]
fn each_cell_of_a_sliced_file_keeps_the_file_s_animations() {
    let frames =
        [[RED, GREEN], [BLUE, RED]].map(|cells| sheet(&cells.map(|one| solid(2, 2, one)), 2));
    let mut file = film(&frames);
    file.add_tag("glow", 0..=1, LoopDirection::Forward).unwrap();
    let studio = Studio::new("[[assets]]\nmatch = '*'\nslice = [2, 2]");
    let built = studio.write("assets/a.aseprite", saved(&file)).build();
    let second = built.manifest.animations.get("a/glow/1").unwrap();
    let shown = Vec::from_iter(second.frames.iter().map(|frame| built.sprite(frame)));
    assert_eq!(
        (&shown[..], &second.ms[..]),
        (&[solid(2, 2, GREEN), solid(2, 2, RED)][..], &[10, 20][..])
    );
}

#[test]
fn many_frames_of_a_full_screen_build() {
    let mut file = AsepriteFile::new(1920, 1080, ColorMode::Rgba);
    let layer = file.add_layer("art");
    for number in 0..33 {
        let frame = file.add_frame(10);
        file.set_cel(layer, frame, pixels(&solid(2, 2, Rgba([number, 0, 0, 255]))), 9, 9).unwrap();
    }
    let built = build(&file);
    assert_eq!(*built.sprite("a/32").get_pixel(9, 9), Rgba([32, 0, 0, 255]));
}

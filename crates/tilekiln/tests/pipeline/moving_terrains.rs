use std::time::Duration;

use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::pieces::{BOTH, GRID};

/// The colour in the middle of a map of `t` at each of these times, which both sets agree on.
fn colours<const N: usize>(built: &Built, times: [u64; N]) -> [Rgba<u8>; N] {
    let map = built.terrain_map(3, |_| "t");
    times.map(|ms| {
        let [blob, dual] =
            BOTH.map(|tiling| built.ground(&map, tiling, Duration::from_millis(ms)).at(1.2, 1.2));
        assert_eq!(blob, dual);
        blob
    })
}

fn plain(colour: Rgba<u8>) -> RgbaImage {
    diamond([64, 32], |_, _| colour)
}

#[test]
fn an_animation_as_a_piece_makes_tiles_that_play_it() {
    let studio = Studio::new(&format!(
        "{GRID}frame_ms = [50, 200, 50]\n[terrains.t]\njoins = 'none'\npieces = {{ 'wave*' = '' }}"
    ));
    let built = studio
        .draw("wave_1", &plain(RED))
        .draw("wave_2", &plain(GREEN))
        .draw("wave_3", &plain(BLUE))
        .build();
    assert_eq!(built.manifest.terrains.get("t").unwrap().blob[0], ["t#blob-0-0"]);
    assert_eq!(colours(&built, [0, 49, 50, 249, 250, 300]), [RED, RED, GREEN, GREEN, BLUE, RED]);
    assert_eq!(built.manifest.animations.len(), 1);
}

#[test]
fn pieces_of_different_lengths_keep_their_own_times_and_a_still_one_has_no_frames() {
    let settings = |ms: u32| {
        format!(
            "{GRID}[[assets]]\nmatch = 'a_*'\nframe_ms = 100\n[[assets]]\nmatch = 'b_*'\nframe_ms = {ms}\n\
                 [terrains.t]\njoins = 'none'\npieces = {{ a = '', b = '', c = '' }}"
        )
    };
    let studio = Studio::new(&settings(150));
    for (name, colour) in [("a_0", RED), ("a_1", GREEN), ("b_0", RED), ("b_1", BLUE), ("c", RED)] {
        studio.draw(name, &plain(colour));
    }
    let manifest = studio.build().manifest;
    let times = |variant| {
        manifest
            .sprites
            .get(&format!("t#blob-0-{variant}"))
            .unwrap()
            .animation
            .clone()
            .map(|one| one.ms)
    };
    assert_eq!([0, 1, 2].map(times), [Some(vec![100; 6]), Some(vec![150; 4]), None]);
    assert!(studio.settings(&settings(101)).error().contains("over 64 frames"));
}

#[test]
fn frame_ms_makes_frames_of_a_sheet_s_variants_which_share_one_rectangle_and_one_grain() {
    let studio = Studio::new(&format!(
        "{GRID}terrain = 'single'\nthickness = 0\nframe_ms = 80\n[themes.grainy]\nnoise = 20"
    ));
    let mut splash = padded(&plain(RED), [0, 8, 0, 0]);
    studio.draw("t", &splash);
    splash.put_pixel(32, 1, BLUE);
    assert_eq!(
        studio
            .draw("t~2", &splash)
            .draw("t~3", &padded(&plain(GREEN), [0, 8, 0, 0]))
            .check()
            .findings,
        []
    );
    let built = studio.build();
    assert_eq!(colours(&built, [0, 80, 160, 240]), [RED, RED, GREEN, RED]);

    let frames =
        &built.manifest.sprites.get("t#blob-255-0").unwrap().animation.as_ref().unwrap().frames;
    let place = |name: &String| {
        built.manifest.sprites.get(name).map(|sprite| (sprite.offset, sprite.rect.size))
    };
    assert!(frames.len() == 3 && frames.iter().all(|frame| place(frame) == place(&frames[0])));
    let face =
        |frame: usize| cropped(&built.themed_sprite("grainy", &frames[frame]), [16, 16, 32, 16]);
    assert_same(&face(1), &face(0), "the still part of the second frame");
}

#[test]
fn times_for_every_sprite_leave_a_terrain_s_variants_as_they_are() {
    let studio = Studio::new(&format!(
        "{GRID}frame_ms = 80\n[[assets]]\nmatch = 't.png'\nterrain = 'single'"
    ));
    let built =
        studio.draw("t", &plain(RED)).draw("t~2", &plain(BLUE)).draw("fire_0", &plain(RED)).build();
    assert_eq!(built.manifest.terrains.get("t").unwrap().blob[0].len(), 2);
    let three = studio.read("config/tilekiln.toml") + "\nframe_ms = [1, 2, 3]";
    assert_eq!(studio.settings(&three).finding().rule, Rule::FrameTimes);
}

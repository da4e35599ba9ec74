//! Pages that are filtered, and what is trimmed from them.

use fastrand::Rng;
use image::imageops;
use tilekiln_runtime::Size;
use tilekiln_testkit::*;

pub fn disc(side: u32, colour: Rgba<u8>) -> RgbaImage {
    let from_centre = |at: u32| (2 * at + 1).abs_diff(side).pow(2);
    RgbaImage::from_fn(side, side, |x, y| {
        if from_centre(x) + from_centre(y) <= side * side { colour } else { CLEAR }
    })
}

/// A mip level as an engine makes it: plain means, whatever the alpha.
fn engine_mip(page: &RgbaImage, level: u32) -> RgbaImage {
    let side = 1 << level;
    RgbaImage::from_fn(page.width() / side, page.height() / side, |x, y| {
        let block = cropped(page, [x * side, y * side, side, side]);
        Rgba([0, 1, 2, 3].map(|channel| {
            (block.pixels().map(|pixel| u32::from(pixel[channel])).sum::<u32>() / (side * side))
                as u8
        }))
    })
}

#[test]
fn an_engine_s_mipmaps_of_a_white_disc_have_no_dark_fringe() {
    for keys in [
        "extrude = 8",
        "extrude = 0\npadding = 16",
        "trim = false",
        "trim_margin = 5\nalign = 8",
        "power_of_two = true\nextrude = 4",
    ] {
        let studio = Studio::new(&format!("[atlas]\n{keys}"));
        for side in [40, 57, 64] {
            studio.draw(&side.to_string(), &padded(&disc(side, Rgba([255; 4])), [6; 4]));
        }
        let page = &studio.build().pages["default"][0];
        for level in 1..=3 {
            let darkest = engine_mip(page, level)
                .pixels()
                .filter(|pixel| pixel[3] > 0)
                .map(|pixel| pixel[0])
                .min();
            assert_eq!(darkest, Some(255), "level {level} with {keys}");
        }
    }
}

#[test]
fn a_still_body_is_steady_in_the_mipmaps_of_aligned_frames() {
    let (studio, body) =
        (Studio::new("[atlas]\nalign = 2\nextrude = 2"), speckled(&mut Rng::with_seed(0), 12, 12));
    for frame in 0..6 {
        let mut art = padded(&body, [10; 4]);
        art.put_pixel(frame, 6 - frame, RED);
        studio.draw(&frame.to_string(), &art);
    }
    let built = studio.build();
    let mip = engine_mip(&built.pages["default"][0], 1);
    let bodies = Vec::from_iter(built.manifest.sprites.iter().map(|(.., sprite)| {
        let [x, y] = [
            sprite.rect.origin.x + 10 - sprite.offset.x,
            sprite.rect.origin.y + 10 - sprite.offset.y,
        ];
        cropped(&mip, [x as u32 / 2, y as u32 / 2, 6, 6])
    }));
    assert!(bodies.iter().all(|body| *body == bodies[0]));
}

#[test]
fn trimming_keeps_a_margin_and_drops_what_is_under_the_threshold() {
    let mut art = padded(&solid(32, 32, RED), [240; 4]);
    [2, 509].into_iter().for_each(|at| art.put_pixel(at, at, Rgba([9, 9, 9, 1])));
    let side = |keys: &str| {
        Studio::new(&format!("[atlas]\n{keys}"))
            .draw("a", &art)
            .build()
            .manifest
            .sprites
            .get("a")
            .unwrap()
            .rect
            .size
            .width
    };
    assert_eq!(
        ["", "trim_threshold = 2", "trim_threshold = 2\ntrim_margin = 3", "trim_margin = 9"]
            .map(side),
        [508, 32, 38, 512]
    );
}

#[test]
fn colour_under_no_alpha_can_be_kept() {
    let data =
        RgbaImage::from_fn(5, 4, |x, y| Rgba([x as u8, y as u8, 7, if x == 2 { 255 } else { 0 }]));
    let studio = Studio::new("[[assets]]\nmatch = 'data.png'\nkeep_hidden = true");
    assert_eq!(studio.draw("data", &data).draw("other", &solid(3, 3, RED)).check().findings, []);
    assert_eq!(studio.build().sprite("data"), data);
}

#[test]
fn a_page_s_own_edge_needs_no_extrusion() {
    for (keys, [width, height]) in
        [("max_size = 256", [256, 128]), ("power_of_two = true", [128, 128])]
    {
        let art = imageops::resize(
            &speckled(&mut Rng::with_seed(0), 4, 4),
            width,
            height,
            imageops::Nearest,
        );
        let built = Studio::new(&format!("[atlas]\ntrim = false\n{keys}")).draw("a", &art).build();
        assert_eq!(built.manifest.pages[0].size, Size::new(width as i32, height as i32));
        assert_same(&built.sprite("a"), &art, keys);
    }
}

#[test]
fn a_scale_that_does_not_suit_the_tile_is_told_the_nearest_that_does() {
    for (tile, nearest) in [([100, 50], "0.6"), ([36, 18], "0.5556"), ([34, 34], "1")] {
        let with = |scale| Studio::new(&format!("grid.tile = {tile:?}\natlas.scales = [{scale}]"));
        let error = with("0.5").error();
        assert!(error.ends_with(&format!("such as {nearest}")), "{error}");
        assert_eq!(with(nearest).check().findings, []);
    }
}

#[test]
fn settings_that_can_t_be_met_name_their_cause() {
    for (keys, cause) in [
        ("scales = [0.37]", "between pixels"),
        ("scales = [nan]", "range"),
        ("scales = [-1]", "range"),
        ("scales = []", "empty"),
        ("scales = [0.0625]", "would not meet"),
        ("align = 3\npower_of_two = true", "no multiple of 3"),
        ("mipmaps = 6\nmax_size = 32", "multiple of 64"),
    ] {
        let error = Studio::new(&format!("{ISO}[atlas]\n{keys}")).error();
        assert!(error.contains(cause) && error.contains("tilekiln.toml:"), "{error}");
    }
    if cfg!(not(feature = "gpu")) {
        assert!(Studio::new("atlas.formats = ['bc7']").error().contains("`gpu` feature"));
    }
}

#[test]
fn a_new_trim_threshold_trims_anew() {
    let studio = Studio::new("");
    studio.draw("a", &sheet(&[5, 50, 255].map(|alpha| solid(1, 1, Rgba([9, 9, 9, alpha]))), 3));
    for (threshold, width) in [(10, 2), (100, 1)] {
        let built = studio.settings(&format!("atlas.trim_threshold = {threshold}")).build();
        assert_eq!(built.manifest.sprites.get("a").unwrap().rect.size.width, width);
    }
}

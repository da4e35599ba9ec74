//! What `init` makes of sheets, and what it leaves as a question.

use image::imageops;
use tilekiln::tools::{GridChoice, Initialised, init};
use tilekiln_runtime::Size;
use tilekiln_testkit::*;

const SQUARE: GridChoice = GridChoice::Square(Size::new(16, 16));

fn with_houses() -> Studio {
    let studio = Studio::without_settings();
    ('a'..='l').for_each(|letter| _ = studio.draw(&format!("houses/house{letter}"), &block(16)));
    studio
}

fn initialised(studio: &Studio, grid: GridChoice) -> Initialised {
    let done = init(&studio.project(), grid).unwrap();
    assert!(studio.read("config/tilekiln.toml").lines().count() <= 120);
    done
}

fn is_asked_about(done: &Initialised, file: &str) -> bool {
    done.questions.iter().any(|question| question.files.contains(file))
}

#[test]
fn a_building_with_wings_stays_whole() {
    let mut tower = RgbaImage::new(96, 84);
    for (x, y) in [(0, 0), (1, 0), (2, 0), (0, 1), (0, 2)] {
        imageops::overlay(&mut tower, &block(36), 32 + 16 * (x - y), 8 * (x + y));
    }
    let studio = with_houses();
    initialised(studio.draw("houses/tower", &tower), GridChoice::Infer);
    assert_eq!(studio.build().sprite("houses/tower").dimensions(), (96, 84));
}

#[test]
fn a_flat_strip_is_cut_or_asked_about_and_never_stands_on_many_cells() {
    let studio = with_houses();
    let patch = padded(&prism([24, 12], [1, 1], 0), [4, 9, 4, 2]);
    studio
        .draw("houses/dirt_road", &sheet(&vec![patch; 24], 24))
        .draw("houses/hall", &prism([32, 16], [2, 2], 16));
    let done = initialised(
        studio.draw("houses/banner", &padded(&solid(764, 20, RED), [2, 3, 2, 0])),
        GridChoice::Infer,
    );
    let manifest = studio.build().manifest;
    let footprint = |name| manifest.sprites.get(name).expect(name).footprint;
    assert_eq!(
        ["houses/dirt_road/23", "houses/banner", "houses/hall"].map(footprint),
        [[1, 1], [1, 1], [2, 2]].map(Into::into)
    );
    assert!(
        is_asked_about(&done, "houses/banner.png") && !is_asked_about(&done, "houses/hall.png")
    );
    assert!(done.advice[0].contains("Of 15 files"), "{}", done.advice[0]);
}

#[test]
fn a_sheet_that_is_ruled_into_cells_is_asked_about() {
    let mut ruled = RgbaImage::from_fn(97, 71, |x, _| if x % 29 == 0 { RED } else { CLEAR });
    imageops::overlay(&mut ruled, &solid(20, 60, BLUE), 4, 9);
    let done = initialised(with_houses().draw("hills", &ruled), GridChoice::Infer);
    let question = done.questions.iter().find(|question| question.text.contains("may be sheets"));
    assert!(question.unwrap().files.contains("hills.png"));
}

#[test]
fn strips_alone_show_the_tile_with_or_without_footprints_in_their_names() {
    for stem in ["shed", "shed_1x1"] {
        let studio = Studio::without_settings();
        for (letter, count) in [('a', 2), ('b', 4), ('c', 4), ('d', 8)] {
            studio
                .draw(&format!("{stem}_{letter}"), &sheet(&vec![block(8); count as usize], count));
        }
        let done = initialised(&studio, GridChoice::Infer);
        assert_eq!((done.report.summary.verified, done.questions.len()), (18, 0), "{stem}");
    }
}

#[test]
fn no_rule_is_waived_for_what_may_be_a_sheet() {
    let studio = with_houses();
    let uneven = sheet(
        &[prism([32, 16], [1, 1], 40), solid(32, 56, RED), padded(&block(0), [0, 40, 0, 0])],
        3,
    );
    let done = initialised(
        studio.draw("houses/odd", &padded(&sheet(&[uneven.clone(), uneven], 2), [0, 0, 5, 0])),
        GridChoice::Infer,
    );
    assert!(is_asked_about(&done, "houses/odd.png"));
    assert!(!studio.read("config/tilekiln.toml").contains("allow = ["));
}

#[test]
fn a_large_sheet_of_frames_is_cut_by_its_repetition() {
    let frame = |index: u32| padded(&solid(20 + index % 7, 50, RED), [50, 50, 58 - index % 7, 28]);
    let studio = with_houses();
    initialised(
        studio.draw("hero", &sheet(&Vec::from_iter((0..256).map(frame)), 16)),
        GridChoice::Infer,
    );
    assert_same(&studio.build().sprite("hero/255"), &frame(255), "the last frame");
}

#[test]
fn a_pack_for_another_tile_is_scaled_and_marked_as_a_guess() {
    let studio = Studio::without_settings();
    for (folder, tile, count) in [("land", [132, 66], 12), ("roads", [100, 50], 6)] {
        (0..count)
            .for_each(|n| _ = studio.draw(&format!("{folder}/{n}"), &prism(tile, [1, 1], 3 * n)));
    }
    let done = initialised(&studio, GridChoice::Infer);
    assert!(studio.read("config/tilekiln.toml").contains("scale = 1.32"));
    assert_eq!((done.report.summary.verified, is_asked_about(&done, "roads/0.png")), (18, true));
}

#[test]
fn front_back_left_and_right_are_facings_in_a_page_however_large_the_game() {
    let studio = Studio::without_settings();
    let letters = |number: u8| {
        format!("{}{}", char::from(b'a' + number / 26), char::from(b'a' + number % 26))
    };
    for number in 0..60 {
        for way in ["front", "back", "left", "right"] {
            let name = format!("sprites/{}_{way}", letters(number));
            for ending in ["", "_walk.000", "_walk.001"] {
                studio
                    .draw(&format!("{name}{ending}"), &padded(&solid(12, 20, RED), [2, 12, 2, 0]));
            }
        }
        (0..10).for_each(|frame| {
            _ = studio.draw(
                &format!("animations/effect_{}_{frame:02}", letters(number)),
                &solid(64, 64, BLUE),
            );
        });
    }
    assert_eq!(initialised(&studio, SQUARE).report.findings, []);
    let manifest = studio.build().manifest;
    assert_eq!((manifest.facings.len(), manifest.animations.len()), (120, 4 * 60 + 60));
    assert_eq!(
        manifest.animations.get("sprites/ab_walk/s").unwrap().frames[1],
        "sprites/ab_front_walk.001"
    );
}

#[test]
fn blank_cells_are_not_counted_as_guarded() {
    let studio = Studio::new("[[assets]]\nmatch = '*'\nslice = [4, 4]");
    crate::lock::accept_all(studio.draw("a", &padded(&solid(4, 4, RED), [0, 0, 28, 28])));
    let summary = studio.check().summary;
    assert_eq!((summary.not_judged, summary.guarded), (1, 1));
}

#[test]
fn an_old_gamma_leaves_no_warning() {
    let mut file = Vec::new();
    let mut encoder = ::png::Encoder::new(&mut file, 16, 16);
    encoder.set_source_gamma(::png::ScaledFloat::new(1.0 / 1.8));
    encoder.write_header().unwrap().write_image_data(&[90; 256]).unwrap();
    let studio = Studio::without_settings();
    assert_eq!(initialised(studio.write("assets/old.png", file), SQUARE).report.findings, []);
}

#[test]
fn four_evenly_spaced_letters_are_a_question() {
    let letter = |bar| {
        RgbaImage::from_fn(16, 16, |x, y| {
            let is_inked = (2..14).contains(&x)
                && (1..15).contains(&y)
                && (!(5..11).contains(&x) || y / 3 == bar);
            if is_inked { RED } else { Rgba([0; 4]) }
        })
    };
    let studio = Studio::without_settings();
    studio.draw("logo", &sheet(&[0, 2, 4, 1].map(letter), 4));
    assert!(is_asked_about(&initialised(&studio, SQUARE), "logo.png"));
}

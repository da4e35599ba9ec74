//! An Aseprite file's tags, slices and times.

use ::aseprite::{LoopDirection, NinePatch, Slice, SliceKey};
use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::aseprite::{film, saved};
use crate::facings::facings;

fn slice(name: &str, [x, y, width, height]: [u32; 4], pivot: [i32; 2]) -> Slice {
    let nine_patch =
        Some(NinePatch { center_x: 1, center_y: 1, center_width: 1, center_height: 1 });
    let key = SliceKey {
        frame: 0,
        x: x as i32,
        y: y as i32,
        width,
        height,
        pivot: Some(pivot.into()),
        nine_patch,
    };
    Slice {
        name: name.into(),
        keys: vec![key],
        has_nine_patch: true,
        has_pivot: true,
        user_data: None,
    }
}

pub fn with_pivots(art: &RgbaImage, pivots: [(&str, [i32; 2]); 2]) -> Vec<u8> {
    let mut file = film(std::slice::from_ref(art));
    pivots.into_iter().for_each(|(name, pivot)| file.add_slice(slice(name, [0, 0, 4, 4], pivot)));
    saved(&file)
}

#[test]
fn of_several_slices_only_the_one_named_anchor_speaks_for_the_canvas() {
    let (studio, art) = (Studio::new(""), solid(8, 8, RED));
    let sprite = |second| {
        let file = with_pivots(&art, [("hand", [1, 1]), (second, [2, 7])]);
        let sprite =
            studio.write("assets/a.ase", file).build().manifest.sprites.get("a").unwrap().clone();
        (<[i32; 2]>::from(sprite.anchor), sprite.nine_slice.is_some())
    };
    assert_eq!(sprite("anchor"), ([2, 7], true));
    assert_eq!(sprite("feet"), ([4, 4], false));
    assert_eq!(studio.finding().rule, Rule::AmbiguousPivot);
}

#[test]
fn slices_are_regions_in_every_frame() {
    let frames =
        [[RED, GREEN], [BLUE, RED]].map(|cells| sheet(&cells.map(|one| solid(4, 4, one)), 2));
    let mut file = film(&frames);
    file.add_slice(slice("button", [0, 0, 4, 4], [0, 0]));
    file.add_slice(slice("edge", [4, 0, 5, 4], [2, 3]));
    let studio = Studio::new("[[assets]]\nmatch = '*'\nregions = true");
    let built = studio.write("assets/ui.ase", saved(&file)).build();
    assert_eq!(
        built.manifest.animations.get("ui/edge").unwrap().frames,
        ["ui/edge/0", "ui/edge/1"]
    );
    assert_same(&built.sprite("ui/edge/0"), &padded(&solid(4, 4, GREEN), [0, 0, 1, 0]), "edge");
    let sprite = built.manifest.sprites.get("ui/edge/1").unwrap();
    assert_eq!((sprite.anchor, sprite.nine_slice), ([2, 3].into(), Some([1, 1, 3, 2].into())));
}

#[test]
fn a_tag_plays_the_repeats_of_those_within_it() {
    let mut file = film(&vec![solid(1, 1, RED); 5]);
    file.add_tag("all", 0..=4, LoopDirection::Forward).unwrap();
    file.add_tag_with("spin", 1..=2, LoopDirection::Forward, 3).unwrap();
    let manifest = Studio::new("").write("assets/a.ase", saved(&file)).build().manifest;
    assert_eq!(
        manifest.animations.get("a/all").unwrap().frames,
        [0, 1, 2, 1, 2, 1, 2, 3, 4].map(|frame| format!("a/{frame}"))
    );
}

#[test]
fn a_frame_with_no_time_has_the_header_s() {
    let mut file = film(&[solid(1, 1, RED)]);
    file.add_frame(0);
    let mut bytes = saved(&file);
    bytes[18..20].copy_from_slice(&150_u16.to_le_bytes());
    let manifest = Studio::new("").write("assets/a.ase", bytes).build().manifest;
    assert_eq!(manifest.animations.get("a").unwrap().ms, [10, 150]);
}

#[test]
fn tags_are_facings_and_have_settings_by_their_names() {
    let mut file =
        film(&[RED, GREEN, BLUE, RED].map(|colour| padded(&solid(1, 1, colour), [1, 0, 0, 0])));
    file.add_tag("hit up", 0..=1, LoopDirection::Forward).unwrap();
    file.add_tag("hit right", 2..=3, LoopDirection::Forward).unwrap();
    let studio = Studio::new(
        "[[assets]]\nsprites = 'a/hit *'\npattern = '* {facing}'\nfacings = { n = 'up', e = 'right' }\n\
         mirror = true\nplay = 'once'",
    );
    let built = studio.write("assets/a.ase", saved(&file)).build();
    assert_eq!(studio.check().findings, []);
    assert_eq!(facings(&built.manifest, "a/hit"), "n=a/hit/n e=a/hit/e w=a/hit/w");
    let animation = |name| built.manifest.animations.get(name).unwrap();
    assert_eq!(animation("a/hit/e"), animation("a/hit right"));
    assert_eq!((&animation("a/hit/w").ms[..], animation("a/hit/w").loops), (&[30, 40][..], false));
    assert_eq!(built.sprite("a/hit/w/0"), padded(&solid(1, 1, BLUE), [0, 0, 1, 0]));
}

//! Art that is right gets no error, and the slips that look like it are still caught.

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;
use tilekiln::{Level, Rule};
use tilekiln_testkit::*;

use crate::id_histories::square_tmx;
use crate::rules::iso;

/// A block of this width, on a canvas of 32×32 px.
fn house(width: u32, left: u32, lift: u32) -> RgbaImage {
    let art = prism([width, width / 2], [1, 1], 10);
    padded(&art, [left, 32 - lift - art.height(), 32 - width - left, lift])
}

#[test]
fn with_auto_a_house_that_stands_back_in_its_lot_is_not_judged_and_a_slip_is() {
    let studio = iso("base = 'auto'");
    for (width, left, lift) in [(24, 4, 2), (28, 0, 1), (28, 4, 1), (28, 2, 2), (20, 6, 0)] {
        let report = studio.draw("a", &house(width, left, lift)).check();
        assert_eq!(
            (report.findings, report.summary.not_judged),
            (vec![], 1),
            "{width} {left} {lift}"
        );
    }
    for [x, y] in [[0, -1], [0, -2], [0, 1], [2, 0], [-4, 0], [-2, -1], [3, -2], [4, 0], [0, 6]] {
        let findings = studio.draw("a", &shifted(&house(32, 0, 0), x, y)).check().findings;
        let rule = findings.first().map(|finding| finding.rule);
        assert!(matches!(rule, Some(Rule::BaseOffGrid | Rule::BaseSuspect)), "{x} {y}");
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn few_of_cytopia_s_buildings_get_a_base_finding() {
    let studio = Studio::without_settings();
    let mut settings = String::from("grid.tile = [32, 16]\nrules.canvas-off-grid = 'allow'\n");
    let truth = fs::read_to_string(corpus("games/cytopia/truth.tsv")).unwrap();
    let rows = Vec::from_iter(truth.lines().filter(|row| row.starts_with("buildings/")));
    for row in &rows {
        let [file, width, x, y] = Vec::from_iter(row.split('\t'))[..] else { panic!("{row}") };
        let path = corpus("games/cytopia").join(file);
        let height = open(&path).height();
        studio.write(&format!("assets/{file}"), fs::read(path).unwrap());
        settings += &format!(
            "[[assets]]\nmatch = '{file}'\nslice = [{width}, {height}]\nfootprint = [{x}, {y}]\nbase = 'auto'\n"
        );
    }
    let report = studio.settings(&settings).check();
    let files = BTreeSet::from_iter(report.findings.iter().map(|finding| &finding.file));
    println!("{} of {}; {}", files.len(), rows.len(), report.summary);
    assert!(100 * files.len() <= 4 * rows.len(), "{:#?}", report.findings);
}

/// A terrain of 16 pieces, each with the sides that it joins.
fn terrain_of(tile: [u32; 2], pieces: &[(String, RgbaImage)]) -> Studio {
    let lines = pieces.iter().enumerate().map(|(index, (at, _))| format!("'p/{index}' = '{at}'\n"));
    let studio = Studio::new(&format!(
        "grid.tile = {tile:?}\n[[assets]]\nmatch = '**'\nbase = 'free'\n[terrains.t]\njoins = 'sides'\n[terrains.t.pieces]\n{}",
        String::from_iter(lines)
    ));
    pieces
        .iter()
        .enumerate()
        .for_each(|(index, (_, art))| _ = studio.draw(&format!("p/{index}"), art));
    studio
}

/// `bits` has the bit of `n`, `e`, `s` and `w`.
fn sides(mask: u32, bits: [u32; 4]) -> String {
    let joined = ["n", "e", "s", "w"].into_iter().zip(bits).filter(|(_, bit)| mask & bit != 0);
    Vec::from_iter(joined.map(|(side, _)| side)).join(" ")
}

fn errors(studio: &Studio) -> Vec<tilekiln::Finding> {
    studio.check().findings.into_iter().filter(|finding| finding.level == Level::Error).collect()
}

/// As shipped they pass. With two of them swapped, writing what the help says makes them pass again.
fn assert_only_a_swap_is_an_error(
    tile: [u32; 2],
    mut pieces: Vec<(String, RgbaImage)>,
    what: &str,
) {
    assert_eq!(errors(&terrain_of(tile, &pieces)), [], "{what}");
    let place = |slot: &str| pieces.iter().position(|(at, _)| at == slot).unwrap();
    let (one, other) = (place("n s"), place("e w"));
    (pieces[one].0, pieces[other].0) = ("e w".into(), "n s".into());
    let findings = errors(&terrain_of(tile, &pieces));
    assert_eq!(findings.len(), 2, "{what}: {findings:#?}");
    for finding in findings {
        let index: usize =
            finding.file.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap();
        pieces[index].0 = finding.help.split('"').nth(1).unwrap().into();
    }
    assert_eq!(errors(&terrain_of(tile, &pieces)), [], "{what}");
}

/// Cobbles with a pale kerb. Dead ends are round, and bends are cut across the diagonal.
fn cobbles(mask: u32, rng: &mut Rng) -> RgbaImage {
    RgbaImage::from_fn(32, 16, |x, y| {
        let (across, down) = ((x as f32 - 15.5) / 16.0, (y as f32 - 7.5) / 8.0);
        let (east, south) = (across + down, down - across);
        let outward = [-south, east, south, -east];
        let on_sides = |is_joined: bool| {
            (0..4)
                .filter(move |side| (mask >> side & 1 == 1) == is_joined)
                .map(move |side| outward[side])
        };
        let from_middle = match mask.count_ones() {
            0 | 1 if on_sides(true).all(|out| out < 0.0) => east.hypot(south),
            2 if ![5, 10].contains(&mask) => 1.0 - on_sides(true).sum::<f32>(),
            _ => on_sides(false).fold(0.0, f32::max),
        };
        let grey = rng.u8(..30) + if from_middle > 0.87 { 155 } else { 100 };
        let is_outside = east.abs().max(south.abs()).max(from_middle) > 1.0;
        if is_outside { CLEAR } else { Rgba([grey, grey - 4, grey - 12, 255]) }
    })
}

#[test]
fn a_road_whose_open_sides_are_drawn_in_several_ways_is_in_its_slots() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let pieces = (0..16).map(|mask| (sides(mask, [1, 2, 4, 8]), cobbles(mask, &mut rng)));
        assert_only_a_swap_is_an_error([32, 16], pieces.collect(), &format!("seed {seed}"));
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn shipped_hills_mountains_and_roads_are_in_their_slots() {
    for (name, height) in [("hills", 48), ("mountains", 66)] {
        let sheet = open(corpus(&format!("games/freeciv/amplio2/{name}.png")));
        let cell =
            |at: u32| cropped(&sheet, [1 + at % 4 * 97, 1 + at / 4 * (height + 1), 96, height]);
        let pieces = (0..16).map(|at| (sides(at, [2, 8, 4, 1]), cell(at)));
        assert_only_a_swap_is_an_error([96, 48], pieces.collect(), name);
    }
    for name in ["Country", "European", "dirt", "paved"] {
        let strip = open(corpus(&format!("games/cytopia/roads/road_1x1_{name}.png")));
        let pieces =
            (0..16).map(|at| (sides(at, [2, 1, 8, 4]), cropped(&strip, [32 * at, 0, 32, 23])));
        assert_only_a_swap_is_an_error([32, 16], pieces.collect(), name);
    }
}

#[test]
fn a_tileset_of_one_row_may_grow_wider_and_one_of_two_may_not() {
    for (saved_height, height, is_sound) in [(8, 8, true), (8, 16, true), (16, 16, false)] {
        let studio =
            Studio::new("grid = { shape = 'square', tile = [8, 8] }\nmaps = [{ match = '*.tmx' }]");
        let tileset = format!(
            "<tileset firstgid='1' name='t' tilewidth='8' tileheight='8'><image source='t.png' width='16' height='{saved_height}'/></tileset>"
        );
        studio.write(
            "assets/m.tmx",
            square_tmx([2, 1], &(tileset + &tile_layer("l", [2, 1], &[1, 2]))),
        );
        let findings = studio.draw("t", &solid(24, height, RED)).check().findings;
        assert_eq!(findings.is_empty(), is_sound, "{findings:#?}");
    }
}

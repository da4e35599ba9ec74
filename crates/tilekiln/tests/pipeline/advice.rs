//! Somebody who does what the report says, entry by entry, until no finding is left.

use std::collections::BTreeSet;

use tilekiln::Rule;
use tilekiln::tools::fix;
use tilekiln_runtime::manifest::Sprite;
use tilekiln_testkit::*;

use crate::rules::iso;

#[derive(Clone, Copy, Debug)]
enum Habit {
    /// Takes the first remedy of the first entry, and builds again.
    OneAtATime,
    /// Pastes every entry's settings, but for waivers of what `fix` mends, and then runs that.
    AllAtOnce,
}

fn paste(studio: &Studio, section: &str) {
    studio.settings(&format!("{}\n{section}", studio.read("config/tilekiln.toml")));
}

fn follow_the_report(studio: &Studio, habit: Habit) -> Built {
    for _round in 0..30 {
        if studio.project().build().unwrap().findings.is_empty() {
            return studio.build();
        }
        let listing = studio.report_block("listing");
        let entries = listing["entries"].as_array().unwrap().iter();
        let remedies =
            entries.map(|entry| entry["remedies"][0]["text"].as_str().expect("each has a remedy"));
        let count = if matches!(habit, Habit::OneAtATime) { 1 } else { usize::MAX };
        let (commands, sections): (Vec<_>, Vec<_>) =
            remedies.take(count).partition(|&remedy| remedy == "tilekiln fix");
        sections.iter().for_each(|section| paste(studio, section));
        if !commands.is_empty() {
            fix(&studio.project(), false).unwrap();
        }
    }
    panic!("{:#?}", studio.check().findings);
}

/// From a sprite's anchor down to the lowest row of its art, which `fix` must not change.
fn depth(art: &RgbaImage, anchor_y: i32) -> i32 {
    let rows = art.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(_, y, _)| y);
    rows.max().unwrap_or(0) as i32 - anchor_y
}

/// Unknown Horizons has each building in the folder of its size, and turns it by the angle in its name.
fn true_footprint(name: &str) -> [i32; 2] {
    let size = name.split_once('/').and_then(|(folder, _)| folder.split_once('x'));
    match size.map(|(x, y)| [x, y].map(|cells| cells.parse().unwrap())) {
        Some([x, y]) if name.ends_with("_45") => [y, x],
        Some(cells) => cells,
        None if name.contains("ts_deep0") => [10, 10],
        None => [1, 1],
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn on_each_real_pack_it_leads_to_the_true_anchors_and_footprints() {
    let packs = [
        ("route1rodent", [32, 16], 0),
        ("scrabling", [32, 16], 0),
        ("kenney_blocks", [112, 64], 0),
        ("kenney_buildings", [132, 66], 1),
        ("kenney_landscape", [132, 66], 1),
        ("kenney_dungeon", [256, 128], 0),
        ("tiled_grass", [64, 32], 16),
        ("unknown_horizons", [64, 32], 0),
    ];
    let mut wrong = Vec::new();
    for (pack, tile, margin) in packs {
        for habit in [Habit::OneAtATime, Habit::AllAtOnce] {
            let studio = Studio::new(&format!("[grid]\ntile = {tile:?}\n"));
            let built = follow_the_report(studio.import(&corpus("iso").join(pack)), habit);
            for (_, name, Sprite { anchor, footprint, .. }) in built.manifest.sprites.iter() {
                let shipped = open(corpus("iso").join(pack).join(format!("{name}.png")));
                let cells @ [x, y] = true_footprint(name);
                let true_y = shipped.height() as i32 - margin - (x + y) * tile[1] / 4;
                let left = |art: &RgbaImage| {
                    art.enumerate_pixels().filter(|one| one.2[3] > 0).map(|one| one.0 as i32).min()
                };
                let art = built.sprite(name);
                let found = (
                    left(&art).map(|x| x - anchor.x),
                    depth(&art, anchor.y),
                    <[i32; 2]>::from(*footprint),
                );
                let wanted = (
                    left(&shipped).map(|x| x - shipped.width() as i32 / 2),
                    depth(&shipped, true_y),
                    cells,
                );
                let height = built.manifest.sprites.get(name).unwrap().size.height;
                if found != wanted || height - anchor.y != shipped.height() as i32 - true_y {
                    wrong.push(format!("{pack} {habit:?} {name}: {found:?}, not {wanted:?}"));
                }
            }
            println!("{pack}, {habit:?}: {}", studio.check().summary);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn level_tiles_on_canvases_of_many_heights_stay_level_with_their_props() {
    for habit in [Habit::OneAtATime, Habit::AllAtOnce] {
        let studio = iso("");
        // Each base is 1 px above the bottom. Only some of the canvases suit the grid as they are.
        for (index, rise) in [7, 7, 7, 7, 15, 4, 5, 10].into_iter().enumerate() {
            studio.draw(&format!("pack/{index}"), &padded(&block(rise), [0, 0, 0, 1]));
        }
        studio.draw("pack/post", &padded(&solid(4, 15, RED), [14, 8, 14, 9]));
        let built = follow_the_report(&studio, habit);
        let depths = built
            .manifest
            .sprites
            .iter()
            .map(|(_, name, sprite)| depth(&built.sprite(name), sprite.anchor.y));
        assert_eq!(BTreeSet::from_iter(depths), [-1, 7].into(), "{habit:?}");
    }
}

#[test]
fn raised_floors_beside_tiles_in_their_place_keep_their_height() {
    let studio = iso("");
    for index in 0..5 {
        studio.draw(&format!("ground/{index}"), &padded(&block(0), [0, 7, 0, 0]));
        studio.draw(&format!("planks/{index}"), &padded(&block(0), [0, 4, 0, 3]));
    }
    let built = follow_the_report(&studio, Habit::AllAtOnce);
    let depth_of =
        |name| depth(&built.sprite(name), built.manifest.sprites.get(name).unwrap().anchor.y);
    assert_eq!(depth_of("ground/0") - depth_of("planks/0"), 3);
}

#[test]
fn a_large_building_that_fills_no_base_gets_its_footprint_and_a_character_does_not() {
    let ragged = |cells: [u32; 2]| {
        let mut art = prism([32, 16], cells, 16);
        let height = art.height();
        for x in 0..art.width() {
            let Some(lowest) = (0..height).rfind(|&y| art.get_pixel(x, y)[3] > 0) else { continue };
            (0..x * 7 % 5).for_each(|up| art.put_pixel(x, lowest - up, CLEAR));
        }
        art
    };
    let studio = iso("");
    studio
        .draw("town/a", &ragged([3, 3]))
        .draw("town/b", &ragged([2, 4]))
        .draw("town/c", &ragged([3, 2]));
    studio.draw("hero", &padded(&solid(6, 30, RED), [29, 18, 29, 16]));
    let sprites = follow_the_report(&studio, Habit::AllAtOnce).manifest.sprites;
    let footprints = sprites.iter().map(|(.., sprite)| <[i32; 2]>::from(sprite.footprint));
    assert_eq!(Vec::from_iter(footprints), [[1, 1], [3, 3], [2, 4], [3, 2]]);
}

#[test]
fn two_waivers_from_the_report_both_hold() {
    let studio = iso("block_height = 3");
    let findings =
        studio.draw("a", &padded(&block(16), [1, 0, 2, 0])).project().build().unwrap().findings;
    let rules = Vec::from_iter(findings.iter().map(|finding| finding.rule));
    assert_eq!(rules, [Rule::BlockHeightMismatch, Rule::OddWidth]);
    for entry in studio.report_block("listing")["entries"].as_array().unwrap() {
        paste(&studio, entry["remedies"][0]["text"].as_str().unwrap());
    }
    assert_eq!(studio.check().findings, []);
    paste(&studio, "[[assets]]\nsprites = 'a'\nallow = []");
    assert_eq!(studio.check().findings.len(), 2);
}

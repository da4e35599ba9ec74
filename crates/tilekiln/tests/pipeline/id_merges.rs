//! Ids after two branches are merged, or a clone is built afresh.

use std::fs;

use tilekiln::Rule;
use tilekiln::tools::{Answer, answer};
use tilekiln_testkit::*;

use crate::ids::*;
use crate::maps::placed;

#[test]
fn two_branches_that_took_one_id_are_told_which_maps_have_it() {
    let studio = example(Rule::IdCollision, true);
    let finding = studio.finding();
    assert!(finding.message.ends_with("which is on `assets/m.tmx`"), "{finding}");
    assert!(finding.help.contains("`tilekiln ids renumber b`"), "{finding}");
    assert_eq!(answer(&studio.project(), &Answer::Renumber("b".into())).unwrap().findings, []);
    let (manifest, map) = studio.map("m");
    assert_eq!(placed(&manifest, &map)[1].0, "a");
}

#[test]
fn a_contested_id_that_no_map_has_goes_to_neither_even_when_a_map_comes_later() {
    let studio = square("terrains.ground = { joins = 'none', pieces = { 'ground/*' = '' } }");
    studio.draw("ground/a", &tile(10)).build();
    paint(&studio, "tiles/ground.blob.tsx", &[46]);
    let base = studio.read(LOCK);
    studio.draw("ground/b", &tile(20)).build();
    let ours = studio.read(LOCK);
    remove(&studio, "ground/b");
    studio.write(LOCK, base).draw("ground/c", &tile(30)).build();
    let merged = ours + &studio.read(LOCK);
    assert_eq!(shown(studio.write(LOCK, &merged).draw("ground/b", &tile(20))), [10]);

    paint(studio.write(LOCK, studio.read(LOCK) + &merged), "tiles/ground.blob.tsx", &[94]);
    assert!(studio.finding().message.ends_with("which two branches gave to different art"));
}

#[test]
fn a_line_that_a_merge_has_left_gives_its_id_to_nothing() {
    let studio = painted();
    let old = studio.read(LOCK);
    rename(&studio, "a", "z");
    studio.build();
    let (manifest, map) =
        studio.write(LOCK, old + &studio.read(LOCK)).draw("a", &block(24)).map("m");
    assert_eq!(placed(&manifest, &map)[1].0, "z");
}

#[test]
fn the_first_of_two_names_that_want_one_id_keeps_it_in_a_fresh_clone() {
    for [first, second] in [["t32", "t188"], ["t188", "t32"]] {
        let studio = Studio::new(&format!(
            "exports = ['godot']\n{SQUARE}\nassets = [{{ match = '*', terrain = 'single' }}]"
        ));
        studio.draw(first, &tile(10)).build();
        let before = godot_cells(&studio.path("out"));
        studio.draw(second, &tile(20)).build();
        let keeps_its_id = |what: &str| {
            studio.build();
            let after = godot_cells(&studio.path("out"));
            assert!(before.iter().all(|(cell, colour)| after[cell] == *colour), "{first}, {what}");
        };
        // A project may have been built before the lock held ids, when only the output had them.
        fs::remove_file(studio.path(LOCK)).unwrap();
        keeps_its_id("by the last output");
        fs::remove_dir_all(studio.path("out")).unwrap();
        keeps_its_id("by the lock");
    }
}

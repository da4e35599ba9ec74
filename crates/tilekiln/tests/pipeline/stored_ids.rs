//! Projects that were painted with the release at cadc8f3, in `tests/stored/painted-1`. Each has a map,
//! and the same cells as Godot stores them. The red of each drawing says which it is.

use std::fs;

use tilekiln::{Level, Rule};
use tilekiln_testkit::*;

use crate::maps::placed;

/// The second cell is in the gap before `lawn~3`, and showed that variant too.
const PAINTED: [u8; 10] = [6, 7, 7, 8, 9, 1, 2, 3, 4, 5];

fn stored(kind: &str) -> Studio {
    let studio = Studio::without_settings();
    for (name, bytes) in snapshot(&repository().join("tests/stored/painted-1").join(kind)) {
        studio.write(&name, bytes);
    }
    studio
}

fn tile(red: u8, green: u8) -> RgbaImage {
    solid(8, 8, Rgba([red, green, 0, 255]))
}

/// Leaves the list of ids that a build by that release would have, with these names beside the lock's.
fn as_last_built(studio: &Studio, more: &[&str]) {
    let lock = studio.read("config/tilekiln.lock");
    let lines = lock.lines().filter(|line| line.starts_with("{\"ids_of\"")).map(String::from);
    let lines = lines.chain(more.iter().map(|name| format!("{{\"ids_of\":\"{name}\"}}")));
    studio.write("out/ids.json", format!("[{}]", Vec::from_iter(lines).join(",")));
}

#[track_caller]
fn assert_as_painted(studio: &Studio, what: &str) {
    assert_shown(studio, PAINTED, what);
}

#[track_caller]
fn assert_shown(studio: &Studio, wanted: [u8; 10], what: &str) {
    let ((manifest, map), built) = (studio.map("maps/m"), studio.build());
    let in_game =
        placed(&manifest, &map).into_iter().map(|(name, _)| built.sprite(&name).get_pixel(4, 4)[0]);
    assert_eq!(Vec::from_iter(in_game), wanted, "{what}");

    let cells: Vec<GodotCell> = serde_json::from_str(&studio.read("godot-cells.json")).unwrap();
    let in_godot = godot_cells(&studio.path("out"));
    assert_eq!(Vec::from_iter(cells.iter().map(|cell| in_godot[cell][0])), wanted, "{what}");
}

#[test]
fn their_cells_keep_their_pictures_through_the_upgrade_and_later_edits() {
    for kind in ["small", "hashed", "unlocked"] {
        let studio = stored(kind);
        assert_as_painted(&studio, kind);
        assert_eq!(studio.check().findings, [], "{kind}");

        studio.draw("lawn~2", &tile(20, 0)).draw("pieces/a", &tile(21, 0));
        studio.draw("sheet", &sheet(&[2, 3, 22, 4, 5, 23].map(|red| tile(red, 1)), 3));
        fs::rename(studio.path("assets/cask.png"), studio.path("assets/keg.png")).unwrap();
        fs::remove_dir_all(studio.path("out")).unwrap();
        assert_as_painted(&studio, kind);
    }
}

#[test]
fn a_stored_lock_passes_a_check_with_a_warning_until_the_art_changes() {
    for kind in ["small", "hashed"] {
        let studio = stored(kind);
        assert_eq!(studio.finding().rule, Rule::IdUnaccepted, "{kind}");
        as_last_built(&studio, &[]);
        let findings = studio.draw("pieces/a", &tile(21, 0)).check().findings;
        assert!(findings.iter().any(|finding| finding.rule == Rule::MapIdUnaccepted), "{kind}");
        assert_as_painted(&studio, kind);
    }
}

#[test]
fn a_sheet_that_is_recoloured_and_widened_before_the_upgrade_is_not_guessed_at() {
    let studio = stored("small");
    studio.draw("sheet", &sheet(&[2, 3, 22, 4, 5, 23].map(|red| tile(red, 1)), 3));
    let findings = studio.project().build().unwrap().findings;
    let errors = Vec::from_iter(findings.iter().filter(|finding| finding.level == Level::Error));
    let [doubt] = errors[..] else { panic!("{findings:#?}") };
    assert!(
        doubt.rule == Rule::IdInDoubt && doubt.help.contains("ids move sheet sheet"),
        "{doubt}"
    );
}

/// That release gave each id to whatever had its name, and each block by the order of the names.
#[test]
fn edits_that_were_built_and_never_accepted_are_shown_as_that_release_showed_them() {
    for kind in ["small", "hashed"] {
        let studio = stored(kind);
        studio.draw("cask-old", &open(studio.path("assets/cask.png"))).draw("cask", &tile(30, 0));
        studio.draw("pieces/a", &tile(21, 0));
        assert_shown(&studio, [6, 7, 7, 21, 8, 30, 2, 3, 4, 5], kind);

        let studio = stored(kind);
        studio.draw("sheet", &sheet(&[2, 3, 22, 4, 5, 23].map(|red| tile(red, 1)), 3));
        as_last_built(&studio, &["sheet/4", "sheet/5"]);
        assert_shown(&studio, [6, 7, 7, 8, 9, 1, 2, 3, 22, 4], kind);
    }
}

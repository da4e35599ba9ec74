//! Projects that were painted with the release at cadc8f3, in `tests/stored/painted-1`. Each has a map,
//! and the same cells as Godot stores them. The red of each drawing says which it is.

use std::fs;

use tilekiln::Rule;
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

#[track_caller]
fn assert_as_painted(studio: &Studio, what: &str) {
    let ((manifest, map), built) = (studio.map("maps/m"), studio.build());
    let in_game =
        placed(&manifest, &map).into_iter().map(|(name, _)| built.sprite(&name).get_pixel(4, 4)[0]);
    assert_eq!(Vec::from_iter(in_game), PAINTED, "{what}");

    let cells: Vec<GodotCell> = serde_json::from_str(&studio.read("godot-cells.json")).unwrap();
    let in_godot = godot_cells(&studio.path("out"));
    assert_eq!(Vec::from_iter(cells.iter().map(|cell| in_godot[cell][0])), PAINTED, "{what}");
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
    assert!(findings.iter().any(|finding| finding.rule == Rule::IdInDoubt), "{findings:#?}");
}

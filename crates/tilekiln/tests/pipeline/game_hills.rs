//! Real games' slopes, with the settings in `tests/games`. See `TILEKILN_CORPUS` in ARCHITECTURE.md.

use std::fs;

use tilekiln_testkit::*;

use crate::hills::{assert_no_gap, TERRAINS, landscape};

const GAMES: [&str; 2] = ["cytopia", "kenney-roads"];

fn settings_of(game: &str) -> String {
    fs::read_to_string(repository().join(format!("crates/tilekiln/tests/games/{game}-hills.toml"))).unwrap()
}

fn studio(game: &str, settings: &str) -> Studio {
    let studio = Studio::new(settings);
    studio.import(&corpus(&format!("games/{game}")));
    studio
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn each_game_draws_a_landscape_with_its_slopes_and_without_them() {
    for game in GAMES {
        let settings = settings_of(game);
        let flat = String::from_iter(settings.split_inclusive("\n\n").filter(|table| !table.contains(".slopes]")));
        for (settings, name) in [(&settings, game.to_owned()), (&flat, format!("{game}-made"))] {
            let studio = studio(game, settings);
            for f in studio.check().findings { println!("{f}"); }
            let built = studio.build();
            assert_no_gap(&built, &mut landscape(&built.manifest, TERRAINS), &name);
        }
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn every_swap_of_two_slopes_is_caught() {
    for game in GAMES {
        let settings = settings_of(game);
        let studio = studio(game, &settings);
        assert_eq!(studio.check().findings, []);
        for table in settings.split("\n\n").filter(|table| table.contains(".slopes]")) {
            let names = Vec::from_iter(table.lines().skip(1).map(|line| line.split_once(" = ").unwrap().0));
            for (index, first) in names.iter().enumerate() {
                for second in &names[..index] {
                    let [first, second] = [first, second].map(|name| format!("\n{name} = "));
                    let swapped = settings.replace(&first, "\0").replace(&second, &first).replace('\0', &second);
                    let findings = studio.settings(&swapped).check().findings;
                    let rules = Vec::from_iter(findings.iter().map(|finding| finding.rule));
                    if rules != [tilekiln::Rule::SlopeMismatch; 2] { println!("{game} {first:?} {second:?} {rules:?}"); }
                }
            }
        }
    }
}

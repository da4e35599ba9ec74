//! Real games' slopes, with the settings in `tests/games`. See `TILEKILN_CORPUS` in ARCHITECTURE.md.

use std::fs;

use tilekiln::Rule;
use tilekiln::tools::{GridChoice, init};
use tilekiln_testkit::*;

use crate::hills::with_suggested_slopes;
use crate::landscapes::{TERRAINS, assert_no_gap, assert_ramps_hide_no_car, landscape};

const GAMES: [&str; 2] = ["cytopia", "kenney-roads"];

fn settings_of(game: &str) -> String {
    fs::read_to_string(repository().join(format!("crates/tilekiln/tests/games/{game}-hills.toml")))
        .unwrap()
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
        let flat = String::from_iter(
            settings.split_inclusive("\n\n").filter(|table| !table.contains(".slopes]")),
        );
        for (settings, name) in [(&settings, game.to_owned()), (&flat, format!("{game}-made"))] {
            let built = studio(game, settings).build();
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
            let names =
                Vec::from_iter(table.lines().skip(1).map(|line| line.split_once(" = ").unwrap().0));
            for (index, first) in names.iter().enumerate() {
                for second in &names[..index] {
                    let [first, second] = [first, second].map(|name| format!("\n{name} = "));
                    let swapped = settings
                        .replace(&first, "\0")
                        .replace(&second, &first)
                        .replace('\0', &second);
                    let findings = studio.settings(&swapped).check().findings;
                    let rules = Vec::from_iter(findings.iter().map(|finding| finding.rule));
                    assert!(
                        rules.contains(&Rule::SlopeMismatch),
                        "{game}: {first:?} and {second:?}"
                    );
                }
            }
        }
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn a_taxi_drives_up_and_down_each_of_kenney_s_ramps_in_full_view() {
    let settings = settings_of("kenney-roads")
        + "[[assets]]\nmatch = 'taxi_*'\nbase = 'none'\nanchor = 'bottom'";
    let built =
        studio("kenney-roads", &settings).import(&corpus("games/kenney-vehicles/Taxi")).build();
    let cars = ["NEU", "NWD", "SEU", "SWD", "SE"]
        .map(|view| built.manifest.sprites.id(&format!("taxi_{view}")).unwrap());
    assert_ramps_hide_no_car(&built, TERRAINS[2], &cars);
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn init_finds_the_slopes_that_the_settings_list() {
    for (game, folder, prefix) in [("kenney-roads", "", ""), ("cytopia", "/terrain", "terrain/")] {
        let listed = studio(game, &settings_of(game)).build().manifest;
        let studio = Studio::without_settings();
        studio.import(&corpus(&format!("games/{game}{folder}")));
        if !folder.is_empty() {
            // Of several families of slopes, `init` writes out only one.
            for other in ["dirt", "sand_beach"] {
                fs::remove_file(studio.path(&format!("assets/terrain_{other}.png"))).unwrap();
            }
        }
        init(&studio.project(), GridChoice::Isometric(listed.grid.unwrap().tile)).unwrap();
        let settings = studio.read("config/tilekiln.toml");
        let found = studio.settings(&with_suggested_slopes(&settings)).build().manifest;
        assert_eq!(found.grid, listed.grid);
        let slope_in_listed = |name| listed.sprites.get(&format!("{prefix}{name}"))?.slope;
        let differing =
            found.sprites.iter().filter(|&(_, name, sprite)| sprite.slope != slope_in_listed(name));
        // The bottom tip of Kenney's `hillNE` rises 22 px, where its other slopes rise 15.
        let wanted: &[&str] = if game == "cytopia" { &[] } else { &["hillNE"] };
        assert_eq!(Vec::from_iter(differing.map(|(_, name, _)| name)), wanted);
    }
}

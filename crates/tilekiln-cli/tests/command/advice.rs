//! The commands that findings advise, pasted into a shell as they are.

use std::path::Path;
use std::process::Command;

use tilekiln_testkit::*;

use crate::{finish, run};

fn paste(studio: &Studio, line: &str, wanted_code: i32) {
    let programs = Path::new(env!("CARGO_BIN_EXE_tilekiln")).parent().unwrap();
    let mut shell = Command::new("/bin/sh");
    let ran = finish(shell.args(["-c", line]).env("PATH", programs).current_dir(studio.path("")));
    assert_eq!(ran.code, wanted_code, "{line}: {}", ran.stderr);
}

fn post(right: i32) -> RgbaImage {
    shifted(&padded(&solid(4, 12, RED), [14, 10, 14, 10]), right, 0)
}

#[test]
fn a_card_s_command_accepts_that_card_and_nothing_else() {
    let files =
        ["crate [old]", "crate o", "it's $HOME", "a", "a/b", "themes/night/a", "-x", "{a,crate o}"];
    for (settings, options) in
        [("config/tilekiln.toml", ""), ("other/ui.toml", " --config other/ui.toml")]
    {
        let studio = Studio::without_settings();
        studio.write(settings, format!("{ISO}[themes.night]\n[[assets]]\nmatch = '**'\nbase = 'free'\nallow = ['theme-geometry']"));
        for (number, name) in (0..).zip(files) {
            let mut art = post(0);
            art.put_pixel(15, 12, Rgba([number, 0, 0, 255]));
            studio.draw(name, &art);
        }
        assert_eq!(run(&studio, &format!("accept{options}")).code, 0);
        for name in files {
            studio.draw(name, &shifted(&open(studio.path(&format!("assets/{name}.png"))), 2, 0));
        }
        let cards = || {
            run(&studio, &format!("build{options}"));
            let listing = studio.report_block("listing");
            let findings = listing["entries"]
                .as_array()
                .unwrap()
                .iter()
                .flat_map(|entry| entry["findings"].as_array().unwrap());
            Vec::from_iter(findings.map(|card| {
                [&card["file"], &card["accept"]["text"]]
                    .map(|text| text.as_str().unwrap().to_owned())
            }))
        };
        let mut wanted = cards();
        assert_eq!(wanted.len(), files.len());
        while !wanted.is_empty() {
            let [_, command] = wanted.remove(0);
            // It exits as a check would afterwards.
            paste(&studio, &command, i32::from(!wanted.is_empty()));
            assert_eq!(cards(), wanted, "{command}");
        }
    }
}

#[test]
fn the_command_that_a_doubt_advises_settles_it() {
    let studio = Studio::new("exports = ['godot']\ngrid = { shape = 'square', tile = [8, 8] }");
    studio.draw("old floor", &solid(8, 8, RED)).draw("wall", &solid(8, 8, GREEN));
    assert_eq!(run(&studio, "build").code, 0);
    let cell_of = |colour| {
        godot_cells(&studio.path("out")).into_iter().find(|&(_, shown)| shown == colour).unwrap().0
    };
    let painted = cell_of(RED);

    std::fs::remove_file(studio.path("assets/old floor.png")).unwrap();
    studio.draw("new floor", &solid(8, 8, BLUE));
    let findings = &run(&studio, "build --format json").json()["findings"];
    assert_eq!(findings[0]["rule"], "id-in-doubt");
    let help = findings[0]["help"].as_str().unwrap();
    paste(
        &studio,
        help.split('`').find(|part| part.starts_with("tilekiln ids move")).expect(help),
        0,
    );
    assert_eq!(run(&studio, "build").code, 0);
    assert_eq!(cell_of(BLUE), painted);
    assert_eq!(run(&studio, "ids retire nothing").code, 2);
}

use std::time::Duration;
use std::{fs, thread};

use fastrand::Rng;
use tilekiln_testkit::*;

use crate::terrains::NOISE;

/// Lets fresh files age enough for a build to trust their stamps.
fn settle() {
    thread::sleep(Duration::from_millis(30));
}

/// How many files a build decodes, layouts it packs and pictures it encodes.
fn work(studio: &Studio) -> [usize; 3] {
    let project = studio.project();
    assert!(!project.build().unwrap().has_errors());
    let stages = project.progress.stages();
    ["load", "pack", "export"]
        .map(|name| stages.iter().find(|s| s.name == name).map_or(0, |s| s.made))
}

fn four_pages() -> Studio {
    let studio = Studio::new("atlas.max_size = 40");
    (0..4).for_each(|n| _ = studio.draw(&n.to_string(), &solid(30, 30, Rgba([n, 0, 0, 255]))));
    studio
}

#[test]
fn a_build_costs_only_what_changed() {
    let studio = four_pages();
    let written = || {
        let pages = files_under(&studio.path("out/default")).into_values();
        pages.map(|page| fs::metadata(page).unwrap().modified().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(work(&studio), [4, 1, 4]);
    let first = written();
    settle();
    assert_eq!(work(&studio), [0, 0, 0]);
    assert_eq!(work(studio.draw("2", &solid(30, 30, BLUE))), [1, 0, 1]);
    assert_eq!(written().iter().zip(first).filter(|(now, then)| *now != then).count(), 1);
    assert_eq!(work(studio.draw("2", &solid(30, 29, BLUE)))[..2], [1, 1]);

    fs::rename(studio.path("assets/3.png"), studio.path("assets/4.png")).unwrap();
    assert_eq!(work(&studio), [0, 0, 0]);
}

#[test]
fn a_board_is_drawn_again_only_if_its_own_art_changed() {
    let studio = Studio::new(&format!(
        "exports = ['preview']\n{ISO}[boards.b]\nrows = ['aa']\nlegend.a = 'a'"
    ));
    assert_eq!(work(studio.draw("a", &block(8)))[2], 2);
    assert_eq!(work(studio.draw("unused", &block(24)))[2], 1);
    assert_eq!(work(studio.draw("a", &block(16)))[2], 2);
}

#[test]
fn a_comment_in_the_settings_bakes_no_terrain_again() {
    let settings =
        format!("{ISO}[[assets]]\nmatch = '*'\nterrain = 'single'\n[themes.dim]\nnoise = 4");
    let studio = Studio::new(&settings);
    let baked = |studio: &Studio| {
        let project = studio.project();
        project.build().unwrap();
        project.progress.stages().iter().find(|stage| stage.name == "bake").unwrap().made
    };
    assert_eq!(baked(studio.draw("t", &block(0))), 2);
    assert_eq!(baked(studio.settings(&format!("# Why.\n{settings}"))), 0);
    assert_eq!(baked(studio.settings(&settings.replace("= 4", "= 5"))), 1);
}

#[test]
fn a_page_of_which_some_bands_are_kept_equals_a_clean_one() {
    let (studio, mut rng) = (Studio::new("atlas.rotate = true"), Rng::with_seed(5));
    let sizes = Vec::from_iter((0..60).map(|_| [rng.u32(60..140), rng.u32(60..140)]));
    let mut redraw = |number: usize| {
        let mut art = solid(sizes[number][0], sizes[number][1], Rgba([rng.u8(..), 0, 0, 255]));
        art.put_pixel(1, 1, CLEAR);
        studio.draw(&number.to_string(), &art);
    };
    (0..60).for_each(&mut redraw);
    assert!(studio.build().manifest.pages[0].size.area() > 4 << 17);
    for number in (0..60).step_by(5) {
        redraw(number);
        studio.build();
        assert!(studio.output() == studio.clean_output(), "after {number}");
    }
}

/// Windows gives no time of the last change that a copy can't forge.
#[test]
#[cfg(unix)]
fn an_older_file_copied_over_a_newer_one_is_noticed() {
    let studio = four_pages();
    settle();
    studio.build();
    let path = studio.path("assets/0.png");
    let before = fs::metadata(&path).unwrap();
    studio.draw("0", &solid(30, 30, Rgba([9, 0, 0, 255])));
    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(before.modified().unwrap())
        .unwrap();
    settle();
    assert_eq!(studio.build().sprite("0"), open(path));
}

#[test]
fn damage_to_any_cached_or_published_file_is_mended() {
    let (studio, mut rng) = (four_pages(), Rng::with_seed(1));
    settle();
    studio.build();
    let wanted = studio.output();
    let cached = files_under(&studio.path("out/.cache/memos")).into_values();
    let files: Vec<_> = cached.chain(files_under(&studio.path("out")).into_values()).collect();
    assert!(files.len() > 12);
    for _ in 0..60 {
        for path in rng.choose_multiple(files.iter().filter(|path| path.exists()), 3) {
            let mut bytes = fs::read(path).unwrap();
            let at = rng.usize(..bytes.len().max(1));
            match rng.u8(..3) {
                0 => fs::remove_file(path).unwrap(),
                1 => fs::write(path, &bytes[..at]).unwrap(),
                _ => {
                    bytes.get_mut(at).into_iter().for_each(|byte| *byte ^= 1);
                    fs::write(path, bytes).unwrap();
                }
            }
        }
        studio.build();
        assert!(studio.output() == wanted);
    }
}

#[test]
fn the_cache_forgets_art_that_is_gone() {
    let (studio, mut rng) = (Studio::new(""), Rng::with_seed(1));
    let mut size_after_an_edit = || {
        studio.draw("a", &speckled(&mut rng, 64, 64)).build();
        snapshot(&studio.path("out/.cache/memos")).values().map(Vec::len).sum::<usize>()
    };
    let first = size_after_an_edit();
    assert!(first > 0 && (0..20).all(|_| size_after_an_edit() < first * 3 / 2));
}

fn random_settings(rng: &mut Rng) -> String {
    let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
    format!(
        "exports = [{}]\n[grid]\ntile = [32, {}]\n[atlas]\nmax_size = {}\n{}\n[palette]\nred = ['#ff0000']\n\
         [themes.dim]\n{}\n{}\n[[assets]]\nmatch = '**'\nbase = '{}'\n{}\n\
         [[assets]]\nmatch = 't.png'\nterrain = 'minitiles'\n{}\n[rules]\nterrain-seam = 'allow'\n{NOISE}\n\
         [boards.b]\nrows = ['{}', 'tt']\nlegend = {{ t = 't', '.' = [] }}",
        pick(&["", "'preview'"]),
        pick(&["16", "16", "20"]),
        pick(&["128", "256"]),
        pick(&[
            "",
            "extrude = 0",
            "rotate = true",
            "dedupe = false",
            "trim = false",
            "padding = 0"
        ]),
        pick(&[
            "",
            "noise = 9",
            "saturation = 30",
            "tokens.red = '#0000ff'",
            "outline.color = '#101010'"
        ]),
        pick(&["", "[themes.lit]\nmultiply = '#ffcc88'"]),
        pick(&["none", "free"]),
        pick(&["", "themed = false", "atlas = 'other'"]),
        pick(&["", "thickness = 2"]),
        pick(&["tt", "t."]),
    )
}

#[test]
fn after_any_edits_a_cached_build_equals_a_clean_one() {
    for seed in 0..4 {
        let mut rng = Rng::with_seed(seed);
        let studio = Studio::new(&random_settings(&mut rng));
        studio.draw("t", &speckled(&mut rng, 160, 24)).draw("red", &solid(5, 5, RED));
        for step in 0..25 {
            let [name, other] = [(); 2].map(|()| format!("props/{}", rng.u8(..6)));
            let file = |name: &str| studio.path(&format!("assets/{name}.png"));
            match rng.u8(..9) {
                0..3 => _ = studio.draw(&name, &scribble(&mut rng, 40)),
                3 => _ = fs::rename(file(&name), file(&other)),
                4 => _ = fs::remove_file(file(&name)),
                5 => {
                    _ = studio.draw(
                        ["t", "t~2", "themes/dim/t"][rng.usize(..3)],
                        &speckled(&mut rng, 160, 24),
                    );
                }
                6 => _ = fs::remove_file(file("themes/dim/t")),
                _ => _ = studio.settings(&random_settings(&mut rng)),
            }
            if rng.bool() {
                settle();
            }
            let built = studio.build();
            assert!(studio.output() == studio.clean_output(), "seed {seed}, step {step}");
            if file(&other).exists() {
                assert_same(&built.sprite(&other), &open(file(&other)), &other);
            }
        }
    }
}

#[test]
fn a_cache_that_is_restored_elsewhere_with_new_times_saves_all_the_work() {
    let (studio, restored) = (four_pages(), Studio::without_settings());
    studio.build();
    for entry in walkdir::WalkDir::new(studio.path(""))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        restored.write(
            entry.path().strip_prefix(studio.path("")).unwrap().to_str().unwrap(),
            fs::read(entry.path()).unwrap(),
        );
    }
    assert_eq!(work(&restored), [0; 3]);
}

use std::fs;

use tilekiln_testkit::*;

const LEDGER: &str = ".tilekiln-files.json";

#[test]
fn only_files_that_a_build_wrote_are_removed_with_or_without_the_cache() {
    for keeps_cache in [true, false] {
        let studio = Studio::new(
            "exports = ['tiled']\n[themes.dim]\nsaturation = 0\n[themes.old]\nsaturation = 50",
        );
        studio.draw("a", &solid(2, 2, RED)).build();
        studio.write("out/dim/main-1.png", "mine").write("out/notes.txt", "mine");
        studio.write("out/old/tiled/sprites.tsx", "edited");
        if !keeps_cache {
            fs::remove_dir_all(studio.path("out/.cache")).unwrap();
        }
        assert_eq!(studio.settings("").project().build().unwrap().notes, [""; 0]);
        let left: Vec<_> = studio.output().into_keys().collect();
        let mine = ["dim/main-1.png", "notes.txt", "old/tiled/sprites.tsx"];
        assert_eq!(
            left,
            [
                LEDGER,
                "default/main-0.png",
                mine[0],
                "manifest.json",
                mine[1],
                mine[2],
                "report.html"
            ]
        );
    }
}

#[test]
#[cfg(unix)]
fn a_link_from_the_art_to_the_output_packs_no_page() {
    for target in ["../out", "../out/default", "../out/default/tiled"] {
        let studio = Studio::new("exports = ['tiled']");
        std::os::unix::fs::symlink(target, studio.path("assets/baked")).unwrap();
        studio.draw("a", &solid(2, 2, RED));
        (0..3).for_each(|_| assert_eq!(studio.build().names(), ["a"], "{target}"));
    }
}

#[test]
fn a_theme_s_folder_may_not_be_the_art() {
    let studio = Studio::new("out = '.'\n[themes.assets]\nsaturation = 0");
    assert!(studio.draw("a", &solid(2, 2, RED)).error().contains("is inside the art"));
    assert!(studio.project().check().is_err());
}

#[test]
fn an_output_folder_inside_the_art_is_refused() {
    let studio = Studio::new("out = 'config/../assets/baked'");
    assert!(studio.error().contains("is inside the art"));
    assert!(!studio.path("assets/baked").exists());
}

#[test]
fn another_program_s_manifest_is_not_overwritten() {
    let studio = Studio::new("");
    assert!(
        studio.write("out/manifest.json", r#"{"name": "app"}"#).error().contains("not written by")
    );
}

#[test]
fn whichever_file_can_t_be_written_the_last_good_output_stays_whole() {
    let settings = "exports = ['tiled']\natlas.max_size = 12\n[themes.dim]\nsaturation = 0";
    let before_the_edit = || {
        let studio = Studio::new(settings);
        studio.draw("a", &solid(8, 8, RED)).draw("gone", &solid(7, 7, GREEN)).build();
        fs::remove_file(studio.path("assets/gone.png")).unwrap();
        studio
            .draw("a", &solid(8, 8, BLUE))
            .draw("b", &solid(9, 9, RED))
            .draw("c", &solid(6, 6, RED));
        studio
    };
    for file in before_the_edit().clean_output().into_keys() {
        let (studio, path) = (before_the_edit(), format!("out/{file}"));
        _ = fs::remove_file(studio.path(&path));
        let good = studio.write(&format!("{path}/obstacle"), "mine").output();
        assert!(studio.error().contains("can't write"), "{file}");
        assert!(studio.output() == good, "{file}");
    }
}

#[test]
fn every_edit_of_a_published_file_is_kept() {
    let studio = Studio::new("exports = ['tiled']");
    studio.draw("a", &solid(2, 2, RED)).build();
    let edits = ["a day of work", "one more tile", "and another"];
    for edit in edits {
        studio
            .write("out/default/tiled/sprites.tsx", edit)
            .write(&format!("out/{LEDGER}"), edit)
            .build();
    }
    let kept = Vec::from_iter(snapshot(&studio.path("out/.cache/replaced")).into_values());
    for edit in edits {
        assert_eq!(kept.iter().filter(|bytes| *bytes == edit.as_bytes()).count(), 2, "{edit}");
    }
}

/// A virus scanner opens files in this way.
#[test]
#[cfg(windows)]
fn a_page_that_another_program_holds_leaves_the_last_good_output() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    let studio = Studio::new("[themes.dim]\nsaturation = 0");
    studio.draw("a", &solid(2, 2, RED)).build();
    let good = studio.output();
    let page = studio.path("out/dim/main-0.png");
    let held = fs::File::options().read(true).share_mode(SHARE_READ).open(page).unwrap();
    assert!(studio.draw("a", &solid(2, 2, BLUE)).error().contains("dim/main-0.png"));
    assert!(good.iter().all(|(file, bytes)| studio.output()[file] == *bytes));

    drop(held);
    studio.build();
    assert!(studio.output() == studio.clean_output());
}

#[test]
fn a_file_that_was_edited_in_place_is_kept_aside_and_named() {
    let studio = Studio::new("exports = ['tiled']");
    studio.draw("a", &solid(2, 2, RED)).build();
    let report = studio.write("out/default/tiled/sprites.tsx", "mine").project().build().unwrap();
    assert!(report.notes.concat().contains("default/tiled/sprites.tsx"), "{:?}", report.notes);
    assert_eq!(studio.read("out/.cache/replaced/default/tiled/sprites.tsx"), "mine");
    assert!(studio.output() == studio.clean_output());

    let report = studio.draw("b", &solid(2, 2, BLUE)).project().build().unwrap();
    assert!(report.notes.is_empty(), "{:?}", report.notes);
}

use std::fs;

use tilekiln_testkit::*;

#[test]
fn only_files_that_a_build_wrote_are_removed() {
    for keeps_cache in [true, false] {
        let studio = Studio::new("[themes.dim]\nsaturation = 0\n[themes.old]\nsaturation = 50");
        studio.draw("a", &solid(2, 2, RED)).build();
        studio.write("out/dim/main-1.png", "mine").write("out/notes.txt", "mine");
        if !keeps_cache {
            fs::remove_dir_all(studio.path("out/.cache")).unwrap();
        }
        studio.settings("").build();
        let left: Vec<_> = studio.output().into_keys().collect();
        assert_eq!(
            left,
            ["default/main-0.png", "dim/main-1.png", "manifest.json", "notes.txt", "report.html"]
        );
    }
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
fn a_page_that_can_t_be_written_leaves_no_manifest_and_the_next_build_mends_all() {
    let studio = Studio::new("[themes.dim]\nsaturation = 0");
    studio.draw("a", &solid(2, 2, RED)).build();
    fs::remove_file(studio.path("out/dim/main-0.png")).unwrap();
    studio.write("out/dim/main-0.png/obstacle", "").draw("b", &solid(3, 3, BLUE));
    assert!(studio.error().contains("main-0.png"));
    assert!(!studio.path("out/manifest.json").exists());

    fs::remove_dir_all(studio.path("out/dim/main-0.png")).unwrap();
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

//! The `ship` folder, which has only what a game loads.

use std::collections::BTreeMap;
use std::fs;

use tilekiln_testkit::*;

/// The files of the folder, without the build's own empty lock and its list of them.
fn shipped(studio: &Studio) -> BTreeMap<String, Vec<u8>> {
    let files = files_under(&studio.path("game")).into_iter();
    let mut files = BTreeMap::from_iter(files.map(|(name, path)| (name, fs::read(path).unwrap())));
    assert!(files.remove(".cache/lock").is_none_or(|lock| lock.is_empty()));
    files.remove(".tilekiln-files.json");
    files
}

#[test]
fn it_follows_each_good_build_and_keeps_the_game_s_own_files() {
    let plain =
        format!("ship = 'game'\nexports = ['preview', 'tiled']\n{ISO}[[maps]]\nmatch = '*.tmx'\n");
    let studio =
        Studio::new(&format!("{plain}[atlas]\nscales = [1, 0.5]\n[themes.grey]\nsaturation = 0"));
    studio
        .draw("a", &block(16))
        .write("assets/m.tmx", tmx([1, 1], ""))
        .write("game/song.ogg", "la");
    let assert_shipped = |count: usize| {
        studio.build();
        let (output, mut files) = (studio.output(), shipped(&studio));
        assert_eq!(files.remove("song.ogg").unwrap(), b"la");
        assert!(files.iter().all(|(name, bytes)| output[name] == *bytes));
        // Each file but the manifest is named in it.
        let manifest = studio.read("game/manifest.json");
        let is_named = |name: &String| manifest.contains(&format!("\"{name}\""));
        assert_eq!(Vec::from_iter(files.keys().filter(|name| !is_named(name))), ["manifest.json"]);
        assert_eq!(files.len(), count, "{:?}", files.keys());
    };
    assert_shipped(6);
    studio.settings(&plain).draw("b", &block(0));
    assert_shipped(3);
    fs::remove_file(studio.path("game/maps/m.json")).unwrap();
    assert_shipped(3);

    let before = shipped(&studio);
    studio.draw("other/c", &block(32));
    studio.project().with_assets(studio.path("assets/other")).build().unwrap();
    studio.project().check().unwrap();
    assert!(studio.write("assets/b.png", "no picture").project().build().unwrap().has_errors());
    assert_eq!(shipped(&studio), before);
}

#[test]
fn it_may_not_overlap_the_art_or_the_output_nor_replace_another_program_s_manifest() {
    for (ship, what) in
        [("assets/baked", "art"), (".", "art"), ("out", "output"), ("out/game", "output")]
    {
        let studio = Studio::new(&format!("ship = '{ship}'"));
        assert!(studio.error().contains(&format!("overlaps the {what} folder")), "{ship}");
        assert!(studio.project().build().is_err());
    }
    let studio = Studio::new("ship = 'game'");
    studio.draw("a", &solid(2, 2, RED)).write("game/manifest.json", r#"{"name": "app"}"#);
    assert!(studio.project().build().unwrap_err().to_string().contains("not written by tilekiln"));
    assert_eq!(studio.read("game/manifest.json"), r#"{"name": "app"}"#);
}

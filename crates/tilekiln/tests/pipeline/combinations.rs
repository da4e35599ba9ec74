//! Features that are used together, on real games. See `TILEKILN_CORPUS` in ARCHITECTURE.md.

use std::fs;
use std::iter::once;
use std::time::Duration;

use serde_json::Value;
use tilekiln::tools::{GridChoice, init};
use tilekiln_runtime::manifest::PageFile;
use tilekiln_runtime::{Cell, Manifest, Map, MapSize, Scene, ScreenRect, Turn};
use tilekiln_testkit::*;

use crate::landscapes::{TERRAINS, faintest_pixel, landscape};
use crate::lock::{accept_all, moves};

/// Returns a project with a game's art, and the settings of that name in `tests/games`.
fn game(folder: &str, settings: &str, first_lines: &str) -> Studio {
    let file = repository().join(format!("crates/tilekiln/tests/games/{settings}.toml"));
    let studio = Studio::new(&(first_lines.to_owned() + &fs::read_to_string(file).unwrap()));
    studio.import(&corpus(&format!("games/{folder}")));
    studio
}

fn picture(built: &Built, scene: &mut Scene, view: ScreenRect) -> Screen {
    built.screen(scene.frame(&built.manifest, view, Duration::ZERO).sprites(), View::plain(view))
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn slopes_have_no_gaps_in_a_theme_at_any_scale_or_mip_level_that_is_shipped() {
    for (name, scale) in [("cytopia", 0.5), ("kenney-roads", 2.0)] {
        let copies = format!(
            "ship = 'game'\natlas = {{ scales = [1, {scale}], mipmaps = 1 }}\nthemes.night.multiply = '#8080c0'\n"
        );
        let studio = game(name, &format!("{name}-hills"), &copies);
        let manifest = studio.build().manifest;
        let shipped = |page: &PageFile| open(studio.path(&format!("game/{}", page.file)));
        let copies = &manifest.themes["night"].copies;
        assert_eq!(copies.len(), 2);
        for (index, copy) in copies.iter().enumerate() {
            for (level, files) in once(&copy.pages).chain(&copy.mipmaps).enumerate() {
                let pages = [("default".to_owned(), files.iter().map(shipped).collect())].into();
                let built = Built { manifest: manifest.clone(), pages };
                let title = format!("{name}-copy{index}-mip{level}");
                let mut scene = landscape(&manifest, TERRAINS);
                let (alpha, pixel) = faintest_pixel(&built, &mut scene, 1.3, true, &title);
                // On these pages, three of Cytopia's pixels let 6 parts in 255 of the background through.
                let least = if name == "cytopia" { 249 } else { 250 };
                assert!(alpha >= least, "{title}: an alpha of {alpha} at {pixel:?}");
            }
        }
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn the_lock_guards_hexagons_and_keeps_their_ids() {
    let first_lines = "ids = 'small'\nexports = ['tiled', 'godot']\n";
    let studio = game("freeciv/hexemplio", "freeciv-hexemplio", first_lines);
    accept_all(&studio);
    studio.build();
    let (ids, report) = (studio.read("out/ids.json"), studio.check());
    assert_eq!((report.findings.len(), report.summary.unguarded()), (0, 0));

    let roads = open(studio.path("assets/roads.png"));
    let moved = moves(studio.draw("roads", &shifted(&roads, 1, 0)));
    assert_eq!(moved, vec![("roads.png".to_owned(), [1, 0]); 7]);
    accept_all(&studio);
    studio.build();
    assert_eq!(studio.read("out/ids.json"), ids);
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn a_running_game_follows_a_level_that_is_edited_in_ldtk() {
    let (studio, file) = (Studio::without_settings(), "assets/Typical_TopDown_example.ldtk");
    init(&studio.import(&corpus("games/ldtk")).project(), GridChoice::Infer).unwrap();
    let (name, view) =
        ("Typical_TopDown_example/World_Level_0", ScreenRect::from_edges(0, 0, 512, 256));
    let loaded = |manifest: &Manifest, map: &Map| {
        let mut scene = Scene::new(manifest);
        scene.load(manifest, map);
        scene
    };
    let (running, map) = studio.map(name);
    let mut scene = loaded(&running, &map);
    let before = picture(&studio.build(), &mut scene, view).picture;

    // New art comes first in the order of names, so it changes every id of a fresh manifest.
    let mut project: Value = serde_json::from_str(&studio.read(file)).unwrap();
    for layer in project["levels"][0]["layerInstances"].as_array_mut().unwrap() {
        let tiles = layer["autoLayerTiles"].as_array_mut().unwrap();
        tiles.retain(|tile| tile["px"][0].as_i64() < Some(256));
    }
    studio.write(file, project.to_string()).draw("a", &solid(16, 16, RED));
    let (fresh, fresh_map) = (studio.build(), studio.map(name).1);

    let manifest = running.reload(&studio.read("out/manifest.json")).unwrap();
    let changed =
        manifest.maps.iter().filter(|(id, _, map)| map.sha256 != running.maps[*id].sha256);
    assert_eq!(Vec::from_iter(changed.map(|(_, name, _)| name)), [name]);
    let reloaded = Built { manifest, pages: fresh.pages.clone() };
    scene.reload(&reloaded.manifest);
    assert_same(&picture(&reloaded, &mut scene, view).picture, &before, "the old level");

    let json = studio.read(&format!("out/maps/{name}.json"));
    scene.load(&reloaded.manifest, &Map::from_json(&json, &reloaded.manifest).unwrap());
    let after = picture(&reloaded, &mut scene, view);
    after.save("ldtk-reloaded");
    let wanted = picture(&fresh, &mut loaded(&fresh.manifest, &fresh_map), view).picture;
    assert_same(&after.picture, &wanted, "the edited level");
    assert!(after.picture != before);
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn hills_that_are_saved_in_a_turned_view_come_back_in_every_view() {
    let built = game("cytopia", "cytopia-hills", "").build();
    let manifest = &built.manifest;
    let reach = manifest.grid.unwrap().bounds(MapSize::new(20, 20)).size;
    let view = ScreenRect::from_edges(-reach.width, -reach.height - 99, reach.width, reach.height);
    let turns = [Turn::Quarter, Turn::Half, Turn::ThreeQuarters, Turn::None];
    for saved_in in turns {
        let mut scene = landscape(manifest, TERRAINS);
        scene.set_view(manifest, saved_in);
        scene.paint(Cell::new(6, 6), manifest.terrains.id(TERRAINS[1]));
        scene.flatten(Cell::new(2, 2), 1).unwrap();
        let json = serde_json::to_string(&scene.save(manifest)).unwrap();
        let mut restored = Scene::restore(&serde_json::from_str(&json).unwrap(), manifest).unwrap();
        assert_eq!(restored.view(), saved_in);
        for turn in once(saved_in).chain(turns) {
            let [wanted, found] = [&mut scene, &mut restored].map(|scene| {
                scene.set_view(manifest, turn);
                picture(&built, scene, view)
            });
            found.save(&format!("restored-{turn:?}"));
            assert_same(&found.picture, &wanted.picture, &format!("{saved_in:?}, then {turn:?}"));
        }
    }
}

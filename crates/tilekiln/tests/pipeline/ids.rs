//! An id that a map has stored never comes to mean other art.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;
use serde_json::Value;
use tilekiln::Rule;
use tilekiln_runtime::{Cell, Tiling};
use tilekiln_testkit::*;

use crate::lock::accept_all;
use crate::maps::placed;

const LOCK: &str = "config/tilekiln.lock";
const SQUARE: &str = "grid = { shape = 'square', tile = [8, 8] }";

fn art(number: u32) -> RgbaImage {
    speckled(&mut Rng::with_seed(number.into()), 8, 8)
}

/// By name, from the tileset's own text.
fn in_tiled(studio: &Studio) -> BTreeMap<String, u32> {
    studio.build();
    let tileset = tiled::Loader::new()
        .load_tsx_tileset(studio.path("out/default/tiled/sprites.tsx"))
        .unwrap();
    let name = |tile: tiled::Tile| match &tile.properties["sprite"] {
        tiled::PropertyValue::StringValue(name) => name.clone(),
        other => panic!("{other:?}"),
    };
    tileset.tiles().map(|(id, tile)| (name(tile), id)).collect()
}

/// With the sprites `a` and `b` and the terrain `grass`, and a map that has the first and the last.
fn painted() -> Studio {
    let studio = Studio::new(&format!(
        "edition = 2\nids = 'small'\nexports = ['tiled']\n{ISO}[[assets]]\nmatch = '{{grass,lawn}}.png'\nterrain = 'single'\n[[maps]]\nmatch = '*.tmx'"
    ));
    studio.draw("a", &block(8)).draw("b", &block(16)).draw("grass", &block(0));
    let tilesets = "<tileset firstgid='1' source='../out/default/tiled/tiles/grass.blob.tsx'/><tileset firstgid='49' source='../out/default/tiled/sprites.tsx'/>";
    let layer = tile_layer("l", [2, 1], &[1, 49 + in_tiled(&studio)["a"]]);
    studio.write("assets/m.tmx", tmx([2, 1], &format!("{tilesets}{layer}")));
    studio
}

fn rename(studio: &Studio, old: &str, new: &str) {
    fs::rename(
        studio.path(&format!("assets/{old}.png")),
        studio.path(&format!("assets/{new}.png")),
    )
    .unwrap();
}

pub fn example(rule: Rule, is_faulty: bool) -> Studio {
    let studio = match rule {
        Rule::IdDisplaced => Studio::new(&format!(
            "edition = 2\nexports = ['godot']\n{SQUARE}\nassets = [{{ match = '*', terrain = 'single' }}]"
        )),
        _ => painted(),
    };
    if rule == Rule::IdDisplaced {
        studio.draw("t32", &solid(8, 8, RED)).draw("t188", &solid(8, 8, BLUE));
    }
    if rule == Rule::IdCollision || !is_faulty {
        accept_all(&studio);
    }
    if rule == Rule::IdCollision && is_faulty {
        let ids = in_tiled(&studio);
        studio.write(
            LOCK,
            studio.read(LOCK).replace(&format!(":{},", ids["b"]), &format!(":{},", ids["a"])),
        );
    }
    studio
}

#[test]
fn a_painted_map_outlasts_renames_and_a_fresh_clone_and_tells_of_a_deletion() {
    let studio = painted();
    accept_all(&studio);
    rename(&studio, "a", "z");
    rename(&studio, "grass", "lawn");
    for _before_and_after_accepting in 0..2 {
        fs::remove_dir_all(studio.path("out")).unwrap();
        let (manifest, map) = studio.map("m");
        assert_eq!(placed(&manifest, &map)[1], ("z".into(), Cell::new(1, 0).into()));
        assert_eq!(
            map.terrains(&manifest, Tiling::Blob, |_| true).get(Cell::new(0, 0)),
            Some(manifest.terrains.id("lawn").unwrap())
        );
        assert!(studio.path("out/default/tiled/tiles/grass.blob.tsx").exists());
        accept_all(&studio);
    }
    fs::remove_file(studio.path("assets/z.png")).unwrap();
    accept_all(&studio);
    let findings = studio.check().findings;
    assert_eq!(findings[0].message, "cell (1, 0) of layer `l` has `z`, which is gone");
}

#[test]
fn no_id_changes_its_meaning_through_any_history() {
    let (studio, mut rng) = (Studio::new("ids = 'small'\nexports = ['tiled']"), Rng::with_seed(1));
    // These all have one first choice, so each new one has to probe.
    let first_choice = |name: &String| <sha2::Sha256 as sha2::Digest>::digest(name)[6..8] == [0, 0];
    let mut names = (0..).map(|number| format!("s{number}")).filter(first_choice);
    let (mut present, mut meanings) = (Vec::<(String, u32)>::new(), BTreeMap::new());
    for step in 0..16 {
        match rng.u8(..4) {
            0 if present.len() > 1 => {
                fs::remove_file(studio.path(&format!("assets/{}.png", present.remove(0).0)))
                    .unwrap();
            }
            1 if !present.is_empty() => {
                let new = names.next().unwrap();
                rename(&studio, &std::mem::replace(&mut present[0].0, new.clone()), &new);
            }
            _ => {
                present.push((names.next().unwrap(), step));
                studio.draw(&present[present.len() - 1].0, &art(step));
            }
        }
        _ = fs::remove_dir_all(studio.path("out"));
        let ids = in_tiled(&studio);
        for (name, picture) in &present {
            assert!(ids[name] < 1 << 17);
            assert_eq!(*meanings.entry(ids[name]).or_insert(*picture), *picture, "step {step}");
            assert_eq!(
                meanings.values().filter(|&other| other == picture).count(),
                1,
                "step {step}"
            );
        }
        accept_all(&studio);
    }
}

#[test]
fn ids_follow_their_art_when_a_sheet_is_widened() {
    let studio = Studio::new(
        "ids = 'small'\nexports = ['tiled']\nassets = [{ match = '*', slice = [8, 8] }]",
    );
    accept_all(studio.draw("s", &sheet(&[0, 1, 2, 3].map(art), 2)));
    let before = in_tiled(&studio);
    let after = in_tiled(studio.draw("s", &sheet(&[0, 1, 8, 2, 3, 9].map(art), 3)));
    assert_eq!(
        ["s/0", "s/1", "s/3", "s/4"].map(|name| after[name]),
        ["s/0", "s/1", "s/2", "s/3"].map(|name| before[name])
    );
    assert!(!before.values().any(|&id| id == after["s/2"]));
}

#[test]
fn two_branches_that_took_one_id_are_told_which_maps_have_it() {
    let studio = example(Rule::IdCollision, true);
    assert!(studio.finding().message.ends_with("which is on `assets/m.tmx`"));
    let lock = studio.read(LOCK);
    accept_all(
        studio.write(
            LOCK,
            Vec::from_iter(lock.lines().filter(|line| !line.starts_with("{\"ids_of\":\"b\"")))
                .join("\n"),
        ),
    );
    assert_eq!(studio.check().findings, []);
}

#[test]
fn a_line_that_a_merge_has_left_gives_its_id_to_nothing() {
    let studio = painted();
    accept_all(&studio);
    let old = studio.read(LOCK);
    rename(&studio, "a", "z");
    accept_all(&studio);
    accept_all(studio.write(LOCK, old + &studio.read(LOCK)));
    assert_eq!(studio.draw("a", &block(24)).check().findings, []);
}

#[test]
fn in_a_collision_the_name_that_the_last_output_has_keeps_its_id() {
    for [first, second] in [["t32", "t188"], ["t188", "t32"]] {
        let studio = Studio::new(&format!(
            "exports = ['godot']\n{SQUARE}\nassets = [{{ match = '*', terrain = 'single' }}]"
        ));
        let source = |name: &str| {
            studio.build();
            let tile_set = studio.read("out/default/godot/tileset.tres");
            let line =
                tile_set.lines().find_map(|line| line.strip_prefix("metadata/sources = ")).unwrap();
            serde_json::from_str::<Value>(line).unwrap()[format!("{name}#blob")].as_u64().unwrap()
        };
        studio.draw(first, &solid(8, 8, RED));
        let id = source(first);
        assert_eq!(
            studio.draw(second, &solid(8, 8, BLUE)).finding().file,
            format!("assets/{second}.png")
        );
        assert!(source(first) == id && source(second) != id);
    }
}

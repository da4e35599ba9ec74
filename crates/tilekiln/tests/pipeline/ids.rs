//! An id that a map has stored never comes to mean other art. `id_histories.rs` has random histories.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;
use tilekiln::tools::{Answer, answer};
use tilekiln::{Level, Rule};
use tilekiln_runtime::{Cell, Tiling};
use tilekiln_testkit::*;

use crate::id_histories::square_tmx;
use crate::lock::{accept_all, recoloured, tree};
use crate::maps::placed;

pub const LOCK: &str = "config/tilekiln.lock";
pub const SQUARE: &str = "grid = { shape = 'square', tile = [8, 8] }";

pub fn art(number: u32) -> RgbaImage {
    speckled(&mut Rng::with_seed(number.into()), 8, 8)
}

pub fn tile(red: u8) -> RgbaImage {
    solid(8, 8, Rgba([red, 0, 0, 255]))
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
pub fn painted() -> Studio {
    let studio = Studio::new(&format!(
        "ids = 'small'\nexports = ['tiled']\n{ISO}[[assets]]\nmatch = '{{grass,lawn}}.png'\nterrain = 'single'\n[[maps]]\nmatch = '*.tmx'"
    ));
    studio.draw("a", &block(8)).draw("b", &block(16)).draw("grass", &block(0));
    let tilesets = "<tileset firstgid='1' source='../out/default/tiled/tiles/grass.blob.tsx'/><tileset firstgid='49' source='../out/default/tiled/sprites.tsx'/>";
    let layer = tile_layer("l", [2, 1], &[1, 49 + in_tiled(&studio)["a"]]);
    studio.write("assets/m.tmx", tmx([2, 1], &format!("{tilesets}{layer}")));
    studio
}

/// A project on a square grid that exports to Tiled, and reads the map `m`.
pub fn square(keys: &str) -> Studio {
    let studio = Studio::new(&format!(
        "exports = ['tiled']\n{SQUARE}\nmaps = [{{ match = '*.tmx' }}]\n{keys}"
    ));
    studio.write("assets/m.tmx", square_tmx([1, 1], ""));
    studio
}

pub fn paint(studio: &Studio, tileset: &str, ids: &[u32]) {
    let (size, gids) = ([ids.len(), 1], Vec::from_iter(ids.iter().map(|id| id + 1)));
    let tileset = format!("<tileset firstgid='1' source='../out/default/tiled/{tileset}'/>");
    studio.write("assets/m.tmx", square_tmx(size, &(tileset + &tile_layer("l", size, &gids))));
}

/// The red in the middle of each cell of `m`.
#[track_caller]
pub fn shown(studio: &Studio) -> Vec<u8> {
    let ((manifest, map), built) = (studio.map("m"), studio.build());
    placed(&manifest, &map).iter().map(|(name, _)| built.sprite(name).get_pixel(4, 4)[0]).collect()
}

pub fn rename(studio: &Studio, old: &str, new: &str) {
    let [old, new] = [old, new].map(|name| studio.path(&format!("assets/{name}.png")));
    fs::rename(old, new).unwrap();
}

pub fn remove(studio: &Studio, name: &str) {
    fs::remove_file(studio.path(&format!("assets/{name}.png"))).unwrap();
}

fn moved(old: &str, new: &str) -> Answer {
    Answer::Move { old: old.into(), new: new.into() }
}

fn drop_lines(studio: &Studio, start: &str) {
    let lock = studio.read(LOCK);
    studio.write(
        LOCK,
        Vec::from_iter(lock.lines().filter(|line| !line.starts_with(start))).join("\n"),
    );
}

pub fn example(rule: Rule, is_faulty: bool) -> Studio {
    let studio = painted();
    match rule {
        Rule::IdCollision if is_faulty => {
            let ids = in_tiled(&studio);
            let [a, b] = ["a", "b"].map(|name| format!(":{},", ids[name]));
            studio.write(LOCK, studio.read(LOCK).replace(&b, &a));
        }
        Rule::IdInDoubt => {
            studio.draw("a", &recoloured(&block(8), 9));
            if !is_faulty {
                studio.build();
            }
            rename(&studio, "a", "z");
        }
        Rule::IdUnaccepted if is_faulty => drop_lines(&studio, "{\"ids_of\":\"b\""),
        Rule::MapIdUnaccepted if is_faulty => drop_lines(&studio, "{\"ids_of\":\"a\""),
        _ => {}
    }
    studio
}

#[test]
fn a_painted_map_outlasts_renames_and_a_fresh_clone_and_tells_of_a_deletion() {
    let studio = painted();
    accept_all(&studio);
    rename(&studio, "a", "z");
    rename(&studio, "grass", "lawn");
    assert_eq!(studio.check().findings, []);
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
    remove(&studio, "z");
    accept_all(&studio);
    assert_eq!(studio.finding().message, "cell (1, 0) of layer `l` has `z`, which is gone");
}

#[test]
fn names_that_want_one_id_keep_theirs_through_any_history() {
    let (studio, mut rng) = (Studio::new("ids = 'small'\nexports = ['tiled']"), Rng::with_seed(1));
    // These all have one first choice, so each new one has to probe.
    let first_choice = |name: &String| <sha2::Sha256 as sha2::Digest>::digest(name)[6..8] == [0, 0];
    let mut names = (0..).map(|number| format!("s{number}")).filter(first_choice);
    let (mut present, mut meanings) = (Vec::<(String, u32)>::new(), BTreeMap::new());
    for step in 0..16 {
        match rng.u8(..4) {
            0 if present.len() > 1 => remove(&studio, &present.remove(0).0),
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
    }
}

#[test]
fn a_build_records_ids_and_approves_nothing_and_a_check_writes_nothing() {
    let studio =
        Studio::new(&format!("exports = ['godot']\n{ISO}[[assets]]\nmatch = '*'\nbase = 'free'"));
    let finding = studio.draw("a", &tree()).finding();
    assert_eq!(
        (finding.rule, finding.level, &*finding.file),
        (Rule::IdUnaccepted, Level::Warn, LOCK)
    );
    assert!(!studio.path(LOCK).exists());

    for _the_lock_is_written_and_lost in 0..3 {
        std::thread::sleep(std::time::Duration::from_millis(50));
        studio.build();
        let report = studio.check();
        assert_eq!(
            (report.findings, report.unaccepted, report.summary.guarded),
            (vec![], vec![], 0)
        );
        fs::remove_file(studio.path(LOCK)).unwrap();
    }

    accept_all(&studio);
    studio.draw("a", &shifted(&tree(), 1, 0)).draw("b", &art(1)).project().build().unwrap();
    let rules = Vec::from_iter(studio.check().findings.iter().map(|finding| finding.rule));
    assert_eq!(rules, [Rule::ArtMoved, Rule::ArtUnaccepted]);
}

#[test]
fn a_build_of_other_art_leaves_the_lock_alone() {
    let studio = painted();
    let lock = studio.read(LOCK);
    studio.write("trial/c.png", png(&block(0)));
    studio.project().with_assets(studio.path("trial")).build().unwrap();
    assert_eq!(studio.read(LOCK), lock);
}

#[test]
fn a_cell_keeps_its_id_when_its_sheet_is_recoloured_and_widened_at_once() {
    for keys in ["", "ids = 'small'"] {
        let studio = square(&format!("{keys}\nassets = [{{ match = '*.png', slice = [8, 8] }}]"));
        let ids = in_tiled(studio.draw("s", &sheet(&[10, 20, 30, 40].map(tile), 2)));
        paint(&studio, "sprites.tsx", &["s/0", "s/1", "s/2", "s/3"].map(|name| ids[name]));
        studio.draw("s", &sheet(&[11, 21, 90, 31, 41, 91].map(tile), 3));
        assert_eq!(studio.finding().rule, Rule::IdUnaccepted);
        assert_eq!(shown(&studio), [11, 21, 31, 41]);
        assert!(in_tiled(&studio)["s/2"] < 1 << 16, "new art gets small ids");

        // Pixels that have gone to other cells are followed there, and to another sheet.
        remove(&studio, "s");
        studio.draw("t", &sheet(&[92, 11, 21, 90, 93, 31, 41, 91].map(tile), 4));
        assert_eq!(shown(&studio), [11, 21, 31, 41]);
        remove(&studio, "t");
        studio.draw("u", &sheet(&[92, 12, 21, 90, 93, 31, 42, 91].map(tile), 4));
        assert_eq!(shown(&studio), [12, 21, 31, 42]);
    }
}

#[test]
fn a_variant_keeps_its_place_while_other_pieces_come_and_go() {
    let studio = square("terrains.ground = { joins = 'none', pieces = { 'ground/*' = '' } }");
    studio.draw("ground/flowers", &tile(10)).draw("ground/plain", &tile(20)).build();
    paint(&studio, "tiles/ground.blob.tsx", &[46, 94]);
    assert_eq!(shown(studio.draw("ground/cracked", &tile(30))), [10, 20]);
    rename(&studio, "ground/flowers", "ground/wild");
    assert_eq!(shown(&studio), [10, 20]);
    remove(&studio, "ground/cracked");
    assert_eq!(shown(&studio), [10, 20]);
    remove(&studio, "ground/wild");
    assert_eq!(
        studio.finding().message,
        "cell (0, 0) of layer `l` has `ground/wild`, which is gone"
    );
}

#[test]
fn swapped_names_and_a_name_that_is_used_anew_show_the_same_drawings() {
    let studio = square("");
    let ids = in_tiled(studio.draw("a", &tile(10)).draw("b", &tile(20)));
    paint(&studio, "sprites.tsx", &[ids["a"], ids["b"]]);
    studio.draw("a", &tile(20)).draw("b", &tile(10));
    assert_eq!(studio.finding().rule, Rule::IdUnaccepted, "a recolouring would now swap them back");
    assert_eq!(shown(&studio), [10, 20]);
    assert_eq!(shown(studio.draw("c", &tile(10)).draw("b", &tile(30))), [10, 20]);
}

#[test]
fn the_id_of_deleted_art_goes_only_to_the_same_pixels_or_where_the_user_says() {
    let studio = Studio::new("ids = 'small'\nexports = ['tiled']");
    let id = in_tiled(studio.draw("a", &tile(10)).draw("b", &tile(20)))["a"];
    remove(&studio, "a");
    studio.build();
    assert_ne!(in_tiled(studio.draw("a", &tile(30)))["a"], id);
    assert_eq!(in_tiled(studio.draw("c", &tile(10)))["c"], id);

    let studio = painted();
    remove(&studio, "a");
    assert!(studio.project().build().unwrap().has_errors());
    assert!(studio.draw("a", &block(24)).project().build().unwrap().has_errors());
    assert!(studio.finding().help.contains("`tilekiln ids move a a`"));
    assert_eq!(answer(&studio.project(), &moved("a", "a")).unwrap().findings, []);
    let (manifest, map) = studio.map("m");
    assert_eq!(placed(&manifest, &map)[1].0, "a");
}

#[test]
fn a_shape_of_its_own_shows_a_rename_with_new_colours() {
    let studio = Studio::new("exports = ['tiled']");
    let id = in_tiled(studio.draw("a", &tree()))["a"];
    accept_all(&studio);
    remove(&studio, "a");
    let report = studio.draw("z", &recoloured(&tree(), 77)).check();
    assert_eq!((report.findings, report.summary.guarded), (vec![], 1));
    assert_eq!(in_tiled(&studio)["z"], id);
}

#[test]
fn a_common_shape_makes_the_build_ask_until_it_is_answered() {
    for is_the_same in [true, false] {
        let studio = Studio::new(&format!(
            "exports = ['godot']\n{SQUARE}\nassets = [{{ match = '*', slice = [8, 8] }}]"
        ));
        studio.draw("old", &sheet(&[10, 20].map(tile), 2)).build();
        let before = godot_cells(&studio.path("out"));
        remove(&studio, "old");
        studio.draw("new", &sheet(&[11, 21].map(tile), 2));
        for _neither_a_build_nor_accept_decides in 0..2 {
            let findings = studio.project().build().unwrap().findings;
            assert_eq!(Vec::from_iter(findings.iter().map(|one| one.rule)), [Rule::IdInDoubt]);
            assert!(findings[0].help.contains("`tilekiln ids move old new`"), "{}", findings[0]);
            accept_all(&studio);
        }
        assert!(answer(&studio.project(), &moved("old", "nwe")).is_err());
        let said = if is_the_same { moved("old", "new") } else { Answer::Retire("old".into()) };
        assert_eq!(answer(&studio.project(), &said).unwrap().findings, []);
        studio.build();
        let after = godot_cells(&studio.path("out"));
        for (cell, colour) in before {
            assert_eq!(after.get(&cell).map(|now| now[0]), is_the_same.then_some(colour[0] + 1));
        }
    }
}

#[test]
fn among_several_lookalikes_no_command_is_advised_that_may_be_wrong() {
    let studio = square("");
    let ids = in_tiled(studio.draw("a", &tile(10)).draw("b", &tile(20)));
    paint(&studio, "sprites.tsx", &[ids["a"], ids["b"]]);
    ["a", "b"].iter().for_each(|name| remove(&studio, name));
    let findings =
        studio.draw("y", &tile(21)).draw("z", &tile(11)).project().build().unwrap().findings;
    assert_eq!(findings.len(), 2);
    for (finding, old) in findings.iter().zip(["a", "b"]) {
        assert!(finding.message.contains("`y`") && finding.message.contains("`z`"), "{finding}");
        assert!(finding.help.contains(&format!("`tilekiln ids move {old} NEW`")), "{finding}");
    }
    let last = answer(&studio.project(), &moved("a", "z")).unwrap().findings;
    assert!(last[0].help.contains("`tilekiln ids move b y`"), "{last:#?}");
    answer(&studio.project(), &moved("b", "y")).unwrap();
    assert_eq!(shown(&studio), [11, 21]);
}

#[test]
fn a_cell_that_is_retouched_while_a_column_is_put_in_is_asked_about() {
    let studio = square("assets = [{ match = '*.png', slice = [8, 8] }]");
    let ids = in_tiled(studio.draw("s", &sheet(&[10, 20, 30].map(tile), 3)));
    paint(&studio, "sprites.tsx", &["s/0", "s/1", "s/2"].map(|name| ids[name]));
    let finding = studio.draw("s", &sheet(&[90, 11, 20, 30].map(tile), 4)).finding();
    assert!(finding.help.contains("`tilekiln ids move s/0 NEW`"), "{finding}");
    answer(&studio.project(), &moved("s/0", "s/1")).unwrap();
    assert_eq!(shown(&studio), [11, 20, 30]);
}

#[test]
fn nothing_is_asked_about_art_that_no_map_has() {
    let studio = painted();
    remove(&studio, "b");
    studio.draw("c", &recoloured(&block(16), 9)).build();
}

#[test]
fn a_change_of_the_ids_key_changes_no_painted_cell() {
    for [before, after] in [["", "ids = 'small'\n"], ["ids = 'small'\n", ""]] {
        for keeps_lock in [true, false] {
            let studio = square(before);
            paint(&studio, "sprites.tsx", &[in_tiled(studio.draw("a", &tile(10)))["a"]]);
            let settings = studio.read("config/tilekiln.toml").replace("ids = 'small'\n", "");
            if !keeps_lock {
                fs::remove_file(studio.path(LOCK)).unwrap();
            }
            assert_eq!(shown(studio.settings(&(settings + after))), [10]);
        }
    }
}

#[test]
fn art_that_can_t_be_read_is_not_gone_and_keeps_its_ids() {
    let cropped_sheet = png(&cropped(&block(0), [0, 0, 30, 16]));
    for (file, bytes, rule) in [
        ("assets/a.png", png(&block(8))[..60].to_vec(), Rule::UnreadableImage),
        ("assets/grass.png", cropped_sheet, Rule::TerrainSize),
    ] {
        let studio = painted();
        let (lock, good) = (studio.read(LOCK), open(studio.path(file)));
        studio.write(file, bytes).project().build().unwrap();
        assert_eq!((studio.finding().rule, studio.read(LOCK)), (rule, lock));
        studio.write(file, png(&recoloured(&good, 9))).build();
    }
}

#[test]
fn sheets_of_equal_cells_keep_their_ids_and_their_guard_through_a_rename() {
    let studio = Studio::new("exports = ['tiled']\nassets = [{ match = '*', slice = [2, 2] }]");
    accept_all(studio.draw("a0", &solid(20, 20, RED)).draw("a1", &solid(20, 20, RED)));
    let before = in_tiled(&studio);
    rename(&studio, "a0", "b0");
    rename(&studio, "a1", "b1");
    assert_eq!(studio.check().summary.guarded, 200);
    let after = in_tiled(&studio);
    assert!(before.iter().all(|(name, &id)| after[&name.replace('a', "b")] == id));
}

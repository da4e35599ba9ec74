//! What a project gets with no settings about it, and runs that share a project.

use std::{fs, thread};

use tilekiln::tools::{Selection, accept, fix};
use tilekiln::{ErrorKind, Level, Project, Rule};
use tilekiln_testkit::*;

use crate::lock::{accept_all, moves, recoloured, tree};
use crate::rules::iso;

const LOCK: &str = "config/tilekiln.lock";

#[test]
fn a_blank_fill_tile_fails_the_build() {
    let studio = Studio::new(
        "grid = { shape = 'square', tile = [16, 16] }\nassets = [{ match = '*', terrain = 'minitiles' }]",
    );
    let report =
        studio.draw("t", &padded(&solid(64, 16, GREEN), [0, 0, 16, 0])).project().build().unwrap();
    assert_eq!(
        (report.findings[0].rule, report.findings[0].level),
        (Rule::PieceBlank, Level::Error)
    );
}

#[test]
fn with_no_settings_a_check_says_where_it_looked_and_a_build_packs() {
    let studio = Studio::without_settings();
    let error =
        studio.write("tilekiln.toml", ISO).draw("a", &block(8)).project().check().unwrap_err();
    let folder = studio.path("").file_name().unwrap().to_str().unwrap().to_owned();
    assert_eq!(error.kind(), ErrorKind::Settings);
    assert!(
        error.to_string().replace('\\', "/").contains(&format!("{folder}/config/tilekiln.toml")),
        "{error}"
    );
    assert_eq!(studio.build().names(), ["a"]);
}

#[test]
fn once_art_is_accepted_a_sprite_that_is_neither_verified_nor_guarded_is_a_warning() {
    let studio = iso("base = 'auto'");
    assert_eq!(studio.draw("a", &tree()).check().findings, []);
    accept_all(&studio);
    assert_eq!(studio.draw("verified", &block(8)).check().findings, []);

    let ball = RgbaImage::from_fn(32, 40, |x, y| {
        if x.abs_diff(7).pow(2) + y.abs_diff(9).pow(2) < 30 { BLUE } else { CLEAR }
    });
    let finding = studio.draw("a", &ball).finding();
    assert_eq!((finding.rule, finding.level), (Rule::ArtUnaccepted, Level::Warn));
    accept_all(&studio);

    // A new sprite that has an error is to be mended, and not accepted.
    let finding = studio.draw("slipped", &padded(&block(7), [0, 0, 0, 1])).finding();
    assert_eq!(finding.rule, Rule::BaseOffGrid);
}

#[test]
fn props_stay_guarded_when_their_sheet_is_recoloured_and_widened() {
    let prop = |step: i32, blue| shifted(&recoloured(&tree(), blue), step, 0);
    let studio = iso("base = 'free'\nslice = [32, 40]");
    accept_all(studio.draw("s", &sheet(&[0, 1, 2, 3].map(|step| prop(step, 1)), 2)));
    studio.draw("s", &sheet(&[0, 1, 0, 2, 3, 0].map(|step| prop(step, 2)), 3));
    assert_eq!(moves(&studio), []);
}

fn with_settings(studio: &Studio, file: &str) -> Project {
    let mut project = studio.project();
    project.config = Some(studio.path(file));
    project
}

#[test]
fn each_settings_file_has_its_own_lock_and_takes_over_its_lines_from_a_shared_one() {
    let studio = iso("base = 'free'");
    studio
        .write("config/ui.toml", "source = 'ui'\nout = 'out-ui'")
        .write("ui/button.png", png(&tree()));
    let ui = with_settings(&studio, "config/ui.toml");
    accept_all(studio.draw("a", &tree()));
    assert_eq!(ui.check().unwrap().findings, [], "it has accepted nothing");
    accept(&ui, &Selection::default()).unwrap();
    assert_eq!(moves(studio.draw("a", &shifted(&tree(), 3, 0))), [("a.png".into(), [3, 0])]);

    let shared = studio.read(LOCK) + &studio.read("config/ui.lock");
    fs::remove_file(studio.path("config/ui.lock")).unwrap();
    studio.write(LOCK, &shared).write("ui/button.png", png(&shifted(&tree(), 1, 0)));
    let finding = ui.check().unwrap().findings.remove(0);
    assert!(
        finding.help.ends_with("`tilekiln accept --config config/ui.toml button`"),
        "{finding}"
    );
    accept(&ui, &Selection::default()).unwrap();
    assert_eq!((studio.read(LOCK), studio.read("config/ui.lock").lines().count()), (shared, 2));
}

#[test]
fn a_lock_whose_keys_a_tool_has_sorted_reads_as_before() {
    let studio = Studio::new("exports = ['tiled']");
    accept_all(studio.draw("a", &tree()));
    let sorted = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap().to_string();
    let lock = studio.read(LOCK);
    let report = studio.write(LOCK, Vec::from_iter(lock.lines().map(sorted)).join("\n")).check();
    assert_ne!(studio.read(LOCK).trim(), lock.trim());
    assert_eq!((report.findings, report.summary.guarded), (vec![], 1));
}

#[test]
fn runs_that_write_the_lock_or_the_art_take_turns() {
    let studio = iso("base = 'free'");
    let draw_all =
        |right| (0..8).for_each(|n| _ = studio.draw(&format!("s{n}"), &shifted(&tree(), right, 0)));
    draw_all(0);
    accept_all(&studio);
    for round in 1..4 {
        draw_all(round);
        thread::scope(|scope| {
            for n in 0..8 {
                let mut selection = Selection::default();
                selection.globs.push(format!("s{n}"));
                let project = studio.project();
                scope.spawn(move || accept(&project, &selection).unwrap());
            }
        });
        assert_eq!(moves(&studio), [], "round {round}");
    }
    draw_all(0);
    let mended = thread::scope(|scope| {
        let runs = [(); 3].map(|()| scope.spawn(|| fix(&studio.project(), false).unwrap()));
        runs.map(|run| run.join().unwrap().mended.len())
    });
    assert_eq!((mended.iter().sum::<usize>(), moves(&studio)), (8, vec![]));
}

#[test]
#[cfg(unix)]
fn fix_moves_no_file_that_a_link_has_in_its_place() {
    let studio = Studio::new(&format!(
        "rules.canvas-off-grid = 'allow'\n{ISO}[[assets]]\nmatch = 'b/*'\nmargin = 1"
    ));
    studio.draw("b/x", &padded(&block(0), [0, 7, 0, 1]));
    fs::create_dir(studio.path("assets/a")).unwrap();
    std::os::unix::fs::symlink("../b/x.png", studio.path("assets/a/x.png")).unwrap();
    let fixed = fix(&studio.project(), false).unwrap();
    assert_eq!((fixed.mended.len(), &*studio.finding().file), (0, "assets/a/x.png"));
}

#[test]
fn settings_with_crlf_build_the_same_bytes() {
    let settings =
        "exports = ['tiled']\n[[assets]]\nmatch = '*'\ndata.words = \"\"\"\nmill\nford\"\"\"\n";
    let studio = Studio::new(settings);
    let clean = studio.draw("sign", &tree()).clean_output();
    assert!(studio.settings(&settings.replace('\n', "\r\n")).clean_output() == clean);
    assert_eq!(studio.build().manifest.sprites.get("sign").unwrap().data.0["words"], "mill\nford");
}

#[test]
fn a_godot_texture_has_its_anchor_exactly_in_its_middle() {
    let studio = Studio::new("exports = ['godot']");
    for size @ [width, height] in [[5, 7], [4, 7], [1, 1], [6, 8]] {
        studio.draw("coin", &solid(width, height, RED)).build();
        let text = studio.read("out/default/godot/sprites/coin.tres");
        let numbers = |key: &str| -> Vec<i32> {
            let list = text.split_once(key).unwrap().1.split(['(', ')']).nth(1).unwrap();
            list.split(", ").map(|number| number.parse().unwrap()).collect()
        };
        let [region, margin, anchor] = ["region =", "margin =", "anchor ="].map(numbers);
        assert_eq!(
            [0, 1].map(|axis| region[2 + axis] + margin[2 + axis]),
            [2 * anchor[0], 2 * anchor[1]],
            "{size:?}"
        );
    }
}

#[test]
fn art_that_can_t_be_read_is_reported_without_what_follows_from_that() {
    let studio = Studio::new(&format!(
        "ids = 'small'\nexports = ['tiled']\n{ISO}[[assets]]\nmatch = 'grass.png'\nterrain = 'minitiles'\n\
         [[assets]]\nmatch = 'roads/*'\nbase = 'free'\n[terrains.road]\njoins = 'none'\npieces = {{ 'roads/*' = '' }}\n\
         [terrains.path]\njoins = 'sides'\nover = 'grass'\npieces = {{ 'roads/n*' = 'n s', 'roads/e*' = 'e w' }}\nallow = ['edge-mismatch']\n\
         [boards.b]\nrows = ['gcp']\nlegend = {{ g = 'grass', c = 'crate', p = 'path' }}\n[[maps]]\nmatch = '*.tmx'"
    ));
    let grass = sheet(&vec![block(0); 5], 5);
    let files = [
        ("grass", grass.clone()),
        ("crate", block(16)),
        ("roads/ns", block(0)),
        ("roads/ew", block(0)),
    ];
    files.iter().for_each(|(name, art)| _ = studio.draw(name, art));
    studio.write("assets/m.tmx", tmx([1, 1], "")).build();
    let crate_id = *tiled::Loader::new()
        .load_tsx_tileset(studio.path("out/default/tiled/sprites.tsx"))
        .unwrap()
        .tiles()
        .filter(|(_, tile)| format!("{:?}", tile.properties["sprite"]).contains("crate"))
        .map(|(id, _)| id)
        .collect::<Vec<_>>()
        .first()
        .unwrap();
    let tilesets = "<tileset firstgid='1' source='../out/default/tiled/tiles/grass.blob.tsx'/><tileset firstgid='101' source='../out/default/tiled/tiles/path.blob.tsx'/><tileset firstgid='201' source='../out/default/tiled/sprites.tsx'/>";
    let layer = tile_layer("l", [3, 1], &[1, 101, 201 + crate_id]);
    studio.write("assets/m.tmx", tmx([3, 1], &format!("{tilesets}{layer}"))).build();

    let half_saved = files.iter().map(|(name, art)| (*name, png(art)[..60].to_vec()));
    for (name, bytes) in half_saved.chain([("grass", png(&cropped(&grass, [0, 0, 150, 16])))]) {
        let file = format!("assets/{name}.png");
        let sound = std::fs::read(studio.path(&file)).unwrap();
        assert_eq!(studio.write(&file, bytes).finding().file, file);
        studio.write(&file, sound);
    }
}

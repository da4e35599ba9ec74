//! The editor's changes to the settings, as its page asks for them.

use std::fs;

use serde_json::{Value, json};
use tilekiln::tools::{Changed, Editor};
use tilekiln::{Error, ErrorKind};
use tilekiln_testkit::{ISO, Studio, block, shifted};

pub const SETTINGS: &str = "config/tilekiln.toml";

pub fn open(studio: &Studio) -> Editor {
    let mut editor = Editor::new(studio.project()).unwrap();
    editor.refresh(&Changed::Anything);
    editor
}

pub fn ask(editor: &mut Editor, request: Value) -> Result<Value, Error> {
    editor.answer(serde_json::from_value(request).unwrap())
}

pub fn edit(editor: &mut Editor, change: &Value) -> Result<Value, Error> {
    let revision = editor.state()["revision"].clone();
    ask(editor, json!({"edit": {"title": "Edit", "revision": revision, "changes": [change]}}))
}

pub fn art(scope: Value, keys: Value) -> Value {
    json!({"art": {"scope": scope, "keys": keys}})
}

pub fn key(path: &[&str], value: Value) -> Value {
    json!({"key": {"path": path, "value": value}})
}

fn height(sprite: &str, blocks: i32) -> Value {
    art(json!({"sprites": [sprite]}), json!({"block_height": blocks}))
}

fn studio(settings: &str) -> Studio {
    let studio = Studio::new(settings);
    for name in ["props/a", "props/b", "wall"] {
        studio.draw(name, &block(16));
    }
    studio
}

/// Returns the settings after these changes, each of which is made twice.
fn edited(settings: &str, changes: &[Value]) -> String {
    let studio = studio(settings);
    let mut editor = open(&studio);
    for change in changes {
        edit(&mut editor, change).unwrap();
        let once = studio.read(SETTINGS);
        edit(&mut editor, change).unwrap();
        assert_eq!(studio.read(SETTINGS), once);
    }
    studio.read(SETTINGS)
}

#[test]
fn a_value_changes_in_place_however_the_file_is_written() {
    for settings in [
        "[[assets]]  # mine\r\n  sprites='wall'\r\n  block_height   = 1 # low\r\n",
        "\u{feff}assets = [ # all\n  { sprites = 'WALL', block_height = 1 }, # low\n]",
        "[[assets]]\nmatch = 'wall.png'\nblock_height = 1\n\n[[assets]]\nsprites = 'props/a'\nblock_height = 2\n",
    ] {
        assert_eq!(edited(settings, &[height("wall", 7)]), settings.replace("= 1", "= 7"));
    }
    let dotted = "grid.tile = [32, 16] # small\r\nids = 'small'\r\ngrid.shape = 'isometric'";
    assert_eq!(
        edited(dotted, &[key(&["grid", "block_px"], json!(8))]),
        format!("{dotted}\r\ngrid.block_px = 8")
    );
}

#[test]
fn sprites_with_the_same_keys_share_a_section_until_one_of_them_changes() {
    let both = [height("props/a", 1), height("wall", 1)];
    assert_eq!(
        edited("", &both),
        "[[assets]]\nsprites = [\"props/a\", \"wall\"]\nblock_height = 1\n"
    );
    assert_eq!(
        edited("", &[&both[..], &[height("props/a", 2)]].concat()),
        "[[assets]]\nsprites = \"wall\"\nblock_height = 1\n\n[[assets]]\nsprites = \"props/a\"\nblock_height = 2\n"
    );
}

#[test]
fn a_change_to_a_folder_reaches_all_of_it_and_leaves_no_dead_lines() {
    let folder = art(json!({"folder": "props/"}), json!({"block_height": 3}));
    let settings = "[[assets]]\nsprites = 'props/a'\nblock_height = 1\n\n# Stone.\n[[assets]]\nsprites = 'wall'\nblock_height = 1\n\n[rules]\n";
    assert_eq!(
        edited(settings, &[folder]),
        "# Stone.\n[[assets]]\nsprites = 'wall'\nblock_height = 1\n\n[[assets]]\nsprites = \"props/**\"\nblock_height = 3\n\n[rules]\n"
    );
}

#[test]
fn a_change_from_elsewhere_is_never_overwritten_by_an_edit_or_by_an_undo() {
    let studio = studio(&format!("{ISO}\n[rules]\n"));
    let mut editor = open(&studio);
    let seen = editor.state()["revision"].clone();
    let theirs = format!("# Theirs.\n{}", studio.read(SETTINGS));
    studio.settings(&theirs);
    let stale =
        json!({"edit": {"title": "Edit", "revision": seen, "changes": [height("wall", 2)]}});
    assert_eq!(ask(&mut editor, stale).unwrap_err().kind(), ErrorKind::Changed);
    assert_eq!(studio.read(SETTINGS), theirs);

    edit(&mut editor, &height("wall", 2)).unwrap();
    edit(&mut editor, &key(&["grid", "block_px"], json!(8))).unwrap();
    studio.settings(
        &studio
            .read(SETTINGS)
            .replace("Theirs", "Theirs again")
            .replace("block_px = 8", "block_px = 9"),
    );
    assert!(ask(&mut editor, json!("undo")).unwrap_err().to_string().contains("changed again"));
    ask(&mut editor, json!("undo")).unwrap();
    let settings = studio.read(SETTINGS);
    assert!(
        settings.contains("Theirs again")
            && settings.contains("block_px = 9")
            && !settings.contains("wall"),
        "{settings}"
    );
}

#[test]
fn an_edit_is_undone_after_the_line_before_it_has_been_changed_by_hand() {
    let settings = "[[assets]]\nsprites = 'wall'\nmargin = 0\n";
    let studio = studio(settings);
    let mut editor = open(&studio);
    edit(&mut editor, &height("wall", 2)).unwrap();
    studio.settings(&studio.read(SETTINGS).replace("margin = 0", "margin = 1"));
    ask(&mut editor, json!("undo")).unwrap();
    assert_eq!(studio.read(SETTINGS), settings.replace("margin = 0", "margin = 1"));
}

#[test]
fn a_table_gets_its_header_before_the_tables_within_it() {
    let inner = "# Wood.\n[themes.night.tokens]\n";
    assert_eq!(
        edited(inner, &[key(&["themes", "night", "multiply"], json!("#8890c8"))]),
        format!("[themes.night]\nmultiply = \"#8890c8\"\n\n{inner}")
    );
}

#[test]
fn an_edit_that_would_break_the_settings_or_name_a_folder_is_refused_with_the_reason() {
    let studio = studio(ISO);
    let mut editor = open(&studio);
    for (change, reason) in [
        (key(&["grid", "tile"], json!([0, 16])), "tile"),
        (art(json!({"file": "wall.png"}), json!({"over": "sand"})), "only for terrains"),
        (key(&["source"], json!("..")), "does not change that key"),
        (json!({"advice": "out = '..'"}), "does not change that key"),
    ] {
        let refusal = edit(&mut editor, &change).unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
    assert_eq!((&*studio.read(SETTINGS), &editor.state()["undo"]), (ISO, &Value::Null));
}

#[test]
fn a_fix_is_not_undone_over_art_that_has_been_saved_since() {
    let studio = studio(ISO);
    studio.draw("wall", &shifted(&tilekiln_testkit::padded(&block(16), [0, 8, 0, 0]), 0, -1));
    let mut editor = open(&studio);
    ask(&mut editor, json!({"fix": "assets/wall.png"})).unwrap();
    assert!(studio.check().findings.is_empty());

    studio.draw("wall", &block(32));
    let saved = fs::read(studio.path("assets/wall.png")).unwrap();
    assert!(ask(&mut editor, json!("undo")).is_err());
    assert_eq!(fs::read(studio.path("assets/wall.png")).unwrap(), saved);
}

#[test]
fn an_editor_that_is_told_of_each_change_shows_what_a_new_one_does() {
    let studio = studio(ISO);
    let mut editor = open(&studio);
    let path = |name: &str| studio.path("assets").canonicalize().unwrap().join(name);
    let steps: [(&[&str], &dyn Fn()); 5] = [
        (&["wall.png"], &|| _ = studio.draw("wall", &block(32))),
        (&["new.png"], &|| _ = studio.draw("new", &block(8))),
        (&["props", "things"], &|| fs::rename(path("props"), path("things")).unwrap()),
        (&["wall.png"], &|| fs::remove_file(path("wall.png")).unwrap()),
        (&["things"], &|| fs::remove_dir_all(path("things")).unwrap()),
    ];
    for (names, change) in steps {
        let before = editor.state()["versions"].clone();
        change();
        editor.refresh(&Changed::Paths(names.iter().map(|name| path(name)).collect()));
        assert_ne!(editor.state()["versions"], before);
        assert_eq!(editor.state()["versions"], open(&studio).state()["versions"], "{names:?}");
    }
    assert!(!studio.path("out").exists());
}

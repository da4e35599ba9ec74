//! What the first release did with its own sample, as recorded in `tests/stored/release-0.1`.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tilekiln_testkit::*;

use crate::run;

fn stored(path: &str) -> PathBuf {
    repository().join("tests/stored/release-0.1").join(path)
}

fn its_sample() -> Studio {
    let studio = Studio::new(&fs::read_to_string(stored("tilekiln.toml")).unwrap());
    studio.import(&stored("assets"));
    studio
}

/// Words may improve, and keys may be added.
fn assert_has_the_shape_of(found: &Value, stored: &Value, path: &str) {
    match (found, stored) {
        (_, Value::Object(fields)) => {
            for (key, field) in fields {
                assert_has_the_shape_of(&found[key], field, &format!("{path}/{key}"));
            }
        }
        (Value::Array(all), Value::Array(items)) => {
            assert!(all.len() >= items.len(), "{path}");
            all.iter().zip(items).for_each(|(one, item)| assert_has_the_shape_of(one, item, path));
        }
        (Value::String(_), Value::String(_))
            if ["message", "help", "error", "text", "advice", "notes"]
                .iter()
                .any(|key| path.ends_with(key)) => {}
        _ => assert_eq!(found, stored, "{path}"),
    }
}

#[test]
fn its_commands_give_the_same_exit_codes_and_json() {
    let runs: Vec<Value> = serde_json::from_slice(&fs::read(stored("runs.json")).unwrap()).unwrap();
    for recorded in runs {
        let (studio, arguments) = (its_sample(), recorded["arguments"].as_str().unwrap());
        if recorded["with_a_fault"] == true {
            studio
                .write("assets/blocks/tower.png", fs::read(stored("one-pixel-high.png")).unwrap());
        }
        let ran = run(&studio, arguments);
        assert_eq!(ran.code, recorded["code"], "{arguments}: {}", ran.stderr);
        if let Some(json) = recorded.get("json") {
            assert_has_the_shape_of(&ran.json(), json, arguments);
        }
    }
}

/// The release gave bare ground the Wang colour 2, with which Tiled's brush painted nothing. It is now
/// 0, and Tiled keeps no entry that is all 0. A map holds only the tiles' ids.
fn as_written_today(passage: &str) -> Option<String> {
    match passage.split_once("wangid=") {
        Some((tile, colours)) => {
            colours.contains('1').then(|| format!("{tile}wangid={}", colours.replace('2', "0")))
        }
        None => Some(passage.into()),
    }
}

#[test]
fn its_exports_keep_their_files_and_their_ids() {
    let studio = its_sample();
    assert_eq!(run(&studio, "build --deny-warnings").code, 0);
    let files: Value =
        serde_json::from_slice(&fs::read(stored("export-ids.json")).unwrap()).unwrap();
    for (file, passages) in files.as_object().unwrap() {
        let text = String::from_iter(studio.read(&format!("out/{file}")).split_whitespace());
        for passage in passages
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|one| as_written_today(one.as_str().unwrap()))
        {
            assert!(text.contains(&passage), "{file}: {passage}");
        }
    }
}

//! Files as users stored them with a release. Every later release must read them whole.

use serde_json::{Value, json};
use tilekiln_runtime::{Cell, Manifest, TerrainMap};
use tilekiln_testkit::{RED, Studio, block, solid};

const MANIFEST: &str = include_str!("format-1/manifest.json");
const SETTINGS: &str = include_str!("format-1/tilekiln.toml");

/// Later releases may add fields, at any depth.
fn assert_holds(found: &Value, stored: &Value, path: &str) {
    match stored {
        Value::Object(fields) => fields.iter().for_each(|(key, field)| {
            assert_holds(&found[key], field, &format!("{path}/{key}"));
        }),
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{path}");
            items.iter().enumerate().for_each(|(at, item)| assert_holds(&found[at], item, path));
        }
        _ => assert_eq!(found, stored, "{path}"),
    }
}

#[test]
fn a_manifest_of_format_1_is_read_whole() {
    let manifest = Manifest::from_json(MANIFEST).unwrap();
    assert_holds(&json!(manifest), &serde_json::from_str(MANIFEST).unwrap(), "");

    let map = TerrainMap::from_board(&manifest, &manifest.boards["yard"]);
    let tiles = map.blob_tiles(Cell::new(0, 0)).map(|tile| manifest.sprites.name(tile.sprite));
    assert_eq!(Vec::from_iter(tiles), ["sand#blob-28-0", "grass#blob-20-0"]);
}

#[test]
fn the_settings_that_made_it_mean_the_same() {
    let studio = Studio::new(SETTINGS);
    studio.draw("wall", &block(32)).draw("sand", &block(0)).draw("grass", &block(0));
    for name in ["spark", "panel", "sketch"] {
        studio.draw(name, &solid(16, 8, RED));
    }
    studio.build();
    let built: Value = serde_json::from_str(&studio.read("out/manifest.json")).unwrap();

    // Where sprites are packed, and how pages are compressed, may improve.
    let mut stored: Value = serde_json::from_str(MANIFEST).unwrap();
    for sprite in stored["sprites"].as_object_mut().unwrap().values_mut() {
        let fields = sprite.as_object_mut().unwrap();
        fields.retain(|key, _| !["page", "rect", "rotated"].contains(&key.as_str()));
    }
    for part in ["grid", "sprites", "animations", "terrains", "boards"] {
        assert_holds(&built[part], &stored[part], part);
    }
}

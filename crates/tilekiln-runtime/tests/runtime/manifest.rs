//! What a reader accepts and refuses.

use serde_json::{Value, json};
use tilekiln_runtime::{Manifest, ManifestError, ScreenPoint};

fn manifest() -> Value {
    let mut manifest = serde_json::to_value(Manifest::default()).unwrap();
    manifest["pages"] = json!([{"atlas": "main", "size": [64, 64]}]);
    manifest["sprites"] = json!({"wall": {
        "page": 0, "rect": [1, 2, 40, 30], "rotated": true, "size": [32, 48], "offset": [1, 8],
        "anchor": [16, 40], "footprint": [1, 1], "block_height": 2, "hides": []
    }});
    manifest
}

#[test]
fn unknown_fields_are_ignored() {
    let mut json = manifest();
    json["later"] = json!(1);
    json["sprites"]["wall"]["later"] = json!([]);
    let manifest = Manifest::from_json(&json.to_string()).unwrap();
    let quad = manifest.sprites.get("wall").unwrap().quad(ScreenPoint::new(100, 100));
    assert_eq!((quad.source, quad.destination), ([1, 2, 40, 30].into(), [85, 68, 30, 40].into()));
}

#[test]
fn a_higher_format_is_refused_whatever_its_shape() {
    let error = Manifest::from_json(r#"{"format": 2, "sprites": 7}"#).unwrap_err();
    assert_eq!(error, ManifestError::NewerFormat(2));
}

#[test]
fn a_sprite_on_a_missing_page_is_named() {
    let mut json = manifest();
    json["sprites"]["wall"]["page"] = json!(1);
    let error = Manifest::from_json(&json.to_string()).unwrap_err();
    assert!(error.to_string().contains("`wall` is on a missing page"), "{error}");
}

#[test]
fn a_reload_keeps_ids_by_name_and_blanks_what_is_gone() {
    let with = |names: &[&str]| {
        let mut json = manifest();
        let wall = json["sprites"]["wall"].take();
        json["sprites"] = names.iter().map(|&name| (name, wall.clone())).collect();
        json["sprites"]["wall"]["anchor"] = json!([names.len(), 0]);
        json.to_string()
    };
    let embedded = Manifest::from_json(&with(&["door", "wall"])).unwrap();
    let [door, wall] = ["door", "wall"].map(|name| embedded.sprites.id(name).unwrap());

    let reloaded = embedded.reload(&with(&["arch", "bench", "wall"])).unwrap();
    assert_eq!((reloaded.sprites.name(wall), reloaded.sprites[wall].anchor.x), ("wall", 3));
    assert!(reloaded.sprites[door].rect.is_empty());
    for (id, name, _) in reloaded.sprites.iter() {
        assert_eq!(reloaded.sprites.id(name), Some(id));
    }
    let restored = reloaded.reload(&with(&["door", "wall"])).unwrap();
    assert_eq!(restored.sprites[door], embedded.sprites[door]);
}

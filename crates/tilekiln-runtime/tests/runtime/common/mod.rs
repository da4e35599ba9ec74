//! A manifest of terrains alone, whose tile names say what they are.

use serde_json::{Value, json};
use tilekiln_runtime::{BlobMask, Manifest};

/// Each terrain with the one that it lies over. Names and layers are in different orders.
pub const TERRAINS: [(&str, Option<&str>); 4] =
    [("grass", Some("sand")), ("lava", Some("water")), ("sand", Some("water")), ("water", None)];

pub fn terrains(variants: usize) -> Manifest {
    let mut json = serde_json::to_value(Manifest::default()).unwrap();
    json["pages"] = json!([{"atlas": "main", "size": [64, 64]}]);
    for (terrain, over) in TERRAINS {
        let mut slot = |set: &str, mask: u8| -> Value {
            let names = (0..variants).map(|variant| format!("{terrain}#{set}-{mask}-{variant}"));
            let sprite = json!(tilekiln_runtime::manifest::Sprite::default());
            names.inspect(|name| json["sprites"][name] = sprite.clone()).collect()
        };
        let blob = BlobMask::ALL.map(|mask| slot("blob", mask.bits())).to_vec();
        let dual = Vec::from_iter((0..16).map(|mask| slot("dual", mask)));
        json["terrains"][terrain] =
            json!({"blob": blob, "dual": dual, "block_height": 0, "over": over});
    }
    Manifest::from_json(&json.to_string()).unwrap()
}

/// The terrains on a 32×16 grid, with the sprite `floor` for a map and a sprite for each of these
/// boxes: a width and a depth in quarters of a cell, and a height in quarters of a block.
#[allow(dead_code)]
pub fn with_boxes(boxes: &[[i32; 3]]) -> Manifest {
    let mut json = serde_json::to_value(terrains(3)).unwrap();
    json["grid"] = json!({"shape": "isometric", "tile": [32, 16], "block_px": 16});
    let sprite = |size: [i32; 2], anchor: [i32; 2]| {
        let mut sprite = json!(tilekiln_runtime::manifest::Sprite::default());
        (sprite["rect"], sprite["size"]) = (json!([0, 0, size[0], size[1]]), json!(size));
        (sprite["anchor"], sprite["footprint"]) = (json!(anchor), json!([1, 1]));
        sprite
    };
    json["sprites"]
        .as_object_mut()
        .unwrap()
        .values_mut()
        .for_each(|tile| *tile = sprite([32, 16], [16, 8]));
    json["sprites"]["floor"] = sprite([32, 16], [16, 8]);
    for (place, &[x, y, z]) in boxes.iter().enumerate() {
        let mut one = sprite([4 * (x + y), 2 * (x + y) + 4 * z], [4 * y, 8 + 4 * z]);
        (one["box"], one["box_height"]) = (json!([0, 0, 64 * x, 64 * y]), json!(64 * z));
        json["sprites"][format!("box{place}")] = one;
    }
    Manifest::from_json(&json.to_string()).unwrap()
}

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

//! LDtk's projects, against pictures that are drawn straight from their JSON.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use image::imageops::{FilterType, flip_horizontal, flip_vertical, overlay, resize};
use serde_json::{Value, json};
use tilekiln::Rule;
use tilekiln::tools::{GridChoice, init};
use tilekiln_runtime::map::ObjectShape;
use tilekiln_runtime::{Cell, Map, Offset};
use tilekiln_testkit::*;

const SETTINGS: &str = "exports = ['preview']\ngrid = { shape = 'square', tile = [16, 16] }\nmaps = [{ match = '*.ldtk' }]";

fn number(value: &Value) -> i64 {
    value.as_f64().unwrap().round() as i64
}

/// Draws a level's background and tiles, one by one, as LDtk's reference describes.
fn drawn_from_json(project: &Value, level: &Value, folder: &Path) -> RgbaImage {
    let mut picture =
        RgbaImage::new(number(&level["pxWid"]) as u32, number(&level["pxHei"]) as u32);
    if let Some(path) = level["bgRelPath"].as_str() {
        let place = &level["__bgPos"];
        let crop = [0, 1, 2, 3].map(|at| place["cropRect"][at].as_f64().unwrap());
        let [width, height] =
            [0, 1].map(|at| (crop[2 + at] * place["scale"][at].as_f64().unwrap()).round() as u32);
        let part = cropped(&open(folder.join(path)), crop.map(|pixels| pixels.round() as u32));
        let [x, y] = [0, 1].map(|at| number(&place["topLeftPx"][at]));
        overlay(&mut picture, &resize(&part, width, height, FilterType::Triangle), x, y);
    }
    for layer in level["layerInstances"]
        .as_array()
        .unwrap()
        .iter()
        .rev()
        .filter(|layer| layer["visible"] == true)
    {
        let mut tilesets = project["defs"]["tilesets"].as_array().unwrap().iter();
        let Some(tileset) = tilesets.find(|one| one["uid"] == layer["__tilesetDefUid"]) else {
            continue;
        };
        let (sheet, side) = (
            open(folder.join(tileset["relPath"].as_str().unwrap())),
            number(&tileset["tileGridSize"]) as u32,
        );
        for tile in ["autoLayerTiles", "gridTiles"]
            .into_iter()
            .flat_map(|key| layer[key].as_array().unwrap())
        {
            let mut art = cropped(
                &sheet,
                [number(&tile["src"][0]) as u32, number(&tile["src"][1]) as u32, side, side],
            );
            if number(&tile["f"]) & 1 != 0 {
                art = flip_horizontal(&art);
            }
            if number(&tile["f"]) & 2 != 0 {
                art = flip_vertical(&art);
            }
            let alpha = tile["a"].as_f64().unwrap() * layer["__opacity"].as_f64().unwrap();
            art.pixels_mut()
                .for_each(|pixel| pixel[3] = (f64::from(pixel[3]) * alpha).round() as u8);
            let x = number(&tile["px"][0]) + number(&layer["__pxTotalOffsetX"]);
            let y = number(&tile["px"][1]) + number(&layer["__pxTotalOffsetY"]);
            overlay(&mut picture, &art, x, y);
        }
    }
    picture
}

/// How many pixels differ by more than the rounding of blends.
fn differences(found: &RgbaImage, wanted: &RgbaImage) -> usize {
    assert_eq!(found.dimensions(), wanted.dimensions());
    let weighted =
        |pixel: &Rgba<u8>| [0, 1, 2].map(|at| u32::from(pixel[at]) * u32::from(pixel[3]) / 255);
    let is_off = |(a, b): &(&Rgba<u8>, &Rgba<u8>)| {
        a[3].abs_diff(b[3]) > 4 || (0..3).any(|at| weighted(a)[at].abs_diff(weighted(b)[at]) > 4)
    };
    found.pixels().zip(wanted.pixels()).filter(is_off).count()
}

fn layer(name: &str, kind: &str, side: i32, more: Value) -> Value {
    let mut layer = json!({"__identifier": name, "__type": kind, "__gridSize": side, "__cWid": (70 + side - 1) / side,
        "__cHei": (50 + side - 1) / side, "__opacity": 1, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "layerDefUid": 1,
        "visible": true, "intGridCsv": [], "autoLayerTiles": [], "gridTiles": [], "entityInstances": []});
    layer.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    layer
}

fn level(name: &str, layers: Vec<Value>) -> Value {
    json!({"identifier": name, "iid": name, "pxWid": 70, "pxHei": 50, "worldX": -1, "worldY": -1, "__bgColor": "#102030", "layerInstances": layers})
}

/// Tilesets 1, 2 and 3 have tiles of 16, 8 and 24 px, each in two rows of three.
fn project(levels: Vec<Value>) -> Value {
    let tilesets = [(1, 16), (2, 8), (3, 24)].map(|(uid, side)| {
        json!({"uid": uid, "identifier": "T", "relPath": format!("art/{side}.png"), "tileGridSize": side, "padding": 1,
            "spacing": 2, "pxWid": 3 * side + 6, "pxHei": 2 * side + 4, "__cWid": 3,
            "customData": [{"tileId": 4, "data": "7"}], "enumTags": [{"enumValueId": "Ice", "tileIds": [4]}]})
    });
    let layers =
        json!([{"uid": 1, "gridSize": 16, "intGridValues": [{"value": 2, "identifier": "wall"}]}]);
    json!({"defaultGridSize": 16, "worldLayout": "LinearHorizontal", "defs": {"tilesets": tilesets, "layers": layers}, "levels": levels})
}

fn studio_with(project: &Value) -> Studio {
    let (studio, rng) = (Studio::new(SETTINGS), &mut Rng::with_seed(0));
    for side in [8, 16, 24] {
        studio.draw(&format!("art/{side}"), &speckled(rng, 3 * side + 6, 2 * side + 4));
    }
    studio.write("assets/game.ldtk", serde_json::to_string_pretty(project).unwrap());
    studio
}

fn random_tiles(rng: &mut Rng, uid: i32, side: i32) -> Value {
    let tiles = Vec::from_iter((0..40).map(|_| {
        let step = if rng.bool() { side } else { 1 };
        let px = [70, 50].map(|length| rng.i32(-side..length) / step * step);
        let src = [3, 2].map(|count| 1 + rng.i32(0..count) * (side + 2));
        json!({"px": px, "src": src, "f": rng.u8(..4), "a": if rng.u8(..8) == 0 { 0.5 } else { 1.0 }})
    }));
    json!({"__tilesetDefUid": uid, "autoLayerTiles": tiles, "__pxTotalOffsetX": rng.i32(-4..4)})
}

#[test]
fn stacked_flipped_and_shifted_tiles_of_any_size_are_drawn_in_their_order() {
    let rng = &mut Rng::with_seed(1);
    let levels = Vec::from_iter((0..6).map(|number| {
        let layers = [(2, 8), (3, 24), (1, 16)]
            .map(|(uid, side)| layer("L", "AutoLayer", side, random_tiles(rng, uid, side)));
        level(&format!("L{number}"), layers.into())
    }));
    let project = project(levels);
    let studio = studio_with(&project);
    let built = studio.build();
    for (level, number) in project["levels"].as_array().unwrap().iter().zip(0..) {
        let found = open(studio.path(&format!("out/default/maps/game/L{number}.png")));
        assert_eq!(
            differences(&found, &drawn_from_json(&project, level, &studio.path("assets"))),
            0
        );
        let place = &built.manifest.worlds["game"].maps[number as usize];
        assert_eq!(place.offset, Offset::new(70 * number + 8, 8));
    }
}

fn described_level() -> Value {
    let field = |name, kind, value| json!({"__identifier": name, "__type": kind, "__value": value});
    let door = json!({"__identifier": "Door", "iid": "door", "px": [24, 32], "__pivot": [0.5, 1], "width": 16, "height": 32,
        "__tags": ["solid"], "__tile": {"tilesetUid": 1, "x": 1, "y": 1, "w": 16, "h": 34},
        "fieldInstances": [field("code", "String", json!("007")), field("lives", "Int", json!(3)),
            field("opens", "Array<EntityRef>", json!([{"entityIid": "key"}, null])), field("path", "Array<Point>", json!([null, {"cx": 1, "cy": 2}]))]});
    let mut values = vec![0; 20];
    values[6] = 2;
    let tiles = json!([{"px": [16, 16], "src": [19, 19], "f": 0, "a": 1}]);
    level(
        "Hall",
        vec![
            layer("Things", "Entities", 16, json!({"entityInstances": [door]})),
            layer(
                "Walls",
                "IntGrid",
                16,
                json!({"intGridCsv": values, "__tilesetDefUid": 1, "autoLayerTiles": tiles}),
            ),
        ],
    )
}

#[test]
fn entities_fields_and_int_grids_reach_the_game_from_a_level_s_own_file() {
    let key = json!({"__identifier": "Key", "iid": "key", "px": [0, 0], "__pivot": [0, 0], "width": 4, "height": 4});
    let cellar =
        level("Cellar", vec![layer("Things", "Entities", 16, json!({"entityInstances": [key]}))]);
    let stub = json!({"identifier": "Hall", "pxWid": 70, "pxHei": 50, "externalRelPath": "game/Hall.ldtkl", "layerInstances": null});
    let (studio, mut hall) = (studio_with(&project(vec![stub, cellar])), described_level());
    studio.write("assets/game/Hall.ldtkl", hall.to_string());
    assert_eq!(studio.check().findings, []);
    let (_, map) = studio.map("game/Hall");

    let door = map.objects().next().unwrap();
    assert_eq!(
        (&*door.class, &*door.name, door.point, door.size),
        ("Door", "door", [16.0, 0.0], [16.0, 32.0])
    );
    let opens = json!([{"entityIid": "key", "level": "Cellar", "id": 1}, null]);
    let wanted = json!({"code": "007", "lives": 3, "opens": opens, "path": [null, {"cx": 1, "cy": 2}], "__pivot": [0.5, 1.0], "__tags": ["solid"]});
    assert_eq!(json!(door.properties), wanted);
    let ObjectShape::Tile { tile, .. } = door.shape else { panic!() };
    assert_eq!(map.tiles[usize::from(tile)].sprite, "art/16/16x34/1_1");

    let tile_on =
        |map: &Map, layer| map.tile_at(map.layer(layer).unwrap(), Cell::new(1, 1)).cloned();
    let (value, art) = (tile_on(&map, "Walls").unwrap(), tile_on(&map, "Walls/tiles").unwrap());
    assert_eq!((&*value.class, json!(value.properties)), ("wall", json!({"value": 2})));
    assert_eq!(
        (&*art.sprite, json!(art.properties)),
        ("art/16/4", json!({"data": "7", "tags": ["Ice"]}))
    );

    // Only the level's own file changes, and then it gets a key that is not known.
    hall["layerInstances"][1]["intGridCsv"][6] = 0.into();
    studio.write("assets/game/Hall.ldtkl", hall.to_string());
    assert_eq!(tile_on(&studio.map("game/Hall").1, "Walls"), None);
    hall["layerInstances"][0]["blendMode"] = "add".into();
    let finding = studio.write("assets/game/Hall.ldtkl", hall.to_string()).finding();
    assert_eq!((finding.rule, &*finding.file), (Rule::MapFeatureIgnored, "assets/game/Hall.ldtkl"));
    assert!(finding.message.contains("`blendMode = add`"), "{finding}");

    fs::remove_file(studio.path("assets/game/Hall.ldtkl")).unwrap();
    let findings = studio.check().findings;
    assert!(
        findings
            .iter()
            .any(|one| one.rule == Rule::UnreadableMap && one.message.contains("game/Hall.ldtkl")),
        "{findings:?}"
    );
}

#[test]
fn no_value_anywhere_in_a_project_causes_a_panic() {
    fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
        match value {
            Value::Object(fields) => fields
                .iter()
                .for_each(|(key, inner)| pointers(inner, format!("{path}/{key}"), found)),
            Value::Array(items) => items
                .iter()
                .take(2)
                .enumerate()
                .for_each(|(at, inner)| pointers(inner, format!("{path}/{at}"), found)),
            _ => found.push(path),
        }
    }
    let mut whole = project(vec![described_level()]);
    whole["levels"][0]["bgRelPath"] = "art/8.png".into();
    whole["levels"][0]["__bgPos"] =
        json!({"topLeftPx": [1, 2], "scale": [2, 2], "cropRect": [0, 0, 9, 9]});
    let (studio, mut places, mut errors) = (studio_with(&whole), Vec::new(), 0);
    pointers(&whole, String::new(), &mut places);
    let wrong = [
        json!(null),
        json!(-1),
        json!(0),
        json!(i32::MAX),
        json!(i32::MIN),
        json!("x"),
        json!(0.5),
    ];
    for (index, place) in places.iter().enumerate() {
        for value in [0, 3].map(|step| &wrong[(index + step) % wrong.len()]) {
            let mut spoilt = whole.clone();
            *spoilt.pointer_mut(place).unwrap() = value.clone();
            errors += usize::from(
                studio.write("assets/game.ldtk", spoilt.to_string()).check().has_errors(),
            );
        }
    }
    assert!(errors > 50, "{errors}");

    whole["levels"][0]["pxWid"] = 200_000.into();
    let findings = studio.write("assets/game.ldtk", whole.to_string()).check().findings;
    assert!(
        findings.iter().any(|finding| finding.message.contains("8192 cells long")),
        "{findings:?}"
    );
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn every_level_of_ldtk_s_samples_is_drawn_as_its_json_says_with_the_settings_of_init() {
    let (studio, folder) = (Studio::without_settings(), corpus("games/ldtk"));
    init(&studio.import(&folder).project(), GridChoice::Infer).unwrap();
    studio.settings(&("exports = ['preview']\n".to_owned() + &studio.read("config/tilekiln.toml")));
    assert_eq!(studio.check().findings, []);
    let (built, mut count) = (studio.build(), 0);
    let read = |path: &Path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    for (name, path) in files_under(&folder) {
        let Some(name) = name.strip_suffix(".ldtk") else { continue };
        let project = read(&path);
        for level in project["levels"].as_array().unwrap() {
            let level = level["externalRelPath"]
                .as_str()
                .map_or(level.clone(), |own| read(&folder.join(own)));
            let map = format!("{name}/{}", level["identifier"].as_str().unwrap());
            let found = open(studio.path(&format!("out/default/maps/{map}.png")));
            let wanted = drawn_from_json(&project, &level, &folder);
            if level["bgRelPath"].is_null() {
                assert_eq!(differences(&found, &wanted), 0, "{map}");
            } else {
                // LDtk's format does not say how a scaled background is filtered.
                assert_eq!(found.dimensions(), wanted.dimensions());
                let errors =
                    found.iter().zip(wanted.iter()).map(|(a, b)| u64::from(a.abs_diff(*b)));
                let mean = errors.sum::<u64>() as f64 / found.len() as f64;

                assert!(mean < 1.0, "{map}: {mean}");
            }
            count += 1;
        }
    }
    assert_eq!(count, built.manifest.maps.len());
}

#[test]
fn backups_are_no_maps() {
    let studio = studio_with(&project(vec![described_level()]));
    let first = studio.build().manifest;
    studio.write("assets/game/backups/older/game.ldtk", studio.read("assets/game.ldtk"));
    studio.settings(&studio.read("config/tilekiln.toml").replace("'*.ldtk", "'**/*.ldtk"));
    assert_eq!(studio.build().manifest.maps.len(), first.maps.len());
}

//! Tiled's custom properties, wherever they are written, and the defaults of a project's classes.

use serde_json::{Value, json};
use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::map_features::{square, square_map, tileset};

fn property(name: &str, kind: &str, value: &str) -> String {
    format!("<properties><property name='{name}' type='{kind}' value='{value}'/></properties>")
}

fn of_objects(studio: &Studio, map: &str) -> Vec<Value> {
    assert_eq!(studio.check().findings, []);
    studio.map(map).1.objects().map(|object| json!(object.properties)).collect()
}

#[test]
fn a_path_names_one_file_from_a_map_a_template_or_a_tile() {
    let sound = |up: usize| property("sound", "file", &format!("{}creak.ogg", "../".repeat(up)));
    let objects = format!(
        "<tileset firstgid='1' source='../../sets/t.tsx'/><objectgroup><object>{}</object><object template='../../door.tx'/><object gid='1'/></objectgroup>",
        sound(2)
    );
    let studio = square(1, "");
    studio
        .draw("sets/t", &solid(16, 16, RED))
        .write("assets/door.tx", format!("<template><object>{}</object></template>", sound(0)));
    studio.write(
        "assets/sets/t.tsx",
        tileset("", &format!("<tile id='0'>{}</tile>", sound(1))).replace("firstgid='1'", ""),
    );
    studio.write("assets/levels/town/m.tmx", square_map(1, &objects));
    assert_eq!(of_objects(&studio, "levels/town/m"), vec![json!({"sound": "../../creak.ogg"}); 3]);
}

#[test]
fn a_list_is_the_same_from_xml_and_from_json() {
    let list = "<properties><property name='waves' type='list'><item type='int' value='3'/><item value='boss'/>\
        <item type='list'><item type='bool' value='true'/></item></property></properties>";
    let items = json!([{"type": "int", "value": 3}, {"type": "string", "value": "boss"}, {"type": "list", "value": [{"type": "bool", "value": true}]}]);
    let map = json!({"width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "properties": [{"name": "waves", "type": "list", "value": items}]});
    let studio = square(1, list);
    studio.write("assets/j.tmj", map.to_string());
    for name in ["m", "j"] {
        assert_eq!(json!(studio.map(name).1.properties), json!({"waves": [3, "boss", [true]]}));
    }
}

#[test]
fn a_project_s_classes_give_defaults_at_any_depth_and_an_edit_to_it_is_built() {
    let project = |hit_points: u32| {
        let member = |name: &str, kind: &str, value: Value| json!({"name": name, "type": kind, "value": value});
        let stats = json!({"name": "stats", "type": "class", "propertyType": "Stats", "value": {"speed": 2}});
        json!({"folders": ["."], "propertyTypes": [
            {"id": 1, "type": "class", "name": "Orc", "members": [member("angry", "bool", json!(true)), stats]},
            {"id": 2, "type": "class", "name": "Stats", "members": [member("hp", "int", json!(hit_points)), member("speed", "int", json!(1))]},
        ]})
        .to_string()
    };
    let own = format!(
        "<properties><property name='stats' type='class' propertytype='Stats'>{}</property></properties>",
        property("hp", "int", "9")
    );
    // Tiled's projects usually lie above the folder of art.
    for file in ["game.tiled-project", "assets/game.tiled-project"] {
        let studio = square(
            1,
            &format!(
                "<objectgroup><object type='Orc'/><object class='Orc'>{own}</object></objectgroup>"
            ),
        );
        for hit_points in [5, 7] {
            // As in Tiled, an object's own `stats` replace its class's whole.
            let wanted = [(hit_points, 2), (9, 1)]
                .map(|(hp, speed)| json!({"angry": true, "stats": {"hp": hp, "speed": speed}}));
            assert_eq!(of_objects(studio.write(file, project(hit_points)), "m"), wanted, "{file}");
        }
        let finding = studio
            .write(
                file,
                project(1)
                    .replace(r#""name":"Stats""#, r#""name":"Other""#)
                    .replace("Stats", "Orc"),
            )
            .finding();
        assert!(
            finding.rule == Rule::UnreadableMap && finding.message.contains("holds itself"),
            "{finding}"
        );
    }
}

#[test]
fn a_tileset_s_properties_reach_its_tiles_and_a_colour_s_its_terrain() {
    let body = format!(
        "{}<wangsets><wangset name='s' type='mixed'><wangcolor name='Mud'>{}</wangcolor><wangtile tileid='0' wangid='1,1,1,1,1,1,1,1'/></wangset></wangsets>",
        property("biome", "string", "swamp"),
        property("cost", "int", "4")
    );
    let studio = square(1, &(tileset("", &body) + &tile_layer("l", [1, 1], &[1])));
    let (manifest, map) = studio.draw("t", &solid(16, 16, RED)).map("m");
    assert_eq!(json!(map.tiles[0].properties), json!({"biome": "swamp"}));
    assert_eq!(json!(manifest.terrains.get("t/Mud").unwrap().data), json!({"cost": 4}));
}

#[test]
fn json_from_before_tiled_1_2_has_its_properties() {
    let map = json!({
        "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "version": 1,
        "properties": {"depth": 3}, "propertytypes": {"depth": "int"},
        "tilesets": [{"firstgid": 1, "image": "t.png", "tilewidth": 16, "tileheight": 16, "tiles": {"0": {"type": "wall"}},
            "tileproperties": {"0": {"solid": true}}, "tilepropertytypes": {"0": {"solid": "bool"}}}],
        "layers": [{"type": "tilelayer", "width": 1, "height": 1, "data": [1]}],
    });
    let studio = square(1, "");
    assert_eq!(
        studio
            .draw("t", &solid(16, 16, RED))
            .write("assets/j.tmj", map.to_string())
            .check()
            .findings,
        []
    );
    let (_, map) = studio.map("j");
    assert_eq!(
        json!([map.properties, map.tiles[0].class, map.tiles[0].properties]),
        json!([{"depth": 3}, "wall", {"solid": true}])
    );
}

#[test]
fn what_is_added_to_an_embedded_copy_of_our_tileset_is_baked() {
    let studio = square(1, "");
    studio
        .settings(&studio.read("config/tilekiln.toml").replace("['preview']", "['tiled']"))
        .draw("a", &solid(16, 16, RED))
        .build();
    let id = tiled_cells(&studio.path("out")).into_keys().next().unwrap().1;
    let copy = format!(
        "<tileset firstgid='1' name='sprites' tilewidth='16' tileheight='16'><tile id='{id}' type='wall'>{}\
         <image source='../out/default/tiled/sprites/a.png'/><objectgroup><object width='8' height='8'/></objectgroup></tile></tileset>",
        property("collides", "bool", "true")
    );
    let (_, map) = studio
        .write("assets/m.tmx", square_map(1, &(copy + &tile_layer("l", [1, 1], &[id + 1]))))
        .map("m");
    let tile = &map.tiles[0];
    assert_eq!(
        (&*tile.class, json!(tile.properties), tile.shapes.len()),
        ("wall", json!({"collides": true}), 1)
    );
}

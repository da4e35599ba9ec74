//! Nothing in a map or in a packer's list is dropped without a word. Each test adds something unknown
//! to every element of a file in turn.

use serde_json::{Value, json};
use tilekiln::Rule;
use tilekiln_testkit::*;

const MAP: &str = "<map orientation='orthogonal' width='1' height='1' tilewidth='16' tileheight='16' infinite='1'>
<properties><property name='a' type='class'><properties><property name='b' value='c'/></properties></property>
<property name='d' type='list'><item value='e'/></property></properties>
<tileset firstgid='1' source='t.tsx'/>
<group name='g'><layer name='l' width='1' height='1'><data><chunk x='0' y='0' width='1' height='1'><tile gid='1'/></chunk></data></layer></group>
<imagelayer><image source='sky.png'/></imagelayer>
<objectgroup><object template='o.tx'/><object><ellipse/></object><object><point/></object><object><capsule/></object>
<object><polygon points='0,0 1,1'/></object><object><polyline points='0,0 1,1'/></object><object><text>Hello</text></object></objectgroup></map>";

const TILESET: &str = "<tileset name='t' tilewidth='16' tileheight='16'>
<tileoffset x='0' y='0'/><grid orientation='orthogonal' width='16' height='16'/><transformations hflip='1'/><image source='t.png'/>
<terraintypes><terrain name='Old'/></terraintypes>
<tile id='0' terrain='0,0,0,0'><objectgroup><object width='2' height='2'/></objectgroup><animation><frame tileid='0' duration='9'/></animation></tile>
<wangsets><wangset name='w'><wangcolor name='New'/><wangtile tileid='1' wangid='1,1,1,1,1,1,1,1'/></wangset>
<wangset name='v'><wangcornercolor name='Older'/><wangtile tileid='2' wangid='0x10101010'/></wangset></wangsets></tileset>";

const TEMPLATE: &str =
    "<template><tileset firstgid='1' source='t.tsx'/><object gid='1'/></template>";

fn with_a_map() -> Studio {
    let studio =
        Studio::new("grid = { shape = 'square', tile = [16, 16] }\n[[maps]]\nmatch = '*.tm?'");
    studio.draw("t", &solid(48, 16, RED)).draw("sky", &solid(4, 4, BLUE));
    studio.write("assets/m.tmx", MAP).write("assets/t.tsx", TILESET).write("assets/o.tx", TEMPLATE);
    studio
}

fn with_a_sheet() -> Studio {
    let studio = Studio::new("[[assets]]\nmatch = '*'\nregions = true");
    studio.draw("s", &solid(4, 4, RED));
    studio
}

/// Asserts that the clean text has no finding, and that each changed one has a finding that names
/// `novel` on its line.
#[track_caller]
fn assert_each_is_told(studio: &Studio, file: &str, rule: Rule, clean: &str, changed: Vec<String>) {
    let path = format!("assets/{file}");
    assert!(changed.len() > 1);
    for text in changed {
        let findings = studio.write(&path, &text).check().findings;
        let line = text.lines().position(|line| line.contains("novel")).map(|index| index + 1);
        let told = Vec::from_iter(findings.iter().map(|finding| {
            (finding.rule, &finding.file, finding.line, finding.message.contains("`novel"))
        }));
        assert_eq!(told, [(rule, &path, line, true)], "{text}\n{findings:#?}");
    }
    assert_eq!(studio.write(&path, clean).check().findings, []);
}

/// Returns the XML with an attribute added to each element in turn, and then with a child.
fn changed_xml(text: &str) -> Vec<String> {
    let mut changed = Vec::new();
    for (start, _) in text.match_indices('<').filter(|&(start, _)| !text[start..].starts_with("</"))
    {
        let name_end = start + text[start..].find([' ', '/', '>']).unwrap();
        changed.push(format!("{} novel='1'{}", &text[..name_end], &text[name_end..]));
        let (tag, rest) = text.split_at(start + text[start..].find('>').unwrap());
        changed.push(match tag.strip_suffix('/') {
            Some(tag) => format!("{tag}><novel/></{}{rest}", &text[start + 1..name_end]),
            None => format!("{tag}><novel/{rest}"),
        });
    }
    changed
}

/// Returns the JSON with a key added to each object in turn, but for those with names for keys.
fn changed_json(text: &str) -> Vec<String> {
    let has_any_keys = |start: usize| {
        ["\"value\": ", "\"animations\": "].iter().any(|key| text[..start].ends_with(key))
    };
    let starts = text.match_indices('{').filter(|&(start, _)| !has_any_keys(start));
    starts
        .map(|(start, _)| format!("{}\n\"novel\": 1,{}", &text[..=start], &text[start + 1..]))
        .collect()
}

#[track_caller]
fn assert_each_key_is_told(studio: &Studio, file: &str, rule: Rule, json: &Value) {
    let text = format!("{json:#}");
    assert_each_is_told(studio, file, rule, &text, changed_json(&text));
}

#[test]
fn in_tiled_s_xml() {
    for (file, text) in [("m.tmx", MAP), ("t.tsx", TILESET), ("o.tx", TEMPLATE)] {
        assert_each_is_told(&with_a_map(), file, Rule::MapFeatureIgnored, text, changed_xml(text));
    }
}

#[test]
fn in_tiled_s_json() {
    let tileset = json!({
        "firstgid": 1, "name": "t", "image": "t.png", "tilewidth": 16, "tileheight": 16, "tileoffset": {"x": 0, "y": 0},
        "grid": {"orientation": "orthogonal"}, "transformations": {"hflip": true},
        "tiles": [{"id": 0, "animation": [{"tileid": 0, "duration": 9}], "objectgroup": {"type": "objectgroup", "objects": [{"width": 2}]}}],
        "wangsets": [{"name": "w", "colors": [{"name": "New"}], "wangtiles": [{"tileid": 1, "wangid": [1, 1, 1, 1, 1, 1, 1, 1]}]}],
    });
    let layers = json!([
        {"type": "group", "layers": [{"type": "tilelayer", "chunks": [{"width": 1, "height": 1, "data": [1]}]}]},
        {"type": "imagelayer", "image": "sky.png"},
        {"type": "objectgroup", "objects": [{"polygon": [{"x": 0, "y": 0}]}, {"text": {"text": "Hello"}}]},
    ]);
    let map = json!({"type": "map", "infinite": true, "tilewidth": 16, "tileheight": 16, "tilesets": [tileset], "layers": layers,
        "properties": [{"name": "a", "type": "int", "value": 1}]});
    let project = json!({"propertyTypes": [{"name": "A", "type": "class", "members": [{"name": "b", "type": "int", "value": 1}]}]});
    let world = json!({"type": "world", "maps": [{"fileName": "m.tmx"}], "patterns": [{"regexp": "(1)(2)"}]});
    for (file, json) in [("j.tmj", map), ("p.tiled-project", project), ("w.world", world)] {
        let studio = with_a_map();
        studio.write("assets/m.tmx", crate::map_features::square_map(1, ""));
        assert_each_key_is_told(&studio, file, Rule::MapFeatureIgnored, &json);
    }
}

#[test]
fn in_a_packer_s_json() {
    let (rect, size) = (json!({"x": 0, "y": 0, "w": 4, "h": 4}), json!({"w": 4, "h": 4}));
    let frames = json!([{"filename": "a", "frame": rect, "spriteSourceSize": rect, "sourceSize": size, "pivot": {"x": 0, "y": 0}, "scale9Borders": rect}]);
    let slices = json!([{"name": "s", "keys": [{"frame": 0, "bounds": rect, "center": rect, "pivot": {"x": 0, "y": 0}}]}]);
    let meta =
        json!({"size": size, "frameTags": [{"name": "t", "from": 0, "to": 0}], "slices": slices});
    for list in [
        json!({"frames": frames, "meta": meta}),
        json!({"textures": [{"frames": frames, "size": size}], "meta": {"app": ""}}),
    ] {
        assert_each_key_is_told(&with_a_sheet(), "s.json", Rule::SheetFeatureIgnored, &list);
    }
}

#[test]
fn in_a_packer_s_xml_and_in_a_libgdx_atlas() {
    let xml = "<TextureAtlas imagePath='s.png'>\n<SubTexture name='a' x='0' y='0' width='4' height='4'/></TextureAtlas>";
    assert_each_is_told(&with_a_sheet(), "s.xml", Rule::SheetFeatureIgnored, xml, changed_xml(xml));
    let atlas = "s.png\nsize:4,4\na\nbounds:0,0,4,4";
    let changed =
        ["s.png", "size", "bounds"].map(|line| atlas.replace(line, &format!("novel:1\n{line}")));
    assert_each_is_told(
        &with_a_sheet(),
        "s.atlas",
        Rule::SheetFeatureIgnored,
        atlas,
        changed.into(),
    );
}

#[test]
fn an_unknown_value_of_a_known_attribute_is_told_too() {
    for (file, text, old, new) in [
        ("m.tmx", MAP, "<map", "<map renderorder='spiral'"),
        ("m.tmx", MAP, "<objectgroup", "<objectgroup draworder='spiral'"),
        ("m.tmx", MAP, "name='b'", "name='b' type='spiral'"),
        ("t.tsx", TILESET, "<tileset", "<tileset fillmode='spiral'"),
        ("t.tsx", TILESET, "<wangset ", "<wangset type='spiral' "),
    ] {
        let finding =
            with_a_map().write(&format!("assets/{file}"), text.replacen(old, new, 1)).finding();
        assert!(
            finding.rule == Rule::MapFeatureIgnored && finding.message.contains("spiral"),
            "{finding}"
        );
    }
}

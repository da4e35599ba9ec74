//! What is wrong with a map is told with its file, its line and its cell.

use base64::prelude::{BASE64_STANDARD, Engine};
use tilekiln::Rule;
use tilekiln_runtime::Cell;
use tilekiln_testkit::*;

use crate::maps::{SHEET, project, zlib};

fn floor() -> String {
    tmx([2, 1], &format!("{SHEET}\n{}", tile_layer("floor", [2, 1], &[1, 2])))
}

pub fn example(rule: Rule, is_faulty: bool) -> Studio {
    let (good, bad) = match rule {
        Rule::UnreadableMap => ("1,2", "1"),
        Rule::UnsupportedMap => ("isometric", "oblique"),
        Rule::MapFeatureIgnored => ("<layer", "<layer mode='add'"),
        Rule::MapGrid => {
            let tileset = "<tileset firstgid='1' source='../out/default/tiled/sprites.tsx'/>";
            let map = tmx([1, 1], &(tileset.to_owned() + &tile_layer("floor", [1, 1], &[0])));
            return project(
                "[[assets]]\nmatch = '*'\nbase = 'free'",
                &if is_faulty { map.replace("tilewidth=\"32\"", "tilewidth='64'") } else { map },
            );
        }
        Rule::MissingTile => ("1,2", "1,5"),
        Rule::TilesetMismatch => ("width=\"64\"", "width='32'"),
        _ => {
            let gids = if is_faulty { [1, 2, 0] } else { [1, 0, 2] };
            let map =
                tmx([3, 1], &(collection(&["table", "s"]) + &tile_layer("things", [3, 1], &gids)))
                    .replace("columns=\"0\">", "><tileoffset x='0' y='0'/>");
            let studio = project(
                "no_overlap = 'things'\n[[assets]]\nmatch = 'table.png'\nfootprint = [2, 1]\nbase = 'free'\nanchor = [24, 20]",
                &map,
            );
            studio.draw("s", &block(0)).draw("table", &padded(&solid(40, 20, RED), [4, 0, 4, 4]));
            return studio;
        }
    };
    let studio = project("[[assets]]\nmatch = '*'\nbase = 'free'", &floor());
    studio.write("assets/m.tmx", floor().replace(good, if is_faulty { bad } else { good }));
    studio
}

#[test]
fn a_map_past_a_limit_or_at_odds_with_itself_is_refused_with_the_line() {
    let bomb = BASE64_STANDARD.encode(zlib(&vec![0; 1 << 24]));
    let many = tmx([8192, 8192], &tile_layer("l", [8192, 8192], &[]).repeat(2));
    let cases = [
        (floor().replacen("width=\"2\"", "width='100000'", 1), 1, "the limit is from 1 to 8192"),
        (many, 1, "cells in all"),
        (floor().replace("1,2", "1"), 3, "2×1 needs 2"),
        (floor().replace("1,2", "1,\n\nx"), 5, "`x` is no tile's number"),
        (
            floor().replace("\"csv\">1,2", &format!("'base64' compression='zlib'>{bomb}")),
            3,
            "more cells",
        ),
        (floor().replace("<layer", "<<<<<<< HEAD\n<layer"), 3, "merge conflict"),
        (tmx([1, 1], &"<group>".repeat(100_000)), 2, "nested"),
        ("{\n\"width\": 1,\n\"layers\": [}".into(), 3, "expected"),
        (String::new(), 1, "cut short"),
    ];
    for (map, line, cause) in cases {
        let finding = project("[[assets]]\nmatch = '*'\nbase = 'free'", &map).finding();
        assert_eq!(
            (finding.rule, &*finding.file, finding.line),
            (Rule::UnreadableMap, "assets/m.tmx", Some(line)),
            "{finding}"
        );
        assert!(finding.message.contains(cause), "{finding}");
    }
}

#[test]
fn a_template_that_names_itself_is_refused_with_the_line() {
    let studio = project(
        "",
        &floor().replace("</map>", "<objectgroup><object template='t.tx'/></objectgroup></map>"),
    );
    let finding =
        studio.write("assets/t.tx", "<template>\n<object template='t.tx'/></template>").finding();
    assert_eq!(
        (finding.rule, &*finding.file, finding.line),
        (Rule::UnreadableMap, "assets/t.tx", Some(2))
    );
}

#[test]
fn what_is_gone_has_one_finding() {
    let finding = example(Rule::MissingTile, true).finding();
    assert_eq!((finding.cell, finding.line), (Some(Cell::new(1, 0)), Some(3)));
    assert_eq!(
        finding.message,
        "cell (1, 0) of layer `floor` has tile 4 of the tileset `s`, which is gone"
    );
    for (path, fact) in [("t.png", "is gone"), ("../s.png", "is outside the folder of art")] {
        let finding =
            project("[[assets]]\nmatch = '*'\nbase = 'free'", &floor().replace("s.png", path))
                .finding();
        assert_eq!(
            (finding.line, finding.message),
            (Some(2), format!("the image `{path}` {fact}"))
        );
    }
}

#[test]
fn cells_over_the_cap_are_those_behind_tall_sprites_of_any_layer() {
    let layers = [
        ("floor", [2; 9]),
        ("walls", [0, 0, 0, 0, 1, 0, 0, 0, 0]),
        ("towers", [0, 0, 0, 0, 0, 0, 0, 0, 1]),
    ];
    let layers = layers.map(|(name, gids)| tile_layer(name, [3, 3], &gids)).join("\n");
    let studio = project(
        "max_occlusion = 1",
        &tmx([3, 3], &format!("{}\n{layers}", collection(&["wall", "s"]))),
    );
    let finding = studio.draw("wall", &block(32)).draw("s", &block(0)).finding();
    assert_eq!(
        (finding.rule, finding.cell, finding.line),
        (Rule::OcclusionOverCap, Some(Cell::new(0, 0)), Some(4))
    );
    assert!(finding.help.contains("(1, 1) of `walls`, (2, 2) of `towers`"), "{finding}");
}

#[test]
fn what_is_not_baked_is_told() {
    let keyed = SHEET.replace("gid='1'", "gid='9'").replace("<image", "<image trans='ff0000'");
    for more in [
        "<objectgroup mode='multiply'/>",
        "<objectgroup><object><star/></object></objectgroup>",
        &keyed,
    ] {
        assert_eq!(
            project("", &floor().replace("</map>", &format!("{more}</map>"))).finding().rule,
            Rule::MapFeatureIgnored,
            "{more}"
        );
    }
}

#[test]
fn globs_and_keys_that_can_do_nothing_are_reported() {
    assert_eq!(
        project("no_overlap = 'flor'", &floor()).finding().message,
        "`flor` matches no layer"
    );
    assert_eq!(
        project("[[maps]]\nmatch = 'levels/*'", &floor()).finding().message,
        "`levels/*` matches no map"
    );
    assert!(Studio::new("[[maps]]\nmatch = '*'").error().contains("a map needs a grid"));
}

//! Real games' art, built where it lies with settings alone. See `TILEKILN_CORPUS` in
//! ARCHITECTURE.md.

use std::fs;

use image::imageops;
use serde_json::Value;
use tilekiln::Report;
use tilekiln_runtime::Direction;
use tilekiln_testkit::*;

use crate::facings::facings;

fn build(folder: &str, settings: &str) -> (Built, Report) {
    let source = corpus(folder).to_str().unwrap().replace('\\', "/");
    let settings = format!("source = '{source}'\n{settings}");
    assert!(settings.lines().count() <= 40);
    let studio = Studio::new(&settings);
    let report = studio.project().build().unwrap();
    assert_eq!(report.findings, []);
    (Built::read(&studio.path("out")), report)
}

/// Leaves a row for each set in `target/tmp`, to look at: its facings, each anchored in its cell.
fn draw_sets(built: &Built, game: &str) {
    let (manifest, tile) = (&built.manifest, built.manifest.grid.unwrap().tile);
    let mut cells = Vec::new();
    for (set, ..) in manifest.facings.iter().take(12) {
        for facing in Direction::ALL {
            let sprite = manifest.pose(set, facing, Default::default()).sprite;
            let (anchor, [x, y]) =
                (manifest.sprites[sprite].anchor, [tile.width / 2, 2 * tile.height]);
            let mut cell =
                solid(tile.width as u32, (y + tile.height / 2) as u32, Rgba([90, 100, 110, 255]));
            let art = built.sprite(manifest.sprites.name(sprite));
            imageops::overlay(&mut cell, &art, (x - anchor.x).into(), (y - anchor.y).into());
            cell.put_pixel(x as u32, y as u32, RED);
            cells.push(cell);
        }
    }
    sheet(&cells, 8).save(format!("{}/facings-{game}.png", env!("CARGO_TARGET_TMPDIR"))).unwrap();
}

const FLARE: &str = r#"
[grid]
tile = [64, 32]

[[assets]]
match = "*.png"
regions = true
base = "auto"

# Banks, water and piers are sunken.
[[assets]]
sprites = "grassland/{14[4-9],1[5-9]?,20[0-7]}"
levels = [0, 32, 33]

# Cliffs, a bridge's end, and buildings whose pivot is not their centre.
[[assets]]
sprites = "grassland/{[56]?,70,209,264,265,296}"
base = "free"
allow = ["base-overhang"]

[[assets]]
sprites = "goblin/**"
base = "free"
pattern = "*_{facing}_{frame}"
facings = { sw = "0", w = "1", nw = "2", n = "3", ne = "4", e = "5", se = "6", s = "7" }
frame_ms = 66

[[assets]]
sprites = "goblin/{block,cast,critdie,die,shoot,swing}"
play = "once"

[[assets]]
sprites = "goblin/{stance,hit}"
play = "ping-pong"
"#;

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn flare_s_regions_read_back_on_their_pivots_and_its_goblin_plays() {
    let (built, report) = build("games/flare", FLARE);
    assert_eq!(report.summary.verified, 63);
    for (file, count) in [("grassland", 229), ("goblin", 328)] {
        let path = corpus("games/flare").join(file);
        let sidecar: Value =
            serde_json::from_slice(&fs::read(path.with_extension("json")).unwrap()).unwrap();
        let (frames, art) =
            (sidecar["frames"].as_object().unwrap(), open(path.with_extension("png")));
        assert_eq!(frames.len(), count);
        for (key, entry) in frames {
            let name = format!("{file}/{}", key.trim_end_matches(".png"));
            let rect = ["x", "y", "w", "h"].map(|key| entry["frame"][key].as_u64().unwrap() as u32);
            assert_same(&built.sprite(&name), &cropped(&art, rect), &name);
            let pivot = [("x", rect[2]), ("y", rect[3])].map(|(key, side)| {
                (entry["pivot"][key].as_f64().unwrap() * f64::from(side)).round() as i32
            });
            assert_eq!(built.manifest.sprites.get(&name).unwrap().anchor, pivot.into(), "{name}");
        }
    }

    assert_eq!(built.manifest.facings.len(), 9);
    for (_, set, views) in built.manifest.facings.iter() {
        let (bounces, runs) = (["goblin/stance", "goblin/hit"].contains(&set), set == "goblin/run");
        for (facing, number) in Direction::ALL.into_iter().zip([3, 4, 5, 6, 7, 0, 1, 2]) {
            let drawn = built
                .names()
                .iter()
                .filter(|name| name.starts_with(&format!("{set}_{number}_")))
                .count();
            let back = (1..drawn - 1).rev().filter(|_| bounces);
            let frames = Vec::from_iter(
                (0..drawn).chain(back).map(|frame| format!("{set}_{number}_{frame}")),
            );
            let animation = built.manifest.animations.get(&views[&facing]).unwrap();
            assert_eq!((&animation.frames, animation.loops), (&frames, bounces || runs));
        }
    }
    draw_sets(&built, "flare");
}

const UNKNOWN_HORIZONS: &str = r#"
[grid]
tile = [64, 32]

[[assets]]
match = "**"
base = "free"
footprint = "canvas"

[[assets]]
match = "units/**"
anchor = { bottom = 8 }
pattern = "{facing}/{frame}"
facings = { ne = 0, n = 45, nw = 90, w = 135, sw = 180, s = 225, se = 270, e = 315 }
"#;

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn unknown_horizons_has_its_own_footprints_and_anchors_and_its_units_turn() {
    let (built, _) = build("games/unknown-horizons", UNKNOWN_HORIZONS);
    let table = fs::read_to_string(corpus("games/unknown-horizons/footprints.tsv")).unwrap();
    let rows = Vec::from_iter(table.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))));
    let mut buildings = 0;
    for (_, name, sprite) in built.manifest.sprites.iter() {
        let [width, height] = sprite.size.into();
        if name.starts_with("buildings/") {
            let row = rows.iter().find(|row| name.starts_with(&format!("{}/", row[0]))).unwrap();
            assert_eq!(
                sprite.footprint,
                [1, 2].map(|column| row[column].parse().unwrap()).into(),
                "{name}"
            );
            buildings += 1;
        }
        if name.starts_with("buildings/") || name.starts_with("units/") {
            assert_eq!(sprite.anchor, [width / 2, height - width / 4].into(), "{name}");
        }
    }
    assert_eq!((buildings, built.manifest.facings.len()), (228, 9));
    let played = built.manifest.animations.iter().map(|(.., animation)| animation.frames.len());
    assert_eq!(played.sum::<usize>(), 168);
    draw_sets(&built, "unknown-horizons");
}

const VEHICLES: &str = r#"
[grid]
tile = [100, 50]

[[assets]]
match = "**"
base = "free"
anchor = "centre"

[[assets]]
match = "{Ambulance,Police,Taxi}/*"
pattern = "*_{facing}"
facings = { nw = "N", n = "NE", ne = "E", e = "SE", se = "S", s = "SW", sw = "W", w = "NW" }

[[assets]]
match = "Spritesheet/*"
regions = true
"#;

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn kenney_s_cars_turn_and_their_sheet_reads_back() {
    let (built, _) = build("games/kenney-vehicles", VEHICLES);
    assert_eq!((built.names().len(), built.manifest.facings.len()), (3 * 16 + 96, 3));
    for car in ["Ambulance/ambulance", "Police/police", "Taxi/taxi"] {
        let wanted = "n=*_NE ne=*_E e=*_SE se=*_S s=*_SW sw=*_W w=*_NW nw=*_N".replace('*', car);
        assert_eq!(facings(&built.manifest, car), wanted);
    }

    let path = corpus("games/kenney-vehicles/Spritesheet/sheet_red.xml");
    let (xml, art) = (fs::read_to_string(&path).unwrap(), open(path.with_extension("png")));
    let regions = Vec::from_iter(xml.lines().filter(|line| line.contains("<SubTexture")));
    assert_eq!(regions.len(), 96);
    for line in regions {
        let values = Vec::from_iter(line.split('"').skip(1).step_by(2));
        let name = format!("Spritesheet/sheet_red/{}", values[0].trim_end_matches(".png"));
        assert_same(
            &built.sprite(&name),
            &cropped(&art, [1, 2, 3, 4].map(|at| values[at].parse().unwrap())),
            &name,
        );
    }
    draw_sets(&built, "kenney-vehicles");
}

const CHARACTERS: &str = r#"
[grid]
tile = [256, 128]

[[assets]]
match = "**"
base = "free"
pattern = "*_{facing}_*{frame}"
facings = { n = 0, ne = 1, e = 2, se = 3, s = 4, sw = 5, w = 6, nw = 7 }
"#;

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn kenney_s_character_has_a_set_for_each_action() {
    let (built, _) = build("games/kenney-dungeon/Characters", CHARACTERS);
    assert_eq!(built.manifest.facings.len(), 3);
    for (action, count) in [("Idle", 1), ("Pickup", 10), ("Run", 10)] {
        let set = built.manifest.facings.get(&format!("Male/Male_{action}")).unwrap();
        for (number, facing) in Direction::ALL.iter().enumerate() {
            let frames = Vec::from_iter(
                (0..count).map(|frame| format!("Male/Male_{number}_{action}{frame}")),
            );
            assert_eq!(built.manifest.animations.get(&set[facing]).unwrap().frames, frames);
        }
    }
    draw_sets(&built, "kenney-dungeon");
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn kenney_s_walls_are_verified_by_their_side_and_a_slip_is_caught() {
    let walls = files_under(&corpus("iso/kenney_dungeon"));
    for (ending, side) in [("_N.png", "s"), ("_E.png", "w"), ("_S.png", "n"), ("_W.png", "e")] {
        let studio = Studio::new(&format!(
            "grid.tile = [256, 128]\n[[assets]]\nmatch = '*'\nside = '{side}'"
        ));
        for kind in ["stoneWall", "stoneWallWindow", "stoneWallArchway", "stoneWallDoorClosed"] {
            let (_, path) =
                walls.iter().find(|(file, _)| file.ends_with(&format!("{kind}{ending}"))).unwrap();
            assert_eq!(studio.draw("a", &open(path)).check().summary.verified, 1, "{kind}{ending}");
            let finding = studio.draw("a", &shifted(&open(path), 0, -1)).finding();
            assert_eq!(finding.offset, Some([0, -1].into()), "{kind}{ending}");
        }
    }
}

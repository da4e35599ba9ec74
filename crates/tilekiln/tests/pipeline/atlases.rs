//! Packers' lists that serve several sheets, libGDX's format, and the quirks of other packers.

use fastrand::Rng;
use image::imageops;
use serde_json::{Value, json};
use tilekiln::Rule;
use tilekiln_testkit::*;

const REGIONS: &str = "[[assets]]\nmatch = '*.png'\nregions = true\n";

fn cell(index: u32) -> RgbaImage {
    solid(4, 4, Rgba([20 * index as u8, 50, 90, 255]))
}

fn strip(indices: std::ops::Range<u32>) -> RgbaImage {
    sheet(&Vec::from_iter(indices.clone().map(cell)), indices.len() as u32)
}

/// The entry for the cell in this column of a strip.
fn entry(column: usize, name: &str) -> Value {
    json!({
        "filename": name, "frame": {"x": 4 * column, "y": 0, "w": 4, "h": 4}, "rotated": false, "trimmed": false,
        "spriteSourceSize": {"x": 0, "y": 0, "w": 4, "h": 4}, "sourceSize": {"w": 4, "h": 4},
    })
}

fn entries(names: &[&str]) -> Vec<Value> {
    names.iter().enumerate().map(|(column, name)| entry(column, name)).collect()
}

fn with_list(keys: &str, cells: u32, list: &Value) -> Studio {
    let studio = Studio::new(&format!("{REGIONS}{keys}"));
    studio.draw("s", &strip(0..cells)).write("assets/s.json", list.to_string());
    studio
}

#[track_caller]
fn assert_plays(built: &Built, animation: &str, cells: &[u32]) {
    let frames = &built.manifest.animations.get(animation).expect(animation).frames;
    assert_eq!(
        Vec::from_iter(frames.iter().map(|name| built.sprite(name))),
        Vec::from_iter(cells.iter().copied().map(cell))
    );
}

#[test]
fn an_animation_over_several_sheets_is_whole_and_a_lost_sheet_is_told() {
    let names = [["walk_0.png", "walk_1.png"], ["walk_2.png", "walk_3.png"]];
    let multipack = |sheet: usize| {
        let meta = json!({"image": format!("hero-{sheet}.png"), "related_multi_packs": [format!("hero-{}.json", 1 - sheet)]});
        (
            format!("hero-{sheet}.json"),
            json!({"frames": entries(&names[sheet]), "meta": meta}).to_string(),
        )
    };
    let textures = [0, 1].map(
        |sheet| json!({"image": format!("hero-{sheet}.png"), "frames": entries(&names[sheet])}),
    );
    let libgdx = String::from_iter((0..4).map(|frame| {
        let page = if frame % 2 == 0 {
            format!("\nhero-{}.png\nsize:8,4\n", frame / 2)
        } else {
            String::new()
        };
        format!("{page}walk\nindex:{frame}\nbounds:{},0,4,4\n", frame % 2 * 4)
    }));
    let ways = [
        vec![multipack(0), multipack(1)],
        vec![(
            "hero.json".into(),
            json!({"textures": textures, "meta": {"version": "3.0"}}).to_string(),
        )],
        vec![("hero.atlas".into(), libgdx)],
    ];
    for files in ways {
        let studio = Studio::new(&format!("{REGIONS}pattern = '*_{{frame}}'"));
        files.iter().for_each(|(name, text)| _ = studio.write(&format!("assets/{name}"), text));
        studio.draw("hero-0", &strip(0..2)).draw("hero-1", &strip(2..4));
        assert_eq!(studio.check().findings, []);
        assert_plays(&studio.build(), "hero/walk", &[0, 1, 2, 3]);

        std::fs::remove_file(studio.path("assets/hero-1.png")).unwrap();
        let finding = studio.finding();
        assert!(
            finding.rule == Rule::SheetFeatureIgnored && finding.message.contains("hero-1"),
            "{finding}"
        );
    }
}

#[test]
fn a_libgdx_atlas_of_either_version_gives_back_trimmed_and_turned_regions() {
    let art = speckled(&mut Rng::with_seed(3), 3, 5);
    // libGDX turns a region anticlockwise, and measures its offset from the bottom.
    let page = padded(&imageops::rotate270(&art), [2, 1, 0, 0]);
    let old = "\npage.png\nsize: 7,4\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\n\
               ui/door\n  rotate: true\n  xy: 2, 1\n  size: 3, 5\n  split: 1, 2, 3, 4\n  orig: 6, 9\n  offset: 1, 3\n  index: -1\n";
    let new = "page.png\r\n\tsize:7,4\r\nui/door\r\n\tbounds:2,1,3,5\r\n\toffsets:1,3,6,9\r\n\trotate:90\r\n\tsplit:1,2,3,4";
    for text in [old, new] {
        let studio = Studio::new(REGIONS);
        assert_eq!(
            studio.draw("page", &page).write("assets/pack.atlas", text).check().findings,
            []
        );
        let built = studio.build();
        assert_same(&built.sprite("pack/ui/door"), &padded(&art, [1, 1, 2, 3]), text);
        assert_eq!(
            built.manifest.sprites.get("pack/ui/door").unwrap().nine_slice,
            Some([1, 3, 2, 4].into())
        );
    }
    let studio = Studio::new(REGIONS);
    let finding = studio
        .draw("page", &page)
        .write("assets/page.atlas", new.replace("2,1,3,5", "2,1,3"))
        .finding();
    assert_eq!(
        (finding.rule, &*finding.file, finding.line),
        (Rule::UnreadableRegions, "assets/page.atlas", Some(4))
    );
}

fn from_aseprite(names: &[&str], tags: &[(&str, u32, u32)]) -> Studio {
    let mut frames = entries(names);
    frames.iter_mut().for_each(|frame| frame["duration"] = 100.into());
    let tags = Vec::from_iter(tags.iter().map(
        |(name, from, to)| json!({"name": name, "from": from, "to": to, "direction": "forward"}),
    ));
    with_list("", names.len() as u32, &json!({"frames": frames, "meta": {"frameTags": tags}}))
}

#[test]
fn aseprite_s_tags_play_their_own_frames_or_are_reported() {
    let names = [
        "elf #attack 0",
        "elf #attack 1",
        "elf #attack 2",
        "elf #strike 0",
        "elf #strike 1",
        "elf #idle 0",
        "elf #idle 1",
    ];
    let built =
        from_aseprite(&names, &[("attack", 0, 2), ("strike", 1, 2), ("idle", 3, 4)]).build();
    assert_plays(&built, "s/strike", &[3, 4]);
    assert_plays(&built, "s/idle", &[5, 6]);
    // Split Tags leaves out the frames that have no tag.
    assert_plays(&from_aseprite(&names[5..], &[("idle", 3, 4)]).build(), "s/idle", &[0, 1]);
    // Ignore Empty leaves out frame 2, and the tag still counts it.
    let gapped = from_aseprite(&["p 0", "p 1", "p 3", "p 4", "p 5", "p 6"], &[("walk", 3, 4)]);
    assert!(gapped.finding().message.contains("missing after `p 1`"));

    let finding =
        from_aseprite(&["bat 0.ase", "bat 1.ase", "rat 0.ase", "rat 1.ase"], &[("run", 0, 1)])
            .finding();
    assert!(
        finding.rule == Rule::SheetFeatureIgnored && finding.message.contains("`run`"),
        "{finding}"
    );
}

#[test]
fn an_offset_that_engines_ignore_moves_nothing() {
    // Aseprite's Split Grid gives each cell's place on the whole canvas.
    let mut cells = entries(&["a", "b"]);
    cells[1]["spriteSourceSize"]["x"] = 4.into();
    let mut split = cells.clone();
    split
        .iter_mut()
        .for_each(|frame| (frame["duration"], frame["trimmed"]) = (100.into(), true.into()));
    for frames in [cells, split] {
        assert_eq!(with_list("", 2, &json!({"frames": frames})).build().sprite("s/b"), cell(1));
    }
}

#[test]
fn a_region_of_no_size_is_a_blank_frame() {
    let xml = "<TextureAtlas><SubTexture name='blink0000' x='0' y='0' width='4' height='4'/>\
        <SubTexture name='blink0001' x='0' y='0' width='0' height='0'/></TextureAtlas>";
    let studio = Studio::new(&format!("{REGIONS}pattern = '*{{frame}}'"));
    let manifest = studio.draw("s", &cell(0)).write("assets/s.xml", xml).build().manifest;
    assert_eq!(manifest.animations.get("s/blink").unwrap().frames.len(), 2);
    assert!(manifest.sprites.get("s/blink0001").unwrap().rect.is_empty());
}

#[test]
fn a_packer_s_scale_is_reported_until_the_settings_say_what_to_do() {
    let list = json!({"frames": entries(&["a"]), "meta": {"scale": "0.5"}});
    assert!(with_list("", 1, &list).finding().help.contains("`scale = 2`"));
    for (scale, side) in [(1, 4), (2, 8)] {
        let studio = with_list(&format!("scale = {scale}"), 1, &list);
        assert_eq!((studio.check().findings, studio.build().sprite("s/a").width()), (vec![], side));
    }
}

#[test]
fn a_game_s_own_list_gives_pivots_times_data_and_animations() {
    let mut frames = entries(&["a", "b"]);
    frames[0]["duration"] = 40.into();
    frames[1]["pivot"] = json!({"x": 0.25, "y": 1});
    frames[1]["data"] = json!({"cost": 3, "sounds": {"step": ["mud"]}});
    let list = json!({"frames": frames, "animations": {"walk": ["b", "a", "b"]}});
    let studio = with_list("data = { solid = true }", 2, &list);
    assert_eq!(studio.check().findings, []);
    let built = studio.build();
    assert_plays(&built, "s/walk", &[1, 0, 1]);
    assert_eq!(built.manifest.animations.get("s/walk").unwrap().ms, [100, 40, 100]);
    let sprite = built.manifest.sprites.get("s/b").unwrap();
    assert_eq!(
        (sprite.anchor, json!(sprite.data)),
        ([1, 4].into(), json!({"cost": 3, "solid": true, "sounds": {"step": ["mud"]}}))
    );

    let list = json!({"frames": frames, "animations": {"walk": ["b", "c"]}});
    assert_eq!(with_list("", 2, &list).finding().rule, Rule::IncompleteSet);
}

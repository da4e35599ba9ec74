//! Random edits to settings that have comments, and their undoing.

use fastrand::Rng;
use serde_json::{Value, json};
use tilekiln_testkit::{Studio, block};

use crate::editor::{SETTINGS, art, ask, edit, key, open};

const SPRITES: [&str; 5] = ["props/a", "props/b", "props/c {1}", "wall", "it's \u{e9}"];

/// The same settings, as three people might write them.
const STYLES: [&str; 3] = [
    r##"# c1
[grid]
tile = [32, 16] # c2

# c3
[[assets]]
sprites = [
    "props/a", # c4
    # c5
    "wall",
]
block_height = 1 # c6
# c7

[[assets]] # c8
match = "props/*"
block_height = 2
[assets.data]
solid = true

[palette]
wood = ["#4a2c22", "#74482e"]

[themes.night] # c9
multiply = "#8890c8"
[themes.night.tokens]
wood = "#102030"
# c10"##,
    r##"grid = { tile = [32, 16] } # c1
assets = [ # c2
  { sprites = ['props/a', 'wall'], block_height = 1 }, # c3
  { # c4
    match = 'props/*' # c5
    , block_height = 2, data.solid = true
  }
]
palette = {wood=['#4a2c22','#74482e']}
themes = { night = { multiply = '#8890c8', tokens = { wood = '#102030' } }, } # c6
"##,
    r##"  # c1
themes.night.multiply = "#8890c8"   # c2
grid . tile = [ 32, # c3
   16 ]
"themes".'night'.tokens.wood = "#102030"
palette.wood = ["#4a2c22", "#74482e"]
	[[ assets ]]
	'sprites' = ["props/a", "wall"]
	block_height = 1
# c4
[[assets]]
match = """props/*"""
block_height = 2


"##,
];

fn random_change(rng: &mut Rng) -> Value {
    let colour = format!("#{:06x}", rng.u32(..1 << 24));
    let theme = rng.choice(["night", "dawn", "a b"]).unwrap();
    let blocks = if rng.u8(..5) == 0 { Value::Null } else { json!(rng.i32(0..4)) };
    match rng.u8(..12) {
        0 => key(&["grid", "block_px"], json!(rng.bool().then(|| rng.i32(4..20)))),
        1 => key(&["themes", theme, "multiply"], json!(rng.bool().then_some(colour))),
        2 => key(&["themes", theme, "tokens", "wood"], json!(rng.bool().then_some(colour))),
        3 => key(
            &["themes", theme],
            json!(rng.bool().then(|| json!({"saturation": rng.i32(0..200)}))),
        ),
        4 => {
            let frames =
                Vec::from_iter((0..rng.usize(1..30)).map(|_| rng.choice(SPRITES).unwrap()));
            key(&["animations", "a \"b\".c", "frames"], json!(frames))
        }
        5 => key(&["grid", "tile"], json!([32, 2 * rng.i32(7..10)])),
        6 => art(json!({"folder": rng.choice(["", "props/"])}), json!({"block_height": blocks})),
        7 => art(json!({"file": "wall.png"}), json!({"trim": rng.bool(), "block_height": blocks})),
        _ => {
            let sprites = rng.choose_multiple(SPRITES, 1 + usize::from(rng.clone().bool()));
            art(json!({"sprites": sprites}), json!({"block_height": blocks}))
        }
    }
}

fn comments(settings: &str) -> Vec<&str> {
    settings.lines().filter_map(|line| Some(line.split_once("# c")?.1.trim())).collect()
}

/// Returns each sprite's height, as a build under these settings gives it.
fn heights(studio: &Studio) -> [Value; 5] {
    let manifest = studio.build().manifest;
    SPRITES.map(|name| json!(manifest.sprites[manifest.sprites.id(name).unwrap()].block_height))
}

/// Asserts that a change has had its effect and no other. The `toml` crate and a build are the judges.
fn assert_effect(change: &Value, [before, after]: [&str; 2], heights: [&[Value; 5]; 2]) {
    let [mut expected, found] = [before, after].map(|text| toml::from_str::<Value>(text).unwrap());
    if let Some(path) = change["key"]["path"].as_array() {
        let value = &change["key"]["value"];
        *path.iter().fold(&mut expected, |table, key| &mut table[key.as_str().unwrap()]) =
            value.clone();
        return assert_eq!(pruned(&found), pruned(&expected), "{change}\n{after}");
    }
    let (scope, blocks) = (&change["art"]["scope"], &change["art"]["keys"]["block_height"]);
    for (index, name) in SPRITES.into_iter().enumerate() {
        let is_reached = scope["folder"].as_str().is_some_and(|folder| name.starts_with(folder))
            || scope["sprites"].as_array().is_some_and(|names| names.contains(&json!(name)))
            || scope["file"] == format!("{name}.png");
        if !(is_reached && blocks.is_null()) {
            let expected = if is_reached { blocks } else { &heights[0][index] };
            assert_eq!(&heights[1][index], expected, "{name} after {change}\n{before}\n{after}");
        }
    }
}

/// Removes the keys whose value is null or an empty table.
fn pruned(value: &Value) -> Value {
    let Some(table) = value.as_object() else { return value.clone() };
    let pairs = table.iter().map(|(key, value)| (key.clone(), pruned(value)));
    pairs.filter(|(_, value)| !value.is_null() && *value != json!({})).collect()
}

#[test]
fn random_edits_have_their_effect_keep_the_comments_and_are_undone_to_the_same_bytes() {
    let rounds = std::env::var("TILEKILN_HISTORIES").map_or(12, |count| count.parse().unwrap());
    for seed in 0..rounds {
        let rng = &mut Rng::with_seed(seed);
        let mut original = STYLES[seed as usize % STYLES.len()].to_owned();
        if seed % 2 == 1 {
            original = format!("\u{feff}{}", original.replace('\n', "\r\n"));
        }
        let studio = Studio::new(&original);
        for name in SPRITES {
            studio.draw(name, &block(16));
        }
        let mut editor = open(&studio);
        let waivers =
            ["base-missing", "base-suspect", "base-off-grid", "base-overhang", "canvas-off-grid"];
        let advice = String::from_iter(waivers.map(|rule| format!("rules.{rule} = 'allow'\n")));
        edit(&mut editor, &json!({"advice": advice})).unwrap();

        let mut texts = vec![original.clone(), studio.read(SETTINGS)];
        for _ in 0..14 {
            let (change, heights_before) = (random_change(rng), heights(&studio));
            edit(&mut editor, &change)
                .unwrap_or_else(|error| panic!("{error}\n{change}\n{}", studio.read(SETTINGS)));
            let (before, after) = (&texts[texts.len() - 1], studio.read(SETTINGS));
            assert_effect(&change, [before, &after], [&heights_before, &heights(&studio)]);
            assert_eq!(comments(&after), comments(&original), "{change}\n{before}\n{after}");
            assert_eq!(
                after.matches("\r\n").count(),
                after.matches('\n').count() * (seed as usize % 2)
            );
            edit(&mut editor, &change).unwrap();
            assert_eq!(studio.read(SETTINGS), after, "{change} was made twice");
            texts.push(after);
            texts.dedup();
        }

        // A new editor has the same history, as after a kill.
        let mut editor = open(&studio);
        for text in texts.iter().rev().skip(1) {
            ask(&mut editor, json!("undo")).unwrap();
            assert_eq!(&studio.read(SETTINGS), text);
        }
        for text in &texts[1..] {
            ask(&mut editor, json!("redo")).unwrap();
            assert_eq!(&studio.read(SETTINGS), text);
        }
    }
}

//! Each kind of text that tilekiln reads, spoilt at random. None may cause a panic.
//!
//! `TILEKILN_FUZZ_ROUNDS` asks for a longer search.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use std::{env, fs};

use fastrand::Rng;
use tilekiln::tools::{Selection, accept};
use tilekiln_runtime::{Manifest, Map, Scene, ScreenRect};
use tilekiln_testkit::*;

const NUMBERS: [&str; 12] = [
    "0",
    "1",
    "2",
    "-1",
    "7",
    "0.5",
    "255",
    "65536",
    "2147483647",
    "-2147483648",
    "4294967295",
    "1e30",
];

/// Most changes keep the syntax, so that they reach the code behind the parser.
fn spoilt(text: &str, rng: &mut Rng) -> String {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let tokens = text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    let mut tokens = Vec::from_iter(tokens.map(|token| str::from_utf8(token).unwrap()));
    for _ in 0..rng.u8(1..4) {
        let (at, other) = (rng.usize(..tokens.len()), rng.usize(..tokens.len()));
        let number = (at..tokens.len()).find(|&place| tokens[place].parse::<u32>().is_ok());
        match (rng.u8(..8), number) {
            (0, _) => _ = tokens.remove(at),
            (1, _) | (_, None) => tokens[at] = tokens[other],
            (_, Some(place)) => tokens[place] = NUMBERS[rng.usize(..NUMBERS.len())],
        }
    }
    tokens.concat()
}

/// `is_accepted` must hold for the text as it is, and for some of its spoilt copies but not all.
fn fuzz(text: &str, is_accepted: impl Fn(&str) -> bool) {
    assert!(is_accepted(text));
    let rounds = env::var("TILEKILN_FUZZ_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let (mut accepted, mut panics) = (0, Vec::new());
    for seed in 0..rounds {
        match catch_unwind(AssertUnwindSafe(|| {
            is_accepted(&spoilt(text, &mut Rng::with_seed(seed)))
        })) {
            Ok(is_accepted) => accepted += u64::from(is_accepted),
            Err(_) => panics.push(seed),
        }
    }
    assert!(panics.is_empty(), "these seeds panic: {panics:?}");
    assert!(0 < accepted && accepted < rounds, "{accepted} were accepted");
}

fn fuzz_file(studio: &Studio, path: &str, text: &str) {
    fuzz(text, |text| {
        studio.write(path, text).project().check().is_ok_and(|report| !report.has_errors())
    });
}

fn with_a_sheet(settings: &str) -> Studio {
    let studio = Studio::new(&format!("{ISO}{settings}"));
    studio.draw("sheet", &sheet(&[block(0), block(0)], 2));
    studio
}

const MAPS: &str = "[[maps]]\nmatch = 'm.*'\nmax_occlusion = 2\nno_overlap = 'o'";

#[test]
fn a_tiled_map_in_xml() {
    let body = "<tileset firstgid='1' name='s' tilewidth='32' tileheight='16' tilecount='2' columns='2' margin='0' spacing='0'>
        <tileoffset x='0' y='0'/><image source='sheet.png' width='64' height='16'/>
        <tile id='0'><animation><frame tileid='0' duration='9'/><frame tileid='1' duration='9'/></animation></tile></tileset>
        <group name='g' offsetx='0' offsety='8' opacity='1'>
        <layer name='l' width='2' height='2'><data encoding='csv'>1,2,0,2147483649</data></layer></group>
        <objectgroup name='o'><object id='1' gid='2' x='16' y='16' width='32' height='16' rotation='0'/>
        <object id='2' x='3' y='4'><polygon points='0,0 4,0 4,4'/></object></objectgroup>";
    fuzz_file(&with_a_sheet(MAPS), "assets/m.tmx", &tmx([2, 2], body));
}

#[test]
fn an_infinite_tiled_map_in_json() {
    let map = r#"{"type":"map","orientation":"isometric","infinite":true,"width":2,"height":2,"tilewidth":32,"tileheight":16,
        "tilesets":[{"firstgid":1,"name":"s","image":"sheet.png","imagewidth":64,"imageheight":16,"tilewidth":32,"tileheight":16,"tilecount":2,"columns":2}],
        "layers":[{"type":"tilelayer","name":"o","offsetx":0,"chunks":[{"x":2,"y":4,"width":2,"height":1,"data":[1,2]}]}]}"#;
    fuzz_file(&with_a_sheet(MAPS), "assets/m.tmj", map);
}

#[test]
fn a_packer_s_regions() {
    let settings = "[[assets]]\nmatch = '*.png'\nregions = true\nbase = 'auto'";
    let json = r#"{"frames":[{"filename":"a","frame":{"x":0,"y":0,"w":32,"h":16},"rotated":false,"trimmed":true,"duration":90,
        "spriteSourceSize":{"x":0,"y":8,"w":32,"h":16},"sourceSize":{"w":32,"h":24},"pivot":{"x":0.5,"y":0.667}}],
        "meta":{"frameTags":[{"name":"t","from":0,"to":0,"direction":"pingpong","repeat":"2"}]}}"#;
    fuzz_file(&with_a_sheet(settings), "assets/sheet.json", json);
    let xml = "<TextureAtlas><SubTexture name='a' x='32' y='0' width='32' height='16' frameX='0' frameY='-8'
        frameWidth='32' frameHeight='24' pivotX='16' pivotY='16'/></TextureAtlas>";
    fuzz_file(&with_a_sheet(settings), "assets/sheet.xml", xml);
}

#[test]
fn an_atlas_of_several_sheets() {
    let studio = || {
        let studio = with_a_sheet("[[assets]]\nmatch = '*.png'\nregions = true\nbase = 'auto'");
        studio.draw("more", &block(0));
        studio
    };
    let atlas = "sheet.png\nsize:64,16\nscale:1\na\nindex:0\nbounds:0,0,32,16\noffsets:0,0,32,24\nrotate:0\nsplit:1,1,2,2\npad:1,1,1,1\n\n\
        more.png\na\n  rotate: false\n  xy: 0, 0\n  size: 32, 16\n  orig: 32, 16\n  offset: 0, 0\n  index: 1\n";
    fuzz_file(&studio(), "assets/pack.atlas", atlas);
    let texture = |image| {
        format!(
            r#"{{"image":"{image}.png","scale":1,"frames":[{{"filename":"{image}","frame":{{"x":0,"y":0,"w":32,"h":16}},
            "borders":{{"left":1,"top":1,"right":2,"bottom":2}},"data":{{"cost":1}}}}]}}"#
        )
    };
    fuzz_file(
        &studio(),
        "assets/pack.json",
        &format!(r#"{{"textures":[{},{}]}}"#, texture("sheet"), texture("more")),
    );
}

#[test]
fn a_tileset_that_turns_stretches_and_has_shapes() {
    let studio = with_a_sheet(MAPS);
    let layers = "<tileset firstgid='1' source='s.tsx'/><layer width='2' height='1'><data encoding='csv'>1,3758096386</data></layer>
        <imagelayer repeatx='1' offsetx='3'><image source='sky.png'/></imagelayer>";
    studio.draw("sky", &block(0)).write("assets/m.tmx", tmx([2, 1], layers));
    let tileset = "<tileset name='s' tilewidth='32' tileheight='16' tilerendersize='grid' fillmode='preserve-aspect-fit'>
        <grid orientation='isometric' width='32' height='16'/><transformations hflip='1' vflip='1' rotate='1'/><image source='sheet.png'/>
        <tile id='1'><objectgroup><object x='1' y='2' width='3' height='4' rotation='5'><ellipse/></object></objectgroup></tile>
        <wangsets><wangset name='w'><wangcornercolor name='a'/><wangtile tileid='0' wangid='0x10101010'/><wangtile tileid='1' wangid='0,1,0,0,0,0,0,0'/>
        </wangset></wangsets></tileset>";
    fuzz_file(&studio, "assets/s.tsx", tileset);
}

#[test]
fn a_tiled_project_and_a_world() {
    let studio = || {
        let studio =
            with_a_sheet("[[assets]]\nmatch = '*'\nslice = [32, 16]\n[[maps]]\nmatch = '*.tmx'");
        studio.write(
            "assets/m-1-2.tmx",
            tmx([1, 1], "<objectgroup><object type='A'/></objectgroup>"),
        );
        studio
    };
    let project = r#"{"propertyTypes":[{"name":"A","type":"class","members":[{"name":"b","type":"class","propertyType":"B","value":{"c":2}}]},
        {"name":"B","type":"class","members":[{"name":"c","type":"int","value":1}]}]}"#;
    fuzz_file(&studio(), "assets/p.tiled-project", project);
    let world = r#"{"maps":[{"fileName":"m-1-2.tmx","x":3,"y":4}],
        "patterns":[{"regexp":"m-(\\d+)-(\\d+)","multiplierX":32,"multiplierY":16,"offsetX":5,"offsetY":6}]}"#;
    fuzz_file(&studio(), "assets/w.world", world);
}

#[test]
fn settings_that_describe_sheets() {
    let settings = "[[assets]]\nmatch = 'sheet.png'\nbase = 'free'\nscale = 1\n\
        slice = [{ size = [32, 16], count = [2, 1], rows = ['r'] }, { name = 'b', origin = [2, 0], count = [2, 2], margin = 1, spacing = [2, 2] }]\n\
        [[assets]]\nmatch = 'more.png'\nregions = { a = [0, 0, 32, 16], b = { rect = [1, 2, 3, 4], base = 'none' } }\n\
        [animations.'*/walk']\nframes = ['*/r_1', '*/r_0']\nframe_ms = [9, 9]";
    let studio = with_a_sheet("");
    fuzz_file(studio.draw("more", &block(0)), "config/tilekiln.toml", &format!("{ISO}{settings}"));
}

#[test]
fn a_lock() {
    let studio = Studio::new(&format!("exports = ['tiled']\nids = 'small'\n{ISO}"));
    accept(&studio.draw("a", &block(0)).draw("b", &block(8)).project(), &Selection::default())
        .unwrap();
    let lock = studio.read("config/tilekiln.lock");
    // Changed art is compared with its underside.
    fuzz_file(studio.draw("b", &block(16)), "config/tilekiln.lock", &lock);
}

#[test]
fn a_baked_map_and_a_saved_scene() {
    let stored =
        |file| fs::read_to_string(repository().join("tests/stored/island-1").join(file)).unwrap();
    let manifest = &Manifest::from_json(&stored("manifest.json")).unwrap();
    let draw = |mut scene: Scene| {
        scene
            .frame(manifest, ScreenRect::from_edges(-99, 0, 99, 99), Duration::from_secs(1))
            .sprites()
            .count()
    };
    fuzz(&stored("map.json"), |json| {
        let mut scene = Scene::new(manifest);
        Map::from_json(json, manifest)
            .map(|map| scene.load(manifest, &map))
            .map(|_| draw(scene))
            .is_ok()
    });
    fuzz(&stored("scene.json"), |json| {
        serde_json::from_str(json)
            .is_ok_and(|saved| Scene::restore(&saved, manifest).map(draw).is_ok())
    });
}

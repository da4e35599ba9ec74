//! Tiled's maps, as the runtime gets them. `checks/maps.test.js` compares their pictures with Tiled's.

use std::io::Write;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::json;
use tilekiln::tools::{GridChoice, draw, init};
use tilekiln_runtime::map::ObjectShape;
use tilekiln_runtime::{Cell, Manifest, Map, MapError, Position, Tiling};
use tilekiln_testkit::*;

pub const SHEET: &str = "<tileset firstgid='1' name='s' tilewidth='32' tileheight='16' tilecount='4' columns='2'><image source='s.png' width='64' height='32'/></tileset>";

/// With a sheet of four floors, `s`.
pub fn project(keys: &str, map: &str) -> Studio {
    let studio =
        Studio::new(&format!("exports = ['preview']\n{ISO}[[maps]]\nmatch = '*.tm?'\n{keys}"));
    studio.draw("s", &sheet(&vec![block(0); 4], 2)).write("assets/m.tmx", map);
    studio
}

pub fn placed(manifest: &Manifest, map: &Map) -> Vec<(String, Position)> {
    map.sprites(manifest, Duration::ZERO)
        .map(|one| (manifest.sprites.name(one.drawn.sprite).into(), one.position))
        .collect()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

/// What goes within `data` or a chunk, and the attributes that say how.
fn encoded(gids: &[u32], way: u64) -> (&'static str, String) {
    let bytes = Vec::from_iter(gids.iter().flat_map(|gid| gid.to_le_bytes()));
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    match way {
        0 => ("encoding='csv'", Vec::from_iter(gids.iter().map(u32::to_string)).join(",\r\n")),
        1 => ("", gids.iter().map(|gid| format!("<tile gid='{gid}'/>")).collect()),
        2 => ("encoding='base64'", BASE64_STANDARD.encode(bytes)),
        3 => ("encoding='base64' compression='zlib'", BASE64_STANDARD.encode(zlib(&bytes))),
        4 => (
            "encoding='base64' compression='gzip'",
            BASE64_STANDARD.encode(gzip.write_all(&bytes).and_then(|()| gzip.finish()).unwrap()),
        ),
        _ => (
            "encoding='base64' compression='zstd'",
            BASE64_STANDARD.encode(ruzstd::encoding::compress_to_vec(
                &*bytes,
                ruzstd::encoding::CompressionLevel::Fastest,
            )),
        ),
    }
}

#[test]
fn every_encoding_gives_the_cells_that_the_tiled_crate_reads() {
    for seed in 0..24 {
        let (mut rng, is_infinite) = (Rng::with_seed(seed), seed >= 12);
        let gids = [(); 2].map(|()| {
            Vec::from_iter((0..256).map(|_| match rng.u32(0..5) {
                0 => 0,
                number => number | rng.u32(0..8) << 29,
            }))
        });
        let map = |way| {
            let [(how, first), (_, second)] = gids.each_ref().map(|gids| encoded(gids, way));
            let chunks = format!(
                "<chunk x='-16' y='16' width='16' height='16'>{first}</chunk><chunk x='16' y='0' width='16' height='16'>{second}</chunk>"
            );
            let layer = format!(
                "<layer name='l' width='16' height='16'><data {how}>{}</data></layer>",
                if is_infinite { chunks } else { first }
            );
            tmx([16, 16], &format!("{SHEET}{layer}"))
                .replace("<map", &format!("<map infinite='{}'", u8::from(is_infinite)))
        };
        // The oracle reads only some encodings.
        let studio = project("", &map(seed % 6));
        let oracle = tiled::Loader::new()
            .load_tmx_map(studio.write("assets/plain.xml", map(3)).path("assets/plain.xml"))
            .unwrap();
        let (oracle, (_, ours)) =
            (oracle.get_layer(0).unwrap().as_tile_layer().unwrap(), studio.map("m"));
        for cell in (-17..34).flat_map(|y| (-17..34).map(move |x| Cell::new(x, y))) {
            let wanted = oracle
                .get_tile(cell.x, cell.y)
                .map(|tile| (format!("s/{}", tile.id()), [tile.flip_d, tile.flip_h, tile.flip_v]));
            let found = ours.tile_at(&ours.layers[0], cell).map(|tile| {
                (
                    tile.sprite.clone(),
                    [tile.flip.diagonal, tile.flip.horizontal, tile.flip.vertical],
                )
            });
            assert_eq!(found, wanted, "seed {seed}, {cell:?}");
        }
    }
}

#[test]
fn a_layer_has_what_its_groups_do() {
    let layer =
        tile_layer("roof", [1, 1], &[2]).replace("<layer", "<layer opacity='0.5' offsety='-12'");
    let group = format!(
        "<group name='inn' tintcolor='#80ff8000' offsety='-4'><properties><property name='cost' type='int' value='3'/></properties>{layer}</group>"
    );
    let hidden =
        format!("<group name='notes' visible='0'>{}</group>", tile_layer("x", [1, 1], &[1]));
    let (manifest, map) = project("", &tmx([1, 1], &format!("{SHEET}{group}{hidden}"))).map("m");
    let roof = map.layer("inn/roof").unwrap();
    assert_eq!((roof.tint, json!(roof.properties)), ([255, 128, 0, 64], json!({"cost": 3})));
    assert_eq!(placed(&manifest, &map), [("s/1".into(), Position::on(Cell::new(0, 0), 1))]);
}

#[test]
fn an_object_has_what_its_template_and_its_tile_do_and_the_template_s_paths_are_its_own() {
    let objects = "<objectgroup name='o'><object id='7' template='kinds/crate.tx' name='mine' x='48' y='32'/><object id='8' x='24' y='8'><polygon points='0,0 4,2.5'/></object></objectgroup>";
    let studio = project("", &tmx([4, 4], &format!("{SHEET}{objects}")));
    studio.draw("props/crate", &block(16))
.write("assets/kinds/crate.tx", "<template><tileset firstgid='1' source='../props/all.tsx'/><object gid='6' name='crate'><properties><property name='hp' type='float' value='1.5'/></properties></object></template>")
.write("assets/props/all.tsx", "<tileset name='all'><tile id='5' type='box'><properties><property name='solid' type='bool' value='true'/></properties><image source='CRATE.png'/></tile></tileset>");
    let (manifest, map) = studio.map("m");
    let [outline, object] = Vec::from_iter(map.objects())[..] else { panic!("{map:?}") };
    assert_eq!((&*object.name, &*object.class, object.size), ("mine", "box", [32.0, 32.0]));
    assert_eq!(json!(object.properties), json!({"hp": 1.5, "solid": true}));
    assert_eq!(placed(&manifest, &map), [("props/crate".into(), Cell::new(2, 1).into())]);
    assert_eq!(
        (outline.position, &outline.shape),
        (Cell::new(1, 0).into(), &ObjectShape::Polygon(vec![[0.0, 0.0], [4.0, 2.5]]))
    );
}

#[test]
fn tiles_are_cut_keyed_animated_and_themed_with_no_settings() {
    let mut art = solid(3 + 2 * 33 - 1, 3 + 16, Rgba([255, 0, 255, 255]));
    image::imageops::overlay(&mut art, &block(0), 3, 3);
    image::imageops::overlay(&mut art, &crate::lock::recoloured(&block(0), 9), 36, 3);
    let tileset = "<tileset firstgid='1' name='k' tilewidth='32' tileheight='16' margin='3' spacing='1'><image source='k.png' trans='ff00ff'/>\
        <tile id='0'><animation><frame tileid='0' duration='50'/><frame tileid='1' duration='70'/></animation></tile></tileset>\
        <tileset firstgid='9' name='parts'><tile id='0' x='32' y='16' width='32' height='16'><image source='s.png'/></tile></tileset>";
    let studio = project(
        "[themes.dark]\nmultiply = '#008000'",
        &tmx([2, 1], &format!("{tileset}{}", tile_layer("l", [2, 1], &[1, 9]))),
    );
    let built = studio.draw("k", &art).build();
    assert_eq!((built.names(), studio.check().summary.verified), (vec!["k/0", "k/1", "s/0"], 3));
    assert_same(&built.sprite("k/0"), &block(0), "the keyed tile");
    assert_eq!(open(studio.path("out/dark/maps/m.png")).get_pixel(16, 8).0, [0, 128, 0, 255]);
    let (manifest, map) = studio.map("m");
    let showing = |ms| {
        manifest
            .sprites
            .name(map.sprites(&manifest, Duration::from_millis(ms)).next().unwrap().drawn.sprite)
    };
    assert_eq!([49, 50, 120].map(showing), ["k/0", "k/1", "k/0"]);
}

#[test]
fn a_tile_that_slips_is_caught_and_a_height_that_several_share_is_a_level() {
    let tileset = SHEET
        .replace("tileheight='16'", "tileheight='32'")
        .replace("<image", "<tileoffset x='0' y='8'/><image");
    let at = |down| shifted(&padded(&block(0), [0, 8, 0, 8]), 0, down);
    let studio = project("", &tmx([1, 1], &tileset));
    assert_eq!(
        studio.draw("s", &sheet(&[at(0), at(6), at(6), at(0)], 2)).check().summary.verified,
        4
    );
    assert_eq!(
        studio.draw("s", &sheet(&[at(0), at(6), at(6), at(1)], 2)).finding().offset,
        Some([0, 1].into())
    );
}

#[test]
fn a_wang_set_s_colours_become_terrains_that_autotile_as_the_map_was_painted() {
    let colour = |mask: u32, corner: u32| if mask >> corner & 1 == 1 { 2 } else { 1 };
    let wang_tile = |mask| {
        format!(
            "<wangtile tileid='{mask}' wangid='0,{},0,{},0,{},0,{}'/>",
            colour(mask, 1),
            colour(mask, 2),
            colour(mask, 3),
            colour(mask, 0)
        )
    };
    let tileset = format!(
        "<tileset firstgid='1' name='w' tilewidth='32' tileheight='16'><image source='s.png'/><wangsets><wangset name='all' type='corner'><wangcolor name='Sea'/><wangcolor name='Land'/>{}</wangset></wangsets></tileset>",
        String::from_iter((0..16).map(wang_tile))
    );
    let studio =
        project("", &tmx([2, 2], &format!("{tileset}{}", tile_layer("l", [2, 2], &[5, 9, 3, 2]))));
    let tiles = Vec::from_iter((0..16).map(|mask| crate::lock::recoloured(&block(0), 16 * mask)));
    let built = studio.draw("s", &sheet(&tiles, 4)).build();
    let (manifest, map) = studio.map("m");
    assert_eq!(manifest.terrains.get("s/Land").unwrap().over.as_deref(), Some("s/Sea"));
    let terrains = map.terrains(&manifest, Tiling::Dual, |_| true);
    assert_eq!(
        Vec::from_iter(
            terrains
                .size()
                .rows()
                .filter(|&cell| terrains.get(cell) == manifest.terrains.id("s/Land"))
        ),
        [Cell::new(1, 1)]
    );
    for (corner, mask) in Cell::new(1, 1).corners().into_iter().zip([4, 8, 1, 2]) {
        let tile =
            built.sprite(manifest.sprites.name(terrains.dual_tiles(corner).last().unwrap().sprite));
        assert_eq!(tile.get_pixel(tile.width() / 2, tile.height() / 2)[2], 16 * mask);
    }
}

#[test]
fn an_edit_to_one_map_redoes_no_other_and_equals_a_clean_build() {
    let map = |gid| tmx([1, 1], &format!("{SHEET}{}", tile_layer("l", [1, 1], &[gid])));
    let studio = project("max_occlusion = 0", &map(1));
    studio.write("assets/other.tmx", map(2)).build();
    let project = studio.write("assets/m.tmx", map(3)).project();
    project.build().unwrap();
    let made = Vec::from_iter(
        project
            .progress
            .stages()
            .iter()
            .map(|stage| (stage.name, stage.made))
            .filter(|(_, made)| *made > 0),
    );
    // Its file is read; and it is baked, and drawn.
    assert_eq!(made, [("load", 1), ("export", 2)]);
    assert_eq!(studio.output(), studio.clean_output());
}

#[test]
fn a_large_map_stays_out_of_the_manifest_and_its_picture_is_scaled() {
    let studio = project(
        "",
        &tmx([1024, 1024], &format!("{SHEET}{}", tile_layer("l", [1024, 1024], &vec![1; 1 << 20]))),
    );
    studio.build();
    assert!(
        studio.read("out/manifest.json").len() < 4000 && studio.read("out/maps/m.json").len() < 400
    );
    draw(&studio.project(), "m", None, &studio.path("m.png")).unwrap();
    let picture = open(studio.path("m.png"));
    assert_eq!((picture.dimensions(), *picture.get_pixel(2730, 1365)), ((5462, 2731), GREEN));
}

#[test]
fn the_runtime_refuses_a_baked_map_that_it_could_not_draw() {
    let studio = project("", &tmx([2, 1], &format!("{SHEET}{}", tile_layer("l", [2, 1], &[1, 1]))));
    let (manifest, json) = (studio.build().manifest, studio.read("out/maps/m.json"));
    let read = |old, new| Map::from_json(&json.replace(old, new), &manifest).unwrap_err();
    assert_eq!(read("\"format\":1", "\"format\":3"), MapError::NewerFormat(3));
    assert_eq!(read("s/0", "gone"), MapError::MissingArt("gone".into()));
    for cells in ["[1]", "[2,-1]", "[-1,1]", "[1,-2147483648]"] {
        assert!(matches!(read("[1,-1]", cells), MapError::Damaged(_)), "{cells}");
    }
}

#[test]
fn init_finds_the_maps_and_their_grid_and_leaves_out_what_it_cannot_read() {
    let studio = Studio::without_settings();
    let map = tmx([1, 1], &format!("{SHEET}{}", tile_layer("l", [1, 1], &[1])));
    studio
        .draw("s", &sheet(&vec![block(0); 4], 2))
        .write("assets/m.tmx", &map)
        .write("assets/skewed.tmx", map.replace("isometric", "oblique"));
    let done = init(&studio.write("Cargo.toml", "[package]").project(), GridChoice::Infer).unwrap();
    assert_eq!((done.report.findings, done.report.summary.verified), (vec![], 4));
    assert!(
        done.advice.concat().contains("features = [\"maps\"]")
            && studio.read("config/tilekiln.toml").contains("`skewed.tmx`")
    );
    assert_eq!(studio.build().manifest.maps.len(), 1);
}

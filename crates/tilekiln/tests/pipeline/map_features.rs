//! The rarer features of Tiled's maps that change a picture or a shape. `checks/maps.test.js` compares
//! the pictures with Tiled's.

use std::time::Duration;

use tilekiln::Rule;
use tilekiln_runtime::map::ObjectShape;
use tilekiln_runtime::{Scene, ScreenRect};
use tilekiln_testkit::*;

const FLIPPED: u32 = 1 << 31;

/// A project on a square grid, whose map `m` is one row of this many cells.
pub fn square(width: usize, body: &str) -> Studio {
    let studio = Studio::new(
        "exports = ['preview']\ngrid = { shape = 'square', tile = [16, 16] }\n[[maps]]\nmatch = '**/*.tm?'",
    );
    studio.write("assets/m.tmx", square_map(width, body));
    studio
}

pub fn square_map(width: usize, body: &str) -> String {
    tmx([width, 1], body).replacen("isometric", "orthogonal", 1).replacen(
        "tilewidth=\"32\"",
        "tilewidth='16'",
        1,
    )
}

pub fn tileset(attributes: &str, body: &str) -> String {
    format!(
        "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16' {attributes}><image source='t.png'/>{body}</tileset>"
    )
}

fn row(gids: &[u32]) -> String {
    tile_layer("l", [gids.len(), 1], gids)
}

fn picture(studio: &Studio) -> RgbaImage {
    assert_eq!(studio.check().findings, []);
    studio.build();
    open(studio.path("out/default/maps/m.png"))
}

#[test]
fn a_resized_object_may_keep_its_proportions() {
    let object = "<objectgroup><object gid='1' x='0' y='16' width='64' height='16'/></objectgroup>";
    let studio = square(4, &(tileset("fillmode='preserve-aspect-fit'", "") + object));
    assert_same(
        &picture(studio.draw("t", &solid(16, 16, RED))),
        &padded(&solid(16, 16, RED), [24, 0, 24, 0]),
        "the map",
    );
}

#[test]
fn frames_are_stretched_to_their_tile_and_tiles_to_their_cell_if_the_set_says_so() {
    let tiles = "<tile id='0'><image source='low.png'/><animation><frame tileid='1' duration='9'/><frame tileid='0' duration='9'/></animation></tile>\
        <tile id='1'><image source='high.png'/></tile>";
    for (attributes, gid) in [("", 1), ("tilerendersize='grid'", 2)] {
        let studio = square(
            2,
            &format!("<tileset firstgid='1' {attributes}>{tiles}</tileset>{}", row(&[gid, 0])),
        );
        studio.draw("low", &solid(16, 16, RED)).draw("high", &solid(32, 32, BLUE));
        assert_same(&picture(&studio), &padded(&solid(16, 16, BLUE), [0, 0, 16, 0]), attributes);
    }
}

#[test]
fn a_repeating_image_covers_the_map_and_a_scene_draws_every_copy() {
    let sky = RgbaImage::from_fn(5, 4, |x, _| if x == 0 { RED } else { BLUE });
    let studio = square(
        2,
        "<imagelayer repeatx='1' repeaty='1' offsetx='2'><image source='sky.png'/></imagelayer>",
    );
    let found = picture(studio.draw("sky", &sky));
    assert!((0..32).all(|x| *found.get_pixel(x, 15) == if x % 5 == 2 { RED } else { BLUE }));

    let (manifest, map) = studio.map("m");
    let mut scene = Scene::new(&manifest);
    scene.load(&manifest, &map);
    let frame = scene.frame(&manifest, ScreenRect::from_edges(-99, -99, 99, 99), Duration::ZERO);
    assert_eq!(
        [frame.sprites().count(), map.sprites(&manifest, Duration::ZERO).count()],
        [7 * 4; 2]
    );

    let huge = studio.read("assets/m.tmx").replacen(
        "width=\"2\" height=\"1\"",
        "width='999' height='999'",
        1,
    );
    assert!(studio.write("assets/m.tmx", huge).finding().message.contains("65535"));
}

#[test]
fn an_object_has_its_own_opacity_and_may_be_a_capsule() {
    let objects = "<objectgroup opacity='0.5'><object gid='1' y='16' opacity='0.4'/><object width='4' height='9'><capsule/></object></objectgroup>";
    let studio = square(1, &(tileset("", "") + objects));
    assert_eq!(picture(studio.draw("t", &solid(16, 16, RED))).get_pixel(8, 8)[3], 51);
    assert!(studio.map("m").1.objects().any(|object| object.shape == ObjectShape::Capsule));
}

fn corners_of(shape: &tilekiln_runtime::map::Object) -> Vec<[f32; 2]> {
    let ObjectShape::Polygon(points) = &shape.shape else { panic!("{shape:?}") };
    points.iter().map(|[x, y]| [shape.point[0] + x, shape.point[1] + y]).collect()
}

#[test]
fn a_tile_s_shapes_lie_on_its_pixels_under_every_flip() {
    let shapes = "<tile id='0'><objectgroup><object x='1' y='2' width='4' height='9'/><object x='1' y='2'><polygon points='0,0 4,9'/></object></objectgroup></tile>";
    for flips in 0..8 {
        let studio = square(1, &(tileset("", shapes) + &row(&[1 | flips << 29])));
        let drawn = picture(studio.draw("t", &padded(&solid(4, 9, RED), [1, 2, 11, 5])));
        let (_, map) = studio.map("m");
        let [rectangle, polygon] = &map.tiles[0].shapes[..] else { panic!("{map:?}") };
        let ([left, top], [width, height]) =
            (rectangle.point.map(|at| at as u32), rectangle.size.map(|side| side as u32));
        assert_eq!(
            (width * height, cropped(&drawn, [left, top, width, height])),
            (36, solid(width, height, RED))
        );
        let ends = corners_of(polygon);
        assert_eq!([0, 1].map(|axis| ends[0][axis].min(ends[1][axis])), rectangle.point, "{flips}");
    }
}

#[test]
fn shapes_on_an_isometric_grid_are_projected() {
    let set = "<tileset firstgid='1' tilewidth='32' tileheight='48'><grid orientation='isometric' width='32' height='16'/><image source='crate.png'/>\
        <tile id='0'><objectgroup><object width='16' height='16'/></objectgroup></tile></tileset>";
    let studio = Studio::new(&format!("{ISO}[[maps]]\nmatch = 'm.tmx'"));
    let (_, map) = studio
        .draw("crate", &block(32))
        .write("assets/m.tmx", tmx([1, 1], &format!("{set}{}", row(&[1]))))
        .map("m");
    assert_eq!(
        corners_of(&map.tiles[0].shapes[0]),
        [[16.0, 32.0], [32.0, 40.0], [16.0, 48.0], [0.0, 40.0]]
    );
}

/// A tile that is green on the corners of `state`, whose bits run clockwise from the top left.
fn corner_tile(state: u32) -> RgbaImage {
    RgbaImage::from_fn(16, 16, |x, y| {
        let bit = [[0, 1], [3, 2]][y as usize / 8][x as usize / 8];
        if state >> bit & 1 == 1 { GREEN } else { CLEAR }
    })
}

fn with_five_corner_tiles(transformations: &str, gids: &[u32]) -> Studio {
    const DRAWN: [u32; 5] = [1, 3, 5, 7, 15];
    let tiles = String::from_iter(DRAWN.iter().enumerate().map(|(id, state)| {
        let [a, b, c, d] = [1, 2, 3, 0].map(|bit| state >> bit & 1);
        format!("<wangtile tileid='{id}' wangid='0,{a},0,{b},0,{c},0,{d}'/>")
    }));
    let body = format!(
        "<transformations {transformations}/><wangsets><wangset name='s' type='corner'><wangcolor name='Moss'/>{tiles}</wangset></wangsets>"
    );
    let studio = square(gids.len(), &(tileset("", &body) + &row(gids)));
    studio.draw("t", &sheet(&DRAWN.map(corner_tile), 5));
    studio
}

#[test]
fn five_tiles_that_may_be_turned_make_a_whole_terrain() {
    let studio = with_five_corner_tiles("rotate='1'", &[5]);
    assert_eq!(studio.check().findings, []);
    let built = studio.build();
    for (state, names) in
        built.manifest.terrains.get("t/Moss").unwrap().dual.iter().enumerate().skip(1)
    {
        assert_same(&built.sprite(&names[0]), &corner_tile(state as u32), &names[0]);
    }
}

#[test]
fn a_flipped_tile_s_corners_are_flipped() {
    let (_, map) = with_five_corner_tiles("hflip='1' rotate='1'", &[1, 1 | FLIPPED]).map("m");
    let mossy = |tile: usize| map.tiles[tile].corners.iter().position(Option::is_some);
    assert_eq!([mossy(0), mossy(1)], [Some(0), Some(1)]);
}

#[test]
fn two_unnamed_sets_are_two_terrains() {
    let set = |tile| {
        format!(
            "<wangset name='Unnamed Set' type='mixed'><wangcolor name=''/><wangtile tileid='{tile}' wangid='1,1,1,1,1,1,1,1'/></wangset>"
        )
    };
    let studio = square(
        2,
        &(tileset("", &format!("<wangsets>{}{}</wangsets>", set(0), set(1))) + &row(&[1, 2])),
    );
    let (manifest, map) =
        studio.draw("t", &sheet(&[solid(16, 16, RED), solid(16, 16, BLUE)], 2)).map("m");
    assert!(manifest.terrains.len() == 2 && map.tiles[0].terrain != map.tiles[1].terrain);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_with_the_very_name_is_taken_before_one_that_differs_in_case() {
    for (name, colour) in [("Ground", RED), ("ground", BLUE)] {
        let studio =
            square(1, &format!("<tileset firstgid='1' source='{name}.tsx'/>{}", row(&[1])));
        for (file, image, colour) in [("Ground", "red", RED), ("ground", "blue", BLUE)] {
            studio.draw(image, &solid(16, 16, colour));
            studio.write(
                &format!("assets/{file}.tsx"),
                tileset("", "")
                    .replace("firstgid='1'", "")
                    .replace("t.png", &format!("{image}.png")),
            );
        }
        assert_eq!(picture(&studio), solid(16, 16, colour));
    }
}

#[test]
fn a_world_places_the_maps_that_it_lists_or_matches() {
    let studio = square(2, "");
    let world = r#"{"type": "world", "maps": [{"fileName": "../m.tmx", "x": -32, "y": 8}],
        "patterns": [{"regexp": "at-(\\d+)-(\\d+)\\.tmx", "multiplierX": 32, "multiplierY": 16, "offsetX": 1}]}"#;
    studio.write("assets/land/at-2-3.tmx", square_map(2, "")).write("assets/land/all.world", world);
    let manifest = studio.build().manifest;
    let placed = Vec::from_iter(
        manifest.worlds["land/all"].maps.iter().map(|placed| (&*placed.map, placed.offset)),
    );
    // A world places a map's top left, which is 8 px from the centre of its first cell each way.
    assert_eq!(placed, [("m", [-32 + 8, 8 + 8].into()), ("land/at-2-3", [65 + 8, 48 + 8].into())]);

    let finding =
        studio.write("assets/land/all.world", world.replace("m.tmx", "gone.tmx")).finding();
    assert_eq!(
        (finding.rule, &*finding.file, finding.line),
        (Rule::MissingTile, "assets/land/all.world", Some(1))
    );
}

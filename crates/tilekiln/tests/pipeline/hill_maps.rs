//! Hills on boards and on maps.

use std::time::Duration;

use tilekiln::Rule;
use tilekiln_runtime::{Cell, Corner, Position, Scene, ScreenRect};
use tilekiln_testkit::*;

use crate::hills::*;

#[test]
fn a_map_s_own_slabs_must_lie_on_their_anchors_and_are_then_their_terrain() {
    let studio = with_slopes([32, 16], 8, 8);
    amend(&studio, "[[maps]]\nmatch = '*.tmx'");
    let write_map = |drawing_offset: i32| {
        let tiles = ["flat", "nw ne"].iter().enumerate().map(|(id, name)| {
            format!("<tile id='{id}'><image source='{}.png'/></tile>", file_of(name))
        });
        let tileset = format!(
            "<tileset firstgid='1' name='own' tilewidth='32' tileheight='40' tilecount='2' columns='0'>\
             <tileoffset x='0' y='{drawing_offset}'/>{}</tileset>",
            String::from_iter(tiles)
        );
        let floor = tile_layer("floor", [1, 3], &[1, 2, 1]);
        // The layer is a pixel higher than a block.
        let top = tile_layer("top", [1, 3], &[1, 0, 0]).replace("<layer", "<layer offsety='-9'");
        studio.write("assets/m.tmx", tmx([1, 3], &(tileset + &floor + &top)));
    };
    write_map(0);
    // Unless the settings place the sprites, their anchors are where the map has them.
    assert!(studio.finding().help.ends_with("Drawing Offset"));
    studio.settings(
        &studio.read("config/tilekiln.toml").replace("thickness", "margin = 0\nthickness"),
    );
    let finding = studio.finding();
    assert!(finding.help.starts_with("in Tiled, add (0, 8) to the Drawing Offset"), "{finding}");

    write_map(8);
    studio.build();
    let (manifest, map) = &studio.map("m");
    let mut scene = Scene::new(manifest);
    scene.load(manifest, map);
    let cells = [0, 1, 2].map(|y| Cell::new(0, y));
    assert_eq!(cells.map(|cell| scene.height_at(cell)), [256, 128, 0]);
    assert_eq!(cells.map(|cell| scene.terrain(cell)), [manifest.terrains.id("terrains/grass"); 3]);
}

#[test]
fn a_board_s_hill_is_drawn_with_what_stands_on_it_and_counts_toward_the_cap() {
    let studio = with_slopes([32, 16], 8, 0);
    let board = |cap: i32| {
        format!(
            "exports = ['preview', 'tiled']\n{}[boards.b]\nmax_occlusion = {cap}\nrows = ['....', '....', '..x.', '....']\n\
         legend = {{ '.' = 'terrains/grass', x = ['terrains/grass', 'cars/box'] }}\n\
         corner_heights = ['00000', '00000', '00111', '00111', '00111']",
            studio.read("config/tilekiln.toml")
        )
    };
    let (strict, loose) = (board(2), board(3));
    let blue_box =
        RgbaImage::from_fn(32, 24, |x, y| if block(8)[(x, y)][3] > 0 { BLUE } else { CLEAR });
    let finding = studio.draw("cars/box", &blue_box).settings(&strict).finding();
    assert_eq!((finding.rule, finding.cell), (Rule::OcclusionOverCap, Some(Cell::new(0, 0))));

    let built = studio.settings(&loose).build();
    let board = &built.manifest.boards["b"];
    let diagonal =
        |values: &tilekiln_runtime::CellMap<i32>| [0, 1, 2, 3].map(|at| values[Cell::new(at, at)]);
    // The plateau hides nothing that stands on it.
    assert_eq!((diagonal(&board.heights), diagonal(&board.depth)), ([0, 1, 2, 1], [3, 1, 0, 0]));

    let mut scene = Scene::new(&built.manifest);
    scene.load_board(&built.manifest, board);
    let frame = scene.frame(&built.manifest, board.bounds.grown(99), Duration::ZERO);
    let on_top = frame
        .things()
        .iter()
        .find(|shown| built.manifest.sprites.name(shown.drawn.sprite) == "cars/box");
    assert_eq!(on_top.unwrap().drawn.anchor, [0.0, 32.0 - 8.0]);
    let bounds = frame
        .sprites()
        .map(|drawn| drawn.bounds(&built.manifest))
        .fold(board.bounds, ScreenRect::union);
    let (wanted, found) = (
        built.screen(frame.sprites(), View::plain(bounds)).picture,
        open(studio.path("out/default/boards/b.png")),
    );
    assert_eq!(found.dimensions(), wanted.dimensions());
    // A pixel on the edge between two texels of a stretched tile may take either.
    let differing = found
        .pixels()
        .zip(wanted.pixels())
        .filter(|(a, b)| (0..4).any(|at| a[at].abs_diff(b[at]) > 1));
    assert!(differing.count() < 10);
}

#[test]
fn slopes_that_are_stamped_from_the_export_and_raised_layers_become_heights() {
    let studio = with_slopes([32, 16], 8, 0);
    studio.settings(&format!(
        "exports = ['tiled']\nids = 'small'\n{}[[maps]]\nmatch = '*.tmx'",
        studio.read("config/tilekiln.toml")
    ));
    studio.build();
    let stamps = studio.read("out/default/tiled/sprites.tsx");
    let gid = |name: &str| {
        let before = &stamps[..stamps.find(&format!("{}.png", file_of(name))).unwrap()];
        1 + before
            .rsplit_once("<tile id=\"")
            .unwrap()
            .1
            .split('"')
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    let floor =
        ["se", "se sw", "sw", "flat", "ne se", "", "nw sw", "flat", "ne", "nw ne", "nw", "flat"];
    let floor = floor.map(|name| if name.is_empty() { 0 } else { gid(name) });
    // One raised tile is the hill's top, and the other is a bridge.
    let mut raised = [0; 12];
    (raised[5], raised[7]) = (gid("flat"), gid("flat"));
    let layers = tile_layer("floor", [4, 3], &floor)
        + &tile_layer("top", [4, 3], &raised).replace("<layer", "<layer offsety='-8'");
    studio.write(
        "assets/m.tmx",
        tmx(
            [4, 3],
            &format!("<tileset firstgid='1' source='../out/default/tiled/sprites.tsx'/>{layers}"),
        ),
    );
    let built = studio.build();
    let (manifest, map) = &studio.map("m");

    let (mut scene, mut raised_in_game) = (Scene::new(manifest), Scene::new(manifest));
    scene.load(manifest, map);
    raised_in_game.flatten(Cell::new(1, 1), 1).unwrap();
    assert!(map.size.rows().all(|cell| scene.heights(cell) == raised_in_game.heights(cell)));
    assert_eq!(scene.height_at(Position::new(256, 512, 0)), 128);

    let rect = ScreenRect::from_edges(-60, -30, 80, 60);
    let as_painted = built.screen(
        map.sprites(manifest, Duration::ZERO).map(|placed| placed.drawn),
        View::plain(rect),
    );
    let frame = scene.frame(manifest, rect, Duration::ZERO);
    assert_eq!(frame.things().len(), 1);
    let in_game = built.screen(frame.sprites(), View::plain(rect));
    for (x, y, pixel) in as_painted.picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        assert_eq!(in_game.picture[(x, y)], *pixel, "at ({x}, {y})");
    }

    [[1, 1], [2, 1], [2, 2], [1, 2]]
        .into_iter()
        .for_each(|corner| scene.lower(Corner::from(corner)).unwrap());
    assert!(
        names_drawn(&mut scene, manifest).iter().all(|name| manifest
            .sprites
            .get(name)
            .unwrap()
            .slope
            .is_none())
    );
}

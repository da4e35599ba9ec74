//! Art and terrains on hexagonal grids. The hexagons here are drawn from their corners, without the
//! runtime's picking.

use std::fs;
use std::time::Duration;

use fastrand::Rng;
use image::{Rgba, RgbaImage};
use tilekiln::Rule;
use tilekiln::tools::{GridChoice, Guide, fix, init, template};
use tilekiln_runtime::{Cell, Grid, MapSize, Offset, Scene, Size, TerrainMap, Tiling, Top};
use tilekiln_testkit::*;

const GRIDS: [Grid; 4] = [
    Grid::hexagonal(Size::new(60, 52), 30, Top::Flat),
    Grid::hexagonal(Size::new(52, 60), 30, Top::Pointy),
    Grid::hexagonal(Size::new(48, 28), 20, Top::Flat),
    Grid::hexagonal(Size::new(40, 32), 16, Top::Pointy),
];

fn settings(grid: Grid) -> String {
    let top = if grid.top == Some(Top::Flat) { "flat" } else { "pointy" };
    let Size { width, height } = grid.tile;
    format!(
        "grid = {{ shape = 'hexagonal', tile = [{width}, {height}], side = {}, top = '{top}' }}\n",
        grid.side
    )
}

/// `colour` is given each pixel's offset from the centre.
fn hexagon(grid: Grid, colour: impl Fn([f64; 2]) -> Rgba<u8>) -> RgbaImage {
    let [width, height, side] = [grid.tile.width, grid.tile.height, grid.side].map(f64::from);
    RgbaImage::from_fn(width as u32, height as u32, |x, y| {
        let [x, y] = [f64::from(x) + 0.5 - width / 2.0, f64::from(y) + 0.5 - height / 2.0];
        let [along, across, length, breadth] =
            if grid.top == Some(Top::Flat) { [x, y, width, height] } else { [y, x, height, width] };
        let reach = length / 2.0 - (length - side) * across.abs() / breadth;
        if along.abs() <= reach { colour([x, y]) } else { CLEAR }
    })
}

fn random_map(built: &Built, terrain: &str) -> TerrainMap {
    let mut rng = Rng::with_seed(7);
    built.terrain_map(10, |_| if rng.u8(..5) < 3 { terrain } else { "" })
}

/// The pixel at a point of the screen, in a picture by `Built::ground`.
fn pixel(ground: &Ground, grid: Grid, map: &TerrainMap, [x, y]: [i32; 2]) -> Rgba<u8> {
    let origin = grid.bounds(map.size()).grown(grid.tile.width).origin;
    *ground.picture.get_pixel((x - origin.x) as u32, (y - origin.y) as u32)
}

/// Asserts that the terrain shows on the centres of its cells and between each two that touch, and not
/// on the centres of other cells or just inside its own where it ends.
#[track_caller]
fn assert_joined(built: &Built, terrain: &str, tiling: Tiling, ends_inside: bool) {
    let (grid, map) = (built.manifest.grid.unwrap(), random_map(built, terrain));
    let ground = built.ground(&map, tiling, Duration::ZERO);
    for cell in map.size().rows() {
        let (centre, has) = (grid.cell_to_screen(cell), map.get(cell).is_some());
        assert_eq!(pixel(&ground, grid, &map, centre.into())[3] == 255, has, "{grid:?} {cell:?}");
        if !has {
            continue;
        }
        for (_, near) in grid.neighbours(cell) {
            let Offset { x, y } = grid.cell_to_screen(near) - centre;
            let shown = |part: i32| {
                pixel(&ground, grid, &map, [centre.x + x * part / 100, centre.y + y * part / 100])
                    [3]
            };
            if map.get(near).is_some() {
                assert!((0..100).all(|part| shown(part) == 255), "{grid:?} {cell:?} {near:?}");
            } else {
                assert_eq!(
                    shown(if ends_inside { 46 } else { 60 }),
                    0,
                    "{grid:?} {cell:?} {near:?}"
                );
            }
        }
    }
}

#[test]
fn a_hexagon_that_is_a_pixel_off_fails_and_fix_moves_it_back() {
    for grid in GRIDS {
        let studio = Studio::new(&(settings(grid) + "[[assets]]\nmatch = '*'\nmargin = 2"));
        let tile = padded(&hexagon(grid, |_| GREEN), [2, 9, 2, 2]);
        assert_eq!(studio.draw("a", &tile).check().summary.verified, 1, "{grid:?}");
        for ([x, y], way) in
            [([1, 0], "left"), ([-1, 0], "right"), ([0, 1], "up"), ([0, -1], "down")]
        {
            let finding = studio.draw("a", &shifted(&tile, x, y)).finding();
            assert_eq!(finding.rule, Rule::BaseOffGrid);
            assert!(finding.help.contains(&format!("1 px {way}")), "{finding}");
        }
        fix(&studio.project(), false).unwrap();
        assert_same(&open(studio.path("assets/a.png")), &tile, "the mended tile");
    }
}

#[test]
fn a_tile_as_large_as_its_canvas_fails_if_it_is_moved_and_a_tree_is_not_judged() {
    for grid in GRIDS {
        let (studio, tile) = (Studio::new(&settings(grid)), hexagon(grid, |_| GREEN));
        assert_eq!(studio.draw("a", &tile).draw("tree", &solid(9, 70, RED)).check().findings, []);
        for [x, y] in [[0, -1], [0, 1], [1, 0], [-1, 0], [0, 4], [2, 0], [-4, 0]] {
            let findings = studio.draw("a", &shifted(&tile, x, y)).check().findings;
            let found =
                Vec::from_iter(findings.iter().map(|finding| (finding.rule, finding.offset)));
            assert_eq!(found, [(Rule::BaseOffGrid, Some(Offset::new(x, y)))], "{grid:?}");
        }
    }
}

#[test]
fn ground_that_is_drawn_for_other_hexagons_fails_and_the_advice_gives_their_grid() {
    for (drawn, declared) in GRIDS.into_iter().zip(GRIDS.into_iter().cycle().skip(1)) {
        let studio = Studio::new(&settings(declared));
        studio.draw("tree", &solid(9, 70, RED));
        assert_eq!(studio.draw("grass", &hexagon(drawn, |_| GREEN)).check().findings, []);
        studio.draw("lava", &hexagon(drawn, |_| RED)).draw("sea", &hexagon(drawn, |_| BLUE));

        let findings = studio.check().findings;
        let rules = Vec::from_iter(findings.iter().map(|finding| finding.rule));
        assert_eq!(rules, [Rule::BaseMissing; 3], "{drawn:?}");
        let keys = Vec::from_iter(findings[0].help.split('`').skip(1).step_by(2).take(3));
        studio.settings(&format!("[grid]\nshape = 'hexagonal'\n{}", keys.join("\n")));
        let report = studio.check();
        assert_eq!((report.findings, report.summary.verified), (vec![], 3));
    }
}

#[test]
fn init_measures_hexagons() {
    for grid in GRIDS {
        let studio = Studio::without_settings();
        for (name, colour) in [("grass", GREEN), ("lava", RED), ("sea", BLUE)] {
            studio.draw(name, &hexagon(grid, |_| colour));
        }
        let choice =
            if grid.top == Some(Top::Flat) { GridChoice::Infer } else { GridChoice::Hexagonal };
        let report = init(&studio.project(), choice).unwrap().report;
        assert_eq!((report.findings, report.summary.verified), (vec![], 3));
        assert_eq!(studio.build().manifest.grid, Some(grid));
    }
}

#[test]
fn init_does_not_take_icons_or_blocks_for_the_tile() {
    let studio = Studio::without_settings();
    let block = hexagon(Grid::hexagonal(Size::new(64, 88), 56, Top::Pointy), |_| GREEN);
    let icon = hexagon(Grid::hexagonal(Size::new(16, 20), 10, Top::Pointy), |_| RED);
    for index in 0..8 {
        studio.draw(&index.to_string(), if index < 5 { &block } else { &icon });
    }
    assert!(init(&studio.project(), GridChoice::Hexagonal).is_err());
}

#[test]
fn triangles_are_outlined_only_where_the_terrain_ends_and_a_scene_draws_them() {
    for grid in GRIDS {
        let studio = from_guide(grid, "corners");
        studio.settings(
            &(studio.read("config/tilekiln.toml")
                + "[themes.inked]\noutline = { color = '#000000' }"),
        );
        let built = studio.build();
        let (manifest, map) = (&built.manifest, random_map(&built, "terrains/corners"));
        let terrain = manifest.terrains.get("terrains/corners").unwrap();
        let is_inked = |variants: &[String]| {
            built
                .themed_sprite("inked", &variants[0])
                .pixels()
                .any(|pixel| pixel.0 == [0, 0, 0, 255])
        };
        let on_cells = &terrain.pieces.as_ref().unwrap().variants;
        let tiles = [&terrain.dual[1], &terrain.dual[15], &on_cells[0], &on_cells[63]];
        assert_eq!(tiles.map(|tile| is_inked(tile)), [true, false, true, false], "{grid:?}");

        let mut scene = Scene::new(manifest);
        for cell in map.size().rows() {
            scene.paint(cell, map.get(cell));
        }
        let view = View::plain(grid.bounds(map.size()).grown(grid.tile.width));
        let frame = scene.frame(manifest, view.rect, Duration::ZERO);
        assert_same(
            &built.screen(frame.ground(), view).picture,
            &built.ground(&map, Tiling::Dual, Duration::ZERO).picture,
            "the scene",
        );
    }
}

#[test]
fn one_fill_tile_gives_a_terrain_with_borders_variants_and_themes() {
    for grid in GRIDS {
        let keys = "themes.inked.outline = { color = '#000000' }\n[[assets]]\nmatch = '*'\nterrain = 'single'";
        let studio = Studio::new(&(settings(grid) + keys));
        let built = studio
            .draw("grass", &hexagon(grid, |_| GREEN))
            .draw("grass~2", &hexagon(grid, |_| RED))
            .build();
        assert_joined(&built, "grass", Tiling::Blob, true);
        assert_joined(&built, "grass", Tiling::Dual, true);

        let lawn = built.terrain_map(6, |_| "grass");
        let ground = built.ground(&lawn, Tiling::Blob, Duration::ZERO);
        assert!(ground.inland().all(|pixel| pixel == GREEN || pixel == RED));
        assert!(
            ground.inland().any(|pixel| pixel == RED)
                && ground.inland().any(|pixel| pixel == GREEN)
        );

        let pieces = built.manifest.terrains.get("grass").unwrap().pieces.as_ref().unwrap();
        let is_inked = |mask: usize| {
            let tile = built
                .themed_sprite("inked", &pieces.variants[usize::from(pieces.by_mask[mask][0])][0]);
            tile.pixels().any(|pixel| pixel.0 == [0, 0, 0, 255])
        };
        assert_eq!([is_inked(0), is_inked(255)], [true, false]);

        // A lone cell's borders are straight, so no row of it has a notch.
        let lone = built.sprite(&pieces.variants[0][0]);
        for row in lone.rows().map(Vec::from_iter) {
            assert!(row.chunk_by(|a, b| a[3] == b[3]).count() <= 3, "{grid:?}");
        }
    }
}

#[test]
fn soft_edges_leave_no_seam() {
    for grid in GRIDS {
        let large = Grid::hexagonal(
            Size::new(4 * grid.tile.width, 4 * grid.tile.height),
            4 * grid.side,
            grid.top.unwrap(),
        );
        let sharp = hexagon(large, |_| GREEN);
        let soft = RgbaImage::from_fn(grid.tile.width as u32, grid.tile.height as u32, |x, y| {
            let alpha: u32 = cropped(&sharp, [4 * x, 4 * y, 4, 4])
                .pixels()
                .map(|pixel| u32::from(pixel[3]))
                .sum();
            Rgba([0, 255, 0, (alpha / 16) as u8])
        });
        let studio = Studio::new(
            &(settings(grid) + "terrains.lawn = { joins = 'none', pieces.grass = '' }"),
        );
        let built = studio.draw("grass", &soft).build();
        let ground = built.ground(&built.terrain_map(6, |_| "lawn"), Tiling::Blob, Duration::ZERO);
        assert_eq!(ground.inland().map(|pixel| pixel[3]).min(), Some(255), "{grid:?}");
    }
}

/// A project with the guide for a terrain as its art, and the settings that come with it.
fn from_guide(grid: Grid, joins: &str) -> Studio {
    let studio = Studio::new(&settings(grid));
    let mut guide = Guide::default();
    guide.terrain = Some(joins.into());
    template(&studio.project(), &guide).unwrap();
    let art = fs::read(studio.path(&format!("templates/{joins}-h0.png"))).unwrap();
    let keys = studio.read(&format!("templates/{joins}-h0.toml"));
    studio.write(&format!("assets/{joins}-h0.png"), art).settings(&(settings(grid) + &keys));
    studio
}

#[test]
fn the_guides_are_terrains_by_sides_and_by_corners() {
    for grid in GRIDS {
        let studio = from_guide(grid, "sides");
        assert_eq!(studio.check().findings, []);
        assert_joined(&studio.build(), "terrains/sides", Tiling::Blob, true);

        let studio = from_guide(grid, "corners");
        assert_eq!(studio.check().findings, []);
        let built = studio.build();
        let map = random_map(&built, "terrains/corners");
        for tiling in [Tiling::Blob, Tiling::Dual] {
            assert_joined(&built, "terrains/corners", tiling, false);
            let ground =
                built.ground(&built.terrain_map(6, |_| "terrains/corners"), tiling, Duration::ZERO);
            assert!(ground.inland().all(|pixel| pixel[3] == 255), "{grid:?} {tiling:?}");
        }
        assert!(map.own_tiles().eq(map.tiles(Tiling::Dual)));
    }
}

/// A hexagon with a road from its centre to each of these sides.
fn road_to(grid: Grid, sides: &str) -> RgbaImage {
    let ways = grid
        .neighbours(Cell::new(0, 0))
        .filter(|(way, _)| sides.split(' ').any(|side| side == way.name()));
    let ends = Vec::from_iter(
        ways.map(|(_, near)| <[i32; 2]>::from(grid.cell_to_screen(near)).map(f64::from)),
    );
    hexagon(grid, |[x, y]| {
        let is_on = |[east, down]: &[f64; 2]| {
            x * east + y * down > 0.0 && (x * down - y * east).abs() < 3.0 * east.hypot(*down)
        };
        if x.hypot(y) < 5.0 || ends.iter().any(is_on) { RED } else { CLEAR }
    })
}

#[test]
fn three_straight_roads_compose_all_64_pieces_and_two_do_not() {
    for grid in GRIDS {
        let straights = if grid.top == Some(Top::Flat) {
            ["n s", "ne sw", "se nw"]
        } else {
            ["e w", "ne sw", "se nw"]
        };
        let with_first = |count: usize| {
            let pieces = String::from_iter(
                (0..count).map(|at| format!("pieces.p{at} = '{}'\n", straights[at])),
            );
            let studio = Studio::new(&format!(
                "{}[terrains.road]\njoins = 'sides'\n{pieces}",
                settings(grid)
            ));
            for (at, sides) in straights.iter().enumerate() {
                studio.draw(&format!("p{at}"), &road_to(grid, sides));
            }
            studio
        };
        let built = with_first(3).build();
        assert_eq!(built.manifest.terrains.get("road").unwrap().composed.len(), 61);
        assert_joined(&built, "road", Tiling::Blob, true);
        assert_eq!(with_first(2).finding().rule, Rule::PieceMissing);
    }
}

#[test]
fn a_scene_and_a_board_draw_what_a_terrain_map_does() {
    for grid in GRIDS {
        let board = "[boards.b]\nrows = ['gg.', 'g.g', 'ggg']\nlegend = { g = 'grass', '.' = [] }";
        let studio = Studio::new(&format!(
            "exports = ['preview', 'tiled', 'godot']\n{}{board}\n[[assets]]\nmatch = '*'\nterrain = 'single'",
            settings(grid)
        ));
        let built = studio.draw("grass", &hexagon(grid, |_| GREEN)).build();
        let (manifest, size) = (&built.manifest, MapSize::new(3, 3));
        let map = TerrainMap::from_board(manifest, &manifest.boards["b"]);
        let wanted =
            Vec::from_iter(map.tiles(Tiling::Blob).map(|(at, tile)| (at.cell(), tile.sprite)));
        let on_board = manifest.board_sprites(&manifest.boards["b"]);
        assert_eq!(
            Vec::from_iter(on_board.iter().map(|placed| (placed.cell, placed.sprite))),
            wanted
        );

        let mut scene = Scene::new(manifest);
        size.rows().for_each(|cell| {
            scene.paint(cell, map.get(cell));
        });
        let view = View::plain(grid.bounds(size).grown(grid.tile.width));
        let drawn = Vec::from_iter(scene.frame(manifest, view.rect, Duration::ZERO).ground());
        assert_same(
            &built.screen(drawn, view).picture,
            &built.ground(&map, Tiling::Blob, Duration::ZERO).picture,
            "the scene",
        );
    }
}

#[test]
fn occlusion_counts_the_hexagons_straight_below() {
    for (grid, hidden) in [(GRIDS[0], vec![[1, 0], [1, 1]]), (GRIDS[1], vec![[2, 0]])] {
        let keys = "assets = [{ match = '*', block_height = 1 }]\n[boards.b]\nrows = ['...', '...', '.t.']\nlegend = { t = 'tower', '.' = [] }";
        let built = Studio::new(&(settings(grid) + keys)).draw("tower", &solid(9, 70, RED)).build();
        let depths = &built.manifest.boards["b"].depth;
        let found = depths.size().rows().filter(|&cell| depths[cell] > 0).map(<[i32; 2]>::from);
        assert_eq!(Vec::from_iter(found), hidden);
    }
}

#[test]
fn what_hexagons_lack_is_refused_with_the_remedy() {
    for (keys, cause) in [
        ("assets = [{ match = '*', terrain = 'minitiles' }]", "can't be cut into hexagons"),
        ("terrains.a = { joins = 'none', slopes.b = 'nw' }", "need an isometric grid"),
        ("terrains.a = { joins = 'sides', pieces.b = 'e' }", "choose from n, ne, se, s, sw, nw"),
        ("terrains.a = { joins = 'corners', pieces.b = 'e w' }", "not corners of one triangle"),
        ("terrains.a = { joins = 'corners', opaque = true }", "triangles can't be"),
    ] {
        let error = Studio::new(&(settings(GRIDS[0]) + keys)).error();
        assert!(error.contains(cause), "{error}");
    }
}

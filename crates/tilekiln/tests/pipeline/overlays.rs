//! Terrains whose pieces are laid over one another, or are drawn whole because no tile can be cut.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use fastrand::Rng;
use tilekiln::Rule;
use tilekiln_runtime::{Cell, Direction, Offset, Scene, TerrainMap, Tiling};
use tilekiln_testkit::*;

const HEXAGONS: &str = "grid = { shape = 'hexagonal', tile = [32, 16] }\n";
const SQUARES: &str = "grid = { shape = 'square', tile = [32, 16] }\n";

/// A project with a terrain `road`. Each piece is named for its directions.
fn project(grid: &str, keys: &str, pieces: &[&str]) -> Studio {
    let lines = String::from_iter(pieces.iter().map(|at| format!("pieces.'at {at}.' = '{at}'\n")));
    let studio = Studio::new(&format!(
        "{grid}[rules]\nbase-missing = 'allow'\n[terrains.road]\n{keys}\n{lines}"
    ));
    for at in pieces {
        studio.draw(&format!("at {at}."), &padded(&solid(4, 4, RED), [14, 6, 14, 6]));
    }
    studio
}

/// The directions of each piece that a cell shows.
fn shown(built: &Built, map: &TerrainMap, cell: Cell) -> Vec<String> {
    let names = map.blob_tiles(cell).map(|tile| built.manifest.sprites.name(tile.sprite));
    names.map(|name| name["at ".len()..name.len() - 1].to_owned()).collect()
}

#[test]
fn a_cell_shows_the_piece_of_each_direction_that_joins_on_every_grid() {
    for keys in [ISO, SQUARES, HEXAGONS, "grid.tile = [31, 15]\n"] {
        let all = ["", "n", "ne", "se", "s", "sw", "nw", "e", "w"];
        let built =
            project(keys, "joins = 'overlay'", &all[..if keys == HEXAGONS { 7 } else { 9 }])
                .build();
        let (manifest, grid, mut rng) =
            (&built.manifest, built.manifest.grid.unwrap(), Rng::with_seed(1));
        let map = built.terrain_map(12, |_| if rng.u8(..3) == 0 { "road" } else { "" });
        let mut scene = Scene::new(manifest);
        let mut count = 0;
        for cell in map.size().rows().filter(|&cell| map.get(cell).is_some()) {
            let joins = |way: &Direction| {
                grid.step_toward(*way).is_some_and(|(x, y)| map.get(cell.step(x, y)).is_some())
            };
            let mut wanted = BTreeSet::from_iter(
                Direction::ALL.into_iter().filter(joins).map(|way| way.name().to_owned()),
            );
            if wanted.is_empty() {
                wanted.insert(String::new());
            }
            count += wanted.len();
            assert_eq!(BTreeSet::from_iter(shown(&built, &map, cell)), wanted, "{keys} {cell:?}");
            scene.paint(cell, map.get(cell));
        }
        let in_scene =
            scene.frame(manifest, grid.bounds(map.size()), Duration::ZERO).ground().count();
        assert_eq!(
            [map.tiles(Tiling::Blob).count(), map.tiles(Tiling::Dual).count(), in_scene],
            [count; 3]
        );
    }
}

#[test]
fn a_run_of_directions_takes_the_place_of_its_parts() {
    let built =
        project(SQUARES, "joins = 'overlay'", &["", "n", "e", "s", "w", "n e", "e s w"]).build();
    let middle = |cells: &[[i32; 2]]| {
        let map = built.terrain_map(3, |cell| {
            if cell == Cell::new(1, 1) || cells.contains(&cell.into()) { "road" } else { "" }
        });
        shown(&built, &map, Cell::new(1, 1))
    };
    assert_eq!(middle(&[[1, 0], [2, 1]]), ["n e"]);
    assert_eq!(middle(&[[1, 0], [2, 1], [1, 2], [0, 1]]), ["n", "e s w"]);
    // No piece is drawn for a diagonal.
    assert_eq!(middle(&[[0, 0]]), [""]);
}

#[test]
fn a_direction_that_no_piece_can_draw_is_reported() {
    let finding = project(SQUARES, "joins = 'overlay'", &["n", "n e"]).finding();
    assert!(
        finding.rule == Rule::PieceMissing && finding.message.ends_with("a lone cell, `e`"),
        "{finding}"
    );
    assert_eq!(
        project(SQUARES, "joins = 'overlay'\nfallback = 'at n.'", &["n", "n e"]).check().findings,
        []
    );
}

#[test]
fn tiles_with_an_odd_side_join_by_whole_pieces() {
    let grid = "grid = { shape = 'square', tile = [31, 15] }\n";
    let built = project(grid, "joins = 'sides'\nfallback = 'at .'", &["", "e w"]).build();
    let map = built.terrain_map(3, |cell| if cell.y == 1 { "road" } else { "" });
    assert_eq!([0, 1].map(|x| shown(&built, &map, Cell::new(x, 1))), [[""], ["e w"]]);
    assert_eq!(project(grid, "joins = 'sides'", &["", "e w"]).finding().rule, Rule::PieceMissing);
    assert!(project(grid, "joins = 'corners'", &[]).error().contains("odd side"));
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn freeciv_s_roads_and_rivers_autotile_with_settings_alone() {
    for (game, terrains) in [("hexemplio", &["road", "river"][..]), ("amplio2", &["road"])] {
        let file = format!("{}/tests/games/freeciv-{game}.toml", env!("CARGO_MANIFEST_DIR"));
        let studio = Studio::new(&fs::read_to_string(file).unwrap());
        assert_eq!(studio.import(&corpus(&format!("games/freeciv/{game}"))).check().findings, []);
        let (built, mut rng) = (studio.build(), Rng::with_seed(5));
        let (manifest, grid) = (&built.manifest, built.manifest.grid.unwrap());
        for &terrain in terrains {
            let map = built.terrain_map(9, |_| if rng.u8(..5) < 2 { terrain } else { "grassland" });
            let draw = |map: &TerrainMap| built.ground(map, Tiling::Blob, Duration::ZERO);
            let (ground, bare) = (draw(&map), draw(&built.terrain_map(9, |_| "grassland")));
            if let Some(folder) = std::env::var_os("TILEKILN_PICTURES") {
                ground.save(&format!("{}/{game}-{terrain}.png", folder.display()));
            }
            let origin = grid.bounds(map.size()).grown(grid.tile.width).origin;
            let is_art = |x, y| ground.picture[(x, y)] != bare.picture[(x, y)];
            let cell_at = |x, y| grid.pick(origin + Offset::new(x as i32, y as i32));
            // The pairs of cells between which the art runs without a break.
            let mut crossed = BTreeSet::new();
            for (x, y, _) in ground.picture.enumerate_pixels().filter(|&(x, y, _)| is_art(x, y)) {
                for (right, down) in
                    [(x + 1, y), (x, y + 1)].into_iter().filter(|&(x, y)| is_art(x, y))
                {
                    let [a, b] = [cell_at(x, y), cell_at(right, down)];
                    crossed.extend([(a, b), (b, a)]);
                }
            }
            let has = |cell| map.get(cell) == manifest.terrains.id(terrain);
            for cell in map.size().rows().filter(|&cell| has(cell)) {
                for (_, near) in grid.neighbours(cell).filter(|&(_, near)| has(near)) {
                    assert!(crossed.contains(&(cell, near)), "{game} {terrain} {cell:?} {near:?}");
                }
            }
        }
    }
}

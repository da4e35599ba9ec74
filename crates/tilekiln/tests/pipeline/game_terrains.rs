//! Real games' terrains, with the settings in `tests/games`. See `TILEKILN_CORPUS` in
//! ARCHITECTURE.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::time::Duration;

use fastrand::Rng;
use image::imageops;
use tilekiln::tools::Pipeline;
use tilekiln_runtime::{Cell, Outside, TerrainMap, Tiling};
use tilekiln_testkit::*;

use crate::pieces::BOTH;

const SIDE: i32 = 24;

fn game(name: &str) -> Studio {
    let settings =
        fs::read_to_string(repository().join(format!("crates/tilekiln/tests/games/{name}.toml")));
    let studio = Studio::new(&settings.unwrap());
    for (file, path) in files_under(&corpus(&format!("games/{name}"))) {
        if !file.starts_with("units/") {
            studio.write(&format!("assets/{file}"), fs::read(path).unwrap());
        }
    }
    studio
}

/// Each game, with the terrains that may lie side by side in it: a lower one, and an upper one.
const GAMES: [(&str, &[[&str; 2]]); 3] = [
    ("kenney-roads", &[["terrains/grass", "terrains/road"], ["terrains/grass", "terrains/river"]]),
    ("tiled", &[["water", "grass"]]),
    (
        "unknown-horizons",
        &[
            ["deep", "shallow"],
            ["shallow", "beach"],
            ["beach", "grass"],
            ["grass", "street"],
            ["grass", "wall"],
        ],
    ),
];

fn slots_used(built: &Built, map: &TerrainMap, terrain: &str, tiling: Tiling) -> usize {
    let names = map.tiles(tiling).map(|(_, tile)| built.manifest.sprites.name(tile.sprite));
    let slots = names.filter_map(|name| {
        Some(name.strip_prefix(terrain)?.strip_prefix('#')?.rsplit_once('-')?.0)
    });
    BTreeSet::from_iter(slots).len()
}

/// Leaves each map in `target/tmp`, to look at.
#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn as_shipped_they_raise_nothing_and_no_map_of_every_tile_has_a_hole() {
    for (name, pairs) in GAMES {
        let studio = game(name);
        assert_eq!(studio.check().findings, [], "{name}");
        let built = studio.build();
        for &[lower, upper] in pairs {
            let mut rng = Rng::with_seed(1);
            let random_map =
                || built.terrain_map(SIDE, |_| if rng.u8(..100) < 66 { upper } else { lower });
            let has_every_tile = |map: &TerrainMap| {
                BOTH.map(|tiling| slots_used(&built, map, upper, tiling)) == [47, 15]
            };
            let maps =
                std::iter::repeat_with(random_map).map(|map| map.with_outside(Outside::Nearest));
            let map = maps.take(500).find(has_every_tile).expect(upper);
            for tiling in BOTH {
                let ground = built.ground(&map, tiling, Duration::ZERO);
                let file = format!("{name}-{}-{tiling:?}.png", upper.replace('/', "-"));
                ground.save(&format!("{}/{file}", env!("CARGO_TARGET_TMPDIR")));
                assert_eq!(ground.inland().filter(|pixel| pixel[3] < 255).count(), 0, "{file}");
            }
        }
    }
}

/// A sprite that is a piece, and where its pixels are kept.
struct Piece {
    terrain: String,
    at: String,
    name: String,
    file: String,
    /// Its top left, if its file is a sheet.
    cell: Option<[i64; 2]>,
    art: RgbaImage,
}

fn pieces(studio: &Studio, built: &Built) -> Vec<Piece> {
    let settings: toml::Table = studio.read("config/tilekiln.toml").parse().unwrap();
    let mut pieces = Vec::new();
    for (terrain, table) in settings["terrains"].as_table().unwrap() {
        for (glob, at) in
            table.get("pieces").into_iter().flat_map(|pieces| pieces.as_table().unwrap())
        {
            for name in built.names().into_iter().filter(|name| fast_glob::glob_match(glob, name)) {
                let (file, cell) = match name
                    .strip_prefix("isometric_grass_and_water/")
                    .map(|cell| cell.parse::<i64>().unwrap())
                {
                    Some(cell) => {
                        ("isometric_grass_and_water", Some([cell % 4 * 64, cell / 4 * 64]))
                    }
                    None => (name, None),
                };
                let (at, art) = (at.as_str().unwrap().into(), built.sprite(name));
                pieces.push(Piece {
                    terrain: terrain.clone(),
                    at,
                    name: name.into(),
                    file: file.into(),
                    cell,
                    art,
                });
            }
        }
    }
    pieces
}

fn redraw(studio: &Studio, piece: &Piece, art: &RgbaImage) {
    let mut whole = art.clone();
    if let Some([x, y]) = piece.cell {
        whole = open(studio.path(&format!("assets/{}.png", piece.file)));
        imageops::replace(&mut whole, art, x, y);
    }
    studio.draw(&piece.file, &whole);
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn nineteen_in_twenty_swapped_blanked_or_moved_pieces_are_caught() {
    const TRIES: usize = 20;
    let mut tallies = BTreeMap::<_, [usize; 2]>::new();
    for (name, _) in GAMES {
        let studio = game(name);
        let all = pieces(&studio, &studio.build());
        let mut pipeline = Pipeline::new(studio.project()).unwrap();
        let mut attempt = |kind: &'static str, changes: &[(&Piece, &RgbaImage)]| {
            changes.iter().for_each(|(piece, art)| redraw(&studio, piece, art));
            let findings = pipeline.check().unwrap().findings;
            let names_one = |finding: &tilekiln::Finding| {
                changes
                    .iter()
                    .any(|(piece, _)| finding.file == format!("assets/{}.png", piece.file))
            };
            let is_caught = findings.iter().any(names_one);
            if !is_caught {
                println!(
                    "missed: {kind} {:?}",
                    Vec::from_iter(changes.iter().map(|(piece, _)| &piece.name))
                );
            }
            tallies.entry(kind).or_default()[usize::from(is_caught)] += 1;
            changes.iter().for_each(|(piece, _)| redraw(&studio, piece, &piece.art));
        };

        let mut rng = Rng::with_seed(7);
        for set in all.chunk_by(|a, b| a.terrain == b.terrain) {
            let unlike =
                |one: &Piece| Vec::from_iter(set.iter().filter(|other| other.at != one.at));
            for _ in 0..TRIES {
                let one = rng.choice(set).unwrap();
                let Some(other) = rng.choice(unlike(one)) else { break };
                attempt("swapped", &[(one, &other.art), (other, &one.art)]);
            }
            for _ in 0..TRIES / 5 {
                let one = rng.choice(set).unwrap();
                attempt("blanked", &[(one, &solid(one.art.width(), one.art.height(), CLEAR))]);
                let stranger = rng
                    .choice(
                        all.iter().filter(|other| other.terrain != one.terrain).collect::<Vec<_>>(),
                    )
                    .unwrap();
                attempt(
                    "swapped with another terrain's",
                    &[(one, &stranger.art), (stranger, &one.art)],
                );
            }
            // Streets and walls show no base.
            for _ in (0..TRIES / 2).filter(|_| !["street", "wall"].contains(&&*set[0].terrain)) {
                let (one, [x, y]) = (
                    rng.choice(set).unwrap(),
                    rng.choice([[2, 0], [-2, 0], [0, 2], [0, -2]]).unwrap(),
                );
                attempt("moved", &[(one, &shifted(&one.art, x, y))]);
            }
        }
    }
    println!("missed and caught: {tallies:?}");
    assert!(tallies.values().all(|[missed, caught]| 20 * missed <= missed + caught), "{tallies:?}");
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn an_overhanging_dual_sheet_gives_one_lawn_from_both_sets() {
    let source = open(corpus("games/tiled/isometric_grass_and_water.png"));
    let cells = [11, 13, 7, 14, 20, 6, 0, 4, 9, 12, 5, 15, 22, 10, 21, 8];
    let drawn =
        sheet(&cells.map(|cell| cropped(&source, [cell % 4 * 64, cell / 4 * 64, 64, 64])), 4);
    for keys in ["", "thickness = 0"] {
        let studio = Studio::new(&format!(
            "[grid]\ntile = [64, 32]\n[[assets]]\nmatch = '*'\nterrain = 'dual-4x4'\nmargin = 16\n{keys}"
        ));
        let built = studio.draw("t", &drawn).build();
        let map = built.terrain_map(6, |_: Cell| "t").with_outside(Outside::Nearest);
        let [blob, dual] = BOTH.map(|tiling| built.ground(&map, tiling, Duration::ZERO));
        blob.save(&format!("{}/lawn{}.png", env!("CARGO_TARGET_TMPDIR"), keys.len()));
        let is_unlike =
            |(one, other): &(Rgba<u8>, Rgba<u8>)| (0..4).any(|at| one[at].abs_diff(other[at]) > 2);
        assert_eq!(blob.inland().zip(dual.inland()).filter(is_unlike).count(), 0, "{keys}");
    }
}

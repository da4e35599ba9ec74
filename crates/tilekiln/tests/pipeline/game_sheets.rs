//! Real games' sheets, cut by settings or by `init`. See `TILEKILN_CORPUS` in ARCHITECTURE.md.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use fastrand::Rng;
use tilekiln::tools::{GridChoice, init};
use tilekiln_runtime::{Cell, Outside, Tiling};
use tilekiln_testkit::*;

fn settings(name: &str) -> String {
    fs::read_to_string(repository().join(format!("crates/tilekiln/tests/games/{name}.toml")))
        .unwrap()
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn init_cuts_cytopia_and_each_of_its_folders_as_the_game_does() {
    let truth = fs::read_to_string(corpus("games/cytopia/truth.tsv")).unwrap();
    for folder in ["", "buildings/prison/", "decoration/", "flora/", "roads/", "terrain/"] {
        let studio = Studio::without_settings();
        let done = init(
            &studio.import(&corpus("games/cytopia").join(folder)).project(),
            GridChoice::Infer,
        )
        .unwrap();
        assert_eq!(done.report.findings, []);
        assert!(studio.read("config/tilekiln.toml").lines().count() <= 120);

        let manifest = studio.build().manifest;
        let rows = Vec::from_iter(truth.lines().skip(1).filter_map(|row| row.strip_prefix(folder)));
        let is_wrong = |row: &&&str| {
            let (stem, figures) = row.split_once(".png\t").unwrap();
            let is_own = |name: &str| {
                name.strip_prefix(stem).is_some_and(|cell| cell.is_empty() || cell.starts_with('/'))
            };
            manifest.sprites.iter().filter(|(_, name, _)| is_own(name)).any(|(.., sprite)| {
                format!("{}\t{}\t{}", sprite.size.width, sprite.footprint.x, sprite.footprint.y)
                    != figures
            })
        };
        let wrong = Vec::from_iter(rows.iter().filter(is_wrong));
        println!("`{folder}`: {} of {} differ: {wrong:?}", wrong.len(), rows.len());
        assert!(20 * wrong.len() <= rows.len(), "{wrong:?}");
    }
}

/// Returns the rectangle of each cell that a Freeciv `.spec` names, with its tag.
fn tagged_cells(spec: &str) -> Vec<(String, [u32; 4])> {
    let (mut grid, mut cells) = (HashMap::new(), Vec::new());
    for line in spec.lines() {
        if let Some((key, value)) = line.split_once('=') {
            grid.extend(value.trim().parse::<u32>().map(|number| (key.trim(), number)));
        }
        let fields =
            Vec::from_iter(line.split([',', '"']).map(str::trim).filter(|field| !field.is_empty()));
        if let [row, column, tag, ..] = fields[..]
            && let (Ok(row), Ok(column)) = (row.parse::<u32>(), column.parse::<u32>())
        {
            let (width, height, border) = (grid["dx"], grid["dy"], grid["pixel_border"]);
            let (x, y) = (
                grid["x_top_left"] + column * (width + border),
                grid["y_top_left"] + row * (height + border),
            );
            cells.push((tag.into(), [x, y, width, height]));
        }
    }
    cells
}

/// Leaves a map in `target/tmp`, to look at.
#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn freeciv_is_cut_as_its_specs_say_and_its_rivers_and_hills_autotile() {
    let (studio, folder) =
        (Studio::new(&settings("freeciv-amplio2")), corpus("games/freeciv/amplio2"));
    assert_eq!(studio.import(&folder).check().findings, []);
    let built = studio.build();
    let visible = |art: &RgbaImage| {
        let pixels = art.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
        Vec::from_iter(pixels.map(|(x, y, &pixel)| (x, y, pixel)))
    };
    let mut by_tag = HashMap::new();
    for sheet in ["hills", "mountains", "terrain1", "water"] {
        let art = open(folder.join(format!("{sheet}.png")));
        let own = built.names().into_iter().filter(|name| name.starts_with(&format!("{sheet}/")));
        let sprites = Vec::from_iter(own.map(|name| built.sprite(name)));
        for (tag, rect) in
            tagged_cells(&fs::read_to_string(folder.join(format!("{sheet}.spec"))).unwrap())
        {
            let wanted = cropped(&art, rect);
            let is_cell = |sprite: &RgbaImage| {
                sprite.dimensions() == wanted.dimensions() && visible(sprite) == visible(&wanted)
            };
            assert!(sprites.iter().any(is_cell), "{tag}");
            by_tag.insert(tag, wanted);
        }
    }
    assert!(by_tag.len() > 200, "{}", by_tag.len());

    let mut rng = Rng::with_seed(3);
    let map = built.terrain_map(14, |cell| match (cell.y < 7, rng.u8(..100) < 55) {
        (_, false) => "grassland",
        (true, _) => "hill",
        (false, _) => "river",
    });
    let ground = built.ground(&map, Tiling::Blob, Duration::ZERO);
    ground.save(&format!("{}/freeciv.png", env!("CARGO_TARGET_TMPDIR")));
    for (terrain, prefix) in [("hill", "t.l1.hills_"), ("river", "road.river_s_")] {
        let id = built.manifest.terrains.id(terrain);
        for cell in map.size().rows().filter(|&cell| map.get(cell) == id) {
            let [n, e, s, w] = [(0, -1), (1, 0), (0, 1), (-1, 0)]
                .map(|(x, y)| u8::from(map.get(cell.step(x, y)) == id));
            let tile = map.blob_tiles(cell).last().unwrap().sprite;
            let found = built.sprite(built.manifest.sprites.name(tile));
            // A baked tile has a seal around it, so only the piece's solid pixels are compared.
            let anchor = built.manifest.sprites[tile].anchor;
            let piece = visible(&by_tag[&format!("{prefix}n{n}e{e}s{s}w{w}")]);
            let is_shown = |&(x, y, pixel): &(u32, u32, Rgba<u8>)| {
                let [x, y] =
                    [x.strict_add_signed(anchor.x - 48), y.strict_add_signed(anchor.y - 24)];
                pixel[3] < 255 || *found.get_pixel(x, y) == pixel
            };
            assert!(piece.iter().all(is_shown), "{terrain} at {cell:?}");
        }
    }
}

/// Leaves a map in `target/tmp`, to look at.
#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn kenney_s_roads_and_landscape_stand_on_one_grid_with_no_gap() {
    let studio = Studio::new(&settings("kenney-two-packs"));
    for (folder, pack) in [("roads", "games/kenney-roads"), ("landscape", "iso/kenney_landscape")] {
        for (file, path) in files_under(&corpus(pack)) {
            studio.write(&format!("assets/{folder}/{file}"), fs::read(path).unwrap());
        }
    }
    let report = studio.check();
    assert_eq!((report.findings, report.summary.verified), (vec![], 128 + 88));

    let built = studio.build();
    let terrain = |Cell { x, y, .. }: Cell| match (x == 3 || y == 5 && x > 3, (x + y) % 3) {
        (true, _) => "road",
        (_, 0) => "lawn",
        _ => "meadow",
    };
    let ground = built.ground(
        &built.terrain_map(9, terrain).with_outside(Outside::Nearest),
        Tiling::Blob,
        Duration::ZERO,
    );
    ground.save(&format!("{}/kenney-two-packs.png", env!("CARGO_TARGET_TMPDIR")));
    assert_eq!(ground.inland().filter(|pixel| pixel[3] < 255).count(), 0);
}

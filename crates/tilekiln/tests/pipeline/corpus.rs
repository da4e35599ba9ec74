//! Other people's art. See `TILEKILN_CORPUS` in ARCHITECTURE.md.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;
use serde_json::{Value, from_value};
use tilekiln::Rule;
use tilekiln_testkit::*;

use crate::terrains::{blob_sheet, random_map, terrain, tile};

fn build_in_place(folder: &str, settings: &str) -> Built {
    let studio = Studio::new(settings);
    let mut project = studio.project();
    project.assets = Some(corpus(folder));
    assert_eq!(project.build().unwrap().findings, []);
    Built::read(&studio.path("out"))
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn real_sprites_read_back_exactly() {
    for (folder, count) in [("packing/kenney", 925), ("packing/dcss", 4357), ("pngsuite", 161)] {
        // The oracle applies no colour profile, and nor does tilekiln where this rule is allowed.
        let built = build_in_place(folder, "atlas.rotate = true\nrules.colour-space = 'allow'");
        assert_eq!(built.names().len(), count);
        for (file, path) in files_under(&corpus(folder)) {
            if let Some(name) = file.strip_suffix(".png") {
                assert_same(&built.sprite(name), &open(path), name);
            }
        }
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn isometric_packs_have_their_known_bases() {
    let packs = [
        ("route1rodent", [32, 16], 0, (34, 0)),
        ("scrabling", [32, 16], 0, (86, 0)),
        ("kenney_blocks", [112, 64], 0, (135, 0)),
        ("kenney_landscape", [132, 66], 1, (128, 0)),
        ("kenney_dungeon", [256, 128], 0, (77, 8)),
        ("tiled_grass", [64, 32], 16, (8, 3)),
    ];
    for (pack, tile, margin, wanted) in packs {
        let studio = Studio::new(&format!(
            "grid.tile = {tile:?}\nrules.canvas-off-grid = 'allow'\n\
             [[assets]]\nmatch = '**'\nbase = 'auto'\nmargin = {margin}"
        ));
        let report = studio.import(&corpus("iso").join(pack)).check();
        let off =
            report.findings.iter().filter(|finding| finding.rule == Rule::BaseOffGrid).count();
        assert_eq!((report.summary.verified + off, off), wanted, "{pack}");
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn minitiles_bake_to_webtyler_s_tiles() {
    for (name, keys) in [("mini", ""), ("marginexample", "cut = [8, 12]")] {
        let [source, mut wanted] =
            ["", "out"].map(|end| open(corpus(&format!("autotile/webtyler/{name}{end}.png"))));
        image::imageops::replace(&mut wanted, &solid(16, 16, CLEAR), 160, 16);
        let built = terrain("square", [16, 16], "minitiles", keys).draw("t", &source).build();
        assert_same(&blob_sheet(&built), &wanted, name);
    }
}

/// Leaves a map from each sheet in `target/tmp`, to look at.
#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn real_sheets_bake_without_a_finding() {
    let sheets = [
        ("webtyler/grassrpgmaker", "square", [16, 16], "rpgmaker-a2"),
        ("webtyler/miniout", "square", [16, 16], "blob-12x4"),
        ("webtyler/marginexampleout", "square", [16, 16], "blob-12x4"),
        ("itsjavi/demo", "square", [16, 16], "block-5x3"),
        ("tiled/wangblob", "square", [32, 32], "blob-7x7"),
        ("jess-hammer/DemoGrassTiles", "square", [16, 16], "dual-4x4"),
        ("tilemapdual/tileset_standard", "square", [64, 64], "dual-4x4"),
        ("tilemapdual/tileset_iso", "isometric", [64, 32], "dual-4x4"),
    ];
    let cells = random_map(&mut Rng::with_seed(4), 6);
    for (file, shape, tile, layout) in sheets {
        let studio = terrain(shape, tile, layout, "");
        studio.draw("t", &open(corpus(&format!("autotile/{file}.png"))));
        assert_eq!(studio.check().findings, [], "{file}");
        let built = studio.build();
        let maps = [Set::Blob, Set::Dual].map(|set| built.map("default", "t", set, &cells));
        let path = format!("{}/map-{}.png", env!("CARGO_TARGET_TMPDIR"), file.replace('/', "-"));
        sheet(&maps, 2).save(path).unwrap();
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn real_sprites_pack_as_tightly_as_in_the_tightest_other_packer() {
    for (folder, least) in [("packing/kenney", 0.936), ("packing/dcss", 0.867)] {
        let occupancy = build_in_place(folder, "[atlas]\nextrude = 0\ndedupe = false").occupancy();
        assert!(occupancy >= least, "{folder}: {occupancy}");
    }
}

/// `layouts.json` was read off other people's sheets. Each half tile of ours has its own colour.
#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn each_layout_is_cut_as_its_published_table_says() {
    let tables: Value =
        serde_json::from_slice(&fs::read(corpus("autotile/layouts.json")).unwrap()).unwrap();
    let colour = |x: u32, y: u32| Rgba([x as u8, y as u8, 0, 255]);
    let build = |layout: &str, columns: usize, rows: usize| {
        let source =
            RgbaImage::from_fn(4 * columns as u32, 4 * rows as u32, |x, y| colour(x / 2, y / 2));
        terrain("square", [4, 4], layout, "").draw("t", &source).build()
    };
    let whole_sets = [
        ("blob-12x4", "godot3_minimal_12x4", "blob"),
        ("blob-7x7", "cr31_7x7", "blob"),
        ("dual-4x4", "dual_4x4", "dual"),
    ];
    for (layout, table, set) in whole_sets {
        let rows: Vec<Vec<Option<u8>>> =
            from_value(tables["output"][table]["cells"].clone()).unwrap();
        let built = build(layout, rows[0].len(), rows.len());
        for mask in rows.iter().flatten().flatten() {
            let Rgba([x, y, ..]) = *tile(&built, set, *mask).get_pixel(0, 0);
            assert_eq!(rows[usize::from(y) / 2][usize::from(x) / 2], Some(*mask), "{layout}");
        }
    }
    for (layout, table, [columns, rows]) in
        [("minitiles", "minitiles_5x1", [5, 1]), ("rpgmaker-a2", "rpgmaker_a2_2x3", [2, 3])]
    {
        let built = build(layout, columns, rows);
        let quarters: BTreeMap<String, [[u32; 2]; 4]> =
            from_value(tables["source"][table]["quadrants"].clone()).unwrap();
        assert_eq!(quarters.len(), 47);
        for (mask, sources) in quarters {
            let tile = tile(&built, "blob", mask.parse().unwrap());
            let found = [[0, 0], [2, 0], [0, 2], [2, 2]].map(|[x, y]| *tile.get_pixel(x, y));
            assert_eq!(found, sources.map(|[x, y]| colour(x, y)), "{layout} {mask}");
        }
    }
}

#[test]
#[ignore = "needs TILEKILN_CORPUS"]
fn a_whole_game_reads_back_exactly_and_its_ground_is_guarded() {
    let studio = Studio::new(
        "grid.tile = [64, 32]\nrules = { canvas-off-grid = 'allow', base-overhang = 'allow' }\n\
         [[assets]]\nmatch = '**'\nbase = 'free'\n\
         [[assets]]\nmatch = '**/ts_grass*/**'\nbase = 'full'\nlevels = [-5]\n\
         [[assets]]\nmatch = '**/ts_grass-beach0/**'\nbase = 'free'",
    );
    let built = studio.import(&corpus("games/unknown-horizons")).build();
    let files = files_under(&studio.path("assets"));
    for (file, path) in &files {
        if let Some(name) = file.strip_suffix(".png") {
            assert_same(&built.sprite(name), &open(path), name);
        }
    }
    let (file, path) =
        files.iter().find(|(file, _)| file.ends_with("ts_grass0/straight/45/0.png")).unwrap();
    let art = open(path);
    for down in [-1, 1] {
        let finding =
            studio.write(&format!("assets/{file}"), png(&shifted(&art, 0, down))).finding();
        assert_eq!(
            (finding.file, finding.offset),
            (format!("assets/{file}"), Some([0, down].into()))
        );
    }
}

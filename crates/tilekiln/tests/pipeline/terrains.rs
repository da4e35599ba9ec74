use fastrand::Rng;
use tilekiln_runtime::Shape;
use tilekiln_testkit::*;

/// The masks of a 12×4 sheet, by row; 2 is its unused cell.
pub const BLOB_12X4: [u8; 48] = [
    16, 20, 84, 80, 213, 92, 116, 87, 28, 125, 124, 112, 17, 21, 85, 81, 29, 127, 253, 113, 31,
    119, 2, 245, 1, 5, 69, 65, 23, 223, 247, 209, 95, 255, 221, 241, 0, 4, 68, 64, 117, 71, 197,
    93, 7, 199, 215, 193,
];
const DUAL_4X4: [u8; 16] = [8, 6, 13, 12, 5, 14, 15, 11, 2, 3, 7, 9, 0, 4, 10, 1];

/// Lines for `[rules]`. The edges of random pixels suit one slot or another by chance.
pub const NOISE: &str = "piece-in-wrong-slot = 'allow'\npiece-off-base = 'allow'";

/// As [`terrain`], for a sheet of random pixels.
pub fn noisy_terrain(shape: &str, tile: [u32; 2], layout: &str, keys: &str) -> Studio {
    terrain(shape, tile, layout, &format!("{keys}\n[rules]\n{NOISE}"))
}

pub fn terrain(shape: &str, tile: [u32; 2], layout: &str, keys: &str) -> Studio {
    Studio::new(&format!(
        "[grid]\nshape = '{shape}'\ntile = {tile:?}\n\
         [[assets]]\nmatch = 't.png'\nterrain = '{layout}'\nbase = 'free'\n{keys}"
    ))
}

pub fn random_map(rng: &mut Rng, side: usize) -> Vec<Vec<bool>> {
    (0..side).map(|_| (0..side).map(|_| rng.u8(..3) > 0).collect()).collect()
}

/// A tile of the terrain `t`; a clear one for an empty slot.
pub fn tile(built: &Built, set: &str, mask: u8) -> RgbaImage {
    let name = format!("t#{set}-{mask}-0");
    let (width, height) = built.sprite("t#blob-255-0").dimensions();
    built.manifest.sprites.id(&name).map_or(RgbaImage::new(width, height), |_| built.sprite(&name))
}

pub fn blob_sheet(built: &Built) -> RgbaImage {
    sheet(&BLOB_12X4.map(|mask| tile(built, "blob", mask)), 12)
}

fn dual_sheet(built: &Built) -> RgbaImage {
    sheet(&DUAL_4X4.map(|mask| tile(built, "dual", mask)), 4)
}

#[test]
fn blob_and_dual_sets_draw_the_same_picture() {
    let layouts =
        [("minitiles", 5, 1), ("rpgmaker-a2", 2, 3), ("block-5x3", 5, 3), ("single", 1, 1)];
    for seed in 0..64 {
        let mut rng = Rng::with_seed(seed);
        let (layout, columns, rows) = layouts[seed as usize % 4];
        let tile = match rng.choice([[32, 16], [36, 18], [64, 32], [132, 66]]).unwrap() {
            _ if rng.bool() => [2 * rng.u32(3..20), 2 * rng.u32(2..12)],
            common => common,
        };
        let (sides, overhang) = (rng.u32(0..=24), rng.u32(0..6));
        let (shape, keys, extra) = match rng.u8(..4) {
            0 if layout == "minitiles" => {
                ("square", format!("cut = {:?}", tile.map(|side| rng.u32(1..side))), 0)
            }
            0 => ("square", String::new(), 0),
            1 => ("isometric", String::new(), sides),
            _ => ("isometric", format!("thickness = {sides}"), sides + overhang),
        };
        let style = "\n[themes.styled]\nnoise = 9\noutline = { color = '#000000', width = 2 }";
        let studio = noisy_terrain(shape, tile, layout, &(keys + style));
        let built = studio
            .draw("t", &speckled(&mut rng, columns * tile[0], rows * (tile[1] + extra)))
            .build();
        let cells = random_map(&mut rng, 6);
        for theme in ["default", "styled"] {
            let [blob, dual] = [Set::Blob, Set::Dual].map(|set| built.map(theme, "t", set, &cells));
            assert_same(&dual, &blob, &format!("the {theme} dual map of seed {seed}"));
        }
    }
}

#[test]
fn a_baked_sheet_read_back_in_gives_the_same_sets() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let (shape, tile) = match seed % 2 {
            0 => ("square", [2 * rng.u32(2..12), 2 * rng.u32(2..12)]),
            _ => ("isometric", [[32, 16], [36, 18], [64, 32], [28, 16]][rng.usize(..4)]),
        };
        let mut strip = speckled(&mut rng, 5 * tile[0], tile[1]);
        if shape == "isometric" {
            let faces = sheet(&vec![prism(tile, [1, 1], 0); 5], 5);
            strip.pixels_mut().zip(faces.pixels()).for_each(|(pixel, face)| pixel[3] &= face[3]);
        }
        let first = terrain(shape, tile, "minitiles", "").draw("t", &strip).build();
        for (layout, drawn) in [("blob-12x4", blob_sheet(&first)), ("dual-4x4", dual_sheet(&first))]
        {
            let again = terrain(shape, tile, layout, "").draw("t", &drawn).build();
            let what = format!("a set from {layout}, seed {seed}");
            assert_same(&blob_sheet(&again), &blob_sheet(&first), &what);
            assert_same(&dual_sheet(&again), &dual_sheet(&first), &what);
        }
    }
}

/// Whether a tile shows terrain at a place, given in cells from the centre of its face.
pub fn shows(built: &Built, name: &str, east: f64, south: f64) -> bool {
    let grid = built.manifest.grid.unwrap();
    let (x, y) = match grid.shape {
        Shape::Square => (east, south),
        _ => ((east - south) / 2.0, (east + south) / 2.0),
    };
    let pixel = |share: f64, side: i32| ((share + 0.5) * f64::from(side)) as u32;
    built.sprite(name).get_pixel(pixel(x, grid.tile.width), pixel(y, grid.tile.height))[3] > 0
}

/// Judges every neighbourhood and corner state of `t`, whose open edges must be set back.
pub fn assert_terrain_is_where_masks_say(built: &Built, what: &str) {
    let terrain = built.manifest.terrains.get("t").unwrap();
    let steps = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
    for raw in 0..256 {
        let name = &terrain.blob[usize::from(built.manifest.lut.blob[raw])][0];
        let has = |bit: usize| raw >> (bit % 8) & 1 == 1;
        assert!(shows(built, name, 0.0, 0.0));
        for (bit, (east, south)) in steps.into_iter().enumerate() {
            let wanted = has(bit) && (bit % 2 == 0 || has(bit - 1) && has(bit + 1));
            let found = shows(built, name, 0.46 * f64::from(east), 0.46 * f64::from(south));
            assert_eq!(found, wanted, "{what}: bit {bit} of {raw}");
        }
    }
    for (mask, slot) in terrain.dual.iter().enumerate() {
        for (bit, (east, south)) in
            [(-0.4, -0.4), (0.4, -0.4), (0.4, 0.4), (-0.4, 0.4)].into_iter().enumerate()
        {
            let found = slot.first().is_some_and(|name| shows(built, name, east, south));
            assert_eq!(found, mask >> bit & 1 == 1, "{what}: corner {bit} of {mask}");
        }
    }
}

#[test]
fn one_tile_shows_terrain_exactly_where_each_mask_says() {
    for (shape, art) in [("square", solid(32, 32, RED)), ("isometric", prism([64, 32], [1, 1], 0))]
    {
        let built = terrain(shape, art.dimensions().into(), "single", "").draw("t", &art).build();
        assert_terrain_is_where_masks_say(&built, shape);
    }
}

/// A shape of 32 px cells, as an artist would draw it: with its open edges set back by 4 px.
fn inset_shape(width: u32, height: u32, is_within: impl Fn(i32, i32) -> bool) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let around = [(-4, -4), (4, -4), (4, 4), (-4, 4)];
        let is_drawn = around.iter().all(|(dx, dy)| is_within(x as i32 + dx, y as i32 + dy));
        if is_drawn { RED } else { CLEAR }
    })
}

#[test]
fn a_patch_and_a_ring_show_terrain_exactly_where_each_mask_says() {
    let patch = inset_shape(96, 96, |x, y| (0..96).contains(&x) && (0..96).contains(&y));
    let is_hole = |x: u32, y: u32| (28..36).contains(&x) && (28..36).contains(&y);
    let ring = RgbaImage::from_fn(64, 64, |x, y| if is_hole(x, y) { CLEAR } else { RED });
    let mut drawn = RgbaImage::new(160, 96);
    image::imageops::replace(&mut drawn, &patch, 0, 0);
    image::imageops::replace(&mut drawn, &ring, 96, 0);

    let built = terrain("square", [32, 32], "block-5x3", "").draw("t", &drawn).build();
    assert_terrain_is_where_masks_say(&built, "block-5x3");
}

#[test]
fn five_turned_prototypes_show_terrain_exactly_where_each_mask_says() {
    // A corner, an edge, two opposite corners, an inner corner and the fill.
    let shapes: [fn(bool, bool) -> bool; 5] = [
        |is_left, is_top| is_left && is_top,
        |_, is_top| is_top,
        |is_left, is_top| is_left == is_top,
        |is_left, is_top| is_top || !is_left,
        |_, _| true,
    ];
    let cells = shapes.map(|holds| inset_shape(32, 32, |x, y| holds(x < 16, y < 16)));

    let studio = terrain("square", [32, 32], "dual-prototypes", "");
    assert_terrain_is_where_masks_say(&studio.draw("t", &sheet(&cells, 5)).build(), "prototypes");
}

#[test]
fn drawn_tiles_are_kept_as_drawn() {
    let mut rng = Rng::with_seed(3);
    let drawn = speckled(&mut rng, 4 * 32, 4 * 22);
    let built = noisy_terrain("isometric", [32, 16], "dual-4x4", "").draw("t", &drawn).build();
    assert_same(&dual_sheet(&built), &drawn, "the dual set");

    let mut drawn = speckled(&mut rng, 12 * 8, 4 * 8);
    image::imageops::replace(&mut drawn, &solid(8, 8, CLEAR), 80, 8);
    let built = noisy_terrain("square", [8, 8], "blob-12x4", "").draw("t", &drawn).build();
    assert_same(&blob_sheet(&built), &drawn, "the blob set");
}

#[test]
fn variants_fill_every_slot_in_the_order_of_their_numbers() {
    let studio = terrain("square", [8, 8], "minitiles", "");
    studio
        .draw("t", &solid(40, 8, RED))
        .draw("t~10", &solid(40, 8, BLUE))
        .draw("t~2", &solid(40, 8, GREEN));
    let built = studio.build();
    let terrain = built.manifest.terrains.get("t").unwrap();
    assert_eq!((built.manifest.terrains.len(), terrain.dual[0].len()), (1, 0));
    assert_eq!(terrain.dual[15], ["t#dual-15-0", "t#dual-15-1", "t#dual-15-2"]);
    for slot in &terrain.blob {
        let colours: Vec<_> = slot.iter().map(|name| *built.sprite(name).get_pixel(0, 0)).collect();
        assert_eq!(colours, [RED, GREEN, BLUE]);
    }
}

#[test]
fn a_sheet_of_the_wrong_size_is_told_the_sizes_and_layouts_that_fit() {
    let finding =
        terrain("square", [16, 16], "minitiles", "").draw("t", &solid(32, 48, RED)).finding();
    assert_eq!(
        finding.help,
        "make it 80×16 px, or set `terrain` to a layout that fits it: rpgmaker-a2"
    );
}

#[test]
fn layers_must_exist_and_may_not_loop() {
    let studio = terrain("square", [8, 8], "single", "over = 'dirt'");
    assert_eq!(studio.draw("t", &solid(8, 8, RED)).finding().message, "there is no terrain `dirt`");
    let studio = terrain("square", [8, 8], "single", "over = 't'");
    assert!(studio.draw("t", &solid(8, 8, RED)).error().contains("would lie over itself"));
}

#[test]
fn nothing_lies_over_a_sheet_that_is_left_out() {
    let water = "over = 'water'\n[[assets]]\nmatch = 'water.png'\nterrain = 'single'\nallow = ['terrain-size']";
    let studio = terrain("square", [16, 16], "single", water);
    let finding = studio.draw("t", &solid(16, 16, RED)).draw("water", &solid(5, 5, BLUE)).finding();
    assert_eq!(finding.message, "there is no terrain `water`");
}

#[test]
fn a_replacement_has_its_original_s_settings_whatever_its_own_path_matches() {
    let keys = "[[assets]]\nmatch = '**/t.png'\nover = 'u'\n[[assets]]\nmatch = 'u.png'\nterrain = 'single'\n[themes.w]";
    let studio = terrain("square", [16, 16], "single", keys);
    ["t", "u", "themes/w/t"].iter().for_each(|name| _ = studio.draw(name, &solid(16, 16, RED)));
    assert_eq!(studio.build().manifest.terrains.get("t").unwrap().over.as_deref(), Some("u"));
}

#[test]
fn blob_tiles_that_are_cut_from_a_sheet_with_a_background_stay_within_their_cells() {
    let studio = terrain("isometric", [32, 16], "dual-4x4", "");
    let built = studio.draw("t", &sheet(&vec![block(0); 16], 4)).build();
    let cells = random_map(&mut Rng::with_seed(6), 6);
    let found = built.map("default", "t", Set::Blob, &cells);
    let mut wanted = RgbaImage::new(found.width(), found.height());
    for (x, y) in (0..6)
        .flat_map(|x| (0..6).map(move |y| (x, y)))
        .filter(|&(x, y)| cells[y as usize][x as usize])
    {
        let [left, top] = built.centre(6, x, y);
        image::imageops::overlay(&mut wanted, &block(0), (left - 16).into(), (top - 8).into());
    }
    assert_same(&found, &wanted, "the map");
}
